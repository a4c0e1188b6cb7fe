"""What the model is given: the relief on its own grids, and the planet."""

from functools import cached_property

import numpy as np

from worldgen.climate.cells import CLIMATE_GRID, climate_cells
from worldgen.climate.rings import climate_rings
from worldgen.climate.sunlight import monthly_sunlight
from worldgen.core.planet import PlanetParams
from worldgen.sphere.geometry import Array
from worldgen.sphere.grid import Grid
from worldgen.sphere.interpolate import resample

# Coasts and rain shadows are worked out at this size, whatever the world's resolution.
DETAIL_GRID = Grid(128)

EARTH_RADIUS_M = 6.371e6
EARTH_SPIN = 7.292e-5
# Air this high holds no weather, so taller ground changes nothing more.
HIGHEST_KM = 12.0


def height_km(elevation: Array) -> Array:
    """Of the surface that the air feels."""
    return np.clip(elevation / np.float32(1000), 0, HIGHEST_KM)


class Relief:
    """Land share and height, on the detail grid and (flat) on the climate grid."""

    def __init__(self, elevation: Array) -> None:
        self.detailed_land = resample((elevation > 0).astype(np.float32), DETAIL_GRID.n)
        self.detailed_height = resample(height_km(elevation), DETAIL_GRID.n)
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
        self.land, self.height, self.roughness = relief.land, relief.height, relief.roughness
        self.sea = 1 - self.land
        self.radius_m = planet.radius_km * 1000
        self.spin = 2 * np.pi / (planet.rotation_period_h * 3600)
        self.coriolis = 2 * self.spin * np.sin(self.cells.lat)
        self.greenhouse = greenhouse_w_m2
        self.sunlight = self.rings.spread(monthly_sunlight(self.rings.lat[:, 0], planet))
        # The speed of the equator over Earth's, which sets how many wind belts there are room for.
        self.whirl = abs(self.spin) / EARTH_SPIN * self.radius_m / EARTH_RADIUS_M


def _coarse(detailed: Array) -> Array:
    return resample(detailed, CLIMATE_GRID.n).reshape(-1)
