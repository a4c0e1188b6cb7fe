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
        _bilinear(flat_input(faces), faces.shape[-1], cells, self._before, self._share, result)
        return result


def on_grid(layers: Array, n: int) -> Array:
    """`(layers, cells)` of a grid that is no finer, as `(layers, cells)` of one of size `n`."""
    side = round((layers.shape[-1] / 6) ** 0.5)
    if side == n:
        return layers.astype(np.float32)
    return CoarseStack(layers.reshape(-1, 6, side, side), n).at(np.arange(6 * n * n))


@kernel
def _bilinear(
    faces: Array, side: int, cells: Array, before: Array, share: Array, result: Array
) -> None:
    """Read flat `(layers, 6, side, side)` at some `cells` into `result`, `(layers, cells)`.

    Each row or column of the finer grid lies `share` of the way on from the coarse one `before`.
    """
    layers, count = result.shape
    n, one, row = before.size, np.uint64(1), np.uint64(side)
    line = np.empty(side, np.float32)
    start = 0
    while start < count:
        face, y, x = cells[start] // (n * n), cells[start] // n % n, cells[start] % n
        run = 1
        while start + run < count and x + run < n and cells[start + run] == cells[start] + run:
            run += 1
        left, right, down = np.uint64(before[x]), np.uint64(before[x + run - 1] + 2), share[y]
        for layer in range(layers):
            top = np.uint64(((layer * 6 + face) * side + before[y]) * side)
            for k in range(left, right):
                line[k] = faces[top + k] + (faces[top + row + k] - faces[top + k]) * down
            for i in range(np.uint64(run)):
                column = np.uint64(x) + i
                at = np.uint64(before[column])
                value = line[at] + (line[at + one] - line[at]) * share[column]
                result[layer, np.uint64(start) + i] = value
        start += run
