"""Route flow from every land cell to the sea, through depressions and across the faces' edges.

Cells first drain downhill into pits. The pits' basins are then joined over their lowest passes,
and the path from each pass down to its pit is reversed (Cordonnier, Bovy and Braun 2019). So a
river crosses a depression along its floor, and not in a straight line over the filled surface.
"""

from math import sqrt
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import kernel
from worldgen.compute.threads import filled, in_parallel, over_blocks
from worldgen.sphere.drainage.land import Land
from worldgen.sphere.drainage.passes import join_basins, scramble
from worldgen.sphere.grid import Grid, flat_input


class Drainage(NamedTuple):
    """A forest of flow paths. Indices are flat, and so are the arrays."""

    receiver: Array  # the next cell downstream; -1 in the sea and where a path ends on land
    level: Array  # the height with every depression filled to its spill point
    order: Array  # the land cells, each after its receiver
    land: Land


def route(grid: Grid, height: Array, land: Land) -> Drainage:
    """Lead all land to the sea or, if there is none, to the lowest cell."""
    height = flat_input(height)
    receiver = descend(grid, height, land)
    _, basin, pits = trace(land, receiver)
    passes = join_basins(grid, height, land.cells, basin, pits)
    breach(receiver, passes.inner, passes.outer)
    order, level = trace(land, receiver)[0], height.copy()
    land.by_part(fill, order, receiver, level)
    return Drainage(receiver, level, order, land)


def accumulate(drainage: Drainage, amount: Array) -> Array:
    """Each cell's amount plus all that lies upstream, flat, and 0 in the sea."""
    receiver, _, order, land = drainage
    total = filled(receiver.size, 0, np.float64)
    land.by_part(
        _accumulate, order, receiver, land.mask, flat_input(amount, amount.dtype.type), total
    )
    return total


def step_lengths(grid: Grid, drainage: Drainage) -> Array:
    """The distance from each cell to its receiver, flat, and 0 where it has none."""
    lengths, points = filled(grid.size, 0, np.float32), grid.points.reshape(3, -1)
    over_blocks(_measure, drainage.order.size, drainage.order, drainage.receiver, points, lengths)
    return lengths


def descend(grid: Grid, height: Array, land: Land) -> Array:
    """A lower neighbour for each cell of the land, or -1 in a pit. No two steps cross."""
    receiver, direction = filled(grid.size, -1, np.int32), np.empty(grid.size, np.int8)
    ground = grid.neighbours, height, direction, receiver
    over_blocks(_descend, land.cells.size, land.cells, grid.tangents(), *ground)
    land.by_part(_merge_crossings, land.cells, *ground)
    return receiver


def trace(land: Land, receiver: Array) -> tuple[Array, Array, Array]:
    """The land in downstream-first order, each cell's basin, and the cell where each basin ends.

    Basin 0 is the sea and all that reaches it; its end is -1.
    """
    order, basin = np.empty_like(land.cells), filled(receiver.size, 0, np.int32)
    firsts = np.cumsum([1, *land.by_part(_mark_and_count_pits, land.cells, receiver, basin)])
    ends = np.full(firsts[-1], -1, np.int32)

    def follow(number: int) -> None:
        part = land.parts[number]
        _trace(land.cells[part], receiver, firsts[number], order[part], basin, ends)

    in_parallel(follow, range(len(land.parts)))
    return order, basin, ends


@kernel
def breach(receiver: Array, inner: Array, outer: Array) -> None:
    """Reverse the path down from each cell of `inner`, and lead it on to `outer` unless -1."""
    for k in range(inner.size):
        cell, target = inner[k], outer[k]
        while cell >= 0:
            below = receiver[cell]
            receiver[cell] = target
            cell, target = below, cell


@kernel
def _descend(
    start: int,
    stop: int,
    land: Array,
    tangent: Array,
    neighbours: Array,
    height: Array,
    direction: Array,
    receiver: Array,
) -> None:
    """Pick each cell's receiver at random, in proportion to the drop, from a hash of the cell.

    The steepest of eight (D8) would give a plain parallel streams, up to 22 degrees off its
    slope. Here the steps' weighted outer products sum to the inverse of the cells' metric, so the
    mean step on any plane points straight downhill.
    """
    n = np.uint32(tangent.size)
    weight, cumulative = np.empty(8, np.float32), np.empty(8, np.float32)
    for i in range(start, stop):
        cell = np.uint32(land[i])
        tan_x, tan_y = tangent[cell % n], tangent[cell // n % n]
        skew = tan_x * tan_y
        diagonals = 0.4 + 0.7 * skew * skew  # free, as long as every weight stays positive
        weight[0] = weight[2] = 1 + tan_y * tan_y - diagonals
        weight[1] = weight[3] = 1 + tan_x * tan_x - diagonals
        weight[4] = weight[6] = (diagonals + skew) / 2
        weight[5] = weight[7] = (diagonals - skew) / 2
        total = np.float32(0)
        for k in range(8):
            other = neighbours[cell, k]
            drop = height[cell] - height[np.uint32(other) if other >= 0 else cell]
            total += max(drop, np.float32(0)) * weight[k]
            cumulative[k] = total
        draw, chosen = total * np.float32(np.uint16(scramble(cell)) / 65536), 0
        for k in range(8):
            chosen += cumulative[k] <= draw
        direction[cell] = chosen & 7
        receiver[cell] = neighbours[cell, chosen] if chosen < 8 else -1


@kernel
def _merge_crossings(
    land: Array, neighbours: Array, height: Array, direction: Array, receiver: Array
) -> None:
    """Reroute diagonal steps that would cross another. `direction` indexes `STEPS`."""
    for i in range(land.size):
        cell = np.uint32(land[i])
        if direction[cell] < 4:
            continue
        left, right = (
            neighbours[cell, direction[cell] - 4],
            neighbours[cell, (direction[cell] - 3) & 3],
        )
        lower, higher = (left, right) if height[left] < height[right] else (right, left)
        target = height[receiver[cell]]
        # A stream turns aside if it would cross a lower one, or leap over a valley.
        if height[higher] < target or (receiver[higher] == lower and height[lower] <= target):
            receiver[cell] = lower


@kernel
def _mark_and_count_pits(land: Array, receiver: Array, basin: Array) -> int:
    """Set `basin` to -1 on the listed `land`, and count its cells that have no receiver."""
    pits = 0
    for i in range(land.size):
        basin[np.uint32(land[i])] = -1
        pits += receiver[np.uint32(land[i])] < 0
    return pits


@kernel
def _trace(
    land: Array, receiver: Array, first: int, order: Array, basin: Array, ends: Array
) -> None:
    """Fill `order`, as long as `land`; `basin` `(cells,)`, from `first`; and `ends` `(basins,)`."""
    count, placed = first, 0
    for i in range(land.size):
        # Walk down to a cell that is placed already. The path waits in the order's free end.
        cell, top = land[i], land.size
        while cell >= 0 and basin[np.uint32(cell)] < 0:
            top -= 1
            order[np.uint32(top)] = cell
            cell = receiver[np.uint32(cell)]
        if cell >= 0:
            label = basin[np.uint32(cell)]
        else:
            label, ends[count] = count, order[top]
            count += 1
        for k in range(np.uint64(top), np.uint64(land.size)):
            order[np.uint32(placed)] = order[k]
            basin[np.uint32(order[k])] = label
            placed += 1


@kernel
def fill(order: Array, receiver: Array, level: Array) -> None:
    """Raise each level, in place, to the highest one downstream of it."""
    for i in range(order.size):
        cell = np.uint32(order[i])
        if receiver[cell] >= 0:
            level[cell] = max(level[cell], level[np.uint32(receiver[cell])])


@kernel
def _accumulate(order: Array, receiver: Array, on_land: Array, amount: Array, total: Array) -> None:
    """Pass `amount` down into `total`, both `(cells,)`. `order` lists cells downstream first."""
    for i in range(order.size - 1, -1, -1):
        cell = np.uint32(order[np.uint32(i)])
        total[cell] += amount[cell]
        if receiver[cell] >= 0 and on_land[np.uint32(receiver[cell])]:
            total[np.uint32(receiver[cell])] += total[cell]


@kernel
def _measure(
    start: int, stop: int, order: Array, receiver: Array, points: Array, lengths: Array
) -> None:
    """Fill `lengths` `(cells,)` with each listed cell's chord to its receiver, on a unit sphere."""
    for i in range(start, stop):
        cell, squared = order[i], 0.0
        if receiver[cell] >= 0:
            for k in range(3):
                squared += (points[k, cell] - points[k, receiver[cell]]) ** 2
        lengths[cell] = sqrt(squared)
