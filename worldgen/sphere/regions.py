"""Connected regions of cells, across the faces' edges."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import exact_inlined, exact_kernel
from worldgen.compute.threads import BLOCK, over_blocks
from worldgen.sphere.grid import Grid, flat_input


def label_regions(grid: Grid, kinds: Array, *, diagonal: bool = False) -> tuple[Array, int]:
    """Number the connected runs of equal cells from 0, in the order of their first cells.

    Cells that are False in a mask, or negative in an integer field, get -1. Also gives the count.
    """
    kinds = np.subtract(kinds, 1, dtype=np.int32) if kinds.dtype == bool else kinds
    kinds, labels = flat_input(kinds, np.int32), np.empty(grid.size, np.int32)
    over_blocks(_join_on_faces, 6, grid.n, diagonal, kinds, labels, block=1 + BLOCK // grid.n**2)
    count = _join_faces_and_number(grid.n, grid.neighbours, 8 if diagonal else 4, kinds, labels)
    return labels.reshape(grid.shape), count


def region_areas(grid: Grid, labels: Array, count: int) -> Array:
    """The area of each region, in steradians."""
    return totals(labels, grid.cell_area, count)


def area_of(grid: Grid, mask: Array) -> float:
    """In steradians."""
    faces_inside = mask.reshape(grid.shape).sum(axis=0, dtype=np.uint8)
    return float((faces_inside * grid.face_area).sum())


def totals(labels: Array, amounts: Array, count: int) -> Array:
    """The sum of the amounts under each label from 0; negative labels are left out."""
    sums = np.zeros(count)
    _add_up(flat_input(labels, np.int32), flat_input(amounts, np.float64), sums)
    return sums


def outline(grid: Grid, kinds: Array) -> Array:
    """The cells that share a side with a cell of another kind."""
    ringed = kinds.take(grid.ringed_indices)
    differs = (ringed[:, :-2, 1:-1] != kinds) | (ringed[:, 2:, 1:-1] != kinds)
    return differs | (ringed[:, 1:-1, :-2] != kinds) | (ringed[:, 1:-1, 2:] != kinds)


@exact_inlined
def _root(parent: Array, cell: int) -> int:
    while parent[cell] != cell:
        parent[cell] = parent[parent[cell]]
        cell = parent[cell]
    return cell


@exact_inlined
def _join(parent: Array, one: int, other: int) -> None:
    ours, theirs = _root(parent, one), _root(parent, other)
    parent[max(ours, theirs)] = min(ours, theirs)


@exact_kernel
def _join_on_faces(
    first: int, last: int, n: int, diagonal: bool, kinds: Array, parent: Array
) -> None:
    """Start a union-find forest in `parent`, within each of these faces. Arrays are `(cells,)`."""
    for row in range(first * n, last * n):
        has_above, before, above_before = row % n > 0, -1, -1
        for cell in range(row * n, row * n + n):
            kind, above = kinds[cell], kinds[cell - n] if has_above else -1
            parent[cell] = -1 if kind < 0 else (parent[cell - 1] if kind == before else cell)
            if kind >= 0 and kind == above:
                # Two runs that lie along each other need joining only once.
                if kind != before or kind != above_before:
                    _join(parent, cell, cell - n)
            elif kind >= 0 and diagonal and has_above:
                if kind == above_before:
                    _join(parent, cell, cell - n - 1)
                if cell + 1 < row * n + n and kind == kinds[cell - n + 1]:
                    _join(parent, cell, cell - n + 1)
            before, above_before = kind, above


@exact_kernel
def _join_faces_and_number(
    n: int, neighbours: Array, ways: int, kinds: Array, parent: Array
) -> int:
    """Join the forest across the faces' edges, turn `parent` into labels, and count them."""
    for row in range(6 * n):
        for cell in range(row * n, row * n + n, n - 1 if 0 < row % n < n - 1 else 1):
            for way in range(ways):
                other = neighbours[cell, way]
                if other >= 0 and kinds[cell] >= 0 and kinds[other] == kinds[cell]:
                    _join(parent, cell, other)
    # A parent comes before its children, so it already holds their label.
    count = 0
    for cell in range(kinds.size):
        if parent[cell] == cell:
            parent[cell] = count
            count += 1
        elif parent[cell] >= 0:
            parent[cell] = parent[parent[cell]]
    return count


@exact_kernel
def _add_up(labels: Array, amounts: Array, sums: Array) -> None:
    """Add `amounts` to `sums` `(count,)` by their `labels`, both `(cells,)`, in order."""
    # Labels come in long runs, and a run's total stays in a register.
    label, run = -1, 0.0
    for i in range(labels.size):
        if labels[i] != label:
            if label >= 0:
                sums[label] += run
            label, run = labels[i], 0.0
        run += amounts[i]
    if label >= 0:
        sums[label] += run
