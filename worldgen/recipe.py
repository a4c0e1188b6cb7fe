"""From what a user asks for (a preset, a file, some settings) to a world."""

import os
import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from worldgen import store
from worldgen.compute.threads import thread_limit
from worldgen.config.presets import PRESETS, find_preset
from worldgen.config.reading import parse_settings, read_settings
from worldgen.config.schema import Config
from worldgen.config.settings import Setting, flattened, tidy_key, to_config
from worldgen.config.text import to_toml
from worldgen.core.errors import WorldgenError, unknown
from worldgen.core.fields.imported import IMPORTED_HEIGHT
from worldgen.core.files import PathLike, check_readable
from worldgen.core.limits import BYTES_PER_CELL, MAX_THREADS, check_memory, check_range
from worldgen.imports.heightmap import HeightmapParams, read_heightmap, regrid_heightmap
from worldgen.pipeline import Fields, StageRunner, run_stage, run_stages
from worldgen.sphere.grid import Grid
from worldgen.world import World, fingerprint


def generate(
    config: PathLike | None = None,
    *,
    seed: int | None = None,
    resolution: int | None = None,
    settings: Mapping[str, Any] | None = None,
    heightmap: PathLike | None = None,
    threads: int | None = None,
) -> World:
    """Build a world from a preset's name, a TOML file or a world file.

    `settings` changes keys of that config, as in `{"sea.water_fraction": 0.5}`. With no seed
    here or in the config, one is chosen: see `World.seed`.
    """
    changes = [*flattened(settings or {}), *shortcuts(seed, resolution, heightmap)]
    return read_recipe(config, changes).seeded().build(threads=threads)


@dataclass(frozen=True)
class Recipe:
    """All that it takes to build one world."""

    config: Config
    world_file: Path | None = None  # where the config came from, if it keeps the imported map too

    def changed(self, changes: Iterable[Setting]) -> "Recipe":
        changes = list(changes)
        config = to_config([*flattened(self.config.flat()), *changes])
        new_file = any(tidy_key(change.key) == "heightmap.file" for change in changes)
        same_map = not new_file and _reading(config.heightmap) == _reading(self.config.heightmap)
        return Recipe(config, self.world_file if same_map else None)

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

    @cached_property
    def given(self) -> Fields:
        """The fields that come from files, and not from stages."""
        if not self.config.heightmap.file:
            return {}
        self.check_memory()
        grid, name = Grid(self.config.resolution), IMPORTED_HEIGHT.name
        if self.world_file:
            height = regrid_heightmap(store.load_fields(self.world_file, [name])[name], grid)
        else:
            height = read_heightmap(self.config.heightmap, grid)
        return {name: IMPORTED_HEIGHT.finished(height)}

    @property
    def fingerprint(self) -> str:
        return fingerprint(to_toml(self.config), self.given)

    def build(self, run: StageRunner = run_stage, threads: int | None = None) -> World:
        if threads is not None:
            check_range("threads", threads, 1, MAX_THREADS)
        self.check_memory()
        with thread_limit(threads):
            return World(to_toml(self.config), run_stages(self.config, self.given, run))


def read_recipe(source: PathLike | None, changes: Iterable[Setting] = ()) -> Recipe:
    """The recipe in a preset, a TOML file or a world file, with some changes."""
    if source is None:
        return Recipe(to_config(changes))
    path = find_config(source)
    if path.is_file() and store.is_hdf5(path):
        settings = parse_settings(store.load_fields(path, []).config, str(path))
        return Recipe(to_config(settings), path).changed(changes)
    return Recipe(to_config([*beside(path, read_settings(path)), *changes]))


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
    """A config file's settings, with its heightmap's path taken from that file's folder."""
    return [
        setting._replace(value=str(config_file.parent / setting.value))
        if tidy_key(setting.key) == "heightmap.file"
        and isinstance(setting.value, str)
        and setting.value
        else setting
        for setting in settings
    ]


def shortcuts(
    seed: int | None, resolution: int | None, heightmap: PathLike | None
) -> list[Setting]:
    """The settings behind the arguments that have a flag of their own."""
    file = None if heightmap is None else str(check_readable(heightmap, "heightmap"))
    values = {"seed": seed, "resolution": resolution, "heightmap.file": file}
    return [Setting(key, value) for key, value in values.items() if value is not None]


def _reading(heightmap: HeightmapParams) -> dict[str, Any]:
    """The keys that decide how a map's file is read."""
    return heightmap.model_dump(exclude={"flood"})
