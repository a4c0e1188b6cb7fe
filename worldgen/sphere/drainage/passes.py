"""Join the basins of pits to the sea over their lowest passes: a minimum spanning tree."""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import Scalar, inlined, kernel
from worldgen.compute.threads import BLOCK, in_parallel
from worldgen.sphere.grid import Grid

_RECENT = 4096  # slots that remember the pairs of basins met lately


class Passes(NamedTuple):
    """The way out of each basin, listed after that of the basin into which it spills."""

    inner: Array  # the last cell inside the basin
    outer: Array  # its neighbour in the next basin


def join_basins(grid: Grid, height: Array, land: Array, basin: Array, pits: Array) -> Passes:
    """Passes that lead every basin to basin 0 or, if all is land, to the lowest pit."""
    if pits.size == 1:
        return Passes(land[:0], land[:0])
    blocks = [land[start : start + BLOCK] for start in range(0, land.size, BLOCK)]
    found = in_parallel(lambda cells: _passes_from(cells, grid.neighbours, height, basin), blocks)
    ends = np.concatenate(found)
    root = 0 if land.size < grid.size else 1 + int(height[pits[1:]].argmin())
    chosen = np.empty(pits.size, np.int32)
    count = _flood(ends, basin[ends], height[ends], root, chosen)
    return Passes(ends[chosen[:count] ^ 1], ends[chosen[:count]])


@inlined
def scramble(number: Scalar) -> Scalar:
    """64 random bits that depend only on a number (the finaliser of SplitMix64)."""
    bits = (np.uint64(number) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


def _passes_from(cells: Array, neighbours: Array, height: Array, basin: Array) -> Array:
    """Pairs of cells, end to end. The lowest pass between two basins is among them."""
    ends = np.empty(16 * cells.size, np.int32)
    count = _find_passes(cells, neighbours, height, basin, np.full(_RECENT, -1, np.int32), ends)
    return ends[:count].copy()


@kernel
def _find_passes(
    cells: Array, neighbours: Array, height: Array, basin: Array, recent: Array, ends: Array
) -> int:
    """List in `ends` the pairs of cells by which `cells` touch lower-numbered basins; count them.

    `height` and `basin` are `(cells,)`, and `recent` is scratch, `(_RECENT,)`.
    """
    count = 0
    for i in range(cells.size):
        cell = np.uint32(cells[i])
        ours = basin[cell]
        if ours == 0:
            continue
        for k in range(8):
            other = neighbours[cell, k]
            theirs = basin[np.uint32(other)] if other >= 0 else ours
            if theirs >= ours:
                continue
            sill = max(height[cell], height[np.uint32(other)])
            if k >= 4:
                # A diagonal counts only if the ways round it are higher, so it crosses no other.
                left, right = neighbours[cell, k - 4], neighbours[cell, (k - 3) & 3]
                if min(height[np.uint32(left)], height[np.uint32(right)]) <= sill:
                    continue
            slot = np.uint32((ours * 61 + theirs) & (_RECENT - 1))
            at = recent[slot]
            if at < 0 or basin[ends[at]] != ours or basin[ends[at + 1]] != theirs:
                at = recent[slot] = count
                count += 2
            elif sill >= max(height[ends[at]], height[ends[at + 1]]):
                continue
            ends[at], ends[at + 1] = cell, other
    return count


@kernel
def _flood(ends: Array, owner: Array, height: Array, root: int, chosen: Array) -> int:
    """Prim's algorithm. Lists the end by which each basin is reached; `end ^ 1` lies within it.

    Among passes of one height the flood advances in steps of random length. So a flat drains by
    branching, winding paths that still head for its outlet.
    """
    first, following = np.empty(chosen.size, np.int32), np.empty(ends.size, np.int32)
    offered = np.empty(chosen.size, np.float32)  # the lowest pass yet; -inf once it is joined
    for basin in range(chosen.size):
        first[basin], offered[basin] = -1, np.inf
    for end in range(ends.size):
        following[end], first[owner[end]] = first[owner[end]], end
    sills, delays = np.empty(ends.size + 1, np.float32), np.empty(ends.size + 1, np.float32)
    entries = np.empty(ends.size + 1, np.int32)
    basin, level, clock, size, count = root, np.float32(-np.inf), np.float32(0), 0, 0
    while True:
        offered[basin], end = -np.inf, first[basin]
        while end >= 0:
            sill = max(height[end], height[end ^ 1])
            if sill <= offered[owner[end ^ 1]]:
                offered[owner[end ^ 1]] = sill
                step = np.float32(np.uint16(scramble(ends[end] * 3 + ends[end ^ 1])) / 65536)
                delay = step * step + (clock if sill == level else np.float32(0))
                at = size = size + 1
                while at > 1 and _sooner(sill, delay, sills[at >> 1], delays[at >> 1]):
                    _move(sills, delays, entries, at >> 1, at)
                    at >>= 1
                sills[at], delays[at], entries[at] = sill, delay, end
            end = following[end]
        while offered[basin] == -np.inf:
            if size == 0:
                return count
            level, clock, end = sills[1], delays[1], entries[1]
            basin, at = owner[end ^ 1], 1
            while 2 * at < size:
                child = 2 * at
                child += _sooner(sills[child + 1], delays[child + 1], sills[child], delays[child])
                if not _sooner(sills[child], delays[child], sills[size], delays[size]):
                    break
                _move(sills, delays, entries, child, at)
                at = child
            _move(sills, delays, entries, size, at)
            size -= 1
        chosen[count] = end
        count += 1


@inlined
def _sooner(sill: Scalar, delay: Scalar, other_sill: Scalar, other_delay: Scalar) -> bool:
    return (sill < other_sill) | ((sill == other_sill) & (delay < other_delay))


@inlined
def _move(sills: Array, delays: Array, entries: Array, source: int, target: int) -> None:
    sills[target], delays[target], entries[target] = sills[source], delays[source], entries[source]
