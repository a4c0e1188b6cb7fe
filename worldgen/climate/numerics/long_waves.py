"""Fields made of only the longest waves along each circle of latitude.

They are held as complex amplitudes, `(months, rings, waves)`. The cube repeats four times around
its axis, so it can't print itself on waves up to the third.
"""

from functools import cache

import numpy as np

from worldgen.climate.numerics.cells import cells_of
from worldgen.climate.numerics.rings import rings_of
from worldgen.compute.arrays import Array
from worldgen.compute.jit import kernel
from worldgen.sphere.grid import flat_input

_WAVES = 4
WAVENUMBERS = np.arange(_WAVES)


class LongWaves:
    """`of` is the transpose of `on_cells`, so an amount on the cells is as much on the rings."""

    def __init__(self, n: int) -> None:
        cells, rings = cells_of(n), rings_of(n)
        self._count = len(rings.lat)
        self._south = flat_input(rings.spread.cells[:, 0], np.uint32)
        self._share = flat_input(rings.spread.weights[:, 1])
        turn = np.arctan2(cells.points[1], cells.points[0])[:, None] * WAVENUMBERS
        self._shapes = flat_input(np.stack([np.cos(turn), -np.sin(turn)], axis=-1))
        self._area = flat_input(cells.area)
        self._ring_area = 2 * np.pi * rings.step * rings.cos.astype(float)
        self._zonal_mean = rings.zonal_mean
        self._covered = self.of(np.ones((1, cells.grid.size)))[0, :, :1].real

    def of(self, values: Array) -> Array:
        """From `(months, cells)`."""
        sums = np.zeros((len(values), self._count, _WAVES), np.complex128)
        flat = sums.view(float).reshape(len(values), -1)
        _gather(flat_input(values), self._area, self._south, self._share, self._shapes, flat)
        return sums * np.where(WAVENUMBERS, 2, 1) / self._ring_area

    def along_rings(self, values: Array) -> Array:
        """Only the first of those amplitudes, `(months, rings, 1)`."""
        return self._zonal_mean(values)[..., None] * self._covered

    def on_cells(self, waves: Array) -> Array:
        values = np.empty((len(waves), self._area.size), np.float32)
        flat = flat_input(waves.astype(np.complex64, order="C").view(np.float32))
        _scatter(flat, self._south, self._share, self._shapes, values)
        return values


@cache
def long_waves_of(n: int) -> LongWaves:
    return LongWaves(n)


@kernel
def _gather(
    values: Array, area: Array, south: Array, share: Array, shapes: Array, sums: Array
) -> None:
    """Add `(months, cells)` into `(months, rings x waves x 2)`. `share` goes to the north ring."""
    parts = np.uint64(2 * _WAVES)
    for month in range(len(sums)):
        rings = sums[month]
        for cell in range(np.uint64(area.size)):
            amount = values[np.uint64(month * area.size) + cell] * area[cell]
            north, first = amount * share[cell], south[cell] * parts
            for k in range(parts):
                rings[first + k] += (amount - north) * shapes[cell * parts + k]
                rings[first + parts + k] += north * shapes[cell * parts + k]


@kernel
def _scatter(waves: Array, south: Array, share: Array, shapes: Array, values: Array) -> None:
    """From flat `(months, rings, waves, 2)` to `(months, cells)`, by each cell's `shapes`."""
    parts, size = np.uint64(2 * _WAVES), waves.size // len(values)
    for month in range(len(values)):
        for cell in range(np.uint64(share.size)):
            first = np.uint64(month * size) + south[cell] * parts
            below, above = np.float32(0), np.float32(0)
            for k in range(parts):
                below += waves[first + k] * shapes[cell * parts + k]
                above += waves[first + parts + k] * shapes[cell * parts + k]
            values[month, cell] = below + (above - below) * share[cell]
