"""The beds that rivers cut through sills, in gorges too narrow for the grid to show."""

from math import sqrt

import numpy as np

from worldgen.core.fields.water import WATER_LEVEL
from worldgen.sphere.drainage import Drainage, accumulate, breach, descend, trace
from worldgen.sphere.drainage_passes import join_basins
from worldgen.sphere.geometry import Array
from worldgen.sphere.grid import Grid, flat_input
from worldgen.sphere.jit import kernel
from worldgen.sphere.threads import over_blocks

# A cell's height is a mean. Its valley floor lies lower: by these multiples of how far the cell
# sags below its neighbours, and of the deviation among them.
_SAG_DEPTH, _ROUGHNESS_DEPTH = 2.0, 0.5
# Below that floor, floods cut this far, and a steady river of 1 m3/s this much further.
_FLOOD_CUT_M, _RIVER_CUT_M, _FLOW_EXPONENT = 8.0, 4.0, 0.35
_ICE_CUT_M = 10_000.0  # ice flows over any hollow
_STEP_M = WATER_LEVEL.step or 1


def river_beds(
    grid: Grid, height: Array, land: Array, supply: Array, ice: Array, incision: float
) -> Array:
    """The flat heights, lowered along each hollow's way out as far as its river can cut.

    `supply` is each cell's runoff in m3/s. No bed is cut below the ground upstream of it.
    """
    floor = height.copy()
    over_blocks(_lower_to_floors, land.size, land, grid.neighbours, height, incision, floor)
    receiver = descend(grid, height, land)
    _, basin, pits = trace(land, receiver)
    breach(receiver, *join_basins(grid, flat_input(floor), land, basin, pits))
    order = trace(land, receiver)[0]
    flow = accumulate(Drainage(receiver, floor, order), supply)[order].astype(np.float32)
    cut = incision * (_FLOOD_CUT_M + _RIVER_CUT_M * flow**_FLOW_EXPONENT)
    deepest = floor[order] - cut - _ICE_CUT_M * (ice[order] > 0.5)
    bed = height.copy()
    _carve(order, receiver, flat_input(np.ceil(deepest / _STEP_M) * _STEP_M), bed)
    return flat_input(bed)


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
    for i in range(start, stop):
        cell, mean, mean_square = np.uint32(land[i]), 0.0, 0.0
        for k in range(8):
            other = neighbours[cell, k]
            rise = max(height[np.uint32(other) if other >= 0 else cell], 0.0) - height[cell]
            mean += rise / 8
            mean_square += rise * rise / 8
        deviation = sqrt(max(mean_square - mean * mean, 0.0))
        depth = _SAG_DEPTH * max(mean, 0.0) + _ROUGHNESS_DEPTH * deviation
        floor[cell] = height[cell] - depth * min(incision, 1.0)


@kernel
def _carve(order: Array, receiver: Array, deepest: Array, bed: Array) -> None:
    for i in range(order.size - 1, -1, -1):
        cell = order[i]
        bed[cell] = max(bed[cell], deepest[i])
        if receiver[cell] >= 0:
            bed[receiver[cell]] = min(bed[receiver[cell]], bed[cell])
