"""Rivers and lakes in balance with rain and evaporation."""

from collections.abc import Callable

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import kernel
from worldgen.compute.threads import ahead_of_time, filled, over_blocks
from worldgen.core.fields import water as fields
from worldgen.core.fields.climate import (
    ANNUAL_PRECIPITATION,
    ICE_SHEET,
    POTENTIAL_EVAPORATION,
    UNDER_ICE,
)
from worldgen.core.fields.grid import CELL_AREA
from worldgen.core.fields.terrain import ELEVATION
from worldgen.core.stage import stage
from worldgen.sphere.drainage.land import Land, find_land
from worldgen.sphere.drainage.passes import join_basins
from worldgen.sphere.drainage.routing import Drainage, accumulate, breach, descend, fill, trace
from worldgen.sphere.grid import Grid, flat_input
from worldgen.water.balance import Catchments, route_flow
from worldgen.water.depressions import Depressions
from worldgen.water.gorges import river_beds
from worldgen.water.params import WaterParams
from worldgen.water.runoff import TO_FLOW

# Even a frozen lake sublimes. If it lost nothing, a trickle would fill any depression.
LEAST_DEFICIT_MM = 50
_TOTAL_LOSS_M3_S = 1e9  # more than any river carries


@stage(
    reads=[
        ELEVATION,
        CELL_AREA,
        fields.RUNOFF,
        ANNUAL_PRECIPITATION,
        POTENTIAL_EVAPORATION,
        ICE_SHEET,
        fields.LIQUID,
    ],
    writes=[
        fields.DOWNSTREAM,
        fields.DRAINAGE_AREA,
        fields.DISCHARGE,
        fields.ICE_DISCHARGE,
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
    liquid: Array,
    *,
    burn: Callable[[Array], tuple[Array, Array]] | None = None,
) -> dict[str, Array]:
    """Cut the gorges, fill the depressions that remain, and follow the flow.

    An ice sheet carries its snow downhill, and gives it up as meltwater at its margin. On other
    ground where water can't be liquid, all that arrives freezes or boils.

    `burn` takes the beds, and gives them with drawn rivers cut in, and those rivers' cells as
    `(2, cells)`: each cell and the next.
    """
    land = find_land(grid, elevation > 0)
    is_liquid, is_icy = liquid.ravel(), ice_sheet.ravel() > UNDER_ICE
    if not (is_liquid.any() or is_icy.any()):
        return _dry_courses(grid, land, elevation, cell_area)
    ground = _catchments(elevation, cell_area, runoff, annual_precipitation, potential_evaporation)
    deficit = np.where(is_liquid | is_icy, ground.deficit, np.float32(_TOTAL_LOSS_M3_S))
    ground = ground._replace(deficit=flat_input(deficit))
    bed = river_beds(grid, ground, land, ice_sheet.ravel(), water.incision)
    bed, courses = burn(bed) if burn else (bed, np.empty((2, 0), int))
    drainage, flow, loss, saline = _route(grid, ground, land, bed, courses)

    (receiver, level, order, _), flow = drainage, flow.astype(np.float32)
    area = ahead_of_time(lambda: accumulate(drainage, cell_area).astype(np.float32))
    depth = filled(level.size, 0, np.float32)
    land.by_part(_lower_into_gorges, order, receiver, ground.height, level, depth)
    cells = {
        "downstream": receiver,
        "discharge": flow * is_liquid,
        "ice_discharge": flow * is_icy,
        "water_level": level,
        "lake_depth": depth * is_liquid,
        "water_loss": loss,
        "saline": saline & is_liquid,
        "drainage_area": area(),
    }
    return {name: cells[name].reshape(grid.shape) for name in cells} | {"flow_order": order}


def _dry_courses(grid: Grid, land: Land, elevation: Array, cell_area: Array) -> dict[str, Array]:
    """With no water to cut a gorge or fill a depression, every pit is a closed basin."""
    receiver, level = descend(grid, flat_input(elevation), land), np.maximum(elevation, 0)
    order = trace(land, receiver)[0]
    area = accumulate(Drainage(receiver, level.ravel(), order, land), cell_area)
    none = ("discharge", "ice_discharge", "lake_depth", "water_loss", "saline")
    return dict.fromkeys(none, np.zeros_like(level)) | {
        "downstream": receiver.reshape(grid.shape),
        "drainage_area": area.reshape(grid.shape),
        "water_level": level,
        "flow_order": order,
    }


def _catchments(*fields: Array) -> Catchments:
    height, area, runoff, rain, demand = map(flat_input, fields)
    supply, deficit = np.empty_like(height), np.empty_like(height)

    def convert(start: int, stop: int) -> None:
        block = slice(start, stop)
        unmet = np.maximum(demand[block] - rain[block] + runoff[block], LEAST_DEFICIT_MM)
        to_flow = area[block] * TO_FLOW
        supply[block], deficit[block] = runoff[block] * to_flow, unmet * to_flow

    over_blocks(convert, height.size)
    return Catchments(height, area, flat_input(supply), flat_input(deficit))


def _route(
    grid: Grid, ground: Catchments, land: Land, bed: Array, courses: Array
) -> tuple[Drainage, Array, Array, Array]:
    """The courses with the level to which each cell is dammed, the flow, the loss, and the salt."""
    downhill = descend(grid, bed, land)
    downhill[courses[0]] = courses[1]
    _, basin, pits = trace(land, downhill)
    passes = join_basins(grid, bed, land.cells, basin, pits)
    depressions = Depressions(ground.height, bed, ground.deficit, basin, pits, passes)
    supply, land_basin = ground.supply.take(land.cells), basin.take(land.cells)
    # What rivers lose on their way to a lake is known only once they have courses, so go twice.
    for last in (False, True):
        lakes = depressions.fill_and_spill(np.bincount(land_basin, supply, pits.size).astype(float))
        receiver = downhill.copy()
        breach(receiver, passes.inner[lakes.spills], passes.outer[lakes.spills])
        breach(receiver, lakes.sink, np.full_like(lakes.sink, -1))
        order, level = trace(land, receiver)[0], np.maximum(bed, 0)
        level[lakes.sink] = np.maximum(lakes.level, level[lakes.sink])
        land.by_part(fill, order, receiver, level)
        drainage = Drainage(receiver, level, order, land)
        flow, loss = route_flow(drainage, ground)
        if not last:
            supply = supply - loss.take(land.cells) * (level <= ground.height).take(land.cells)

    salt_level = np.zeros(grid.size, np.float32)
    salt_level[lakes.sink] = lakes.salt_level
    land.by_part(_spread_salt, order, receiver, bed, salt_level)
    saline = (salt_level > ground.height) & (salt_level > 0)
    saline[lakes.sink] = True
    return drainage, flow, loss, saline


@kernel
def _spread_salt(order: Array, receiver: Array, bed: Array, salt_level: Array) -> None:
    """Carry each sink's old shore upstream. Beside `order`, arrays are `(cells,)`, in m."""
    for i in range(order.size):
        cell = order[i]
        if receiver[cell] >= 0 and bed[cell] <= salt_level[receiver[cell]]:
            salt_level[cell] = salt_level[receiver[cell]]


@kernel
def _lower_into_gorges(
    order: Array, receiver: Array, height: Array, level: Array, depth: Array
) -> None:
    """Turn the dammed level into the water's: on the ground, unless it comes from lower ground.

    Beside `order`, arrays are `(cells,)`, and heights are in m.
    """
    highest = depth  # each cell's depth takes its place, once that has been used
    for i in range(order.size):
        highest[order[i]] = height[order[i]]
    for i in range(order.size - 1, -1, -1):
        cell = order[i]
        level[cell] = max(level[cell], highest[cell])
        depth[cell] = max(level[cell] - height[cell], 0)
        if receiver[cell] >= 0 and height[receiver[cell]] > 0:
            highest[receiver[cell]] = min(highest[receiver[cell]], level[cell])
