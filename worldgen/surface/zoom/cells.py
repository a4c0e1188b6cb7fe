"""Fields of the world's own cells, read at any points of a face."""

from collections.abc import Sequence

import numpy as np

from worldgen.compute.arrays import Array, CellValues, Points
from worldgen.compute.jit import exact_inlined, exact_kernel
from worldgen.sphere.grid import Grid
from worldgen.sphere.vectors import Vector, dot, point_at
from worldgen.surface.zoom.blocks import Block
from worldgen.surface.zoom.stencil import Stencil, interpolate, stencil_of


class Window:
    """A grid's cells round some points, which lie at `(2, points)` rows and columns of a block."""

    def __init__(self, grid: Grid, block: Block, cells: Array) -> None:
        zoom = grid.n / block.side
        # Each face has a ring of its neighbours' own cells, so that both read alike at an edge.
        top, bottom, left, right = (int(line * zoom + 0.5) for line in block[2:])
        self.slices = np.s_[top : bottom + 2, left : right + 2]
        self.cells = grid.ringed_indices[block.face][self.slices].astype(np.intp)
        self._corners = np.argwhere(self.cells < 0) if self.cells.min() < 0 else ()
        self.stencil = stencil_of(cells, zoom, top - 1, left - 1, self.cells.shape[1])

    def around(self, fields: Sequence[CellValues] | Array) -> Array:
        """The window's cells, `(fields, rows, columns)`."""
        values = np.array([field.take(self.cells) for field in fields], np.float32)
        for y, x in self._corners:  # only three cells meet at a corner
            inner_y, inner_x = abs(y - 1), abs(x - 1)
            three = values[:, inner_y, inner_x], values[:, y, inner_x], values[:, inner_y, x]
            values[:, y, x] = np.mean(three, axis=0)
        return values

    def read(self, fields: Sequence[CellValues] | Array) -> Array:
        """Bilinear, as `(fields, points)`."""
        return interpolate(self.around(fields), self.stencil, False)

    def read_axes(self, axes: Points) -> Points:
        """An axis is a vector of either sign."""
        return _axes(self.around(axes).reshape(3, -1), self.cells.shape[1], self.stencil)


@exact_kernel
def _axes(axes: Points, columns: int, stencil: Stencil) -> Points:
    (at, down, right, ends), start = stencil, np.uint32(0)
    found = np.empty((3, at.size), np.float32)
    for end in ends:
        cell = np.int64(at[start])
        a, b = point_at(axes, cell), point_at(axes, cell + 1)
        c, d = point_at(axes, cell + columns), point_at(axes, cell + columns + 1)
        b, c, d = _like(a, b), _like(a, c), _like(a, d)
        for k in range(3):
            for i in range(np.uint64(start), np.uint64(end)):
                upper = a[k] + (b[k] - a[k]) * right[i]
                found[k, i] = upper + (c[k] + (d[k] - c[k]) * right[i] - upper) * down[i]
        start = end
    return found


@exact_inlined
def _like(first: Vector, axis: Vector) -> Vector:
    return axis if dot(first, axis) > 0 else (-axis[0], -axis[1], -axis[2])
