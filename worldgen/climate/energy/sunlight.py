"""Sunlight at the top of the air, from the tilt and the orbit."""

import numpy as np

from worldgen.climate.body import Body
from worldgen.climate.numerics.cells import Cells
from worldgen.climate.numerics.rings import Rings
from worldgen.compute.arrays import Array
from worldgen.core.planet import PlanetParams

_MARCH_EQUINOX = 79 / 365.2422  # as a share of the year
_DAYS_SAMPLED = 6  # in each month


def monthly_sunlight(body: Body, cells: Cells, rings: Rings) -> tuple[Array, Array]:
    """W/m2, and the sine of the height of the sun that gives them. Both are `(months, cells)`."""
    if not body.locked:
        flux, height = daily_sunlight(rings.lat[:, 0], body.planet, body.months)
        return rings.spread(flux), rings.spread(height)
    _, distance = _orbit(body.planet, body.months)
    overhead = body.planet.solar_constant_w_m2 * (distance**-2.0).mean(axis=1)
    height = np.tile(np.maximum(cells.points[0], 0), (body.months, 1))
    return (overhead * height).astype(np.float32), height.astype(np.float32)


def daily_sunlight(lat: Array, planet: PlanetParams, months: int) -> tuple[Array, Array]:
    """The same on a planet that turns under its sun, `(months, latitudes)`; `lat` in radians."""
    longitude, distance = _orbit(planet, months)
    declination = np.arcsin(np.sin(np.radians(planet.axial_tilt_deg)) * np.sin(longitude))
    sunset = np.arccos(np.clip(-np.tan(lat) * np.tan(declination), -1, 1))
    # The sine of the sun's height is `level + swing cos(hour)`. Sum it and its square to sunset.
    level, swing = np.sin(lat) * np.sin(declination), np.cos(lat) * np.cos(declination)
    plain = level * sunset + swing * np.sin(sunset)
    square = level * (plain + swing * np.sin(sunset))
    square += swing**2 * (sunset / 2 + np.sin(2 * sunset) / 4)
    flux, weighted = (
        (planet.solar_constant_w_m2 / np.pi * part / distance**2).mean(axis=1)
        for part in (plain, square)
    )
    return flux.astype(np.float32), (weighted / (flux + 1e-6)).astype(np.float32)


def _orbit(planet: PlanetParams, months: int) -> tuple[Array, Array]:
    """The sun's angle from the March equinox, and its distance over the mean, by Kepler's laws.

    Both are `(months, days, 1)`.
    """
    time = (np.arange(months * _DAYS_SAMPLED).reshape(months, -1, 1) + 0.5) / months / _DAYS_SAMPLED
    e, perihelion = planet.eccentricity, np.radians(planet.perihelion_deg)
    stretch = np.sqrt((1 + e) / (1 - e))
    at_equinox = 2 * np.arctan(np.tan(-perihelion / 2) / stretch)
    mean_anomaly = at_equinox - e * np.sin(at_equinox) + 2 * np.pi * (time - _MARCH_EQUINOX)
    anomaly = mean_anomaly
    for _ in range(8):
        miss = anomaly - e * np.sin(anomaly) - mean_anomaly
        anomaly = anomaly - miss / (1 - e * np.cos(anomaly))
    return 2 * np.arctan(stretch * np.tan(anomaly / 2)) + perihelion, 1 - e * np.cos(anomaly)
