"""A world's ground is made by its seed, map or sketch, and then changed by a list of steps.

The config's `history` gives the steps' order. What it leaves out of `sea.water_fraction`,
`sketch.edits` and the users' stages is added at its end, in that order.
"""

from functools import cache

from worldgen import terrain
from worldgen.compute.arrays import CellValues
from worldgen.config.history import Step, parse_step, subjects
from worldgen.config.schema import Config
from worldgen.core.fields.imported import SOURCES
from worldgen.core.fields.terrain import ELEVATION
from worldgen.core.stage import Stage
from worldgen.imports.heightmap import imported_relief
from worldgen.plugins.user_stage import is_users
from worldgen.sphere.grid import Grid
from worldgen.terrain.drawn.edits import edit_stage
from worldgen.terrain.impacts.stages import (
    craters_on_map,
    impact_craters,
    smooth_plains,
    young_crust,
)
from worldgen.terrain.surface.sea_level import flood


def ground_stages(config: Config) -> list[Stage]:
    """Our stages that make the ground, before any step changes it."""
    is_lid, has_impacts = config.plates.count == 1, config.impacts.surface_age_gyr > 0
    if not (config.heightmap.file or config.sketch.file):
        if is_lid:
            return terrain.LID_STAGES
        return [*terrain.STAGES, *[young_crust, impact_craters] * has_impacts]
    shows_craters = bool(config.heightmap.file) and config.impacts.in_heightmap
    return [
        *([imported_relief] if config.heightmap.file else terrain.SKETCH_STAGES),
        *[smooth_plains] * (is_lid or has_impacts),
        *[craters_on_map] * (has_impacts and not shows_craters),
    ]


def ground_fields(config: Config) -> set[str]:
    """The stored fields that belong to the ground."""
    written = (field for stage in ground_stages(config) for field in stage.writes)
    return {field.name for field in (*SOURCES, *written) if field.stored}


def has_own_coast(config: Config) -> bool:
    """Whether the coast is a map's or a drawing's, whatever `sea.water_fraction` says."""
    return not config.heightmap.flood if config.heightmap.file else bool(config.sketch.file)


def steps_of(config: Config) -> list[Step]:
    """The config's history, brought into line with its other keys."""
    edits = [Step("edit", number + 1) for number in range(len(config.sketch.edits))]
    wanted = [*edits, *(Step("stage", name) for name in _shaping_stages(config))]
    recorded = map(parse_step, config.history)
    if has_own_coast(config):
        steps = [step for step in recorded if step in wanted]
    else:
        steps = [step for step in recorded if step in wanted or step.kind == "sea"]
        steps = with_sea_level(steps, config.sea.shaping_fraction, config.sea.water_fraction)
    return steps + [step for step in wanted if step not in steps]


def with_sea_level(
    steps: list[Step], original: float, fraction: float, fixed: int = 0
) -> list[Step]:
    """Steps that end with this much sea. A last change of sea level is replaced, unless `fixed`."""

    def last_fraction(steps: list[Step]) -> float:
        return [original, *subjects(steps, "sea")][-1]

    if last_fraction(steps) != fraction and len(steps) > fixed and steps[-1].kind == "sea":
        steps = steps[:-1]
    return steps if last_fraction(steps) == fraction else [*steps, Step("sea", fraction)]


def step_stages(config: Config) -> list[Stage]:
    """The stage that carries out each of `steps_of(config)`."""
    users = {stage.name: stage for stage in config.user_stages}

    def stage_of(place: int, step: Step) -> Stage:
        if step.kind == "sea":
            return _sea_stage(place, step.subject)
        return edit_stage(step.subject) if step.kind == "edit" else users[step.subject]

    return [stage_of(place, step) for place, step in enumerate(steps_of(config))]


@cache
def _sea_stage(place: int, fraction: float) -> Stage:
    def change_sea_level(grid: Grid, elevation: CellValues) -> CellValues:
        return flood(grid, elevation, fraction)

    # Results are cached under a stage's name, so the name holds all that sets it apart.
    change_sea_level.__name__ = f"step_{place + 1}:_sea_{fraction}"
    return Stage(change_sea_level, (ELEVATION,), (ELEVATION,), "")


def _shaping_stages(config: Config) -> list[str]:
    """The users' stages that change the ground, or write a field for one that does."""
    wanted, names = ground_fields(config), set()
    for _ in config.user_stages:
        for stage in config.user_stages:
            if any(field.name in wanted for field in stage.writes):
                names.add(stage.name)
                wanted |= {f.name for f in stage.reads if is_users(f)}
    return [stage.name for stage in config.user_stages if stage.name in names]
