"""Rectangles of cells on the cube's faces, and how they join across its edges."""

from math import inf, pi, sqrt, tan
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, Indices, Mask, Points
from worldgen.compute.jit import exact_kernel, kernel
from worldgen.compute.pointwise import greater
from worldgen.sphere.grid import FACE_AXES
from worldgen.sphere.precise import line_of, on_face
from worldgen.sphere.vectors import Vector, point_at

_AXES = FACE_AXES.astype(np.int64)


class Block(NamedTuple):
    """Rows and columns of a face that has `side` cells each way. They may run past its edges."""

    side: int
    face: int
    top: int
    bottom: int
    left: int
    right: int

    @property
    def shape(self) -> tuple[int, int]:
        return self.bottom - self.top, self.right - self.left

    @property
    def size(self) -> int:
        return self.shape[0] * self.shape[1]

    def spanning(self, top: int, bottom: int, left: int, right: int) -> "Block":
        return Block(self.side, self.face, top, bottom, left, right)

    def grown(self, cells: int) -> "Block":
        return self.spanning(
            self.top - cells, self.bottom + cells, self.left - cells, self.right + cells
        )

    def within(self, other: "Block") -> "Block":
        rows = max(self.top, other.top), min(self.bottom, other.bottom)
        return self.spanning(*rows, max(self.left, other.left), min(self.right, other.right))

    def on_face(self) -> "Block":
        return self.within(self.spanning(0, self.side, 0, self.side))

    def halved(self) -> "Block":
        """The cells of the level above that hold these."""
        rows = self.top // 2, (self.bottom + 1) // 2
        return Block(self.side // 2, self.face, *rows, self.left // 2, (self.right + 1) // 2)

    def slices(self, outer: "Block") -> tuple[slice, slice]:
        """Where these cells lie in an array of `outer`'s."""
        rows = slice(self.top - outer.top, self.bottom - outer.top)
        return rows, slice(self.left - outer.left, self.right - outer.left)

    def lines(self) -> tuple[Indices, Indices]:
        """The rows as a column, and the columns as a row."""
        return np.arange(self.top, self.bottom)[:, None], np.arange(self.left, self.right)

    def parts(self) -> list["Block"]:
        """The same cells as a block for each face that they are on, this one's first."""
        own = self.on_face()
        if own == self:
            return [self]
        top, bottom = max(self.top, -self.side), min(self.bottom, 2 * self.side)
        left, right = max(self.left, -self.side), min(self.right, 2 * self.side)
        flaps = (
            own._replace(top=top, bottom=0),
            own._replace(top=self.side, bottom=bottom),
            own._replace(left=left, right=0),
            own._replace(left=self.side, right=right),
        )
        parts = [own]
        for flap in flaps:
            if min(flap.shape) > 0:
                ends = np.array([[flap.top, flap.bottom - 1], [flap.left, flap.right - 1]])
                face, y, x = self.folded(*ends)
                part = self.spanning(*map(int, (y.min(), y.max() + 1, x.min(), x.max() + 1)))
                parts.append(part._replace(face=int(face[0])))
        return parts

    def folded(self, y: Array, x: Array) -> tuple[Array, Array, Array]:
        """The true face, row and column of cells that may lie past this face's edges.

        Past a corner there are no cells, and the nearest stand in.
        """
        side = self.side
        # In half cells from the cube's centre, where every cell's centre is a whole vector.
        down, right = 2 * y + 1 - side, 2 * x + 1 - side
        over_down, over_right = abs(down) - side, abs(right) - side
        by_row = over_down > over_right
        out = side - np.maximum(over_down, over_right).clip(0, 2 * side - 1)
        down = down.clip(-side + ~by_row, side - ~by_row)
        right = right.clip(-side + by_row, side - by_row)
        place = np.stack([out, right, down], axis=-1) @ _AXES[self.face]
        face = (place @ _AXES[:, 0].T).argmax(axis=-1)
        right, down = ((place * _AXES[face, axis]).sum(axis=-1) for axis in (1, 2))
        return face, (down + side) // 2, (right + side) // 2

    def folded_cells(self) -> Array:
        """`folded` for all the cells, `(3, cells)`."""
        y, x = self.lines()
        cells = np.stack(np.broadcast_arrays(self.face, y, x)).reshape(3, -1)
        beyond = np.flatnonzero((y % self.side != y) | (x % self.side != x))
        cells[:, beyond] = self.folded(*cells[1:, beyond])
        return cells

    def centres(self) -> Points:
        """The cells' centres as unit vectors, `(3, cells)`, folded onto the faces beside."""
        tangent_y, tangent_x = (self._tangents(np.arange(*ends)) for ends in (self[2:4], self[4:6]))
        points = _face_points(FACE_AXES[self.face], tangent_y, tangent_x)
        if self.on_face() != self:
            cells = self.folded_cells()
            beyond = np.flatnonzero(cells[0] != self.face)
            face, y, x = cells[:, beyond]
            for each in np.unique(face):
                on = face == each
                rows, columns = np.unique(y[on]), np.unique(x[on])
                there = _face_points(FACE_AXES[each], self._tangents(rows), self._tangents(columns))
                at = rows.searchsorted(y[on]) * columns.size + columns.searchsorted(x[on])
                points[:, beyond[on]] = there[:, at]
        return points

    def points_at(self, cells: Array) -> Points:
        """The unit vectors at `(2, points)` rows and columns of this face."""
        y, x = self._tangents(cells)
        out, right, down = FACE_AXES[self.face, :, :, None]
        return (out + right * x + down * y) / np.sqrt(1 + x * x + y * y)

    def middle(self) -> Vector:
        y, x = (tan(((low + high) / self.side - 1) * pi / 4) for low, high in (self[2:4], self[4:]))
        a, b, c = (np.array([1, x, y]) @ FACE_AXES[self.face] / sqrt(1 + x * x + y * y)).tolist()
        return a, b, c

    def is_past_corner(self) -> Mask:
        """Which cells stand in for none, since only three faces meet at a corner."""
        y, x = self.lines()
        return (y % self.side != y) & (x % self.side != x)

    def coordinates(self, points: Points) -> Array:
        """Each point's row and column, `(2, points)`, in which the cells' centres are whole."""
        return _coordinates(FACE_AXES[self.face].astype(float) @ points, self.side)

    def holds(self, points: Points) -> Mask:
        """Each point is held by just one of the cube's cells, even on an edge."""
        top, bottom, left, right = map(self._border, self[2:])
        return _holds(self.face, top, bottom, left, right, np.ascontiguousarray(points))

    def _border(self, line: int) -> float:
        """Its tangent. A face's own edges are left to `on_face`."""
        share = line / self.side
        return -inf if share <= 0 else inf if share >= 1 else tan((share - 0.5) * pi / 2)

    def _tangents(self, lines: Indices) -> Array:
        return np.tan((lines + (1 - self.side) / 2) * (np.pi / 2 / self.side))


@exact_kernel
def _holds(face: int, top: float, bottom: float, left: float, right: float, points: Points) -> Mask:
    """The borders are tangents."""
    is_held = np.empty(points.shape[1], np.bool_)
    for i in range(is_held.size):
        own, out, x, y = on_face(point_at(points, i))
        is_in_rows = (top * out <= y) & (y < bottom * out)
        is_held[i] = (own == face) & is_in_rows & (left * out <= x) & (x < right * out)
    return is_held


@kernel
def _face_points(axes: Array, down: Array, right: Array) -> Points:
    """Unit vectors, `(3, rows * columns)`, from the tangents of a face's rows and columns."""
    points = np.empty((3, down.size * right.size))
    for row in range(down.size):
        for column in range(right.size):
            y, x = down[row], right[column]
            out = 1 / sqrt(1 + x * x + y * y)
            for k in range(3):
                along = axes[0, k] + axes[1, k] * x + axes[2, k] * y
                points[k, row * right.size + column] = out * along
    return points


@exact_kernel
def _coordinates(local: Points, side: int) -> Array:
    """For points along a face's axes. Past its edge, lines go on as those of the next face do."""
    cells = np.empty((2, local.shape[1]))
    for i in range(local.shape[1]):
        out, right, down = point_at(local, i)
        is_sideways = abs(right) > abs(down)
        cells[0, i] = line_of(down, greater(out, abs(right)) if is_sideways else out, side)
        cells[1, i] = line_of(right, out if is_sideways else greater(out, abs(down)), side)
    return cells


def blocks_near(centre: Array, arc: float, side: int) -> list[Block]:
    """On each face that comes within `arc` radians of a unit vector, the cells that may."""
    blocks = []
    for face, (out, right, down) in enumerate(FACE_AXES @ centre):
        bounds = []
        for along in (down, right):
            # Rows and columns are meridians about the face's two axes.
            sine = np.sin(min(arc, np.pi / 2)) / max(np.hypot(out, along), 1e-9)
            half = np.arcsin(sine) if sine < 1 - 1e-9 else 2 * np.pi
            ends = ((np.arctan2(along, out) + np.array([-half, half])) / (np.pi / 2) + 0.5) * side
            bounds += [int(np.floor(ends[0])), int(np.ceil(ends[1]))]
        blocks.append(Block(side, face, *bounds).on_face())
    return [block for block in blocks if min(block.shape) > 0]
