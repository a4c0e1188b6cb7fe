"""Fields of the world's own cells, read at any points of a face."""

from collections.abc import Sequence

import numpy as np

from worldgen.compute.arrays import Array, CellValues, Points, PointValues
from worldgen.compute.jit import kernel
from worldgen.sphere.grid import Grid
from worldgen.surface.zoom.layers import interpolate
from worldgen.surface.zoom.vectors import dot, plus, point_at, put


class Window:
    """The world's cells round some points, which are at `(2, points)` rows and columns."""

    def __init__(self, grid: Grid, face: int, sites: Array) -> None:
        first, last = np.floor(sites.min(axis=1)), np.floor(sites.max(axis=1))
        # Each face has a ring of its neighbours' own cells, so that both read alike at an edge.
        self.slices = tuple(map(slice, first.astype(int) + 1, last.astype(int) + 3))
        self.cells = grid.ringed_indices[face][self.slices]
        self._corners = np.argwhere(self.cells < 0) if self.cells.min() < 0 else ()
        self._y, self._x = sites - first[:, None]

    def around(self, fields: Sequence[CellValues] | Array) -> Array:
        """The window's cells, `(fields, rows, columns)`."""
        values = np.array([field.take(self.cells) for field in fields], np.float32)
        for y, x in self._corners:  # only three cells meet at a corner
            inner_y, inner_x = abs(y - 1), abs(x - 1)
            three = values[:, inner_y, inner_x], values[:, y, inner_x], values[:, inner_y, x]
            values[:, y, x] = np.mean(three, axis=0)
        return values

    def between(self, values: Array) -> Array:
        """What `around` gives, bilinearly at the points: `(fields, points)`."""
        return interpolate(values, self._y, self._x, False)

    def read(self, fields: Sequence[CellValues] | Array) -> Array:
        return self.between(self.around(fields))

    def read_axes(self, axes: Points) -> Points:
        """An axis is a vector of either sign."""
        return _axes(self.around(axes), self._y, self._x)


@kernel
def _axes(values: Array, y: PointValues, x: PointValues) -> Array:
    found, corners, square = np.empty((3, y.size), np.float32), np.empty((4, 3)), (-1, -1)
    for i in range(y.size):
        top, left = int(y[i]), int(x[i])
        if square != (top, left):
            square, first = (top, left), point_at(values[:, top], left)
            for k in range(4):
                axis = point_at(values[:, top + k // 2], left + k % 2)
                put(
                    corners[k],
                    0,
                    plus((0.0, 0.0, 0.0), axis, 1.0 if dot(first, axis) > 0 else -1.0),
                )
        down, right = y[i] - top, x[i] - left
        for k in range(3):
            upper = corners[0, k] + (corners[1, k] - corners[0, k]) * right
            lower = corners[2, k] + (corners[3, k] - corners[2, k]) * right
            found[k, i] = upper + (lower - upper) * down
    return found
