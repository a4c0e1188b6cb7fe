"""Pour water into nested hollows, and find where it comes to rest.

Two hollows that meet at a pass make a larger one above it, so they form a binary tree (Barnes,
Callaghan and Wickert 2021). Here a hollow's capacity is not a volume, but the flow that its lake
would evaporate if it were full. The tree's first nodes are the pits' basins, of which 0 is the
sea, and each later node is the merger at one pass, from the lowest up.
"""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import inlined, kernel
from worldgen.sphere.drainage.passes import Passes

_WET_YEAR = 4.0  # what this many times the mean inflow would flood is left as a salt flat


class Rest(NamedTuple):
    """Where the water ends up, with one entry in the last three for each closed basin."""

    spills: Array  # for each pass, whether water joins its two sides
    sink: Array  # the lowest cell
    level: Array  # the lake's surface
    salt_level: Array  # ground below this is salt lake or salt flat


class Hollows:
    """The tree of hollows, for flat arrays of ground, river beds and evaporation in m3/s."""

    def __init__(
        self, height: Array, bed: Array, deficit: Array, basin: Array, pits: Array, passes: Passes
    ) -> None:
        sills = np.maximum(bed[passes.inner], bed[passes.outer])
        sides = basin[np.stack(passes, axis=1)]
        brim = np.full(pits.size, np.inf, np.float32)
        brim[0] = -np.inf
        _fill_basins(sides, sills, brim)
        cells = np.flatnonzero(height < brim[basin])
        cells = cells[np.argsort(height[cells], kind="stable")]

        self._by_sill = np.argsort(sills, kind="stable")
        self._sides, sills = sides[self._by_sill], sills[self._by_sill]
        self._children = np.empty_like(self._sides)
        self._capacity = np.zeros(pits.size + sills.size)
        self._capacity[0] = np.inf
        self._bottom = np.concatenate([pits, np.empty(sills.size, np.int32)])
        # For each cell that could flood: its hollow, and the inflow that it takes to reach it.
        self._owner, self._needed = basin[cells], deficit[cells].astype(np.float64)
        self._floors = height[cells]
        self._tops = np.full(self._capacity.size, height.max(), np.float32)
        _merge(
            *(height, cells, self._sides, sills, self._children),
            *(self._capacity, self._bottom, self._tops, self._owner, self._needed),
        )

    def pour(self, inflow: Array) -> Rest:
        """Settle each basin's own `inflow`, in m3/s."""
        held, joined = np.full(self._capacity.size, -1.0), np.empty(len(self._sides), bool)
        _pour(self._sides, self._children, self._capacity, inflow, held, joined)
        spills = np.empty_like(joined)
        spills[self._by_sill] = joined
        closed = np.flatnonzero(held >= 0)
        level, salt_level = (self._level(held * years)[closed] for years in (1, _WET_YEAR))
        return Rest(spills, self._bottom[closed], level, salt_level)

    def _level(self, held: Array) -> Array:
        """The height of the lowest cell that the flow held in each hollow can't keep wet."""
        level, dry = self._tops.copy(), self._needed > held[self._owner]
        np.minimum.at(level, self._owner[dry], self._floors[dry])
        return level


@kernel
def _fill_basins(sides: Array, sills: Array, brim: Array) -> None:
    """Each basin's brim in m, from the passes' `sides`, `(passes, 2)`, and their `sills` in m."""
    for k in range(sills.size):
        brim[sides[k, 0]] = max(brim[sides[k, 1]], sills[k])


@inlined
def _outermost(parent: Array, node: int) -> int:
    while parent[node] != node:
        parent[node] = parent[parent[node]]
        node = parent[node]
    return node


@kernel
def _merge(
    height: Array,
    cells: Array,
    sides: Array,
    sills: Array,
    children: Array,
    capacity: Array,
    bottom: Array,
    tops: Array,
    owner: Array,
    needed: Array,
) -> None:
    """Raise the water everywhere at once, meeting cells and passes in order of height.

    `sides` and `children` are `(passes, 2)`. Heights are in m; `capacity`, one for each hollow,
    and `needed`, one for each of `cells`, are in m3/s.
    """
    parent = np.empty(capacity.size, np.int32)
    for node in range(parent.size):
        parent[node] = node
    leaves, k = capacity.size - sills.size, 0
    for merger in range(sills.size + 1):
        while k < cells.size and (merger == sills.size or height[cells[k]] < sills[merger]):
            node = owner[k] = _outermost(parent, owner[k])
            needed[k] = capacity[node] = capacity[node] + needed[k]
            if height[cells[k]] < height[bottom[node]]:
                bottom[node] = cells[k]
            k += 1
        if merger < sills.size:
            node = leaves + merger
            a = children[merger, 0] = _outermost(parent, sides[merger, 0])
            b = children[merger, 1] = _outermost(parent, sides[merger, 1])
            parent[a] = parent[b] = node
            tops[a] = tops[b] = sills[merger]
            capacity[node] = capacity[a] + capacity[b]
            bottom[node] = bottom[a] if height[bottom[a]] <= height[bottom[b]] else bottom[b]


@inlined
def _add(sums: Array, place: int, amount: float) -> None:
    place += 1
    while place < sums.size:
        sums[place] += amount
        place += place & -place


@inlined
def _total(sums: Array, start: int, stop: int) -> float:
    total = 0.0
    while stop != start:
        if stop > start:
            total += sums[stop]
            stop &= stop - 1
        else:
            total -= sums[start]
            start &= start - 1
    return max(total, 0.0)


@kernel
def _pour(
    sides: Array, children: Array, capacity: Array, inflow: Array, held: Array, joined: Array
) -> None:
    """Work inwards from the highest pass, as water only ever spills from higher passes to lower.

    The basins are lined up so that each hollow is a run of them, and a Fenwick tree sums the runs.

    `sides` and `children` are `(passes, 2)`; `capacity`, `inflow` and `held` are in m3/s.
    """
    leaves, root = inflow.size, capacity.size - 1
    start, size = np.empty(capacity.size, np.int64), np.empty(capacity.size, np.int64)
    filled, sums = np.empty(capacity.size, np.bool_), np.empty(leaves + 1)
    for node in range(capacity.size):
        merger = node - leaves
        size[node] = 1 if merger < 0 else size[children[merger, 0]] + size[children[merger, 1]]
        start[node], filled[node], sums[min(node, leaves)] = 0, False, 0.0
    for node in range(root, leaves - 1, -1):
        a, b = children[node - leaves, 0], children[node - leaves, 1]
        start[a], start[b] = start[node], start[node] + size[a]
    for node in range(1, leaves):
        _add(sums, start[node], inflow[node])

    for node in range(root, 0, -1):
        merger = node - leaves
        if not filled[node]:
            water = _total(sums, start[node], start[node] + size[node])
            if merger < 0 or water >= capacity[children[merger, 0]] + capacity[children[merger, 1]]:
                held[node], filled[node] = water, True
        if merger < 0:
            continue
        joined[merger] = filled[node]
        for side in range(2):
            child = children[merger, side]
            filled[child] = filled[node]
            if not joined[merger]:
                excess = _total(sums, start[child], start[child] + size[child]) - capacity[child]
                if excess >= 0:
                    _add(sums, start[sides[merger, 1 - side]], excess)
                    joined[merger] = filled[child] = True
