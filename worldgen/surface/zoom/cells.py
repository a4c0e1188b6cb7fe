"""Fields of the world's own cells, read at any points of a face."""

from collections.abc import Sequence
from math import floor

import numpy as np

from worldgen.compute.arrays import Array, CellValues, PointValues
from worldgen.compute.jit import kernel
from worldgen.sphere.grid import Grid
from worldgen.surface.zoom.layers import interpolate


class Window:
    """The world's cells round some points, which are at `(2, points)` rows and columns."""

    def __init__(self, grid: Grid, face: int, sites: Array) -> None:
        top, left = (floor(line.min()) + 1 for line in sites)
        bottom, right = (floor(line.max()) + 3 for line in sites)
        # Each face has a ring of its neighbours' own cells, so that both read alike at an edge.
        self.slices = np.s_[top:bottom, left:right]
        self.cells = grid.ringed_indices[face][self.slices]
        self._corners = np.argwhere(self.cells < 0) if self.cells.min() < 0 else ()
        self._y, self._x = sites[0] + (1 - top), sites[1] + (1 - left)

    def read(self, fields: Sequence[CellValues] | Array, *, is_axis: bool = False) -> Array:
        """Bilinear, as `(fields, points)`. An axis is a vector of either sign."""
        values = np.array([field.take(self.cells) for field in fields], np.float32)
        for y, x in self._corners:  # only three cells meet at a corner
            inner_y, inner_x = abs(y - 1), abs(x - 1)
            three = values[:, inner_y, inner_x], values[:, y, inner_x], values[:, inner_y, x]
            values[:, y, x] = np.mean(three, axis=0)
        if is_axis:
            return _axes(values, self._y, self._x)
        return interpolate(values, self._y, self._x, False)


@kernel
def _axes(values: Array, y: PointValues, x: PointValues) -> Array:
    found = np.zeros((3, y.size), np.float32)
    for i in range(y.size):
        top, left = np.uint32(y[i]), np.uint32(x[i])
        a, b, c = values[0, top, left], values[1, top, left], values[2, top, left]
        for row in (top + 0, top + 1):
            for column in (left + 0, left + 1):
                u, v, w = values[0, row, column], values[1, row, column], values[2, row, column]
                weight = (1 - abs(y[i] - row)) * (1 - abs(x[i] - column))
                weight = weight if a * u + b * v + c * w > 0 else -weight
                found[0, i] += weight * u
                found[1, i] += weight * v
                found[2, i] += weight * w
    return found
