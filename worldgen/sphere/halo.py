"""Faces padded with a halo of ghost cells, so that stencils need no special case at edges."""

from functools import lru_cache

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import exact_kernel
from worldgen.sphere.grid import Grid, face_points, flat_input, locate


def with_halo(values: Array, width: int = 1) -> Array:
    """Turn `(..., 6, n, n)` into float32 `(..., 6, n + 2 width, n + 2 width)`.

    Grid lines kink at the cube's edges. The halo carries each face's own lines straight on, and
    is interpolated there; a copy of the cells next door would be right to first order only.
    """
    *leading, _, _, n = values.shape
    padded = np.empty((*leading, 6, n + 2 * width, n + 2 * width), np.float32)
    _pad(flat_input(values), n, width, *_ghost_cells(n, width), padded.reshape(-1))
    return padded


@exact_kernel
def _pad(
    values: Array,
    n: int,
    width: int,
    ghosts: Array,
    first: Array,
    second: Array,
    share: Array,
    padded: Array,
) -> None:
    """Fill flat `padded` from flat `values`. The other arrays are as from `_ghost_cells`."""
    side = n + 2 * width
    for row in range(values.size // n):
        source, target = (
            np.uint64(row * n),
            np.uint64((row // n * side + row % n + width) * side + width),
        )
        for x in range(np.uint64(n)):
            padded[target + x] = values[source + x]
    for layer in range(values.size // (6 * n * n)):
        cells, ring = values[layer * 6 * n * n :], padded[layer * 6 * side * side :]
        for i in range(ghosts.size):
            ring[ghosts[i]] = cells[first[i]] + (cells[second[i]] - cells[first[i]]) * share[i]


@lru_cache(maxsize=64)
def _ghost_cells(n: int, width: int) -> tuple[Array, Array, Array, Array]:
    """Each ghost's flat place, the two cells that it lies between, and the second one's share."""
    outside = np.ones((6, n + 2 * width, n + 2 * width), bool)
    outside[:, width:-width, width:-width] = False
    face, y, x = np.nonzero(outside)
    tangent = Grid(n).tangents(width)
    # A ghost lies on a grid line of the next face or, on a diagonal, between two faces.
    # Looking from either side of the diagonal finds one end of its span each time.
    on_diagonal = (y == x) | (y + x == tangent.size - 1)
    ends = []
    for nudge, rounded in ((1.00001, np.floor), (0.99999, np.ceil)):
        tangent_y = tangent[y] * np.where(on_diagonal, nudge, 1)
        site = locate(face_points(face, tangent_y, tangent[x]))
        place = np.clip(np.stack(site[1:]).astype(float) * n - 0.5, 0, n - 1)
        off_line = abs(place - place.round())
        along = (np.arange(2)[:, None] == off_line.argmax(axis=0)) & ~on_diagonal
        row, column = np.where(along, rounded(place), place.round()).astype(int)
        ends.append((site.face * n + row) * n + column)
    share = np.where(on_diagonal, 0.5, (place % 1 * along).sum(axis=0))
    return np.flatnonzero(outside), ends[0], ends[1], share.astype(np.float32)
