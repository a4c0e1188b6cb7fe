"""Fields on a finer or a coarser grid. Each face is treated one axis at a time."""

from functools import lru_cache

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import exact_kernel
from worldgen.compute.threads import BLOCK, over_blocks
from worldgen.sphere.grid import Grid, flat_input, read_only
from worldgen.sphere.halo import with_halo

# A row for each of four cells in line: its weight, as a polynomial in the place between them.
B_SPLINE = flat_input(np.array([[1, -3, 3, -1], [4, 0, -6, 3], [1, 3, 3, -3], [0, 0, 0, 1]]) / 6)
_HALO = 2


def resample(values: Array, n: int) -> Array:
    """A field on another grid: averaged by area onto a coarser one, or splined onto a finer one."""
    source_n = values.shape[-1]
    if n == source_n:
        return values.astype(np.float32)
    if n < source_n:
        fine_area, area = _fine_areas(source_n), _summed_areas(source_n, n)
        result = np.empty((6, n, n), np.float32)

        def average(first: int, last: int) -> None:
            weighted = np.multiply(values[first:last], fine_area, dtype=np.float32, order="C")
            result[first:last] = _summed(weighted, n) / area

        over_blocks(average, 6, block=1 + BLOCK // source_n**2 * 5)
        return result
    field, result = Refiner(values, n), np.empty((6 * n, n), np.float32)
    over_blocks(lambda a, b: field.rows(a, b, result[a:b]), 6 * n, block=4 * BLOCK // n + 1)
    return result.reshape(6, n, n)


class Refiner:
    """`resample` a few rows at a time, for a result that need never be held whole."""

    def __init__(self, values: Array, n: int) -> None:
        if n <= values.shape[-1]:
            self.faces, self.mix = resample(values, n), _overlaps(n, n)
        else:
            self.mix = _spline_weights(values.shape[-1], n)
            self.faces = _mix_columns(with_halo(values, _HALO), *self.mix)

    def rows(self, start: int, stop: int, out: Array | None = None) -> Array:
        """These of the `6 n` rows, counted through the faces."""
        out = np.empty((stop - start, self.faces.shape[2]), np.float32) if out is None else out
        _mix_rows(self.faces, *self.mix, start, out)
        return out


def _summed(faces: Array, n: int) -> Array:
    mix, rows = _overlaps(faces.shape[2], n), np.empty((len(faces) * n, faces.shape[2]), np.float32)
    _mix_rows(faces, *mix, 0, rows)
    return _mix_columns(rows.reshape(len(faces), n, -1), *mix)


@lru_cache(maxsize=32)
def _spline_weights(source_n: int, n: int) -> tuple[Array, Array]:
    place = (np.arange(n) + 0.5) * source_n / n + _HALO - 0.5
    powers = np.vander(place % 1, 4, increasing=True)
    weights = (powers[:, None] * B_SPLINE.reshape(4, 4)).sum(-1)
    return _table(place.astype(int)[:, None] + np.arange(-1, 3), weights)


@lru_cache(maxsize=32)
def _overlaps(source_n: int, n: int) -> tuple[Array, Array]:
    edges = np.arange(n + 1)[:, None] * source_n / n
    cells = edges[:-1].astype(int) + np.arange(source_n // n + 2)
    overlap = np.minimum(cells + 1, edges[1:]) - np.maximum(cells, edges[:-1])
    return _table(np.minimum(cells, source_n - 1), np.maximum(overlap, 0))


def _table(cells: Array, weights: Array) -> tuple[Array, Array]:
    return read_only(cells.astype(np.uint32)), read_only(weights.astype(np.float32))


@lru_cache(maxsize=4)
def _fine_areas(n: int) -> Array:
    """Of one face's cells."""
    return Grid(n).face_area.astype(np.float32)


@lru_cache(maxsize=32)
def _summed_areas(source_n: int, n: int) -> Array:
    return _summed(_fine_areas(source_n)[None], n)


@exact_kernel
def _mix_rows(faces: Array, cells: Array, weights: Array, first_row: int, out: Array) -> None:
    """Fill `out` `(rows, width)` with sums of rows of `faces` `(faces, height, width)`.

    `cells` and `weights` are `(n, terms)`, for a result that has `n` rows on each face.
    """
    n, terms = cells.shape
    for row in range(len(out)):
        face, y, line = (first_row + row) // n, (first_row + row) % n, out[row]
        for x in range(line.size):
            line[x] = 0
        for k in range(terms):
            source, weight = faces[face, cells[y, k]], weights[y, k]
            for x in range(line.size):
                line[x] += weight * source[x]


@exact_kernel
def _mix_columns(faces: Array, cells: Array, weights: Array) -> Array:
    """As `_mix_rows`, for columns: gives `(faces, height, n)`."""
    height, n = faces.shape[1], len(cells)
    mixed = np.empty((len(faces), height, n), np.float32)
    for face in range(len(faces)):
        # Three rows at a time share the look-ups, and their sums don't wait for each other.
        for a in range(0, height, 3):
            b, c, source = min(a + 1, height - 1), min(a + 2, height - 1), faces[face]
            for x in range(n):
                sum_a = sum_b = sum_c = np.float32(0)
                for k in range(cells.shape[1]):
                    weight, cell = weights[x, k], cells[x, k]
                    sum_a += weight * source[a, cell]
                    sum_b += weight * source[b, cell]
                    sum_c += weight * source[c, cell]
                mixed[face, a, x], mixed[face, b, x], mixed[face, c, x] = sum_a, sum_b, sum_c
    return mixed
