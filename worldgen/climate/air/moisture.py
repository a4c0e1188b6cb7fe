"""The water budget of the air: what evaporates is carried by the wind until it falls.

Vapour is in mm of water in a column that reaches down to sea level. Rates are per day.
"""

import math
from typing import NamedTuple

import numpy as np

from worldgen.climate.air.rain import Rainfall
from worldgen.climate.air.vapour import LATENT_HEAT, potential_evaporation, saturation
from worldgen.climate.air.wind import Wind
from worldgen.climate.body import DAY_S, EARTH_RADIUS_M, Body
from worldgen.climate.constants import Constants
from worldgen.climate.domain import WAVE_REACH, Domain
from worldgen.climate.energy.radiation import Radiation
from worldgen.climate.numerics.transport import Transport
from worldgen.climate.state import State
from worldgen.climate.surface.ocean import GUSTS, sea_ice
from worldgen.compute.arrays import Array
from worldgen.compute.curves import within

_EARTH_SATURATION = 36  # mm, in the mean
_EARTH_RAIN = 2.7  # mm a day
# Vapour follows Clausius and Clapeyron, but rain only this power of it: the air must shed its heat.
_RAIN_POWER = 0.42
_MAX_CYCLE_RATE = 2.5  # times Earth's, on a cold planet
_MAX_LATENT_SHARE = 0.8  # share of the absorbed sunlight that can go to evaporate water
_NIGHT_OUTFLOW = 0.015  # share of the rain
_COLD_TRAP_K = 10  # of warmth, over which its fall thins to 1/e
_SWEEPS, _ROUNDS = 16, 2


class Moisture(NamedTuple):
    humidity: Array
    rain: Array
    evaporation: Array
    land_evaporation: Array  # for each unit of land
    dryness: Array
    cloud: Array
    vapour_gradient: Array


def balance_moisture(
    domain: Domain, fit: Constants, state: State, wind: Wind, radiation: Radiation, ground: Array
) -> Moisture:
    """Bring the humidity nearer to its balance. `ground` is the land's temperature."""
    capacity, at_sea = saturation(state.aloft), saturation(np.minimum(state.sea, state.aloft + 15))
    more_vapour = domain.mean(saturation(state.air)) / _EARTH_SATURATION
    most_rain = _MAX_LATENT_SHARE * domain.mean(radiation.absorbed) / (LATENT_HEAT * _EARTH_RAIN)
    more_rain = min(more_vapour**_RAIN_POWER, most_rain)
    # The one global factor: how fast the air turns its vapour over, against Earth's.
    cycle_rate = min(more_rain / more_vapour, _MAX_CYCLE_RATE)

    vapour = state.humidity * capacity
    vapour_gradient = domain.rings.eastward_slope(vapour / more_vapour, WAVE_REACH)
    vapour_gradient = _under_relaxed(
        state.vapour_gradient, domain.body.east * within(vapour_gradient, 3)
    )
    rainfall = Rainfall(domain, fit, state, wind, radiation.land_gain, vapour_gradient, cycle_rate)
    winds = _vapour_transport(domain, fit, wind, min(2 * cycle_rate, 1))
    gusty = np.sqrt(wind.surface.real**2 + wind.surface.imag**2 + GUSTS**2) / 8
    uptake = (
        cycle_rate
        * fit.evaporation
        * gusty
        * domain.sea
        * (1 - 0.95 * sea_ice(domain.body, state.sea))
    )
    demand = (
        fit.land_evaporation * potential_evaporation(ground, state.daily_range, domain.sunlight)
        + 1e-3
    )
    memory = _soil_memory(domain.body, fit.soil_memory)

    for done in range(_ROUNDS + 1):
        rate, growth = rainfall.rates(vapour / capacity)
        rain = rate * vapour
        # The lesser of supply and demand, smoothly: a Budyko curve.
        supply = np.einsum("mk,kc->mc", memory, rain)
        from_land = supply * demand / np.sqrt(supply**2 + demand**2)
        from_sea = uptake * (at_sea - vapour)
        if done == _ROUNDS:
            break
        gain, decay = from_sea + domain.land * from_land - rain, uptake + growth + 1e-6
        better = winds.relax(vapour, (gain + decay * vapour) / DAY_S, decay / DAY_S, _SWEEPS)
        # Sweeps are slow to fill or empty the whole sky, so what they leave over is shared out.
        left = domain.cells.mean(gain - decay * (better - vapour))
        better *= 1 + (left / (domain.cells.mean(decay * better) + 1e-30)).astype("f4")[:, None]
        # Rain grows so steeply that Newton's steps overshoot from the dry side.
        vapour = np.clip(better, vapour / 4, vapour + 0.06 * capacity)

    overcast = (0.1 * domain.wetness + rain / (fit.cloudy_rain * max(more_rain, 0.5))) ** 2
    met = from_land.mean(axis=0, keepdims=True) / demand.mean(axis=0)
    return Moisture(
        humidity=vapour / capacity,
        rain=_with_outflow(domain, state, rain) + np.maximum(-from_sea, 0),  # with dew and frost
        evaporation=np.maximum(from_sea, 0) + domain.land * from_land,
        land_evaporation=from_land,
        dryness=1 - met,
        cloud=_under_relaxed(state.cloud, overcast / (1 + overcast)),
        vapour_gradient=vapour_gradient,
    )


def _with_outflow(domain: Domain, state: State, rain: Array) -> Array:
    """Some of what rises under a standing sun drifts on, and falls in the cold traps of night."""
    share = _NIGHT_OUTFLOW * domain.body.synchrony
    if not share:
        return rain
    cold = np.exp((state.air.min() - state.air) / _COLD_TRAP_K)
    return rain + share * (cold * (domain.mean(rain) / domain.mean(cold)) - rain)


def _vapour_transport(domain: Domain, fit: Constants, wind: Wind, strength: float) -> Transport:
    cells, rings, radius = domain.cells, domain.rings, domain.body.mixed_radius_m
    # Where air converges it rises and leaves again aloft, with some of its vapour.
    returning = (wind.convergence + fit.belt_return * wind.belts.convergence) * EARTH_RADIUS_M
    inflow = cells.gradient(rings.from_waves(rings.solve(rings.waves(returning), 0.1, 1)))
    flow = wind.belts.wind + fit.vapour_eddy * wind.eddy - inflow
    flow *= strength * (1 + fit.land_jets * domain.land)
    crest = domain.crest
    opening = np.exp(-np.maximum(crest, crest[cells.neighbours]) / fit.barrier_height)
    mixing = strength * fit.vapour_mixing * 1e6 * radius / EARTH_RADIUS_M
    return Transport(cells, flow, mixing, radius, opening, conserving=True)


def _soil_memory(body: Body, memory_months: float) -> Array:
    """`(months, months)`: the share of each month's rain that is on hand in each."""
    months = np.arange(body.months)
    kept = math.exp(-body.year / memory_months) ** ((months[:, None] - months) % body.months)
    return (kept / kept.sum(axis=0)).astype(np.float32)


def _under_relaxed(old: Array, new: Array) -> Array:
    """What feeds back on the rain would swing from pass to pass if it took whole steps."""
    return (old + new) / 2
