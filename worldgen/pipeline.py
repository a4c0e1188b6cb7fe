"""The list of stages, and running it."""

import zlib
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from worldgen import climate, terrain, water
from worldgen.compute.arrays import Array
from worldgen.compute.threads import ahead_of_time
from worldgen.config.schema import Config
from worldgen.core.coordinates import coordinates
from worldgen.core.fields import FIELDS
from worldgen.core.planet import PlanetParams
from worldgen.core.stage import Stage
from worldgen.imports.heightmap import imported_relief
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise

Fields = Mapping[str, Array]
StageRunner = Callable[[Stage, Config, Grid, Fields], Fields]


def stages_for(config: Config) -> list[Stage]:
    relief = [imported_relief] if config.heightmap.file else terrain.STAGES
    return [*relief, coordinates, *climate.STAGES, *water.STAGES]


def run_stage(stage: Stage, config: Config, grid: Grid, fields: Fields) -> Fields:
    """The fields that one stage writes."""
    inputs = {field.name: fields[field.name] for field in stage.reads}
    others = [name for name in stage.arguments if name not in inputs]
    results = stage(**inputs, **{name: _argument(name, stage, config, grid) for name in others})
    if isinstance(results, Mapping):
        results = [results.get(field.name) for field in stage.writes]
    elif len(stage.writes) == 1:
        results = (results,)
    written = zip(stage.writes, results, strict=True)
    return {field.name: field.finished(values) for field, values in written if values is not None}


def run_stages(config: Config, given: Fields, run: StageRunner = run_stage) -> Fields:
    """Every field that a world stores. `run` may wrap each stage, to report it or reuse it."""
    grid, stages, fields = Grid(config.resolution), stages_for(config), dict(given)
    # The drift keeps only one core busy.
    ahead_of_time(lambda: (grid.points, grid.neighbours, grid.cell_area, grid.lat_lon))
    for done, stage in enumerate(stages, 1):
        fields.update(run(stage, config, grid, fields))
        needed = {field.name for later in stages[done:] for field in later.reads}
        fields = {name: fields[name] for name in fields if FIELDS[name].stored or name in needed}
    return fields


def deciding_settings(stage: Stage, config: Config) -> dict[str, object]:
    """The config's values that reach a stage. With the fields it reads, they fix its result."""
    behind = {
        "grid": ["resolution"],
        "rng": ["seed"],
        "noise": ["seed", "noise", "planet.radius_km"],
    }
    names = {key for name in stage.arguments for key in behind.get(name, [name, f"planet.{name}"])}
    return {key: value for key, value in config.flat().items() if {key, key.split(".")[0]} & names}


def _argument(name: str, stage: Stage, config: Config, grid: Grid) -> Any:
    # A stream of its own means that adding or changing one stage disturbs no other.
    stream = (config.seed or 0) << 32 | zlib.crc32(stage.stream.encode())
    if name == "grid":
        return grid
    if name == "rng":
        return np.random.default_rng(stream)
    if name == "noise":
        return Noise(stream, config.planet.radius_km, config.noise.kind)
    return getattr(config.planet if name in PlanetParams.model_fields else config, name)
