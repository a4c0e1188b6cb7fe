"""The planet and its air, in the terms that the model's equations use."""

import math

import numpy as np

from worldgen.climate.params import ClimateParams
from worldgen.compute.arrays import Array
from worldgen.core.fields.climate import MONTHS
from worldgen.core.planet import EARTH_GRAVITY, PlanetParams

KELVIN = 273.15
STEFAN_BOLTZMANN = 5.670e-8  # W/m2/K4
DAY_S = 86400
EARTH_YEAR_DAYS = 365.256
EARTH_MONTH_DAYS = EARTH_YEAR_DAYS / MONTHS
EARTH_RADIUS_M = 6.371e6
EARTH_SPIN = 7.292e-5  # 1/s
EARTH_PRESSURE_BAR = 1.013
EARTH_SOLAR_CONSTANT = 1361  # W/m2
AIRLESS_BAR = 1e-4  # thinner air carries too little heat to matter
_THIN_AIR = 0.05  # of Earth's mass of air, at which it is half as well coupled to the ground
# A small planet's winds die down with the contrasts that they erase, so near the ground they
# mix it no faster than they would one of this radius.
_SMALLEST_MIXED_M = EARTH_RADIUS_M / 2

# Cooling times, against which the solar day is short or long: heat capacity over the slope of OLR.
_AIR_COOLING_DAYS = 20  # of Earth's air, as far as its cloud answers
_SEA_COOLING_DAYS = 3 * EARTH_YEAR_DAYS  # of the mixed layer
_NEGLIGIBLE_SYNCHRONY = 0.01

# Gas in the pores conducts heat, so thermal inertia grows with pressure. J/m2/K/s^0.5.
_VACUUM_INERTIA, _SOIL_INERTIA = 55, 1200
_PORE_PRESSURE_BAR, _PORE_POWER = 0.1, 0.6
_SOIL_CAPACITY = 1.5e6  # J/m2/K that Earth's seasons reach

_CO2_SUBLIMATION_K, _CO2_LOG_BAR = 3182, 16.34  # ln(bar at saturation) = second - first / kelvin
_FROSTING_CO2 = 0.01  # share of the air, below which its frost holds too little heat to count


class Body:
    """`size`, `gravity`, `year`, `air_mass` and `equator_speed` are 1 for Earth.

    `steam_bar` is the weight of seas that have boiled away.
    """

    def __init__(self, planet: PlanetParams, climate: ClimateParams, steam_bar: float = 0) -> None:
        self.planet, self.climate, self.steam_bar = planet, climate, steam_bar
        self.radius_m = planet.radius_km * 1000
        self.mixed_radius_m = max(self.radius_m, _SMALLEST_MIXED_M)
        self.size = self.radius_m / EARTH_RADIUS_M
        self.gravity = planet.gravity_m_s2 / EARTH_GRAVITY
        self.year = planet.year_days / EARTH_YEAR_DAYS

        self.co2 = climate.co2_ppm / 1e6
        self.airless = climate.pressure_bar < AIRLESS_BAR
        pressure = 0 if self.airless else climate.pressure_bar + steam_bar
        self.air_mass = pressure / EARTH_PRESSURE_BAR / self.gravity  # in a column
        self.dry_mass = self.air_mass - steam_bar / EARTH_PRESSURE_BAR / self.gravity
        self.air_coupling = self.air_mass * (1 + _THIN_AIR) / (self.air_mass + _THIN_AIR)
        self.frost_c = _co2_frost_point(self.co2 * climate.pressure_bar)
        self.has_frost = self.co2 > _FROSTING_CO2 and not self.airless
        in_pores = (max(pressure - AIRLESS_BAR, 0) / (pressure + _PORE_PRESSURE_BAR)) ** _PORE_POWER
        self.thermal_inertia = _VACUUM_INERTIA + (_SOIL_INERTIA - _VACUUM_INERTIA) * in_pores
        # The seasons reach deeper into the ground in a longer year.
        self.soil_capacity = _SOIL_CAPACITY * self.thermal_inertia / _SOIL_INERTIA * self.year**0.5

        self.spin = 2 * math.pi / (planet.turn_h * 3600)
        self.east = 1 if self.spin > 0 else -1  # the way that the planet turns
        # It sets how many wind belts there is room for.
        self.equator_speed = abs(self.spin) / EARTH_SPIN * self.size

        days = planet.solar_day_h / 24
        self.day_frequency = 2 * math.pi / (days * DAY_S)  # radians a second
        # From 0 to 1: how far the air, and so its cloud, keeps up with the sun.
        self.long_day = 1 / (1 + (_AIR_COOLING_DAYS / days) ** 2 * self.air_mass)
        # From 0 to 1: how far even the sea does, so that the sun seems to stand still.
        standing = math.exp(-_SEA_COOLING_DAYS / days) - _NEGLIGIBLE_SYNCHRONY
        self.synchrony = max(standing / (1 - _NEGLIGIBLE_SYNCHRONY), 0)

        has_seasons = planet.eccentricity > 0 or planet.obliquity_deg > 0
        self.months = MONTHS if has_seasons else 1  # that differ
        self.month_s = planet.year_days * DAY_S / MONTHS
        # Of the year's harmonics, in the order of a Fourier transform: radians a second.
        self.frequencies = 2 * np.pi * np.fft.fftfreq(self.months, self.month_s)

    def coriolis(self, lat: Array) -> Array:
        """1/s, on a planet of Earth's size whose equator is as fast as this one's."""
        return 2 * self.spin * self.size * np.sin(lat)

    def blend(self, turning: Array | float, standing: Array | float) -> Array:
        """Between what holds under a sun that rises and sets, and under one that stands still."""
        if not self.synchrony:
            return np.asarray(turning, np.float32)
        return np.asarray(turning + self.synchrony * (standing - turning), np.float32)


def _co2_frost_point(partial_bar: float) -> float:
    """degC, by Clausius and Clapeyron."""
    return _CO2_SUBLIMATION_K / (_CO2_LOG_BAR - math.log(max(partial_bar, 1e-100))) - KELVIN
