"""From what a user asks for (a preset, a file, some settings) to a world."""

import os
import secrets
import warnings
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from worldgen import store
from worldgen.build.history import step_stages
from worldgen.build.pipeline import (
    Fields,
    StageRunner,
    check_inputs,
    idle_keys,
    run_stage,
    run_stages,
    stages_for,
    user_fields,
)
from worldgen.build.rebuild import Rebuild, Start
from worldgen.build.resolving import GROUND_FILES, resolve
from worldgen.build.sources import read_sources
from worldgen.build.stored import StoredWorld
from worldgen.compute.arrays import CellValues
from worldgen.compute.threads import thread_limit
from worldgen.config.presets import PRESETS, find_preset
from worldgen.config.reading import read_settings
from worldgen.config.schema import Config, schema_of
from worldgen.config.settings import Setting, flattened, tidy_key
from worldgen.config.text import to_toml
from worldgen.core.errors import WorldgenError, WorldgenWarning, unknown
from worldgen.core.fields.imported import SOURCES, STEP_CHANGE
from worldgen.core.fields.terrain import ELEVATION
from worldgen.core.files import PathLike, check_readable
from worldgen.core.limits import BYTES_PER_CELL, check_memory
from worldgen.core.stage import Stage
from worldgen.core.statistics import with_user_statistics
from worldgen.dataset import Dataset, fingerprint
from worldgen.imports.sketch import read_picture
from worldgen.plugins.loading import StagesLike, find_stages
from worldgen.plugins.stand_in import StandIn
from worldgen.plugins.user_stage import checked_stages
from worldgen.sphere.grid import Grid
from worldgen.store.privacy import without_folders
from worldgen.terrain.drawn.params import ReadingOptions

if TYPE_CHECKING:
    from worldgen.imports.sketch.reading import Reading

_BYTES_PER_STEP = 12  # for each cell: a step's change is held as read, as made and as stacked


@dataclass(frozen=True)
class Request:
    """What the user asked for: a stored world or none, and settings in their order."""

    stored: StoredWorld | None
    settings: tuple[Setting, ...]
    schema: type[Config]

    def recipe(self, home: Path = Path()) -> "Recipe":
        return Recipe(*resolve(self.stored, self.settings, self.schema), home, self)


@dataclass(frozen=True)
class Recipe:
    """All that it takes to build one world."""

    config: Config
    stored: StoredWorld | None = None  # where the config came from, if its ground may be kept
    home: Path = Path()  # where the config's paths start from
    request: Request | None = None

    def changed(self, changes: Iterable[Setting]) -> "Recipe":
        """The recipe that the user would have got by giving these settings too."""
        request = self.request or Request(
            None, (*flattened(self.config.flat()),), type(self.config)
        )
        return replace(request, settings=(*request.settings, *changes)).recipe(self.home)

    def seeded(self) -> "Recipe":
        """This recipe, with a seed chosen if it has none."""
        if self.config.seed is not None:
            return self
        # One map has one climate, so a rerun should count as the same world.
        seed = 0 if self.config.heightmap.file else secrets.randbelow(10**9)
        return self.changed([Setting("seed", seed)])

    def check_memory(self) -> None:
        n, steps = self.config.resolution, len(self.config.history)
        needed = 6 * n * n * (BYTES_PER_CELL + _BYTES_PER_STEP * steps)
        check_memory(needed, f"Resolution {n}", "Choose a lower resolution.")

    def warn(self, varied: Collection[str] = ()) -> None:
        """Tell the user of all that will not turn out as they may expect."""
        before = self.stored.values if self.stored else Config().flat()
        now, idle = self.config.flat(), idle_keys(self.config)
        changed = [key for key in idle if key in varied or now[key] != before[key]]
        notices = [f"{key} has no effect on this world: {idle[key]}." for key in changed]
        if self.stored:
            given = {s.name for s in self.config.user_stages if not isinstance(s, StandIn)}
            notices += [
                f"{self.stored.path} was made with the stage {name}, which will not run. "
                + "Its changes to the ground are kept. " * (f"stages.{name}" in now)
                + f"To run it, give --stage MODULE:{name} (stages=)."
                for name in self.stored.user_stages
                if name not in given
            ]
            notices += self.start.notices
        for notice in notices:
            warnings.warn(notice, WorldgenWarning, stacklevel=4)

    @cached_property
    def start(self) -> Start:
        """The fields that come from files, and not from stages."""
        self.check_memory()
        sources = read_sources(self.config, self.stored, self.home)
        return Rebuild(self.stored, self.config, sources).start() if self.stored else Start(sources)

    @property
    def reading(self) -> "Reading | None":
        """How the newest picture that comes from a file is read."""
        sketch = self.config.sketch
        kept = self.stored.config.sketch if self.stored else None
        for entry in (e for e in reversed(sketch.edits) if not kept or e not in kept.edits):
            file, options = ReadingOptions.split(entry)
            if (self.home / file).is_file():
                return read_picture(self.home / file, options, is_edit=True)
        if sketch.file and (not kept or kept.options != sketch.options):
            return read_picture(self.home / sketch.file, sketch.options)
        return None

    @property
    def given(self) -> Fields:
        return self.start.fields

    @property
    def stages(self) -> list[Stage]:
        """Those that remain to be run."""
        stages = [stage for stage in stages_for(self.config) if stage not in self.start.done]
        check_inputs(stages, self.given)
        return stages

    @property
    def text(self) -> str:
        """The config as the world will keep it."""
        return without_folders(to_toml(self.config))

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.text, self.given)

    def build(self, run: StageRunner = run_stage, threads: int | None = None) -> Dataset:
        steps = [stage for stage in step_stages(self.config) if stage not in self.start.done]
        changes: dict[Stage, CellValues] = {}

        def run_and_record(stage: Stage, config: Config, grid: Grid, fields: Fields) -> Fields:
            results = run(stage, config, grid, fields)
            if stage in steps and ELEVATION.name in results:
                changes[stage] = results[ELEVATION.name] - fields[ELEVATION.name]
            return results

        with thread_limit(threads):
            fields = dict(run_stages(self.stages, self.config, self.given, run_and_record))
        # A user's stage may have changed a source, and will do so again in a replay.
        fields |= {f.name: self.given[f.name] for f in SOURCES if f.name in self.given}
        if steps:
            nothing = np.zeros_like(fields[ELEVATION.name])
            rows = [*fields.get(STEP_CHANGE.name, ()), *(changes.get(s, nothing) for s in steps)]
            fields[STEP_CHANGE.name] = STEP_CHANGE.finished(np.stack(rows))
        if own := user_fields(self.config):
            fields["gazetteer"] = with_user_statistics(fields, own)
        return Dataset(self.text, fields, user_fields=own)


def read_recipe(
    source: PathLike | None, changes: Iterable[Setting] = (), schema: type[Config] = Config
) -> Recipe:
    """The recipe in a preset, a TOML file or a world file, with some changes."""
    path = None if source is None else find_config(source)
    if path and path.is_file() and store.is_hdf5(path):
        return Request(StoredWorld(path), (*changes,), schema).recipe()
    in_file = beside(path, read_settings(path)) if path else []
    return Request(None, (*in_file, *changes), schema).recipe()


def schema_for(stages: StagesLike) -> type[Config]:
    """The config's keys, with those of the user's own stages. This may import their code."""
    return schema_of(checked_stages(find_stages(stages), Config.model_fields))


def find_config(source: PathLike) -> Path:
    """The file that a path or a preset's name stands for. A file wins over a preset."""
    path = Path(source)
    if not os.path.isfile(path):  # noqa: PTH113 (pathlib raises on a name that is too long)
        if preset := find_preset(os.fspath(source)):
            return preset
        if not path.suffix and len(path.parts) == 1 and not os.path.exists(path):  # noqa: PTH110
            raise WorldgenError(f"{unknown('preset', str(source), PRESETS)} No file has that name.")
    return check_readable(path, "config file")


def beside(config_file: Path, settings: Iterable[Setting]) -> list[Setting]:
    """A config file's settings, with its maps' paths taken from that file's folder."""

    def placed(file: Any) -> Any:
        if isinstance(file, list):
            return list(map(placed, file))
        return str(config_file.parent / file) if isinstance(file, str) and file else file

    paths = (*GROUND_FILES, "sketch.edits")
    return [s._replace(value=placed(s.value)) if tidy_key(s.key) in paths else s for s in settings]


def shortcuts(
    seed: int | None, resolution: int | None, heightmap: PathLike | None, sketch: PathLike | None
) -> list[Setting]:
    """The settings behind the arguments that have a flag of their own."""
    values: dict[str, Any] = {"seed": seed, "resolution": resolution}
    for what, file in (("heightmap", heightmap), ("sketch", sketch)):
        values[f"{what}.file"] = None if file is None else str(check_readable(file, what))
    return [Setting(key, value) for key, value in values.items() if value is not None]
