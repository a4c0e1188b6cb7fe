"""The climate grid as finite volumes.

The cube's own cells are skewed by up to 30 degrees, which would print the cube on anything that
diffuses. The Voronoi cells of the same centres meet their neighbours at right angles.
"""

from functools import cache

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import kernel
from worldgen.sphere.geometry import cross, dot, east_north, length, normalised
from worldgen.sphere.grid import Grid, face_points, flat_input

CLIMATE_GRID = Grid(32)

# Each quarter of a cell's surroundings: a side, the diagonal and the next side, in `STEPS`.
_QUARTERS = ((0, 4, 1), (1, 5, 2), (2, 6, 3), (3, 7, 0))


class Cells:
    """Geometry on the unit sphere. Links to the eight neighbours are `(8, cells)`."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        tangent = grid.tangents()
        points = face_points(np.arange(6)[:, None, None], tangent[:, None], tangent).reshape(3, -1)
        self.points = points
        self.lat = np.arcsin(points[2]).astype(np.float32)

        linked = grid.neighbours.T >= 0
        self.neighbours = np.where(linked, grid.neighbours.T, np.arange(grid.size, dtype=np.int32))
        here, there = points[:, None], points[:, self.neighbours]
        chords = there - here
        self.span = length(chords)
        # A link's heading as it leaves this cell, and as it reaches the other.
        self.leaving, self.arriving = _heading(chords, here), _heading(chords, there)
        self.conductance = _border_over_span(chords, linked)
        self.area = (self.conductance * self.span**2).sum(axis=0) / 4
        self._share = (self.area / self.area.sum()).astype(np.float32)
        self._slopes = self._least_squares_slopes()

    def mean(self, values: Array) -> Array:
        """Over the planet, along the last axis."""
        return (values * self._share).sum(axis=-1)

    def gradient(self, values: Array) -> Array:
        """Per radian."""
        slope = np.empty(values.shape, np.complex64)
        _gradient(flat_input(values), *self._slopes, slope.reshape(-1).view(np.float32))
        return slope

    def _least_squares_slopes(self) -> tuple[Array, Array]:
        offsets = (self.leaving * self.span).T
        design = np.stack([offsets.real, offsets.imag], axis=1)
        slopes = np.linalg.solve(np.einsum("cik,cjk->cij", design, design), design)
        return flat_input(self.neighbours.T, np.uint32), flat_input(slopes)


@cache
def cells_of(n: int) -> Cells:
    return Cells(Grid(n))


@kernel
def _gradient(values: Array, neighbours: Array, weights: Array, slopes: Array) -> None:
    """All flat: from `(layers, cells)` to `(layers, cells, 2)`, east and north, per radian.

    `neighbours` is `(cells, 8)` and `weights` is `(cells, 2, 8)`.
    """
    count, eight, two = np.uint64(neighbours.size // 8), np.uint64(8), np.uint64(2)
    for layer in range(np.uint64(values.size) // count):
        first = layer * count
        for cell in range(count):
            east, north, here = np.float32(0), np.float32(0), values[first + cell]
            for k in range(eight):
                rise = values[first + neighbours[eight * cell + k]] - here
                east += rise * weights[two * eight * cell + k]
                north += rise * weights[two * eight * cell + eight + k]
            slopes[two * (first + cell)], slopes[two * (first + cell) + np.uint64(1)] = east, north


def _heading(chords: Array, points: Array) -> Array:
    east, north = east_north(points)
    direction = normalised(chords)
    return dot(direction, east) + 1j * dot(direction, north)


def _border_over_span(chords: Array, linked: Array) -> Array:
    """The cotangent weights of the Delaunay triangles."""

    def half_cotangent(corner: Array, far_end: Array) -> Array:
        """Of the angle at `corner`, which faces the link from the centre to `far_end`."""
        a, b = -corner, far_end - corner
        return dot(a, b) / np.maximum(length(cross(a, b)), 1e-30) / 2

    weights = np.zeros(linked.shape)
    for first, diagonal, second in _QUARTERS:
        a, far, b = chords[:, first], chords[:, diagonal], chords[:, second]
        across = half_cotangent(a, far) + half_cotangent(b, far)
        joined = linked[diagonal] & (across > 1e-9)
        weights[diagonal] = across * joined
        weights[first] += half_cotangent(np.where(joined, far, b), a)
        weights[second] += half_cotangent(np.where(joined, far, a), b)
    return weights
