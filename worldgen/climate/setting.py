"""What the model is given: the relief on its own grids, and the planet."""

from functools import cached_property

import numpy as np

from worldgen.climate.downscaling import Downscaling
from worldgen.climate.numerics.cells import CLIMATE_GRID, climate_cells
from worldgen.climate.numerics.rings import climate_rings
from worldgen.climate.sunlight import monthly_sunlight
from worldgen.compute.arrays import Array
from worldgen.core.planet import PlanetParams
from worldgen.sphere.grid import Grid
from worldgen.sphere.resample import resample

# Coasts and rain shadows are worked out at this size, whatever the world's resolution.
DETAIL_GRID = Grid(128)

EARTH_RADIUS_M = 6.371e6
EARTH_SPIN = 7.292e-5
# Radians of longitude over which the tropical air answers to a patch of heating.
WAVE_REACH = 0.5
_USUAL_HEIGHT_KM = 0.35  # the most that the mean surface stands above the air's own sea level


class Relief:
    """Land share and height, on the detail grid and (flat) on the climate grid."""

    def __init__(self, elevation: Array, rules: Downscaling) -> None:
        self.detailed_land = resample((elevation > 0).astype(np.float32), DETAIL_GRID.n)
        self.detailed_height = resample(rules.height_km(elevation), DETAIL_GRID.n)
        self.land = np.clip(_coarse(self.detailed_land), 0, 1)
        self.height = _coarse(self.detailed_height)

    @cached_property
    def roughness(self) -> Array:
        """The standard deviation of height inside a cell."""
        mean = resample(self.height.reshape(CLIMATE_GRID.shape), DETAIL_GRID.n)
        return np.sqrt(_coarse((self.detailed_height - mean) ** 2))


class Setting:
    def __init__(self, relief: Relief, planet: PlanetParams, greenhouse_w_m2: float) -> None:
        self.cells, self.rings = climate_cells(), climate_rings()
        self.land, self.roughness = relief.land, relief.roughness
        # Air lies on the ground, so where most ground is high the whole atmosphere is too.
        datum = max(float(self.cells.mean(relief.height)) - _USUAL_HEIGHT_KM, 0)
        self.raised = np.minimum(relief.height, datum)
        self.height = relief.height - self.raised
        self.sea = 1 - self.land
        self.radius_m = planet.radius_km * 1000
        self.spin = 2 * np.pi / (planet.rotation_period_h * 3600)
        self.east = 1 if self.spin > 0 else -1  # the way that the planet turns
        self.size = self.radius_m / EARTH_RADIUS_M
        # The speed of the equator over Earth's, which sets how many wind belts there are room for.
        self.whirl = abs(self.spin) / EARTH_SPIN * self.size
        self.greenhouse = greenhouse_w_m2
        self.sunlight = self.rings.spread(monthly_sunlight(self.rings.lat[:, 0], planet))
        self.sea_to_east, self.sea_to_west = self._fetch(self.east), self._fetch(-self.east)
        self.basin = self.sea_to_east + self.sea_to_west
        # About 1 on a continent's west coast, and -1 on its east coast.
        self.west_coast = 10 * self.east * self.rings.eastward_slope(self.land, 0.2)

    def coriolis(self, lat: Array) -> Array:
        """1/s, on a planet of Earth's size whose equator is as fast as this one's."""
        return 2 * self.spin * self.size * np.sin(lat)

    def sweeps(self, on_earth: int) -> int:
        """How many it takes to carry something as far: a small planet has small cells."""
        return round(on_earth / min(self.size, 1))

    def _fetch(self, way: int) -> Array:
        """Radians of longitude from each cell to the next land, looking one way."""
        rings = self.rings
        sea = np.minimum(1.3 * rings.from_cells(self.sea).T[::-way], 1)
        fetch, run = np.empty_like(sea), np.zeros_like(sea[0])
        for i in [*range(len(sea))] * 2:
            fetch[i] = run = np.minimum(sea[i] * (run + rings.step), 2 * np.pi)
        blurred = rings.solve(np.fft.rfft(fetch[::-way].T), 1, 0.003)
        return np.maximum(rings.from_waves(blurred), 0)


def _coarse(detailed: Array) -> Array:
    return resample(detailed, CLIMATE_GRID.n).reshape(-1)
