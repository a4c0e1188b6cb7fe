"""Sunlight at the top of the air, from the tilt and the orbit."""

from typing import NamedTuple

import numpy as np

from worldgen.climate.body import Body
from worldgen.climate.numerics.cells import Cells
from worldgen.climate.numerics.rings import Rings
from worldgen.compute.arrays import Array
from worldgen.core.planet import PlanetParams

_MARCH_EQUINOX = 79 / 365.2422  # as a share of the year
_DAYS_SAMPLED = 6  # in each month


class Sunlight(NamedTuple):
    """All are `(months, cells)`, and the fluxes in W/m2."""

    mean: Array
    sun_height: Array  # the sine of the sun's elevation, weighted by the light that it gives
    turning: Array  # the part of the mean that rises and sets
    noon: Array  # and that part at its highest
    midnight: Array


def monthly_sunlight(body: Body, cells: Cells, rings: Rings) -> Sunlight:
    """A blend of the day's mean with the light of a sun that stands still over longitude 0."""
    daily = daily_sunlight(rings.lat[:, 0], body.planet, body.months)
    flux, height, noon, midnight = (rings.spread(part) for part in daily)
    turning, noon, midnight = (body.blend(part, 0) for part in (flux, noon, midnight))
    if not body.synchrony:
        return Sunlight(flux, height, turning, noon, midnight)
    declination, strength = sun_by_day(body.planet, body.months)
    x, _, z = cells.points
    overhead = np.maximum(x * np.cos(declination) + z * np.sin(declination), 0)
    mean = body.blend(flux, (strength * overhead).mean(axis=1))
    weighted = body.blend(flux * height, (strength * overhead**2).mean(axis=1))
    return Sunlight(mean, weighted / (mean + 1e-9), turning, noon, midnight)


def daily_sunlight(lat: Array, planet: PlanetParams, months: int) -> list[Array]:
    """The day's mean flux, the sun's height, and the fluxes at noon and at midnight.

    Each is `(months, latitudes)`, for `lat` in radians.
    """
    declination, strength = sun_by_day(planet, months)
    sunset = np.arccos(np.clip(-np.tan(lat) * np.tan(declination), -1, 1))
    # The sine of the sun's height is `level + swing cos(hour)`. Sum it and its square to sunset.
    level, swing = np.sin(lat) * np.sin(declination), np.cos(lat) * np.cos(declination)
    plain = level * sunset + swing * np.sin(sunset)
    square = level * (plain + swing * np.sin(sunset))
    square += swing**2 * (sunset / 2 + np.sin(2 * sunset) / 4)
    flux, weighted, noon, midnight = (
        (strength * np.maximum(part, 0)).mean(axis=1)
        for part in (plain / np.pi, square / np.pi, level + swing, level - swing)
    )
    return [part.astype(np.float32) for part in (flux, weighted / (flux + 1e-9), noon, midnight)]


def sun_by_day(planet: PlanetParams, months: int) -> tuple[Array, Array]:
    """Its declination in radians and its flux in W/m2, `(months, days, 1)`."""
    longitude, distance = _orbit(planet, months)
    declination = np.arcsin(np.sin(np.radians(planet.obliquity_deg)) * np.sin(longitude))
    return declination, planet.solar_constant_w_m2 / distance**2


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
