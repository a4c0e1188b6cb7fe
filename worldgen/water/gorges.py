"""The beds that rivers cut through sills, in gorges too narrow for the grid to show."""

from math import sqrt

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import kernel
from worldgen.compute.threads import in_parallel, over_blocks
from worldgen.core.fields.climate import UNDER_ICE
from worldgen.core.fields.water import WATER_LEVEL
from worldgen.sphere.drainage.land import Land
from worldgen.sphere.drainage.passes import join_basins
from worldgen.sphere.drainage.routing import Drainage, breach, descend, fill, trace
from worldgen.sphere.grid import Grid, flat_input
from worldgen.water.balance import Catchments, route_flow
from worldgen.water.runoff import TO_FLOW

# A cell's height is a mean. Its valley floor lies lower: by these multiples of how far the cell
# sags below its neighbours, and of the deviation among them.
_SAG_DEPTH, _ROUGHNESS_DEPTH = 2.0, 0.5
# Without these bounds a saddle in a high range would look like a way to the sea.
_DEEPEST_VALLEY_M, _DEEPEST_VALLEY_SHARE = 450.0, 0.8
_HALF_VALLEY_M3_S = 30.0  # a stream of this flow has half of that valley
# How deep a river of 1 m3/s cuts below the floor, and how far upstream it feels a drop. Both grow
# with the flow, so a great river saws through a range, but no brook drains a lake across a plain.
_CUT_M, _CUT_EXPONENT = 3.0, 0.5
_REACH_KM, _REACH_EXPONENT = 1.3, 0.75
# Gorges outlast climates. A wet age adds this runoff a year, and leaves this share of the deficit.
_WET_AGE_MM, _WET_AGE_DEFICIT = 20.0, 0.2
_STEP_M = WATER_LEVEL.step or 1


def river_beds(grid: Grid, ground: Catchments, land: Land, ice: Array, incision: float) -> Array:
    """The flat heights, lowered along each depression's way out as far as its river can cut.

    No bed is cut below the ground upstream of it.
    """
    height, area, floor = ground.height, ground.area, ground.height.copy()
    over_blocks(
        _lower_to_floors, land.cells.size, land.cells, grid.neighbours, height, incision, floor
    )
    receiver = descend(grid, height, land)
    _, basin, pits = trace(land, receiver)
    breach(receiver, *join_basins(grid, flat_input(floor), land.cells, basin, pits))
    order = trace(land, receiver)[0]
    flow = _overflow(ground, land, order, receiver)
    depth, transmitted = np.empty((2, order.size), np.float32)

    def measure(start: int, stop: int) -> None:
        cells = order[start:stop]
        passing = flow[cells].astype(np.float32)
        cut = incision * _CUT_M * passing**_CUT_EXPONENT
        reach_km = incision * _REACH_KM * passing**_REACH_EXPONENT
        valley = (height[cells] - floor[cells]) * passing / (passing + _HALF_VALLEY_M3_S)
        depth[start:stop] = np.where(ice[cells] > UNDER_ICE, np.inf, valley + cut)
        transmitted[start:stop] = np.maximum(
            1 - np.sqrt(area[cells]) / np.maximum(reach_km, 1e-3), 0
        )

    over_blocks(measure, order.size)
    deepest, bed = height.copy(), height.copy()
    in_parallel(
        lambda p: _cut_upstream(order[p], receiver, depth[p], transmitted[p], deepest), land.parts
    )
    land.by_part(_carve, order, receiver, deepest, bed)
    return flat_input(bed)


def _overflow(ground: Catchments, land: Land, order: Array, receiver: Array) -> Array:
    """The flow in a wet age, with all depressions full. One that never spills cuts no gorge."""
    spill_level = np.maximum(ground.height, 0)
    land.by_part(fill, order, receiver, spill_level)
    supply, deficit = np.empty_like(spill_level), np.empty_like(spill_level)

    def wet(start: int, stop: int) -> None:
        block = slice(start, stop)
        supply[block] = ground.supply[block] + ground.area[block] * (_WET_AGE_MM * TO_FLOW)
        deficit[block] = ground.deficit[block] * _WET_AGE_DEFICIT

    over_blocks(wet, spill_level.size)
    wetter = ground._replace(supply=flat_input(supply), deficit=flat_input(deficit))
    return route_flow(Drainage(receiver, spill_level, order, land), wetter)[0]


@kernel
def _lower_to_floors(
    start: int,
    stop: int,
    land: Array,
    neighbours: Array,
    height: Array,
    incision: float,
    floor: Array,
) -> None:
    """How deep a gorge may go in each cell of `land`, from the relief round it.

    `neighbours` is `(cells, 8)`, and `height` and `floor` are `(cells,)`, in m.
    """
    for i in range(start, stop):
        cell, mean, mean_square = np.uint32(land[i]), 0.0, 0.0
        for k in range(8):
            other = neighbours[cell, k]
            rise = max(height[np.uint32(other) if other >= 0 else cell], 0.0) - height[cell]
            mean += rise / 8
            mean_square += rise * rise / 8
        deviation = sqrt(max(mean_square - mean * mean, 0.0))
        depth = _SAG_DEPTH * max(mean, 0.0) + _ROUGHNESS_DEPTH * deviation
        depth = min(depth, _DEEPEST_VALLEY_M, _DEEPEST_VALLEY_SHARE * height[cell])
        floor[cell] = height[cell] - depth * min(incision, 1.0)


@kernel
def _cut_upstream(
    order: Array, receiver: Array, depth: Array, transmitted: Array, deepest: Array
) -> None:
    """Lower each height by the share of the drop to the next bed that is passed on, up to `depth`.

    `depth` (m) and `transmitted` follow `order`. `deepest` is `(cells,)`, in m.
    """
    for i in range(order.size):
        cell = order[i]
        if depth[i] == np.inf:  # ice flows over any depression
            deepest[cell] = 0.0
        elif receiver[cell] >= 0:
            drop = deepest[cell] - max(deepest[receiver[cell]], 0.0)
            deepest[cell] -= min(max(drop * transmitted[i], 0.0), depth[i])


@kernel
def _carve(order: Array, receiver: Array, deepest: Array, bed: Array) -> None:
    """Let each bed fall downstream, no lower than `deepest`. Both are `(cells,)`, in m."""
    for i in range(order.size - 1, -1, -1):
        cell = order[i]
        bed[cell] = max(bed[cell], np.ceil(deepest[cell] / _STEP_M) * _STEP_M)
        if receiver[cell] >= 0 and bed[cell] < bed[receiver[cell]]:
            bed[receiver[cell]] = bed[cell]
