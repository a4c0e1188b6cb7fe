"""New streams: water is routed over a level's cells, down to the streams that are there."""

from math import exp, sqrt
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, Indices, Mask, Points, PointValues
from worldgen.compute.jit import inlined, kernel
from worldgen.sphere.grid import STEPS
from worldgen.sphere.vectors import dot, minus, point_at

STREAM_CELLS = 4.0  # the catchment at which a stream starts
# A stream forgets the depth of the valley below it over this many roots of its catchment.
_MEMORY = 2.2
_LEAST_GRADIENT = 2e-5
_NEW, _DRAINED, _TRAPPED, _QUEUED = range(4)


class Routes(NamedTuple):
    order: Indices  # the cells that are no outlets, each after its receiver
    receiver: Indices  # an outlet is its own
    outlet: Indices  # where each cell's water ends


class Profile(NamedTuple):
    """What shapes a new stream in each cell."""

    bed: PointValues  # m
    concavity: PointValues
    gorge: PointValues  # m: the depth that it would have, given the fall


@kernel
def route(
    points: Points, height: PointValues, pull: Points, is_outlet: Mask, columns: int
) -> Routes:
    """Drain each cell down its steepest slope, and flood the pits until they spill.

    This is the priority flood of Barnes, Lehman and Mulla (2014). A step along `pull` counts as
    steeper. The cells make a rectangle, whose border must be outlets.
    """
    size = height.size
    level, receiver, state = height.astype(np.float64), np.arange(size), is_outlet.astype(np.uint8)
    for cell in range(size):
        if not is_outlet[cell]:
            receiver[cell] = _steepest(points, level, pull, columns, cell)

    order, path, done = np.empty(size, np.int64), np.empty(size, np.int64), 0
    for cell in range(size):
        at, count = cell, 0
        while state[at] == _NEW:
            state[at], path[count], at, count = _TRAPPED, at, receiver[at], count + 1
        for k in range(count - 1 if state[at] == _DRAINED else -1, -1, -1):
            state[path[k]], order[done], done = _DRAINED, path[k], done + 1

    keys, cells, count = np.empty(2 * size), np.empty(2 * size, np.int64), 0
    for cell in range(size):
        if state[cell] == _TRAPPED:
            level[cell], rim = np.inf, np.inf
            for down, right in STEPS:
                other = cell + down * columns + right
                rim = min(rim, level[other]) if state[other] == _DRAINED else rim
            if rim < np.inf:
                _push(keys, cells, count, _spill(height[cell], rim), cell)
                count += 1
    while count:
        at, key, count = cells[0], keys[0], count - 1
        _drop_first(keys, cells, count)
        if state[at] != _DRAINED:
            level[at], state[at], order[done], done = key, _DRAINED, at, done + 1
            receiver[at] = _steepest(points, level, pull, columns, at)
            for down, right in STEPS:
                other = at + down * columns + right
                if state[other] == _TRAPPED:
                    state[other] = _QUEUED
                    _push(keys, cells, count, _spill(height[other], key), other)
                    count += 1
    outlet = receiver.copy()
    for cell in order[:done]:
        outlet[cell] = outlet[receiver[cell]]
    return Routes(order[:done], receiver, outlet)


@inlined
def _spill(height: float, rim: float) -> float:
    """The level of a cell behind a rim. The deepest way through a flooded pit is the quickest."""
    return max(height, rim + 1e-3 / (1 + max(rim - height, 0.0)))


@inlined
def _steepest(points: Points, level: PointValues, pull: Points, columns: int, cell: int) -> int:
    here, grain, best, steepest = point_at(points, cell), point_at(pull, cell), cell, 0.0
    for down, right in STEPS:
        other = np.uint64(cell + down * columns + right)
        step, fall = minus(point_at(points, other), here), level[cell] - level[other]
        square = dot(step, step) + 1e-30
        # The slope squared, over the step's length: or streams would favour the diagonals.
        slope = (
            fall * abs(fall) * (square + dot(step, grain) ** 2) / (square * square * sqrt(square))
        )
        best, steepest = (
            cell + down * columns + right if slope > steepest else best,
            max(slope, steepest),
        )
    return best


@inlined
def _push(keys: Array, cells: Array, at: int, key: float, cell: int) -> None:
    while at > 0 and keys[(at - 1) >> 1] > key:
        parent = (at - 1) >> 1
        keys[at], cells[at], at = keys[parent], cells[parent], parent
    keys[at], cells[at] = key, cell


@inlined
def _drop_first(keys: Array, cells: Array, count: int) -> None:
    """Leave `count` entries in the heap."""
    at = 0
    while 2 * at + 2 < count:
        child = 2 * at + 1 + (keys[2 * at + 2] < keys[2 * at + 1])
        keys[at], cells[at], at = keys[child], cells[child], child
    if 2 * at + 1 < count:
        keys[at], cells[at], at = keys[2 * at + 1], cells[2 * at + 1], 2 * at + 1
    _push(keys, cells, at, keys[count], cells[count])


@kernel
def accumulate(routes: Routes, own: PointValues) -> PointValues:
    """Each cell's own amount plus that of all the cells upstream."""
    total = own.copy()
    for cell in routes.order[::-1]:
        total[routes.receiver[cell]] += total[cell]
    return total


@kernel
def grade(
    routes: Routes,
    cells: PointValues,
    profile: Profile,
    cell_m: float,
    level: PointValues,
    gorge: PointValues,
) -> None:
    """Fill in the streams' `level` and `gorge` from the outlets' up. `cells` is the catchment.

    A stream climbs less than the ground does, by the share `concavity` once its catchment is
    large, as Flint's law (1974) has it. The depth that it gains fades upstream, like a knickpoint,
    and a gorge that it inherits fades twice as fast.
    """
    bed, concavity, deepest = profile
    lowest = bed.copy()  # no stream may run above the ground that it drains
    for cell in routes.order[::-1]:
        if cells[cell] >= STREAM_CELLS:
            lowest[routes.receiver[cell]] = min(lowest[routes.receiver[cell]], lowest[cell])
    for cell in routes.order:
        if cells[cell] < STREAM_CELLS:
            continue
        below, kept = routes.receiver[cell], exp(-1 / (_MEMORY * sqrt(cells[cell])))
        rim = level[below] + gorge[below]
        start = rim if routes.receiver[below] == below else lowest[below]
        share = concavity[cell] * (1 - 0.5 * sqrt(STREAM_CELLS / cells[cell]))
        depth = max(start - rim, 0.0) * kept + share * max(lowest[cell] - start, 0.0)
        climb = max(lowest[cell] - depth - rim, _LEAST_GRADIENT * cell_m)
        gorge[cell] = max(gorge[below] * kept**2, min(deepest[cell], gorge[below] + 0.6 * climb))
        level[cell] = rim + climb - gorge[cell]
