"""The climate grid as finite volumes.

The cube's own cells are skewed by up to 30 degrees, which would print the cube on anything that
diffuses. The Voronoi cells of the same centres meet their neighbours at right angles.
"""

from functools import cache

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.sphere.geometry import cross, dot, east_north, length, normalised
from worldgen.sphere.grid import Grid, face_points
from worldgen.sphere.stencil import Stencil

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
        self._slopes = self._least_squares_slopes()

    def mean(self, values: Array) -> Array:
        """Over the planet, along the last axis."""
        return (values * self.area).sum(axis=-1) / self.area.sum()

    def gradient(self, values: Array) -> Array:
        """Per radian."""
        east, north = self._slopes
        return east(values) + 1j * north(values)

    def _least_squares_slopes(self) -> list[Stencil]:
        offsets = (self.leaving * self.span).T
        design = np.stack([offsets.real, offsets.imag], axis=1)
        slopes = np.linalg.solve(np.einsum("cik,cjk->cij", design, design), design)
        cells = np.vstack([self.neighbours, np.arange(self.grid.size, dtype=np.int32)]).T.copy()
        slopes = np.concatenate([slopes, -slopes.sum(axis=2, keepdims=True)], axis=2)
        return [Stencil(cells, slopes[:, axis].astype(np.float32)) for axis in range(2)]


@cache
def climate_cells() -> Cells:
    return Cells(CLIMATE_GRID)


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
