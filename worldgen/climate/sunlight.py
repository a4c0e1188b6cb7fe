"""Sunlight at the top of the air, from the tilt and the orbit."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.fields.climate import MONTHS
from worldgen.core.planet import PlanetParams

DAY_S = 86400
YEAR_S = 365.2422 * DAY_S
MONTH_S = YEAR_S / MONTHS
# The frequencies of a year of months, in radians a second.
HARMONICS = 2 * np.pi / YEAR_S * np.arange(MONTHS // 2 + 1, dtype=np.float32)[:, None]
_MARCH_EQUINOX = 79 / 365.2422  # as a share of the year
_DAYS_SAMPLED = 6  # in each month


def monthly_sunlight(lat: Array, planet: PlanetParams) -> Array:
    """The mean in W/m2 over each twelfth of the year, `(months, *lat.shape)`; `lat` in radians."""
    time = (np.arange(MONTHS * _DAYS_SAMPLED) + 0.5) / (MONTHS * _DAYS_SAMPLED)
    longitude, distance = (part.reshape(-1, *[1] * lat.ndim) for part in _orbit(time, planet))
    declination = np.arcsin(np.sin(np.radians(planet.axial_tilt_deg)) * np.sin(longitude))
    sunset = np.arccos(np.clip(-np.tan(lat) * np.tan(declination), -1, 1))
    height = sunset * np.sin(lat) * np.sin(declination)
    height += np.sin(sunset) * np.cos(lat) * np.cos(declination)
    daily = planet.solar_constant_w_m2 / np.pi * height / distance**2
    return daily.reshape(MONTHS, _DAYS_SAMPLED, *lat.shape).mean(axis=1).astype(np.float32)


def _orbit(time: Array, planet: PlanetParams) -> tuple[Array, Array]:
    """The sun's angle from the March equinox, and its distance over the mean, by Kepler's laws."""
    e, perihelion = planet.eccentricity, np.radians(planet.perihelion_deg)
    stretch = np.sqrt((1 + e) / (1 - e))
    at_equinox = 2 * np.arctan(np.tan(-perihelion / 2) / stretch)
    mean_anomaly = at_equinox - e * np.sin(at_equinox) + 2 * np.pi * (time - _MARCH_EQUINOX)
    anomaly = mean_anomaly
    for _ in range(8):
        anomaly = anomaly - (anomaly - e * np.sin(anomaly) - mean_anomaly) / (
            1 - e * np.cos(anomaly)
        )
    return 2 * np.arctan(stretch * np.tan(anomaly / 2)) + perihelion, 1 - e * np.cos(anomaly)
