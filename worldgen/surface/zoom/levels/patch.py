"""A tile and its apron as a flat list of cells, which may span the cube's edges and corners."""

from dataclasses import dataclass
from functools import cached_property
from math import sqrt

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import Scalar, inlined, kernel

SPAN_OF_STEP = (0, 1, 0, 1, 2, 3, 2, 3)  # the row of `spans` for each neighbour

_SHUNNING = 12  # at the cube's corners, a long diagonal draws a quarter of what its slope would
_ZERO, _HALF, _QUARTER = np.array([0, 0.5, 0.25], np.float32)


@dataclass(frozen=True)
class Patch:
    neighbours: Array  # (cells, 8); a missing one is the cell itself
    points: Array  # (3, cells)
    spans: Array  # (4, cells), in cells
    cell_m: float
    seed: int
    rectangle: tuple[int, int] = (0, 0)  # the rows and columns that its first cells make

    def is_near(self, points: Array, radii: Array) -> Array:
        """Which balls, with `(3, count)` middles, may hold some of the cells."""
        low, high = self._corners
        return np.logical_and.reduce((points >= low - radii) & (points <= high + radii))

    @cached_property
    def _corners(self) -> tuple[Array, Array]:
        return self.points.min(axis=1, keepdims=True), self.points.max(axis=1, keepdims=True)

    @cached_property
    def _skew(self) -> Array:
        """The cosine of the angle between a row and a column: up to 0.5, at the cube's corners."""
        across, down, first, second = self.spans
        return (first * first - second * second) / (4 * across * down)

    @cached_property
    def _diagonal_shares(self) -> Array:
        """Of a blur's corners, the shorter diagonal takes more, so that the blur stays round."""
        return (_HALF - self._skew).clip(0, 1)

    def nearness(self) -> Array:
        """What turns a fall along each of `spans` into a slope that draws water.

        Water shuns a long diagonal, or its valleys would all run that way.
        """
        nearness = 1 / self.spans
        for row, sign in ((2, 1), (3, -1)):
            nearness[row] /= 1 + _SHUNNING * np.square(np.maximum(sign * self._skew, 0))
        return nearness

    def blur(self, values: Array, passes: int = 1) -> Array:
        """Mix each cell with its neighbours. A pass adds a variance of half a cell squared."""
        for _ in range(passes):
            values = _blur(self.neighbours, self._diagonal_shares, *self.rectangle, values)
        return values

    def evened(self, values: Array, variance: float) -> Array:
        """Blur the way that cells are narrow, until a spot of `variance` cells squared is round."""
        return _evened(self.neighbours, self.spans, values, np.float32(variance))

    def tilt(self, height: Array) -> Array:
        """The steepest rise over a cell."""
        return _tilt(self.neighbours, height)

    def slumped(self, height: Array, slope: float) -> Array:
        """The heights, with none steeper than `slope` above a neighbour."""
        return _slumped(self.neighbours, self.spans, height, np.float32(slope * self.cell_m))

    def border(self) -> Array:
        return _border(self.neighbours)


@kernel
def _blur(neighbours: Array, shares: Array, rows: int, columns: int, values: Array) -> Array:
    """`values`, `(cells,)`, each mixed with its `neighbours`, `(cells, 8)`."""
    mixed, cell = np.empty_like(values), 0
    while cell < values.size:
        near = neighbours[cell]
        sides = values[near[0]] + values[near[1]] + (values[near[2]] + values[near[3]])
        first, second = values[near[4]] + values[near[6]], values[near[5]] + values[near[7]]
        mixed[cell] = _mixed(values[cell], sides, first, second, shares[cell])
        if columns > 2 and cell % columns == 0 and 0 < cell < (rows - 1) * columns:
            # Inside a plain rectangle the neighbours need no table, and the loop vectorises.
            up, row, down = values[cell - columns :], values[cell:], values[cell + columns :]
            share, out = shares[cell:], mixed[cell:]
            for x in range(columns - 2):
                sides = row[x + 2] + down[x + 1] + (row[x] + up[x + 1])
                first, second = down[x + 2] + up[x], down[x] + up[x + 2]
                out[x + 1] = _mixed(row[x + 1], sides, first, second, share[x + 1])
            cell += columns - 2
        cell += 1
    return mixed


@inlined
def _mixed(own: Scalar, sides: Scalar, first: Scalar, second: Scalar, share: Scalar) -> Scalar:
    """From the sums of a cell's four sides and of each diagonal's ends, and the first's share."""
    return (own + (sides + second + (first - second) * share) * _HALF) * _QUARTER


@kernel
def _evened(neighbours: Array, spans: Array, values: Array, variance: Scalar) -> Array:
    """`values`, `(cells,)`, mixed along rows, columns and the shorter diagonal."""
    mixed = np.empty_like(values)
    for cell in range(values.size):
        near, own = neighbours[cell], values[cell]
        # The cell's metric, and its lesser eigenvalue: the square of its least width.
        xx, yy = spans[0, cell] * spans[0, cell], spans[1, cell] * spans[1, cell]
        xy = (spans[2, cell] * spans[2, cell] - spans[3, cell] * spans[3, cell]) * _QUARTER
        narrow = (xx + yy) * _HALF - sqrt((xx - yy) * (xx - yy) * _QUARTER + xy * xy)
        change = _ZERO
        for k, share in (
            (0, yy - narrow - abs(xy)),
            (1, xx - narrow - abs(xy)),
            (5 if xy > 0 else 4, abs(xy)),
        ):
            change += max(share, _ZERO) * ((values[near[k]] + values[near[k + 2]]) * _HALF - own)
        mixed[cell] = own + variance * change / narrow
    return mixed


@kernel
def _tilt(neighbours: Array, height: Array) -> Array:
    """The rise over one cell in m, from `height`, `(cells,)`, in m."""
    tilt = np.empty_like(height)
    for cell in range(height.size):
        near = neighbours[cell]
        across, down = height[near[0]] - height[near[2]], height[near[1]] - height[near[3]]
        tilt[cell] = sqrt(across * across + down * down) * _HALF
    return tilt


@kernel
def _slumped(neighbours: Array, spans: Array, height: Array, rise: Scalar) -> Array:
    """`height`, `(cells,)`, held to `rise` m above a neighbour for each of `spans`."""
    slumped = np.empty_like(height)
    for cell in range(height.size):
        here = height[cell]
        for k in range(8):
            here = min(here, height[neighbours[cell, k]] + rise * spans[SPAN_OF_STEP[k], cell])
        slumped[cell] = here
    return slumped


@kernel
def _border(neighbours: Array) -> Array:
    """Which cells lack a side neighbour in `neighbours`, `(cells, 8)`."""
    is_border = np.empty(len(neighbours), np.bool_)
    for cell in range(is_border.size):
        near = neighbours[cell]
        is_border[cell] = (
            (near[0] == cell) | (near[1] == cell) | (near[2] == cell) | (near[3] == cell)
        )
    return is_border
