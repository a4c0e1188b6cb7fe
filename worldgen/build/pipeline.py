"""The list of stages, and running it."""

import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from worldgen import climate, water
from worldgen.build.history import ground_stages, has_own_coast, step_stages
from worldgen.climate.painted import painted_climate_zones
from worldgen.climate.refine import MONTHLY
from worldgen.climate.zones import climate_zones
from worldgen.compute.arrays import Array
from worldgen.compute.threads import ahead_of_time
from worldgen.config.schema import Config
from worldgen.config.text import to_toml
from worldgen.core.coordinates import coordinates
from worldgen.core.errors import WorldgenError
from worldgen.core.fields import Field
from worldgen.core.fields.imported import IMPORTED_HEIGHT, SOURCES
from worldgen.core.fields.terrain import DRAWING, EDITS, ELEVATION
from worldgen.core.planet import PlanetParams
from worldgen.core.process import map_heap
from worldgen.core.stage import Stage
from worldgen.dataset import Dataset
from worldgen.plugins.order import in_order
from worldgen.plugins.user_stage import UserStage, is_users
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise
from worldgen.terrain.drawn.params import ReadingOptions
from worldgen.terrain.drawn.wishes import drawn_waters
from worldgen.terrain.impacts.params import ImpactParams
from worldgen.terrain.surface.sea_level import SeaParams
from worldgen.water.flow import rivers_and_lakes
from worldgen.water.springs import drawn_rivers_and_lakes

Fields = Mapping[str, Array]
StageRunner = Callable[[Stage, Config, Grid, Fields], Fields]

READING_KEYS = tuple(f"sketch.{key}" for key in ReadingOptions._fields)
_NOT_SETTINGS = ("history", "heightmap.file", "sketch.file", "sketch.edits", *READING_KEYS)
_FIELD_BYTES_PER_CELL = 130  # that the stages will need, beside the grid's tables


def stages_for(config: Config) -> list[Stage]:
    """Every stage of a world, in the order in which they run."""
    ground, steps = ground_stages(config), step_stages(config)
    stages = [*ground, coordinates, *_climate_and_water(config)]
    if config.user_stages:
        users = [stage for stage in (*steps, *config.user_stages) if isinstance(stage, UserStage)]
        stages = in_order(stages, list(dict.fromkeys(users)))
    # An edit or a change of sea level comes straight after the last change to `elevation`.
    latest = ground[-1]
    for stage in steps:
        if not isinstance(stage, UserStage):
            stages.insert(stages.index(latest) + 1, stage)
        latest = stage if ELEVATION in stage.writes else latest
    check_inputs(stages, [field.name for field in source_fields(config)])
    return stages


def check_inputs(stages: Iterable[Stage], given: Iterable[str]) -> None:
    """Refuse a user's stage that needs a field which this world will not have by then."""
    known = {*given, *MONTHLY}
    for stage in stages:
        if isinstance(stage, UserStage):
            changed = (field for field in stage.writes if not is_users(field))
            for field in (*stage.reads, *changed):
                if field.name not in known:
                    raise stage.error(f"needs {field.name}, which this world does not have.")
        known.update(field.name for field in stage.writes)


def user_fields(config: Config) -> list[Field]:
    """The fields that users' stages add."""
    written = (field for stage in config.user_stages for field in stage.writes)
    return list({field.name: field for field in written if is_users(field)}.values())


def run_stage(stage: Stage, config: Config, grid: Grid, fields: Fields) -> Fields:
    """The fields that one stage writes."""
    arguments = {name: _argument(name, stage, config, grid, fields) for name in stage.arguments}
    if isinstance(stage, UserStage):
        shapes = {f.name: fields.get(f.name, grid).shape for f in stage.writes}
        return stage.run(arguments, shapes)
    results = stage(**arguments)
    if not isinstance(results, Mapping):
        results = {stage.writes[0].name: results}
    return {
        f.name: f.finished(results[f.name]) for f in stage.writes if results.get(f.name) is not None
    }


def run_stages(
    stages: Sequence[Stage], config: Config, given: Fields, run: StageRunner = run_stage
) -> Fields:
    """The fields that a world stores. `run` may wrap each stage, to report it or reuse it."""
    grid, fields = Grid(config.resolution), dict(given)
    # The drift keeps only one core busy.
    ahead_of_time(lambda: (grid.points, grid.neighbours, grid.cell_area, grid.lat_lon))
    ahead_of_time(lambda: map_heap(_FIELD_BYTES_PER_CELL * grid.size))
    passing = {field.name for stage in stages for field in stage.writes if not field.stored}
    for done, stage in enumerate(stages, 1):
        try:
            fields.update(run(stage, config, grid, fields))
        except ArithmeticError as error:
            _blame_user_stage(stages[:done], error)
            raise
        spent = passing - {field.name for later in stages[done:] for field in later.reads}
        fields = {name: fields[name] for name in fields if name not in spent}
    return fields


def deciding_settings(stage: Stage, config: Config) -> dict[str, object]:
    """The config's values that reach a stage. With the fields it reads, they fix its result."""
    behind = {
        "grid": ["resolution"],
        "rng": ["seed"],
        "noise": ["seed", "noise", "planet.radius_km"],
    }
    arguments, names = set(stage.arguments), set()
    if isinstance(stage, UserStage):
        arguments -= stage.keys.keys()
        names = {stage.name, f"stages.{stage.name}", "resolution"}
    names |= {key for name in arguments for key in behind.get(name, [name, f"planet.{name}"])}
    return {k: value for k, value in effective(config).items() if {k, k.split(".")[0]} & names}


def effective(config: Config) -> dict[str, object]:
    """The config's values as stages see them.

    The ground's stages see the sea before any step changed it, and files come to them as fields.
    """
    sea = {f"sea.{key}": value for key, value in _original_sea(config)}
    air = {"impacts.air_pressure_bar": _impacts(config).air_pressure_bar}
    values = config.flat() | sea | air
    return {key: value for key, value in values.items() if key not in _NOT_SETTINGS}


def _impacts(config: Config) -> ImpactParams:
    return config.impacts.under(config.climate.pressure_bar)


def _original_sea(config: Config) -> SeaParams:
    original = {"water_fraction": config.sea.shaping_fraction, "original_fraction": None}
    return config.sea.model_copy(update=original)


def idle_keys(config: Config) -> dict[str, str]:
    """The keys that can have no effect on this world, each with the reason."""
    keys = config.flat()
    idle, is_lid = {}, config.plates.count == 1
    if config.heightmap.file or config.sketch.file or is_lid:
        used = {key for stage in stages_for(config) for key in deciding_settings(stage, config)}
        # These choose the stages, or act only in close-ups and pictures.
        used |= {key for key in keys if key.startswith(("plates.count", "impacts.", "lid."))}
        unused = [key for key in keys if key not in {*used, *_NOT_SETTINGS, "seed"}]
        source = "heightmap" if config.heightmap.file else config.sketch.file and "sketch"
        reason = f"its ground comes from a {source}" if source else "it has no plates"
        idle = dict.fromkeys(unused, reason)
    if not is_lid:
        idle |= {key: "plates.count is not 1" for key in keys if key.startswith("lid.")}
    if not config.impacts.surface_age_gyr:
        idle["impacts.air_pressure_bar"] = idle["impacts.in_heightmap"] = "it has no craters"
    if not config.heightmap.file:
        idle |= {key: "it has no heightmap" for key in keys if key.startswith("heightmap.")}
    elif has_own_coast(config):
        idle["sea.water_fraction"] = "a heightmap keeps its sea, unless heightmap.flood is true"
    if not config.sketch.file:
        idle |= dict.fromkeys(READING_KEYS, "it says how to read the file given with --sketch")
    if not (config.sketch.file or config.sketch.edits):
        idle["sketch.coast_freedom_km"] = "it has no sketch"
    if config.planet.eccentricity == 0:
        idle["planet.perihelion_deg"] = "its orbit is a circle"
    if config.planet.tidally_locked:
        idle["planet.rotation_period_h"] = "it keeps one face to its star"
        if config.planet.axial_tilt_deg:
            idle["planet.axial_tilt_deg"] = "its star stays over the equator"
    # The presets of other planets set these, to suit both a seed's ground and a user's map.
    if is_lid:
        idle.pop("hotspots.count", None)
    if is_lid or config.sea.water_fraction == 0:
        idle.pop("heightmap.flood", None)
    return idle


def source_fields(config: Config) -> list[Field]:
    """Those that come from this world's files."""
    sketch = config.sketch
    given = {IMPORTED_HEIGHT: config.heightmap.file, DRAWING: sketch.file, EDITS: sketch.edits}
    return [field for field in SOURCES if given.get(field, sketch.file or sketch.edits)]


def _climate_and_water(config: Config) -> list[Stage]:
    stages = [*climate.STAGES, *water.STAGES]
    if not (config.sketch.file or config.sketch.edits):
        return stages
    reads = tuple(f for f in drawn_waters.reads if f is ELEVATION or f in source_fields(config))
    drawn = {climate_zones: painted_climate_zones, rivers_and_lakes: drawn_rivers_and_lakes}
    return [replace(drawn_waters, reads=reads), *(drawn.get(stage, stage) for stage in stages)]


def _argument(name: str, stage: Stage, config: Config, grid: Grid, fields: Fields) -> Any:
    if any(field.name == name for field in stage.reads):
        return fields[name] if name in fields else Dataset(to_toml(config), fields)[name]
    if isinstance(stage, UserStage) and name in stage.keys:
        return getattr(getattr(config, stage.name), name)
    # A stream of its own means that adding or changing one stage disturbs no other.
    stream = (config.seed or 0) << 32 | zlib.crc32(stage.stream.encode())
    if name == "grid":
        return grid
    if name == "sea":
        return _original_sea(config)
    if name == "impacts":
        return _impacts(config)
    if name == "rng":
        return np.random.default_rng(stream)
    if name == "noise":
        return Noise(stream, config.planet.radius_km, config.noise.kind)
    return getattr(config.planet if name in PlanetParams.model_fields else config, name)


def _blame_user_stage(stages: Sequence[Stage], error: Exception) -> None:
    for stage in reversed(stages):
        changed = [field.name for field in stage.writes if not is_users(field)]
        if isinstance(stage, UserStage) and changed:
            raise WorldgenError(
                f"After stage {stage.name} changed {', '.join(changed)}, {error}. "
                "Keep its values within what is physically possible."
            ) from error
