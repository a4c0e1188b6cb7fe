"""Faces padded with a halo of ghost cells, so that stencils need no special case at edges."""

from functools import lru_cache

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import exact_kernel
from worldgen.sphere.grid import Grid, face_points, locate


def with_halo(values: Array, width: int = 1) -> Array:
    """Turn `(..., 6, n, n)` into float32 `(..., 6, n + 2 width, n + 2 width)`.

    Grid lines kink at the cube's edges. The halo carries each face's own lines straight on, and
    is interpolated there; a copy of the cells next door would be right to first order only.
    """
    *leading, _, _, n = values.shape
    padded = np.empty((*leading, 6, n + 2 * width, n + 2 * width), np.float32)
    padded[..., width:-width, width:-width] = values
    fill_halo(*padded_ghosts(n, width), padded.reshape(-1), 6 * padded.shape[-1] ** 2)
    return padded


@exact_kernel
def fill_halo(places: Array, share: Array, padded: Array, size: int) -> None:
    """Interpolate the ghosts that `padded_ghosts` lists, in flat layers of this `size`."""
    for start in range(0, padded.size, size):
        layer = np.uint64(start)
        for i in range(share.size):
            first, second = padded[layer + places[1, i]], padded[layer + places[2, i]]
            padded[layer + places[0, i]] = first + (second - first) * share[i]


@lru_cache(maxsize=64)
def padded_ghosts(n: int, width: int) -> tuple[Array, Array]:
    """`ghost_cells`, with its first three as places on the padded faces: `(3, ghosts)`."""
    ghosts, *ends, share = ghost_cells(n, width)
    face, y, x = np.unravel_index(np.stack(ends), (6, n, n))
    padded = np.ravel_multi_index((face, y + width, x + width), (6, n + 2 * width, n + 2 * width))
    return np.vstack([ghosts, padded]).astype(np.uint32), share


@lru_cache(maxsize=64)
def ghost_cells(n: int, width: int) -> tuple[Array, Array, Array, Array]:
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
