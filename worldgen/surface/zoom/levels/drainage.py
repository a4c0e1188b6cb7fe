"""Water's way over a patch of cells, down to the streams and shores that are already there."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import inlined, kernel
from worldgen.surface.zoom.levels.patch import SPAN_OF_STEP

_NEW, _DRAINED, _TRAPPED, _QUEUED = range(4)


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


@inlined
def _steepest(neighbours: Array, nearness: Array, level: Array, cell: int) -> int:
    """The place in `neighbours` of the steepest way down, or else 8."""
    steepest, best = 0.0, 8
    for k in range(8):
        slope = (level[cell] - level[neighbours[cell, k]]) * nearness[SPAN_OF_STEP[k], cell]
        best, steepest = k if slope > steepest else best, max(slope, steepest)
    return best


@kernel
def route(
    neighbours: Array,
    spans: Array,
    nearness: Array,
    height: Array,
    least_rise: Array,
    is_outlet: Array,
) -> tuple[Array, Array, Array]:
    """Drain each cell down its steepest slope, and flood the pits until they spill.

    Returns the cells that are no outlets, each after its receiver; every cell's receiver, which for
    an outlet is itself; and the span to it. Heights and rises are in metres. The first three
    arrays are a `Patch`'s.
    """
    size = height.size
    level, state = np.empty(size), np.empty(size, np.uint8)
    receiver, way = np.empty(size, np.uint32), np.empty(size, np.uint8)
    for cell in range(size):
        level[cell], state[cell] = height[cell], is_outlet[cell]
    for cell in range(size):
        way[cell] = 8 if is_outlet[cell] else _steepest(neighbours, nearness, level, cell)
        receiver[cell] = neighbours[cell, way[cell]] if way[cell] < 8 else cell

    order, path, done = np.empty(size, np.uint32), np.empty(size, np.uint32), 0
    for first in range(size):
        at, count = np.uint32(first), 0
        while state[at] == _NEW:
            state[at], path[count], at, count = _TRAPPED, at, receiver[at], count + 1
        if state[at] == _DRAINED:
            for k in range(count - 1, -1, -1):
                state[path[k]], order[done], done = _DRAINED, path[k], done + 1

    # Priority flood (Barnes, Lehman and Mulla 2014), of the trapped cells alone.
    keys, count = np.empty(size + 1), 0
    cells, spill = np.empty(size + 1, np.uint32), np.full(size, np.inf)
    for cell in range(size):
        if state[cell] == _DRAINED:
            spill[cell] = level[cell]
    for cell in range(size):
        if state[cell] == _TRAPPED:
            rim = cell
            for k in range(8):
                rim = neighbours[cell, k] if spill[neighbours[cell, k]] < spill[rim] else rim
            if rim != cell and state[rim] == _DRAINED:
                state[rim] = _QUEUED
                _push(keys, cells, count, spill[rim], rim)
                count += 1
    while count:
        at, key, count = cells[0], keys[0], count - 1
        _drop_first(keys, cells, count)
        if spill[at] == np.inf:
            spill[at], order[done], done = key, at, done + 1
            way[at] = _steepest(neighbours, nearness, spill, at)
            receiver[at] = neighbours[at, way[at]] if way[at] < 8 else at
        for k in range(8):
            other = neighbours[at, k]
            if state[other] == _TRAPPED:
                state[other] = _QUEUED
                _push(keys, cells, count, max(level[other], key + least_rise[other]), other)
                count += 1
    step = np.empty(size, np.float32)
    for cell in range(size):
        step[cell] = spans[SPAN_OF_STEP[way[cell]], cell] if way[cell] < 8 else 0
    return order[:done], receiver, step


@kernel
def accumulate(order: Array, receiver: Array, own: Array) -> Array:
    """Each cell's own amount plus that of all the cells upstream."""
    total = own.copy()
    for i in range(order.size - 1, -1, -1):
        total[receiver[order[i]]] += total[order[i]]
    return total


@kernel
def cut_dams(order: Array, receiver: Array, height: Array, floor: Array) -> None:
    """Lower each cell that dams one upstream, but not below its `floor`."""
    for i in range(order.size - 1, -1, -1):
        below = receiver[order[i]]
        height[below] = min(height[below], max(height[order[i]], floor[below]))


@kernel
def outlets(order: Array, receiver: Array) -> Array:
    """The outlet that each cell drains to, which may be the cell."""
    found = receiver.copy()
    for cell in order:
        found[cell] = found[receiver[cell]]
    return found
