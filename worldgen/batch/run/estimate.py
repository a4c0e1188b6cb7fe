"""How long a plan will take and how much it will write, from a trial of its first world."""

import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import h5py

from worldgen.batch.plan.outputs import WORLD_FILE
from worldgen.batch.plan.worlds import Plan
from worldgen.build.pipeline import Fields, run_stage
from worldgen.config.schema import Config
from worldgen.core.fields import CELLS, FIELDS
from worldgen.core.limits import MIN_RESOLUTION
from worldgen.core.stage import Stage
from worldgen.sphere.grid import Grid

_TRIAL_RESOLUTION = 256
_LOOKED_AT = 97  # worlds, for the plan's mean resolution


class Estimate(NamedTuple):
    cpu_seconds: float  # to build every world of the plan
    bytes_each: float


def estimate(plan: Plan) -> Estimate:
    step = plan.count // _LOOKED_AT | 1
    sizes = [plan.recipe(number).config.resolution ** 2 for number in range(0, plan.count, step)]
    cells = sum(sizes) / len(sizes)
    resolution = min(round(cells**0.5), _TRIAL_RESOLUTION)
    _trial(plan, 2 * MIN_RESOLUTION, 1)  # so that loading or compiling kernels is not counted
    return _trial(plan, resolution, cells / resolution**2)


def _trial(plan: Plan, resolution: int, growth: float) -> Estimate:
    """`growth` is how many times more cells the real worlds have."""
    seconds = 0.0

    def timed(stage: Stage, config: Config, grid: Grid, fields: Fields) -> Fields:
        nonlocal seconds
        start, results = time.process_time(), run_stage(stage, config, grid, fields)
        on_grid = any(field.dims == CELLS for field in stage.writes) or "grid" in stage.arguments
        seconds += (time.process_time() - start) * growth**on_grid / plan.sharing[stage.name]
        return results

    recipe = plan.recipe(0)
    config = recipe.config.model_copy(update={"resolution": resolution})
    world = replace(recipe, config=config).build(timed, threads=1)
    with tempfile.TemporaryDirectory() as name:
        folder, start = Path(name), time.process_time()
        plan.outputs.save(world, folder)
        saved = time.process_time()
        plan.outputs.draw_and_export(world, folder)
        seconds += (saved - start) * growth + time.process_time() - saved
        written = sum(file.stat().st_size for file in folder.rglob("*"))
        growing = _grid_bytes(folder / WORLD_FILE)
    return Estimate(seconds * plan.count, written + (growth - 1) * growing)


def _grid_bytes(path: Path) -> int:
    """The part of a world's file that grows with its resolution."""
    with path.open("rb") as stream, h5py.File(stream) as file:
        names = [name for name in file if name in FIELDS and FIELDS[name].dims == CELLS]
        return sum(file[name].id.get_storage_size() for name in names)
