"""Linear maps from one set of cells to another, as a few weighted cells for each result."""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import kernel
from worldgen.sphere.grid import Sites, flat_input
from worldgen.sphere.halo import ghost_cells
from worldgen.sphere.interpolate import HALO


class Stencil(NamedTuple):
    """Flat indices and their weights, both `(results, terms)`."""

    cells: Array
    weights: Array

    def __call__(self, values: Array) -> Array:
        """Turn `(..., cells)` into `(..., results)`."""
        result = np.empty((*values.shape[:-1], len(self.cells)), np.float32)
        if result.size:
            terms = flat_input(self.cells, np.int32), flat_input(self.weights)
            _weighted_sums(*terms, flat_input(values), result.reshape(-1, len(self.cells)))
        return result


def linear_stencil(n: int, sites: Sites) -> Stencil:
    """The cells that `Interpolator.linear` reads, for fields too costly to work out in full."""
    face, y, x = (part.reshape(-1, 1) for part in sites)
    y, x = (part.astype(float) * n - 0.5 for part in (y, x))
    row, column = np.floor(y).astype(int) + [0, 0, 1, 1], np.floor(x).astype(int) + [0, 1, 0, 1]  # noqa: RUF005
    weights = (1 - abs(y - row)) * (1 - abs(x - column))
    first = (face * n + row) * n + column
    second, share = first.copy(), np.zeros(first.shape)

    outside = (np.minimum(row, column) < 0) | (np.maximum(row, column) >= n)
    ghosts, *span = ghost_cells(n, HALO)
    side = n + 2 * HALO
    ghost = np.searchsorted(ghosts, ((face * side + row + HALO) * side + column + HALO)[outside])
    first[outside], second[outside], share[outside] = (part[ghost] for part in span)
    weights = np.hstack([weights * (1 - share), weights * share])
    return Stencil(np.hstack([first, second]).astype(np.int32), weights.astype(np.float32))


@kernel
def _weighted_sums(cells: Array, weights: Array, values: Array, result: Array) -> None:
    """Fill `result` `(layers, results)`. The rest are flat forms of a `Stencil` and its input."""
    layers, count = result.shape
    terms, size = np.uint64(cells.size // count), values.size // layers
    # Four layers at a time share the look-ups, and their sums don't wait for each other.
    for first in range(0, layers, 4):
        a, b, c, d = (
            first,
            min(first + 1, layers - 1),
            min(first + 2, layers - 1),
            min(first + 3, layers - 1),
        )
        at_a, at_b, at_c, at_d = (
            np.uint64(a * size),
            np.uint64(b * size),
            np.uint64(c * size),
            np.uint64(d * size),
        )
        for i in range(np.uint64(count)):
            sum_a = sum_b = sum_c = sum_d = np.float32(0)
            for k in range(i * terms, i * terms + terms):
                weight, cell = weights[k], np.uint32(cells[k])
                sum_a += weight * values[at_a + cell]
                sum_b += weight * values[at_b + cell]
                sum_c += weight * values[at_c + cell]
                sum_d += weight * values[at_d + cell]
            result[a, i], result[b, i], result[c, i], result[d, i] = sum_a, sum_b, sum_c, sum_d
