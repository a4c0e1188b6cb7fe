"""A lake or a river that the user drew has water in any climate: springs make up what it lacks."""

from functools import partial

import numpy as np

from worldgen.compute.arrays import Array, CellValues, Indices, Mask
from worldgen.core.fields.imported import DRAWN_COURSES
from worldgen.core.fields.terrain import SPRING_FED
from worldgen.core.stage import stage
from worldgen.sphere.grid import Grid, flat_input
from worldgen.water.flow import LEAST_DEFICIT_MM, rivers_and_lakes
from worldgen.water.params import WaterParams
from worldgen.water.runoff import TO_FLOW

SURPLUS_MM = 20  # a year: enough to fill a lake's bed, and to leave it by a small stream
SPRING = 1.3  # a river's source, as a multiple of the least flow that counts as a river
_LEAST_SPRING_M3_S, _LEAST_FALL_M = 10, 0.25


@stage(reads=[SPRING_FED, DRAWN_COURSES, *rivers_and_lakes.reads], writes=rivers_and_lakes.writes)
def drawn_rivers_and_lakes(
    grid: Grid, water: WaterParams, spring_fed: Mask, drawn_courses: Indices, **fields: Array
) -> dict[str, Array]:
    """Find the rivers and lakes, with each drawn one in its place and none short of water."""
    cells, below = drawn_courses
    runoff, demand = fields["runoff"], fields["potential_evaporation"]
    runoff = np.where(spring_fed, np.maximum(runoff, LEAST_DEFICIT_MM + SURPLUS_MM), runoff)
    runoff.flat[cells] = np.maximum(runoff.take(cells), LEAST_DEFICIT_MM)
    is_fed = spring_fed.copy()
    is_fed.flat[cells] = True
    most_lost = fields["annual_precipitation"] - SURPLUS_MM
    sources = np.setdiff1d(cells, below)
    spring_m3_s = SPRING * max(water.min_river_discharge_m3_s, _LEAST_SPRING_M3_S)
    runoff.flat[sources] += spring_m3_s / (fields["cell_area"].take(sources) * TO_FLOW)
    fed = {
        "runoff": runoff,
        "potential_evaporation": np.where(is_fed, np.minimum(demand, most_lost), demand),
    }
    burn = partial(_burned, grid, fields["elevation"], spring_fed, drawn_courses)
    return rivers_and_lakes(grid, water, **fields | fed, burn=burn if cells.size else None)


def _burned(
    grid: Grid, height: CellValues, lakes: Mask, courses: Indices, bed: CellValues
) -> tuple[CellValues, Indices]:
    """Stream burning: the beds, lowered until each drawn river's falls all the way.

    No other river may cut through a drawn lake's rim. Returns the courses too.
    """
    bed, rim = bed.copy(), grid.neighbours[np.flatnonzero(lakes)].ravel()
    bed[rim] = height.take(rim)
    on_river = set(courses[0].tolist())
    for cell, below in courses.T.tolist():
        # Where a river ends in a lake, that cell must not drain back into it.
        fall = 0 if below in on_river else min(_LEAST_FALL_M, bed[cell] / 2)
        bed[below] = min(bed[below], bed[cell] - fall)
    return flat_input(bed), courses
