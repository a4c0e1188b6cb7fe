"""Connected regions of cells, across the faces' edges."""

import numpy as np

from worldgen.sphere.geometry import Array
from worldgen.sphere.grid import Grid, flat_input
from worldgen.sphere.jit import inlined, kernel


def label_regions(grid: Grid, kinds: Array, *, diagonal: bool = False) -> tuple[Array, int]:
    """Number the connected runs of equal cells from 0, and count them.

    Cells that are False in a mask, or negative in an integer field, get -1.
    """
    kinds = kinds.astype(np.int32) - 1 if kinds.dtype == bool else kinds
    labels = np.empty(grid.size, np.int32)
    count = _label(grid.neighbours, 8 if diagonal else 4, flat_input(kinds, np.int32), labels)
    return labels.reshape(grid.shape), count


def region_areas(grid: Grid, labels: Array, count: int) -> Array:
    """The area of each region, in steradians."""
    return np.bincount(labels.ravel() + 1, grid.cell_area.ravel(), count + 1)[1:]


def outline(grid: Grid, kinds: Array) -> Array:
    """The cells that share a side with a cell of another kind."""
    ringed = kinds.reshape(-1)[grid.ringed_indices()]
    differs = (ringed[:, :-2, 1:-1] != kinds) | (ringed[:, 2:, 1:-1] != kinds)
    return differs | (ringed[:, 1:-1, :-2] != kinds) | (ringed[:, 1:-1, 2:] != kinds)


@inlined
def _root(parent: Array, cell: int) -> int:
    while parent[cell] != cell:
        parent[cell] = parent[parent[cell]]
        cell = parent[cell]
    return cell


@kernel
def _label(neighbours: Array, ways: int, kinds: Array, parent: Array) -> int:
    for cell in range(kinds.size):
        parent[cell] = cell if kinds[cell] >= 0 else -1
        if kinds[cell] < 0:
            continue
        for way in range(ways):
            other = neighbours[cell, way]
            if 0 <= other < cell and kinds[other] == kinds[cell]:
                ours, theirs = _root(parent, cell), _root(parent, other)
                parent[max(ours, theirs)] = min(ours, theirs)
    # A parent comes before its children, so it already holds their label.
    count = 0
    for cell in range(kinds.size):
        if parent[cell] == cell:
            parent[cell] = count
            count += 1
        elif parent[cell] >= 0:
            parent[cell] = parent[parent[cell]]
    return count
