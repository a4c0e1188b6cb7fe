"""Circles of latitude, on which planet-wide waves are solved directly.

An equation whose coefficients vary only with latitude splits into one tridiagonal system for
each wavenumber. Fields here are `(months, rings, longitudes)`, from the south.
"""

from functools import cache

import numpy as np

from worldgen.climate.numerics.cells import Cells, cells_of
from worldgen.compute.arrays import Array
from worldgen.compute.jit import kernel
from worldgen.sphere.geometry import from_lat_lon
from worldgen.sphere.grid import flat_input, locate
from worldgen.sphere.stencil import Stencil, linear_stencil


class Rings:
    def __init__(self, cells: Cells) -> None:
        count = 2 * cells.grid.n
        self.step, self.longitudes = np.pi / count, count
        self.lon_step = 2 * np.pi / self.longitudes
        self.edges = ((np.arange(count + 1) - count / 2) * self.step).astype(np.float32)[:, None]
        self.lat = (self.edges[1:] + self.edges[:-1]) / 2
        self.cos = np.cos(self.lat)
        self.wavenumber = np.arange(self.longitudes // 2 + 1, dtype=np.float32) / self.cos
        lon = (np.arange(self.longitudes) + 0.5) * self.lon_step
        sites = locate(from_lat_lon(np.degrees(self.lat), np.degrees(lon)))
        self._from_cells = linear_stencil(cells.grid.n, sites)

        y = np.clip(cells.lat / self.step + (count - 1) / 2, 0, count - 1.0001)[:, None]
        x = np.arctan2(cells.points[1], cells.points[0])[:, None] / self.lon_step - 0.5
        row, column = y.astype(int) + np.array([0, 0, 1, 1]), np.floor(x) + np.array([0, 1, 0, 1])
        weights = (1 - abs(y - row)) * (1 - abs(x - column))
        places = row * self.longitudes + column % self.longitudes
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
        return self.to_cells(np.fft.irfft(waves, self.longitudes))

    def solve(self, source: Array, decay: Array | complex, diffusivity: Array | float) -> Array:
        """The waves x for which decay x - div(diffusivity grad x) = source, on the unit sphere.

        `diffusivity` lies on the `edges`. An imaginary `decay` is a drift along the rings.
        """
        diffusivity = diffusivity * np.ones_like(self.edges)
        through = diffusivity * np.maximum(np.cos(self.edges), 0) / np.float32(self.step**2)
        south, north = through[:-1] / self.cos, through[1:] / self.cos
        along = (diffusivity[1:] + diffusivity[:-1]) / 2 * self.wavenumber**2
        # Where mixing is a thousand times the decay, single precision would lose the decay.
        south, north = (flat_input(part, np.float64) for part in (south, north))
        pivot = decay + (south + north)[:, None] + along[:, : source.shape[-1]]
        x = source.astype(np.complex128, order="C")
        layers = (part.reshape(-1, *x.shape[-2:]) for part in (pivot.astype(np.complex128), x))
        _eliminate(south, north, *layers)
        return (x if np.iscomplexobj(source) else x.real).astype(source.dtype)

    def anomaly(self, values: Array) -> Array:
        """Values on the cells, less their latitude's mean."""
        rings = self.from_cells(values)
        return self.to_cells(rings - rings.mean(axis=-1, keepdims=True))

    def eastward_slope(self, values: Array, reach: float) -> Array:
        """The change over `reach` radians, of values on the cells that are blurred as far."""
        blurred = self.solve(self.waves(values), 1, reach**2)
        return self.from_waves(blurred * (1j * reach * self.wavenumber))

    def northward_slope(self, values: Array) -> Array:
        return np.gradient(values, self.step, axis=-2)


@cache
def rings_of(n: int) -> Rings:
    return Rings(cells_of(n))


def _transposed(spread: Stencil, area: Array) -> Stencil:
    """Means over the cells that each ring is spread to, so that the two conserve together."""
    rings, weights = spread.cells.ravel(), (spread.weights * area[:, None]).ravel()
    order, sizes = np.argsort(rings, kind="stable"), np.bincount(rings)
    used = np.arange(sizes.max()) < sizes[:, None]
    cells, shares = np.zeros(used.shape, np.int32), np.zeros(used.shape)
    cells[used], shares[used] = order // spread.cells.shape[1], weights[order]
    return Stencil(cells, (shares / shares.sum(axis=1, keepdims=True)).astype(np.float32))


@kernel
def _eliminate(south: Array, north: Array, pivot: Array, x: Array) -> None:
    """Thomas's algorithm, in place, on `x`: `(layers, rings, waves)`.

    `south` and `north` are each ring's ties to the next. `pivot` has as many layers, or one.
    """
    layers, rings, waves = x.shape
    for layer in range(len(pivot)):
        for j in range(rings):
            for k in range(waves):
                p = pivot[layer, j, k]
                if j:
                    p -= south[j] * north[j - 1] * pivot[layer, j - 1, k]
                pivot[layer, j, k] = p.conjugate() * (1 / (p.real * p.real + p.imag * p.imag))
    for layer in range(layers):
        reciprocal = pivot[layer % len(pivot)]
        for j in range(rings):
            for k in range(waves):
                if j:
                    x[layer, j, k] += south[j] * x[layer, j - 1, k]
                x[layer, j, k] *= reciprocal[j, k]
        for j in range(rings - 2, -1, -1):
            for k in range(waves):
                x[layer, j, k] += north[j] * reciprocal[j, k] * x[layer, j + 1, k]
