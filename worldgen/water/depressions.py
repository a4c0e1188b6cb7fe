"""Lakes in equilibrium, by Fill-Spill-Merge (Barnes, Callaghan and Wickert 2021).

Two depressions that meet at a pass make a larger one above it, so they form a binary tree. Here a
depression's capacity is not a volume, but the flow that its lake would evaporate if it were full.
The tree's first nodes are the pits' basins, of which 0 is the sea, and each later node is the
merger at one pass, from the lowest up.
"""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import inlined, kernel
from worldgen.sphere.drainage.passes import Passes
from worldgen.sphere.regions import root_of

_WET_YEAR_FACTOR = 4.0  # what this many times the mean inflow would flood is left as a salt flat


class Equilibrium(NamedTuple):
    """Where the water ends up, with one entry in the last three for each closed basin."""

    spills: Array  # for each pass, whether water joins its two sides
    sink: Array  # the lowest cell
    level: Array  # the lake's surface
    salt_level: Array  # ground below this is salt lake or salt flat


class Depressions:
    """The tree of depressions, for flat arrays of ground, river beds and evaporation in m3/s."""

    def __init__(
        self, height: Array, bed: Array, deficit: Array, basin: Array, pits: Array, passes: Passes
    ) -> None:
        sills = np.maximum(bed[passes.inner], bed[passes.outer])
        sides = basin[np.stack(passes, axis=1)]
        spill_level = np.full(pits.size, np.inf, np.float32)
        spill_level[0] = -np.inf
        _fill_basins(sides, sills, spill_level)
        cells = np.flatnonzero(height < spill_level[basin])
        cells = cells[np.argsort(height[cells], kind="stable")]

        self._by_sill = np.argsort(sills, kind="stable")
        self._sides, sills = sides[self._by_sill], sills[self._by_sill]
        self._children = np.empty_like(self._sides)
        self._capacity = np.zeros(pits.size + sills.size)
        self._capacity[0] = np.inf
        self._bottom = np.concatenate([pits, np.empty(sills.size, np.int32)])
        # For each cell that could flood: its depression, and the inflow that it takes to reach it.
        self._owner, self._needed = basin[cells], deficit[cells].astype(np.float64)
        self._floors = height[cells]
        self._tops = np.full(self._capacity.size, height.max(), np.float32)
        _merge(
            *(height, cells, self._sides, sills, self._children),
            *(self._capacity, self._bottom, self._tops, self._owner, self._needed),
        )

    def fill_and_spill(self, inflow: Array) -> Equilibrium:
        """Fill each basin with its own `inflow`, in m3/s, and pass on what it can't hold."""
        held, joined = np.full(self._capacity.size, -1.0), np.empty(len(self._sides), bool)
        _fill_and_spill(self._sides, self._children, self._capacity, inflow, held, joined)
        spills = np.empty_like(joined)
        spills[self._by_sill] = joined
        closed = np.flatnonzero(held >= 0)
        level, salt_level = (self._level(held * years)[closed] for years in (1, _WET_YEAR_FACTOR))
        return Equilibrium(spills, self._bottom[closed], level, salt_level)

    def _level(self, held: Array) -> Array:
        """The height of the lowest cell that the flow held in each depression can't keep wet."""
        level, dry = self._tops.copy(), self._needed > held[self._owner]
        np.minimum.at(level, self._owner[dry], self._floors[dry])
        return level


@kernel
def _fill_basins(sides: Array, sills: Array, spill_level: Array) -> None:
    """Each basin's spill level, from the passes' `sides`, `(passes, 2)`, and `sills`, in m."""
    for k in range(sills.size):
        spill_level[sides[k, 0]] = max(spill_level[sides[k, 1]], sills[k])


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
    """Build the tree by union-find, taking cells and passes in order of height.

    `sides` and `children` are `(passes, 2)`. Heights are in m; `capacity`, one for each depression,
    and `needed`, one for each of `cells`, are in m3/s.
    """
    parent = np.empty(capacity.size, np.int32)
    for node in range(parent.size):
        parent[node] = node
    leaves, k = capacity.size - sills.size, 0
    for merger in range(sills.size + 1):
        while k < cells.size and (merger == sills.size or height[cells[k]] < sills[merger]):
            node = owner[k] = root_of(parent, owner[k])
            needed[k] = capacity[node] = capacity[node] + needed[k]
            if height[cells[k]] < height[bottom[node]]:
                bottom[node] = cells[k]
            k += 1
        if merger < sills.size:
            node = leaves + merger
            a = children[merger, 0] = root_of(parent, sides[merger, 0])
            b = children[merger, 1] = root_of(parent, sides[merger, 1])
            parent[a] = parent[b] = node
            tops[a] = tops[b] = sills[merger]
            capacity[node] = capacity[a] + capacity[b]
            bottom[node] = bottom[a] if height[bottom[a]] <= height[bottom[b]] else bottom[b]


@inlined
def _fenwick_add(sums: Array, place: int, amount: float) -> None:
    place += 1
    while place < sums.size:
        sums[place] += amount
        place += place & -place


@inlined
def _fenwick_sum(sums: Array, start: int, stop: int) -> float:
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
def _fill_and_spill(
    sides: Array, children: Array, capacity: Array, inflow: Array, held: Array, joined: Array
) -> None:
    """Work inwards from the highest pass, as water only ever spills from higher passes to lower.

    The basins are ordered so that each depression is a range of them, which a Fenwick tree sums.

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
        _fenwick_add(sums, start[node], inflow[node])

    for node in range(root, 0, -1):
        merger = node - leaves
        if not filled[node]:
            water = _fenwick_sum(sums, start[node], start[node] + size[node])
            if merger < 0 or water >= capacity[children[merger, 0]] + capacity[children[merger, 1]]:
                held[node], filled[node] = water, True
        if merger < 0:
            continue
        joined[merger] = filled[node]
        for side in range(2):
            child = children[merger, side]
            filled[child] = filled[node]
            if not joined[merger]:
                excess = (
                    _fenwick_sum(sums, start[child], start[child] + size[child]) - capacity[child]
                )
                if excess >= 0:
                    _fenwick_add(sums, start[sides[merger, 1 - side]], excess)
                    joined[merger] = filled[child] = True
