"""A stack of coarse fields, read at the cells of a finer grid."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import kernel
from worldgen.sphere.grid import flat_input
from worldgen.sphere.halo import with_halo

ALL = slice(None)


class CoarseStack:
    """`(layers, 6, n, n)`, ready to be read bilinearly on a grid of size `target_n`."""

    def __init__(self, values: Array, target_n: int) -> None:
        self._faces = with_halo(values)
        place = (np.arange(target_n) + 0.5) * values.shape[-1] / target_n + 0.5
        self._before, self._share = flat_input(place.astype(int), np.uint32), flat_input(place % 1)

    def at(self, cells: Array, layers: slice = ALL) -> Array:
        """`(layers, cells)` for flat indices. Runs of cells along a row are the fastest."""
        faces = self._faces[layers]
        result = np.empty((len(faces), cells.size), np.float32)
        cells = flat_input(cells, np.int64)
        lines = np.empty((2, len(faces), self._before.size), np.float32)
        ground = flat_input(faces), faces.shape[-1], self._before, self._share
        _bilinear(*ground, cells, lines, result)
        return result


def on_grid(layers: Array, n: int) -> Array:
    """`(layers, cells)` of a grid that is no finer, as `(layers, cells)` of one of size `n`."""
    side = round((layers.shape[-1] / 6) ** 0.5)
    if side == n:
        return layers.astype(np.float32)
    return CoarseStack(layers.reshape(-1, 6, side, side), n).at(np.arange(6 * n * n))


@kernel
def _bilinear(
    faces: Array, side: int, before: Array, share: Array, cells: Array, lines: Array, result: Array
) -> None:
    """Read flat `(layers, 6, side, side)` at some `cells` into `result`, `(layers, cells)`.

    Each row or column of the finer grid lies `share` of the way on from the coarse one `before`.
    `lines` `(2, layers, n)` keeps an even and an odd coarse row at the finer grid's columns, since
    several whole rows lie between the same two.
    """
    layers, count = result.shape
    n, start, last_top = before.size, 0, -2
    while start < count:
        row, x = cells[start] // n, cells[start] % n
        run = 1
        while start + run < count and x + run < n and cells[start + run] == cells[start] + run:
            run += 1
        top, down, left = row // n * side + before[row % n], share[row % n], np.uint64(x)
        for line in range(top, top + 2):
            if run == n and last_top <= line <= last_top + 1:
                continue
            for layer in range(layers):
                first = np.uint64((layer * 6 * side + line) * side)
                for i in range(np.uint64(run)):
                    at = first + before[left + i]
                    rise = faces[at + np.uint64(1)] - faces[at]
                    lines[line & 1, layer, i] = faces[at] + rise * share[left + i]
        for layer in range(layers):
            for i in range(np.uint64(run)):
                upper, lower = lines[top & 1, layer, i], lines[~top & 1, layer, i]
                result[layer, np.uint64(start) + i] = upper + (lower - upper) * down
        start, last_top = start + run, top if run == n else -2
