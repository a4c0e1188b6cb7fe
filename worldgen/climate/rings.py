"""Circles of latitude, on which planet-wide waves are solved directly.

An equation whose coefficients vary only with latitude splits into one tridiagonal system for
each wavenumber. Fields here are `(months, rings, longitudes)`, from the south.
"""

from functools import cache

import numpy as np

from worldgen.climate.cells import Cells, climate_cells
from worldgen.sphere.geometry import Array, from_lat_lon
from worldgen.sphere.grid import locate
from worldgen.sphere.stencil import Stencil, linear_stencil


class Rings:
    def __init__(self, cells: Cells) -> None:
        count = 2 * cells.grid.n
        self.step = np.pi / count
        self.edges = ((np.arange(count + 1) - count / 2) * self.step).astype(np.float32)[:, None]
        self.lat = (self.edges[1:] + self.edges[:-1]) / 2
        self.cos = np.cos(self.lat)
        self.wavenumber = np.arange(count + 1, dtype=np.float32) / self.cos
        lon = (np.arange(2 * count) + 0.5) * self.step
        sites = locate(from_lat_lon(np.degrees(self.lat), np.degrees(lon)))
        self._from_cells = linear_stencil(cells.grid.n, sites)

        y = np.clip(cells.lat / self.step + (count - 1) / 2, 0, count - 1.0001)[:, None]
        x = np.arctan2(cells.points[1], cells.points[0])[:, None] / self.step - 0.5
        row, column = y.astype(int) + np.array([0, 0, 1, 1]), np.floor(x) + np.array([0, 1, 0, 1])
        weights = (1 - abs(y - row)) * (1 - abs(x - column))
        places = row * 2 * count + column % (2 * count)
        self._to_cells = Stencil(places.astype(np.int32), weights.astype(np.float32))
        row = row[:, 1:3]
        self.spread = Stencil(row.astype(np.int32), (1 - abs(y - row)).astype(np.float32))
        self.zonal_mean = _transposed(self.spread, cells.area)

    def from_cells(self, values: Array) -> Array:
        return self._from_cells(values).reshape(*values.shape[:-1], len(self.lat), -1)

    def to_cells(self, values: Array) -> Array:
        return self._to_cells(values.reshape(*values.shape[:-2], -1))

    def waves(self, values: Array) -> Array:
        """The spectrum along each ring, of values on the cells."""
        return np.fft.rfft(self.from_cells(values))

    def from_waves(self, waves: Array) -> Array:
        return self.to_cells(np.fft.irfft(waves))

    def solve(self, source: Array, decay: Array | float, diffusivity: Array | float) -> Array:
        """The waves x for which decay x - div(diffusivity grad x) = source, on the unit sphere.

        `diffusivity` lies on the `edges`. An imaginary `decay` is a drift along the rings.
        """
        diffusivity = diffusivity * np.ones_like(self.edges)
        through = diffusivity * np.maximum(np.cos(self.edges), 0) / np.float32(self.step**2)
        south, north = through[:-1] / self.cos, through[1:] / self.cos
        along = (diffusivity[1:] + diffusivity[:-1]) / 2 * self.wavenumber**2
        pivot = decay + south + north + along[:, : source.shape[-1]]
        x = source.astype(np.result_type(source, pivot))
        for j in range(1, len(south)):
            ratio = south[j] / pivot[..., j - 1, :]
            pivot[..., j, :] -= ratio * north[j - 1]
            x[..., j, :] += ratio * x[..., j - 1, :]
        x /= pivot
        ratio = north / pivot
        for j in range(len(south) - 2, -1, -1):
            x[..., j, :] += ratio[..., j, :] * x[..., j + 1, :]
        return x

    def profile_solver(self, decay: float, diffusivity: Array | float) -> Stencil:
        """`solve` for zonal means, as a matrix to use many times."""
        count = len(self.lat)
        inverse = self.solve(np.eye(count)[..., None], decay, diffusivity)[..., 0].T
        columns = np.tile(np.arange(count, dtype=np.int32), (count, 1))
        return Stencil(columns, np.ascontiguousarray(inverse, np.float32))

    def northward_slope(self, values: Array) -> Array:
        return np.gradient(values, self.step, axis=-2)


@cache
def climate_rings() -> Rings:
    return Rings(climate_cells())


def _transposed(spread: Stencil, area: Array) -> Stencil:
    """Means over the cells that each ring is spread to, so that the two conserve together."""
    rings, weights = spread.cells.ravel(), (spread.weights * area[:, None]).ravel()
    order, sizes = np.argsort(rings, kind="stable"), np.bincount(rings)
    used = np.arange(sizes.max()) < sizes[:, None]
    cells, shares = np.zeros(used.shape, np.int32), np.zeros(used.shape)
    cells[used], shares[used] = order // spread.cells.shape[1], weights[order]
    return Stencil(cells, (shares / shares.sum(axis=1, keepdims=True)).astype(np.float32))
