"""From what a user asks for (a preset, a file, some settings) to a world."""

import os
import secrets
import warnings
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from worldgen import store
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
from worldgen.build.rebuild import Start, StoredWorld, stored_settings
from worldgen.compute.threads import thread_limit
from worldgen.config.presets import PRESETS, find_preset
from worldgen.config.reading import read_settings
from worldgen.config.schema import Config, schema_of
from worldgen.config.settings import Setting, flattened, tidy_key, to_config
from worldgen.config.text import to_toml
from worldgen.core.errors import WorldgenError, WorldgenWarning, unknown
from worldgen.core.fields.imported import IMPORTED_HEIGHT
from worldgen.core.files import PathLike, check_readable
from worldgen.core.limits import BYTES_PER_CELL, check_memory
from worldgen.core.stage import Stage
from worldgen.dataset import Dataset, fingerprint
from worldgen.imports.heightmap import HeightmapParams, read_heightmap
from worldgen.imports.sketch import is_edit, read_sketches
from worldgen.plugins.loading import StagesLike, find_stages
from worldgen.plugins.user_stage import adopted
from worldgen.sphere.grid import Grid

_GROUND_FILES = ("heightmap.file", "sketch.file")


@dataclass(frozen=True)
class Recipe:
    """All that it takes to build one world."""

    config: Config
    stored: StoredWorld | None = None  # where the config came from, if its ground may be kept
    home: Path = Path()  # where the config's paths start from

    def changed(self, changes: Iterable[Setting]) -> "Recipe":
        changes, edits = _apart_from_edits(changes)
        new_ground = any(tidy_key(change.key) in _GROUND_FILES for change in changes)
        before = self.config.flat()
        if self.stored and new_ground:
            before |= {**dict.fromkeys(_GROUND_FILES), "sketch.edits": ()}
        config = _configured([*flattened(before), *changes], edits, type(self.config))
        same_map = _reading(config.heightmap) == _reading(self.config.heightmap)
        if self.stored and not new_ground and (same_map or not config.heightmap.file):
            return replace(self, config=self.stored.with_its_continents(config))
        return replace(self, config=config, stored=None)

    def seeded(self) -> "Recipe":
        """This recipe, with a seed chosen if it has none."""
        if self.config.seed is not None:
            return self
        # One map has one climate, so a rerun should count as the same world.
        seed = 0 if self.config.heightmap.file else secrets.randbelow(10**9)
        return replace(self, config=self.config.model_copy(update={"seed": seed}))

    def check_memory(self) -> None:
        n = self.config.resolution
        check_memory(6 * n * n * BYTES_PER_CELL, f"Resolution {n}", "Choose a lower resolution.")

    def warn(self, varied: Collection[str] = ()) -> None:
        """Tell the user of all that will not turn out as they may expect."""
        before = self.stored.values if self.stored else Config().flat()
        now, idle = self.config.flat(), idle_keys(self.config)
        changed = [key for key in idle if key in varied or now[key] != before[key]]
        notices = [f"{key} has no effect on this world: {idle[key]}." for key in changed]
        if self.stored:
            notices += [
                f"{self.stored.path} was made with the stage {name}, which will not run. "
                f"To run it, give --stage MODULE:{name} (stages=)."
                for name in self.stored.user_stages
                if f"stages.{name}" not in now
            ]
            notices.append(self.start.notice)
        elif not any(now[key] for key in _GROUND_FILES) and "edits" in self.given:
            notices.append(
                f"{self.config.sketch.edits[0]} is partly transparent, so it edits the planet of "
                f"seed {self.config.seed}. For a planet of its own, fill its sea with blue."
            )
        for notice in filter(None, notices):
            warnings.warn(notice, WorldgenWarning, stacklevel=4)

    @cached_property
    def start(self) -> Start:
        """The fields that come from files, and not from stages."""
        self.check_memory()
        start = self.stored.start(self.config) if self.stored else Start(self._heightmap())
        sketches = read_sketches(self.config.sketch, start.fields, self.home)
        return start._replace(fields={**start.fields, **sketches})

    def _heightmap(self) -> Fields:
        if not (file := self.config.heightmap.file):
            return {}
        heightmap = self.config.heightmap.model_copy(update={"file": str(self.home / file)})
        height = read_heightmap(heightmap, Grid(self.config.resolution))
        return {IMPORTED_HEIGHT.name: IMPORTED_HEIGHT.finished(height)}

    @property
    def given(self) -> Fields:
        return self.start.fields

    @property
    def stages(self) -> list[Stage]:
        """Those that remain to be run."""
        stages = [stage for stage in stages_for(self.config) if stage.name not in self.start.done]
        check_inputs(stages, self.given)
        return stages

    @property
    def fingerprint(self) -> str:
        return fingerprint(to_toml(self.config), self.given)

    def build(self, run: StageRunner = run_stage, threads: int | None = None) -> Dataset:
        with thread_limit(threads):
            fields = run_stages(self.stages, self.config, self.given, run)
        return Dataset(to_toml(self.config), fields, user_fields=user_fields(self.config))


def read_recipe(
    source: PathLike | None, changes: Iterable[Setting] = (), schema: type[Config] = Config
) -> Recipe:
    """The recipe in a preset, a TOML file or a world file, with some changes."""
    if source is None:
        return Recipe(_configured(*_apart_from_edits(changes), schema))
    path = find_config(source)
    if path.is_file() and store.is_hdf5(path):
        stored = StoredWorld(path)
        settings = stored_settings(stored.text, str(path), schema)
        return Recipe(to_config(settings, schema), stored).changed(changes)
    return read_recipe(None, [*beside(path, read_settings(path)), *changes], schema)


def schema_for(stages: StagesLike) -> type[Config]:
    """The config's keys, with those of the user's own stages. This may import their code."""
    return schema_of(adopted(find_stages(stages), Config.model_fields))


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

    paths = (*_GROUND_FILES, "sketch.edits")
    return [s._replace(value=placed(s.value)) if tidy_key(s.key) in paths else s for s in settings]


def shortcuts(
    seed: int | None, resolution: int | None, heightmap: PathLike | None, sketch: PathLike | None
) -> list[Setting]:
    """The settings behind the arguments that have a flag of their own."""
    values: dict[str, Any] = {"seed": seed, "resolution": resolution}
    for what, file in (("heightmap", heightmap), ("sketch", sketch)):
        values[f"{what}.file"] = None if file is None else str(check_readable(file, what))
    return [Setting(key, value) for key, value in values.items() if value is not None]


def _apart_from_edits(settings: Iterable[Setting]) -> tuple[list[Setting], list[str]]:
    """A sketch with transparent parts replaces nothing, but goes on top as an edit."""
    others, edits = [], []
    for setting in settings:
        names_file = isinstance(setting.value, str | os.PathLike) and setting.value
        if tidy_key(setting.key) == "sketch.file" and names_file and is_edit(setting.value):
            edits.append(os.fspath(setting.value))
        else:
            others.append(setting)
    return others, edits


def _configured(settings: list[Setting], more_edits: list[str], schema: type[Config]) -> Config:
    config = to_config(settings, schema)
    if config.heightmap.file and config.sketch.file:
        raise WorldgenError(
            f"The heightmap {config.heightmap.file} and the sketch {config.sketch.file} each give "
            "the whole ground. Choose one, or make the sketch transparent but for its changes."
        )
    if not more_edits:
        return config
    edits = Setting("sketch.edits", [*config.sketch.edits, *more_edits])
    return to_config([*settings, edits], schema)


def _reading(heightmap: HeightmapParams) -> dict[str, Any]:
    """The keys that decide how a map's file is read."""
    return heightmap.model_dump(exclude={"flood"})
