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
from worldgen.climate.numerics.periodic import periodic_recurrence
from worldgen.climate.numerics.rings import rings_of
from worldgen.compute.arrays import Array
from worldgen.compute.curves import within
from worldgen.sphere.grid import Grid
from worldgen.sphere.resample import resample

# Coasts, rain shadows and ice sheets are worked out at this size, whatever the world's resolution.
DETAIL_GRID = Grid(128)
# Radians of longitude over which the tropical air answers to a patch of heating.
WAVE_REACH = 0.5
# In Earth's radii: how far inland sea air reaches, over a plain and over ground 1 km high, and how
# far a range shelters the ground behind it.
_MARITIME_REACH, _RANGE_REACH, _SHADOW_REACH = 0.6, 0.25, 0.2
_ENCLOSING_REACH = 0.12  # radians
# The squared wavenumber of a Rossby wave that stands still in Earth's westerlies, and its damping.
_STANDING_WAVENUMBER, _WAVE_DAMPING = 28, 12
_WAVE_GUIDE = 0.35, 0.65  # radians of latitude over which the westerlies set in
_WAVE_GAIN, _STRONGEST_WAVE = 15, 3  # for each km of ground, so that Earth's waves are about 1
_USUAL_HEIGHT_KM = 0.35  # the most that the mean surface stands above the air's own sea level
_LITTLE_SEA = 0.05  # share of the surface, below which a planet's air dries out


class Relief:
    """Land share and height in km, on the detail grid and on the climate grid."""

    def __init__(self, elevation: Array, rules: Downscaling) -> None:
        self.detailed_land = resample((elevation > 0).astype(np.float32), DETAIL_GRID.n)
        self.detailed_height = resample(rules.height_km(elevation), DETAIL_GRID.n)
        self.land = np.clip(resample(self.detailed_land, CLIMATE_GRID.n), 0, 1)
        self.height = resample(self.detailed_height, CLIMATE_GRID.n)
        self.dry_seas, self._elevation = False, elevation

    @property
    def water_m(self) -> float:
        """The depth of the seas, if they were spread over the whole planet."""
        depth = resample(np.maximum(-self._elevation, 0), CLIMATE_GRID.n)
        return float(np.average(depth, weights=CLIMATE_GRID.cell_area))

    def dried(self) -> Self:
        """The same, with the beds of its seas as level land."""
        dry = copy(self)
        dry.land, dry.dry_seas = np.ones_like(self.land), True
        return dry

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
        self.light = monthly_sunlight(body, self.cells, self.rings)
        self.sunlight, self.dry_seas = self.light.mean, relief.dry_seas

        self.sea_to_east, self.sea_to_west = self._fetch(body.east), self._fetch(-body.east)
        self.basin = self.sea_to_east + self.sea_to_west
        # About 1 on a continent's west coast, and -1 on its east coast. Only belts of wind,
        # which a standing sun does not drive, make the two differ.
        self.west_coast = body.blend(10 * body.east * self.rings.eastward_slope(self.land, 0.2), 0)
        self.lee = self._barrier(body.east)  # km that the westerlies have come down
        self.wave_wind = self._stationary_waves()
        # The share of land round about.
        around = self.rings.solve(self.rings.waves(self.land), 1, _ENCLOSING_REACH**2)
        self.enclosure = self.rings.from_waves(around)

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
        return float(self.cells.mean(np.add.reduce(months))) / len(months)

    def maritime(self, open_water: Array) -> Array:
        """From 0 to 1: how lately the westerlies have blown over open water, for each month's."""
        rings, way = self.rings, self.body.east
        water = np.moveaxis(rings.from_cells(open_water), -1, 0)[::way]
        share = periodic_recurrence(water, (1 - water) * self._sea_air_kept)
        return rings.to_cells(np.moveaxis(share[::way], 0, -1))

    @cached_property
    def _sea_air_kept(self) -> Array:
        """The share that outlasts each step along the rings, `(longitudes, 1, rings)`."""
        crest = self.rings.from_cells(self.crest).T[:: self.body.east, None]
        return np.exp(-self._ring_step * (1 / _MARITIME_REACH + crest / _RANGE_REACH))

    @property
    def _ring_step(self) -> Array:
        """In Earth's radii, from one longitude to the next."""
        return self.rings.lon_step * self.rings.cos[:, 0] * self.body.size

    def _stationary_waves(self) -> Array:
        """The poleward wind of the Rossby waves that high ground raises in the westerlies.

        Their stream function solves -laplacian(psi) - Ks^2 psi = f h, with some damping, for the
        stationary wavenumber Ks (Charney and Eliassen 1949). A trough lies behind each range.
        """
        body, rings = self.body, self.rings
        guide = np.interp(abs(rings.lat), _WAVE_GUIDE, (0, _WAVE_GAIN)) * abs(np.sin(rings.lat))
        forcing = body.equator_speed * guide * rings.waves(self.height)
        decay = -body.equator_speed * (_STANDING_WAVENUMBER + 1j * body.east * _WAVE_DAMPING)
        wind = rings.from_waves(1j * body.east * rings.wavenumber * rings.solve(forcing, decay, 1))
        return body.blend(within(wind, _STRONGEST_WAVE), 0)

    def _barrier(self, way: int) -> Array:
        """How far the crests that air has lately crossed, moving one way, stand above each cell."""
        crest = self.rings.from_cells(self.crest).T[::way]
        barrier, kept = np.zeros_like(crest), np.exp(-self._ring_step / _SHADOW_REACH)
        for i in [*range(len(crest))] * 2:
            barrier[i] = np.maximum(crest[i], barrier[i - 1] * kept)
        return self.rings.to_cells((barrier - crest)[::way].T)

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
