"""Rivers and lakes in balance with rain and evaporation."""

import numpy as np

from worldgen.core.fields import water as fields
from worldgen.core.fields.climate import ANNUAL_PRECIPITATION, ICE_SHEET, POTENTIAL_EVAPORATION
from worldgen.core.fields.grid import CELL_AREA
from worldgen.core.fields.terrain import ELEVATION
from worldgen.core.stage import stage
from worldgen.sphere.drainage import Drainage, accumulate, breach, descend, fill, trace
from worldgen.sphere.drainage_passes import join_basins
from worldgen.sphere.geometry import Array
from worldgen.sphere.grid import Grid, flat_input
from worldgen.sphere.jit import kernel
from worldgen.water.balance import Ground, follow_flow
from worldgen.water.gorges import river_beds
from worldgen.water.hollows import Hollows
from worldgen.water.params import WaterParams
from worldgen.water.runoff import TO_FLOW

# Even a frozen lake sublimes. If it lost nothing, a trickle would fill any hollow.
_LEAST_THIRST_MM = 50


@stage(
    reads=[
        ELEVATION,
        CELL_AREA,
        fields.RUNOFF,
        ANNUAL_PRECIPITATION,
        POTENTIAL_EVAPORATION,
        ICE_SHEET,
    ],
    writes=[
        fields.DOWNSTREAM,
        fields.DRAINAGE_AREA,
        fields.DISCHARGE,
        fields.WATER_LEVEL,
        fields.LAKE_DEPTH,
        fields.WATER_LOSS,
        fields.SALINE,
        fields.FLOW_ORDER,
    ],
)
def rivers_and_lakes(
    grid: Grid,
    water: WaterParams,
    elevation: Array,
    cell_area: Array,
    runoff: Array,
    annual_precipitation: Array,
    potential_evaporation: Array,
    ice_sheet: Array,
) -> tuple[Array, ...]:
    """Cut the gorges, fill the hollows that remain, and follow the flow."""
    land = np.flatnonzero(elevation > 0).astype(np.int32)
    to_flow = cell_area * TO_FLOW
    unmet = np.maximum(potential_evaporation - annual_precipitation + runoff, _LEAST_THIRST_MM)
    ground = Ground(*map(flat_input, (elevation, cell_area, runoff * to_flow, unmet * to_flow)))
    bed = river_beds(grid, ground, land, ice_sheet.ravel(), water.incision)
    drainage, flow, loss, saline = _settle(grid, ground, land, bed)

    level = drainage.level
    _lower_into_gorges(drainage.order, drainage.receiver, ground.height, level)
    on_land = ground.height > 0
    area = accumulate(drainage, cell_area).astype(np.float32) * on_land
    depth = np.maximum(level - ground.height, 0) * on_land
    cells = drainage.receiver, area, flow, level, depth, loss, saline
    return *(values.reshape(grid.shape) for values in cells), drainage.order


def _settle(
    grid: Grid, ground: Ground, land: Array, bed: Array
) -> tuple[Drainage, Array, Array, Array]:
    """The courses with the level to which each cell is dammed, the flow, the loss, and the salt."""
    downhill = descend(grid, bed, land)
    _, basin, pits = trace(land, downhill)
    passes = join_basins(grid, bed, land, basin, pits)
    hollows = Hollows(ground.height, bed, ground.thirst, basin, pits, passes)
    supply, land_basin = ground.supply[land], basin[land]
    # What rivers lose on their way to a lake is known only once they have courses, so go twice.
    for last in (False, True):
        rest = hollows.pour(np.bincount(land_basin, supply, pits.size).astype(float))
        receiver = downhill.copy()
        breach(receiver, passes.inner[rest.spills], passes.outer[rest.spills])
        breach(receiver, rest.sink, np.full_like(rest.sink, -1))
        order = trace(land, receiver)[0]
        level = _dammed(order, receiver, bed, rest.sink, rest.level)
        flow, loss = follow_flow(Drainage(receiver, level, order), ground)
        if not last:
            supply = supply - loss[land] * (level[land] <= ground.height[land])

    salt_level = np.zeros(grid.size, np.float32)
    salt_level[rest.sink] = rest.salt_level
    _spread_salt(order, receiver, bed, salt_level)
    saline = (salt_level > ground.height) & (salt_level > 0)
    saline[rest.sink] = True
    return Drainage(receiver, level, order), flow, loss, saline


def _dammed(order: Array, receiver: Array, bed: Array, sinks: Array, lake_levels: Array) -> Array:
    level = np.maximum(bed, 0)
    level[sinks] = np.maximum(lake_levels, level[sinks])
    fill(order, receiver, level)
    return level


@kernel
def _spread_salt(order: Array, receiver: Array, bed: Array, salt_level: Array) -> None:
    for i in range(order.size):
        cell = order[i]
        if receiver[cell] >= 0 and bed[cell] <= salt_level[receiver[cell]]:
            salt_level[cell] = salt_level[receiver[cell]]


@kernel
def _lower_into_gorges(order: Array, receiver: Array, height: Array, level: Array) -> None:
    """Turn the dammed level into the water's: on the ground, unless it comes from lower ground."""
    highest = np.empty(height.size, np.float32)
    for i in range(order.size):
        highest[order[i]] = height[order[i]]
    for i in range(order.size - 1, -1, -1):
        cell = order[i]
        level[cell] = max(level[cell], highest[cell])
        if receiver[cell] >= 0 and height[receiver[cell]] > 0:
            highest[receiver[cell]] = min(highest[receiver[cell]], level[cell])
