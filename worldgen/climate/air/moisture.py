"""The water budget of the air: what evaporates is carried by the wind until it falls.

Vapour is in mm of water in a column that reaches down to sea level. Rates are per day.
"""

import math
from typing import NamedTuple

import numpy as np

from worldgen.climate.air.rain import Ascent
from worldgen.climate.air.vapour import LATENT_HEAT, potential_evaporation, saturation
from worldgen.climate.air.wind import Wind
from worldgen.climate.body import DAY_S, EARTH_RADIUS_M
from worldgen.climate.constants import Constants
from worldgen.climate.domain import WAVE_REACH, Domain
from worldgen.climate.energy.radiation import Radiation
from worldgen.climate.numerics.periodic import periodic_recurrence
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


class MoistureBalance:
    """The budget of vapour, with the winds and the ascent of the state `last`."""

    def __init__(
        self, domain: Domain, fit: Constants, last: State, radiation: Radiation, wind: Wind
    ) -> None:
        self._domain, self._fit = domain, fit
        more_vapour = domain.mean(saturation(last.air)) / _EARTH_SATURATION
        sunlit = _MAX_LATENT_SHARE * domain.mean(radiation.absorbed) / (LATENT_HEAT * _EARTH_RAIN)
        self._more_rain = min(more_vapour**_RAIN_POWER, sunlit)
        # The one global factor: how fast the air turns its vapour over, against Earth's.
        cycle_rate = min(self._more_rain / more_vapour, _MAX_CYCLE_RATE)

        vapour = last.humidity * saturation(last.aloft)
        gradient = domain.rings.eastward_slope(vapour / more_vapour, WAVE_REACH)
        gradient = _under_relaxed(last.vapour_gradient, domain.body.east * within(gradient, 3))
        self._vapour_gradient = gradient
        self._ascent = Ascent(domain, fit, last, wind, radiation.land_gain, gradient, cycle_rate)
        self._winds = _vapour_transport(domain, fit, wind, min(2 * cycle_rate, 1))
        gusty = np.sqrt(wind.surface.real**2 + wind.surface.imag**2 + GUSTS**2)
        self._uptake = gusty * (cycle_rate * fit.evaporation / 8 * domain.sea)

    def improved(self, state: State, ground: Array) -> Moisture:
        """Bring the humidity nearer to its balance. `ground` is the land's temperature."""
        domain, fit, cells = self._domain, self._fit, self._domain.cells
        capacity = saturation(state.aloft)
        at_sea = saturation(np.minimum(state.sea, state.aloft + 15))
        vapour, rainfall = state.humidity * capacity, self._ascent.rainfall(state)
        uptake = self._uptake * (1 - 0.95 * sea_ice(domain.body, state.sea))
        demand = potential_evaporation(ground, state.daily_range, domain.sunlight)
        demand = fit.land_evaporation * demand + 1e-3
        kept = np.full_like(vapour, math.exp(-domain.body.year / fit.soil_memory))  # by the soil

        for done in range(_ROUNDS + 1):
            rate, growth = rainfall.rates(vapour / capacity)
            rain = rate * vapour
            # The lesser of supply and demand, smoothly: a Budyko curve.
            supply = periodic_recurrence((1 - kept) * rain, kept)
            from_land = supply * demand / np.sqrt(supply**2 + demand**2)
            from_sea = uptake * (at_sea - vapour)
            if done == _ROUNDS:
                break
            gain, decay = from_sea + domain.land * from_land - rain, uptake + growth + 1e-6
            source = gain + decay * vapour
            better = self._winds.relax(vapour, source / DAY_S, decay / DAY_S, _SWEEPS)
            # Sweeps are slow to fill or empty the whole sky, so what they leave over is shared out.
            better *= ((cells.mean(source) + 1e-30) / (cells.mean(decay * better) + 1e-30))[:, None]
            # Rain grows so steeply that Newton's steps overshoot from the dry side.
            vapour = np.minimum(np.maximum(better, vapour / 4), vapour + 0.06 * capacity)

        cloudy_rain = fit.cloudy_rain * max(self._more_rain, 0.5)
        overcast = (0.1 * domain.wetness + rain / cloudy_rain) ** 2
        met = from_land.mean(axis=0, keepdims=True) / demand.mean(axis=0)
        return Moisture(
            humidity=vapour / capacity,
            rain=_with_outflow(domain, state, rain) + np.maximum(-from_sea, 0),  # with dew
            evaporation=np.maximum(from_sea, 0) + domain.land * from_land,
            land_evaporation=from_land,
            dryness=1 - met,
            cloud=_under_relaxed(state.cloud, overcast / (1 + overcast)),
            vapour_gradient=self._vapour_gradient,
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
    stormy = 1 + (fit.storm_mixing - 1) * wind.storms
    return Transport(cells, flow, mixing * stormy, radius, opening, conserving=True)


def _under_relaxed(old: Array, new: Array) -> Array:
    """What feeds back on the rain would swing from pass to pass if it took whole steps."""
    return (old + new) / 2
