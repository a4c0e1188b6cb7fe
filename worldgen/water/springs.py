"""A lake that the user drew is a lake wherever water is liquid: springs make up what it loses."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.fields.terrain import SPRING_FED
from worldgen.core.stage import stage
from worldgen.sphere.grid import Grid
from worldgen.water.flow import LEAST_DEFICIT_MM, rivers_and_lakes
from worldgen.water.params import WaterParams

SURPLUS_MM = 20  # a year: enough to fill the bed, and to leave it by a small stream


@stage(reads=[SPRING_FED, *rivers_and_lakes.reads], writes=rivers_and_lakes.writes)
def rivers_and_drawn_lakes(
    grid: Grid, water: WaterParams, spring_fed: Array, **fields: Array
) -> dict[str, Array]:
    """Find the rivers and lakes, with no drawn lake short of water."""
    runoff, demand = fields["runoff"], fields["potential_evaporation"]
    spring_fed = spring_fed & fields["liquid"]
    most_lost = fields["annual_precipitation"] - SURPLUS_MM
    fed = {
        "runoff": np.where(spring_fed, np.maximum(runoff, LEAST_DEFICIT_MM + SURPLUS_MM), runoff),
        "potential_evaporation": np.where(spring_fed, np.minimum(demand, most_lost), demand),
    }
    return rivers_and_lakes(grid, water, **fields | fed)
