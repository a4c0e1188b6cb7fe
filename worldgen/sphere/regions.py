"""Connected regions of cells, across the faces' edges."""

from functools import lru_cache

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import exact_inlined, exact_kernel
from worldgen.sphere.grid import Grid, flat_input, ringed


def label_regions(grid: Grid, kinds: Array, *, diagonal: bool = False) -> tuple[Array, int]:
    """Number the connected runs of equal cells from 0, in the order of their first cells.

    Cells that are False in a mask, or negative in an integer field, get -1. Also gives the count.
    """
    # Work on the runs of equal cells along each row, which are far fewer than the cells.
    flat, begins = kinds.reshape(-1), np.empty(grid.size + 1, bool)
    np.not_equal(flat[1:], flat[:-1], out=begins[1:-1])
    begins[:: grid.n] = True
    starts = np.flatnonzero(begins)
    run_kinds = np.subtract(flat[starts[:-1]], kinds.dtype == bool, dtype=np.int32)
    parent = np.arange(run_kinds.size, dtype=np.int32)
    across = np.searchsorted(starts, _across_edges(grid.n, diagonal), side="right") - 1
    labels = np.empty(grid.size, np.int32)
    count = _label_runs(grid.n, int(diagonal), starts, run_kinds, across, parent, labels)
    return labels.reshape(grid.shape), count


@lru_cache(maxsize=16)
def _across_edges(n: int, diagonal: bool) -> Array:
    """The pairs of cells that touch across the faces' edges, `(2, pairs)`."""
    cells, inner = Grid(n).ringed_indices, slice(1, -1)
    ways = [slice(1 + step, n + 1 + step) for step in ((-1, 0, 1) if diagonal else (0,))]
    pairs = np.hstack(
        [
            np.reshape([faces[:, edge, inner], faces[:, ring, way]], (2, -1))
            for faces in (cells, cells.mT)
            for edge, ring in ((1, 0), (-2, -1))
            for way in ways
        ]
    )
    return pairs[:, pairs[0] < pairs[1]].astype(np.int64, order="C")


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
    around = ringed(kinds.reshape(grid.shape), 0)
    differs = (around[:, :-2, 1:-1] != kinds) | (around[:, 2:, 1:-1] != kinds)
    return differs | (around[:, 1:-1, :-2] != kinds) | (around[:, 1:-1, 2:] != kinds)


@exact_inlined
def root_of(parent: Array, node: int) -> int:
    """The root of a node in a union-find forest, whose paths it halves on the way."""
    while parent[node] != node:
        parent[node] = parent[parent[node]]
        node = parent[node]
    return node


@exact_inlined
def _join(parent: Array, one: int, other: int) -> None:
    ours, theirs = root_of(parent, one), root_of(parent, other)
    parent[max(ours, theirs)] = min(ours, theirs)


@exact_kernel
def _label_runs(
    n: int, slack: int, starts: Array, kinds: Array, across: Array, parent: Array, labels: Array
) -> int:
    """Join the runs that touch by union-find, fill `labels` `(cells,)`, and count the regions.

    `starts` ends with the number of cells, and `across` `(2, pairs)` lists runs on two faces. With
    a `slack` of 1, runs also touch at their corners.
    """
    above = 0
    for run in range(kinds.size):
        row = starts[run] // n
        if kinds[run] < 0 or row % n == 0:
            continue
        left = max(starts[run] - slack, row * n) - n
        right = min(starts[run + 1] + slack, row * n + n) - n
        while starts[above + 1] <= left:
            above += 1
        other = above
        while starts[other] < right:
            if kinds[other] == kinds[run]:
                _join(parent, run, other)
            other += 1
    for pair in range(across.shape[1]):
        if kinds[across[0, pair]] == kinds[across[1, pair]]:
            _join(parent, across[0, pair], across[1, pair])
    # A parent comes before its children, so it already holds their label.
    count = 0
    for run in range(kinds.size):
        label = -1 if kinds[run] < 0 else count if parent[run] == run else parent[parent[run]]
        parent[run], count = label, count + (label == count)
        for cell in range(np.uint64(starts[run]), np.uint64(starts[run + 1])):
            labels[cell] = label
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
