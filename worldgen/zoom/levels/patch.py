"""A tile and its apron as a flat list of cells, which may span the cube's edges and corners."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import Scalar, kernel

SPAN_OF_STEP = (0, 1, 0, 1, 2, 3, 2, 3)  # the row of `spans` for each neighbour

_HALF, _QUARTER = np.float32(0.5), np.float32(0.25)


class Patch(NamedTuple):
    neighbours: Array  # (cells, 8); a missing one is the cell itself
    points: Array  # (3, cells)
    spans: Array  # (4, cells), in cells
    cell_m: float
    seed: int
    columns: int = 0  # of a patch that is one rectangle

    def blur(self, values: Array, passes: int = 1) -> Array:
        """Mix each cell with its neighbours. A pass adds a variance of half a cell squared."""
        for _ in range(passes):
            values = _blur(self.neighbours, self.columns, values)
        return values

    def tilt(self, height: Array) -> Array:
        """The steepest rise over a cell."""
        return _tilt(self.neighbours, height)

    def slumped(self, height: Array, slope: float) -> Array:
        """The heights, with none steeper than `slope` above a neighbour."""
        return _slumped(self.neighbours, self.spans, height, np.float32(slope * self.cell_m))

    def border(self) -> Array:
        return _border(self.neighbours)


@kernel
def _blur(neighbours: Array, columns: int, values: Array) -> Array:
    """`values`, `(cells,)`, each mixed with its `neighbours`, `(cells, 8)`."""
    mixed, cell = np.empty_like(values), 0
    while cell < values.size:
        near = neighbours[cell]
        sides = values[near[0]] + values[near[1]] + (values[near[2]] + values[near[3]])
        corners = values[near[4]] + values[near[5]] + (values[near[6]] + values[near[7]])
        mixed[cell] = (values[cell] + (sides + corners * _HALF) * _HALF) * _QUARTER
        if columns > 2 and cell % columns == 0 and 0 < cell < values.size - columns:
            # Inside a plain rectangle the neighbours need no table, and the loop vectorises.
            up, row, down, out = (
                values[cell - columns :],
                values[cell:],
                values[cell + columns :],
                mixed[cell:],
            )
            for x in range(columns - 2):
                sides = row[x + 2] + down[x + 1] + (row[x] + up[x + 1])
                corners = down[x + 2] + down[x] + (up[x] + up[x + 2])
                out[x + 1] = (row[x + 1] + (sides + corners * _HALF) * _HALF) * _QUARTER
            cell += columns - 2
        cell += 1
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
