"""Day and night: the daily cycle of temperature about each month's mean.

The ground and the air above it take up heat as deep solids do, so their admittance is
K = thermal inertia x sqrt(frequency of the day), plus what the wind exchanges. At each hour

    emissivity x sigma x (T^4 - Te^4) + K (T - mean T) = sunlight absorbed - its daily mean.

Te is the temperature that the seasonal model finds. The cycle emits just as much as Te would, so
where K is small, as on the Moon, its mean lies far below Te.
"""

from typing import NamedTuple

import numpy as np

from worldgen.climate.air.vapour import LATENT_HEAT
from worldgen.climate.body import KELVIN, Body
from worldgen.climate.domain import Domain
from worldgen.compute.arrays import Array
from worldgen.compute.jit import kernel
from worldgen.sphere.grid import flat_input

_AIR_INERTIA = 4600  # J/m2/K/s^0.5 of Earth's boundary layer, which eddies stir
_GROUND_SHARE = 0.45  # of the ground's inertia, with which the Moon's dawn is that of conduction
_SEA_INERTIA = 1.2e5  # and of the sea's surface, with the air above it
_ICE_SHARE = 0.4  # the range over sea ice, as a share of that on land
_WIND_EXCHANGE, _WIND_MASS_POWER = 8, 0.6  # W/m2/K in Earth's air, and how it grows with air mass
_MAX_LATENT_SHARE = 0.6  # of the day's sunlight that evaporation takes
_LAG = 0.15  # share of the range by which storage lowers the peak and prolongs the night's fall
# The cosine of the hour angle at noon, in each quarter of the afternoon, and at night.
_DAYLIGHT = np.r_[1, np.cos(np.pi / 16 * np.arange(1, 8, 2)), 0]
_SETTLED_K, _MAX_ITERATIONS = 0.5, 60


class Ground(NamedTuple):
    """The land's daily means. All are `(months, cells)`."""

    temperature: Array  # degC: Te
    absorbed: Array  # W/m2
    emitted: Array
    evaporation: Array  # mm a day


class DailyCycle(NamedTuple):
    """All in K, and `(months, cells)`."""

    mean_cooling: Array  # Te less the mean
    day_warming: Array  # the day's warmest less the mean
    night_cooling: Array  # the mean less the day's coldest


def daily_cycle(domain: Domain, ground: Ground) -> DailyCycle:
    """On land."""
    light, cycle = domain.light, np.empty((3, *ground.temperature.shape), np.float32)
    kelvin, swing = ground.temperature + KELVIN, light.noon - light.midnight
    daylight = (light.turning - light.midnight) / (swing * _DAYLIGHT[1:-1].mean() + 1e-12)
    parts = kelvin, ground.emitted, _forcing(domain, ground), np.clip(daylight, 0, 1)
    _solve_day(_land_admittance(domain.body), cycle.reshape(3, -1), *map(flat_input, parts))
    return DailyCycle(*cycle)


def daily_range(domain: Domain, ground: Ground) -> Array:
    """The year's mean range on land, `(1, cells)` in K, to first order in the cycle."""
    damping = _land_admittance(domain.body) + 4 * ground.emitted / (ground.temperature + KELVIN)
    return (_forcing(domain, ground) / damping).mean(axis=0, keepdims=True)


def sea_range(domain: Domain, absorbed: Array, ice: Array, on_land: DailyCycle) -> Array:
    """The daily range in K of the air over the sea, which absorbs so many W/m2."""
    body, light = domain.body, domain.light
    admittance = _land_admittance(body) + _SEA_INERTIA * body.day_frequency**0.5
    on_water = (light.noon - light.midnight) * absorbed / (light.mean + 1e-6) / admittance
    return (1 - ice) * on_water + ice * _ICE_SHARE * (on_land.day_warming + on_land.night_cooling)


def _land_admittance(body: Body) -> float:
    """W/m2/K."""
    inertia = _GROUND_SHARE * body.thermal_inertia + _AIR_INERTIA * body.air_mass
    wind = _WIND_EXCHANGE * body.air_mass**_WIND_MASS_POWER * body.air_coupling
    return inertia * body.day_frequency**0.5 + wind


def _forcing(domain: Domain, ground: Ground) -> Array:
    """W/m2 more that heat the ground at noon than at midnight."""
    light = domain.light
    latent = np.minimum(LATENT_HEAT * ground.evaporation, _MAX_LATENT_SHARE * ground.absorbed)
    return (light.noon - light.midnight) * (ground.absorbed - latent) / (light.mean + 1e-6)


@kernel
def _solve_day(
    admittance: float, cycle: Array, kelvin: Array, emitted: Array, forcing: Array, daylight: Array
) -> None:
    """Newton's method on the module's equation, at all of `_DAYLIGHT`'s hours together.

    The inputs are flat: Te in K, two fluxes in W/m2, and the share of the day that is lit.
    `cycle` is `(3, places)`, in the order of `DailyCycle`.
    """
    hours, night = _DAYLIGHT.size, _DAYLIGHT.size - 1
    work = np.empty((4, hours))
    temperature, weight, residual, compliance = work[0], work[1], work[2], work[3]
    for i in range(kelvin.size):
        mean, mean_light = 1.0 * kelvin[i], 0.0
        grey = emitted[i] / (mean * mean * mean * mean)  # emissivity x sigma
        slope = 4 * emitted[i] / mean
        for h in range(hours):
            weight[h] = 0.0 if h == 0 else 1 - daylight[i] if h == night else daylight[i] / 4
            mean_light += weight[h] * _DAYLIGHT[h]
            temperature[h] = mean
        for _ in range(_MAX_ITERATIONS):
            pull, yielding, largest = 0.0, 0.0, 0.0
            for h in range(hours):
                t = temperature[h]
                heating = emitted[i] + forcing[i] * (_DAYLIGHT[h] - mean_light)
                residual[h] = heating - grey * t * t * t * t - admittance * (t - mean)
                compliance[h] = 1 / (4 * grey * t * t * t + admittance)
                pull += weight[h] * residual[h] * compliance[h]
                yielding += weight[h] * admittance * compliance[h]
            shift, mean = pull / max(1 - yielding, 1e-9), 0.0
            for h in range(hours):
                t = temperature[h]
                step = min(max((residual[h] + admittance * shift) * compliance[h], -t / 2), t)
                temperature[h] = t + step
                mean += weight[h] * temperature[h]
                largest = max(largest, abs(step))
            if largest < _SETTLED_K:
                break
        high, low = temperature[0], temperature[night]
        lag = min(_LAG * (high - low) * admittance / (admittance + slope), high - mean, low / 4)
        cycle[0, i], cycle[1, i], cycle[2, i] = (
            kelvin[i] - mean,
            high - lag - mean,
            mean - low + lag,
        )
