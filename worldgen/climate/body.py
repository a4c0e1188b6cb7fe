"""The planet and its air, in the terms that the model's equations use."""

import math

import numpy as np

from worldgen.climate.params import ClimateParams
from worldgen.compute.arrays import Array
from worldgen.core.fields.climate import MONTHS
from worldgen.core.planet import PlanetParams

KELVIN = 273.15
DAY_S = 86400
EARTH_YEAR_DAYS = 365.256
EARTH_MONTH_DAYS = EARTH_YEAR_DAYS / MONTHS
EARTH_RADIUS_M = 6.371e6
EARTH_SPIN = 7.292e-5  # 1/s
EARTH_GRAVITY = 9.81
EARTH_PRESSURE_BAR = 1.013
_THIN_AIR = 0.05  # of Earth's mass of air, at which it has half its hold on the ground
# A small planet's winds die down with the contrasts that they erase, so near the ground they
# mix it no faster than they would one of this radius.
_SMALLEST_MIXED_M = EARTH_RADIUS_M / 2


class Body:
    """`size`, `gravity`, `year`, `air_mass` and `equator_speed` are 1 for Earth."""

    def __init__(self, planet: PlanetParams, climate: ClimateParams) -> None:
        self.planet, self.climate, self.locked = planet, climate, planet.tidally_locked
        self.radius_m = planet.radius_km * 1000
        self.mixed_radius_m = max(self.radius_m, _SMALLEST_MIXED_M)
        self.size = self.radius_m / EARTH_RADIUS_M
        self.gravity = planet.gravity_m_s2 / EARTH_GRAVITY
        self.year = planet.year_days / EARTH_YEAR_DAYS
        self.co2 = climate.co2_ppm / 1e6
        self.air_mass = climate.pressure_bar / EARTH_PRESSURE_BAR / self.gravity  # in a column
        self.air_coupling = self.air_mass * (1 + _THIN_AIR) / (self.air_mass + _THIN_AIR)

        self.spin = 2 * math.pi / (planet.turn_h * 3600)
        self.east = 1 if self.spin > 0 else -1  # the way that the planet turns
        # It sets how many wind belts there is room for.
        self.equator_speed = abs(self.spin) / EARTH_SPIN * self.size

        has_seasons = planet.eccentricity > 0 or (planet.axial_tilt_deg > 0 and not self.locked)
        self.months = MONTHS if has_seasons else 1  # that differ
        self.month_s = planet.year_days * DAY_S / MONTHS
        # Of the year's harmonics, in the order of a Fourier transform: radians a second.
        self.frequencies = 2 * np.pi * np.fft.fftfreq(self.months, self.month_s)

    def coriolis(self, lat: Array) -> Array:
        """1/s, on a planet of Earth's size whose equator is as fast as this one's."""
        return 2 * self.spin * self.size * np.sin(lat)
