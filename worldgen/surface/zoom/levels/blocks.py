"""Rectangles of cells on the cube's faces, and how they join across its edges."""

from functools import lru_cache
from math import sqrt
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import kernel
from worldgen.sphere.grid import FACE_AXES, STEPS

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
        return Block(self.side, self.face, int(top), int(bottom), int(left), int(right))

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

    def cells(self) -> tuple[Array, Array]:
        y, x = np.indices(self.shape)
        return y + self.top, x + self.left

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
                part = self.spanning(y.min(), y.max() + 1, x.min(), x.max() + 1)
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

    def geometry(self) -> tuple[Array, Array]:
        """The cells' centres as unit vectors, `(3, cells)`, and their spans, `(4, cells)`.

        A span is the way to the next cell along a row, a column or either diagonal, where a cell at
        a face's centre is 1 wide.
        """
        y, x = (
            np.tan((np.arange(*ends) + (1 - self.side) / 2) * (np.pi / 2 / self.side))
            for ends in ((self.top, self.bottom), (self.left, self.right))
        )
        return _geometry(FACE_AXES[self.face], y, x)


@kernel
def _geometry(axes: Array, down: Array, right: Array) -> tuple[Array, Array]:
    """Unit vectors, `(3, cells)`, and steps in nominal cells, `(4, cells)`, from 1-D tangents."""
    points = np.empty((3, down.size * right.size), np.float32)
    spans = np.empty((4, down.size * right.size), np.float32)
    for row in range(down.size):
        y, first = down[row], np.uint64(row * right.size)
        for column in range(np.uint64(right.size)):
            x, cell = right[column], first + column
            out = 1 / sqrt(1 + x * x + y * y)
            for k in range(3):
                points[k, cell] = out * (axes[0, k] + axes[1, k] * x + axes[2, k] * y)
            xx, yy, xy = np.float32(1 + x * x), np.float32(1 + y * y), np.float32(2 * x * y)
            scale = xx * yy * np.float32(out * out) ** 2
            spans[0, cell], spans[1, cell] = sqrt(scale * xx), sqrt(scale * yy)
            spans[2, cell] = sqrt(scale * (xx + yy - xy))
            spans[3, cell] = sqrt(scale * (xx + yy + xy))
    return points, spans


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


def families(parts: list[Block], span: int) -> Array:
    """For the parts' cells end to end, a number that each square of `span` by `span` shares."""
    numbers, first = [], 0
    for part in parts:
        y, x = (line // span - line.min() // span for line in part.cells())
        numbers.append(first + (y * (x.max() + 1) + x).ravel())
        first = numbers[-1][-1] + 1
    return np.concatenate(numbers)


def neighbour_table(parts: list[Block]) -> Array:
    """For the parts' cells end to end, `(cells, 8)` as in `STEPS`. A missing one is the cell."""
    if len(parts) == 1:
        return _plain_table(*parts[0].shape)
    starts = np.cumsum([0, *(part.size for part in parts)])
    tables = []
    for part, first in zip(parts, starts, strict=False):
        y, x = part.grown(1).cells()
        ringed = np.full(y.shape, -1, np.int32)
        ringed[1:-1, 1:-1] = first + np.arange(part.size).reshape(part.shape)
        beyond = ((y < 0) | (y >= part.side)) ^ ((x < 0) | (x >= part.side))
        face, y, x = part.folded(y[beyond], x[beyond])
        for other, start in zip(parts, starts, strict=False):
            row, column, (rows, columns) = y - other.top, x - other.left, other.shape
            found = (face == other.face) & (row % rows == row) & (column % columns == column)
            ringed[beyond] = np.where(found, start + row * columns + column, ringed[beyond])
        tables.append(_table(ringed))
    return np.concatenate(tables)


@lru_cache(maxsize=4)
def _plain_table(rows: int, columns: int) -> Array:
    return _table(np.pad(np.arange(rows * columns).reshape(rows, columns), 1, constant_values=-1))


def _table(ringed: Array) -> Array:
    rows, columns = ringed[1:-1, 1:-1].shape
    table = np.empty((rows, columns, 8), np.uint32)
    for k, (y, x) in enumerate(STEPS):
        beside = ringed[1 + y :, 1 + x :][:rows, :columns]
        table[..., k] = np.where(beside < 0, ringed[1:-1, 1:-1], beside)
    return table.reshape(-1, 8)
