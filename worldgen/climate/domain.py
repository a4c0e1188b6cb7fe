"""What the model is given: a planet's relief and sunlight, on one of the model's grids."""

import math
from copy import copy
from functools import cached_property
from typing import Self

import numpy as np

from worldgen.climate.body import Body
from worldgen.climate.downscaling import Downscaling
from worldgen.climate.energy.sunlight import monthly_sunlight
from worldgen.climate.numerics.cells import CLIMATE_GRID, cells_of
from worldgen.climate.numerics.rings import rings_of
from worldgen.compute.arrays import Array
from worldgen.sphere.grid import Grid
from worldgen.sphere.resample import resample

# Coasts, rain shadows and ice sheets are worked out at this size, whatever the world's resolution.
DETAIL_GRID = Grid(128)
# Radians of longitude over which the tropical air answers to a patch of heating.
WAVE_REACH = 0.5
_USUAL_HEIGHT_KM = 0.35  # the most that the mean surface stands above the air's own sea level
_LITTLE_SEA = 0.05  # share of the surface, below which a planet's air dries out


class Relief:
    """Land share and height in km, on the detail grid and on the climate grid."""

    def __init__(self, elevation: Array, rules: Downscaling) -> None:
        self.detailed_land = resample((elevation > 0).astype(np.float32), DETAIL_GRID.n)
        self.detailed_height = resample(rules.height_km(elevation), DETAIL_GRID.n)
        self.land = np.clip(resample(self.detailed_land, CLIMATE_GRID.n), 0, 1)
        self.height = resample(self.detailed_height, CLIMATE_GRID.n)

    @cached_property
    def roughness(self) -> Array:
        """The standard deviation of height inside a cell of the climate grid."""
        rise = self.detailed_height - resample(self.height, DETAIL_GRID.n)
        return np.sqrt(resample(rise**2, CLIMATE_GRID.n))


class Domain:
    """Fields are flat. Heights are in km times the gravity over Earth's, as the air feels them."""

    def __init__(self, body: Body, relief: Relief, n: int, grows_ice: bool) -> None:
        self.body, self.cells, self.rings = body, cells_of(n), rings_of(n)
        self.grows_ice = grows_ice  # or else the relief already includes its ice sheets
        self.land, self.bed_km, roughness = (
            resample(part, n).ravel() for part in (relief.land, relief.height, relief.roughness)
        )
        self.land = np.minimum(self.land, 1)
        self.sea = 1 - self.land
        # From 0 on a planet without water to 1 on one whose seas keep the air damp.
        self.wetness = math.tanh(max(self.mean(self.sea[None]) - 1e-6, 0) / _LITTLE_SEA)
        height, self.roughness = self.bed_km * body.gravity, roughness * body.gravity
        # Air lies on the ground, so where most ground is high the whole atmosphere is too.
        self.raised = np.minimum(height, max(float(self.cells.mean(height)) - _USUAL_HEIGHT_KM, 0))
        self.height = height - self.raised
        self.sunlight, self.sun_height = monthly_sunlight(body, self.cells, self.rings)

        self.sea_to_east, self.sea_to_west = self._fetch(body.east), self._fetch(-body.east)
        self.basin = self.sea_to_east + self.sea_to_west
        # About 1 on a continent's west coast, and -1 on its east coast. Only belts of wind,
        # which a locked planet lacks, make the two differ.
        self.west_coast = 10 * body.east * self.rings.eastward_slope(self.land, 0.2)
        self.west_coast *= not body.locked

    @property
    def crest(self) -> Array:
        """The height of the ranges within each cell."""
        return self.height + 2 * self.roughness

    def under_ice(self, thickness_km: Array) -> Self:
        """The same, with the ground raised by ice sheets."""
        raised = copy(self)
        raised.height = self.height + thickness_km * self.body.gravity
        return raised

    def mean(self, months: Array) -> float:
        """Over the planet and the year."""
        return float(self.cells.mean(months.mean(axis=0)))

    def _fetch(self, way: int) -> Array:
        """Radians of longitude from each cell to the next land, looking one way."""
        rings = self.rings
        sea = np.minimum(1.3 * rings.from_cells(self.sea).T[::-way], 1)
        fetch, run = np.empty_like(sea), np.zeros_like(sea[0])
        for lap in range(3):
            for i in range(len(sea)):
                fetch[i] = run = np.minimum(sea[i] * (run + rings.lon_step), 2 * np.pi)
            if not lap:  # leap to about the fetch that a whole lap leaves as it was
                run = run / np.maximum(1 - sea.prod(axis=0), run / (2 * np.pi) + 1e-9)
        blurred = rings.solve(np.fft.rfft(fetch[::-way].T), 1, 0.003)
        return np.maximum(rings.from_waves(blurred), 0)
