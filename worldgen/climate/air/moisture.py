"""The water budget of the air: what evaporates is carried by the wind until it falls.

Vapour is in mm of water in a column that reaches down to sea level. Rates are per day.
"""

import math
from typing import NamedTuple

import numpy as np

from worldgen.climate.air.rain import DAMP, Rainfall
from worldgen.climate.air.wind import Wind
from worldgen.climate.constants import Constants
from worldgen.climate.heat import Heat
from worldgen.climate.numerics.cells import climate_cells
from worldgen.climate.numerics.transport import Transport
from worldgen.climate.ocean import GUSTS, ice_cover
from worldgen.climate.radiation import Sky
from worldgen.climate.setting import EARTH_RADIUS_M, WAVE_REACH, Setting
from worldgen.climate.sunlight import DAY_S
from worldgen.compute.arrays import Array
from worldgen.compute.curves import soft_step, within

# For each K of warming. Vapour follows Clausius and Clapeyron, but energy limits the rain.
_VAPOUR_GROWTH, _RAIN_GROWTH = 0.066, 0.03
_SOIL_MEMORY = (0.45, 0.3, 0.15, 0.1)  # of a month's rain, on hand in it and in the next three
_SWEEPS, _MOST_ROUNDS = 8, 80


class Moisture(NamedTuple):
    humidity: Array
    rain: Array
    evaporation: Array
    sky: Sky
    east_damper: Array  # how much more vapour lies to the east


def saturation(temperature: Array) -> Array:
    """The most vapour that a column can hold."""
    return 11 * np.exp(_VAPOUR_GROWTH * np.clip(temperature, -90, 60))


def potential_evaporation(temperature: Array, sunlight: Array) -> Array:
    """mm a day, from the sunlight above the air (Oudin's formula)."""
    return sunlight / 28.4 * np.maximum(temperature + 5, 0) / 100


def first_guess(setting: Setting) -> Moisture:
    one = np.ones_like(setting.sunlight)
    humidity = DAMP * math.tanh(20 * setting.cells.mean(setting.sea))
    return Moisture(humidity * one, 2 * one, 2 * one, Sky(0.55 * one, one), 0 * one)


def balance_moisture(
    setting: Setting,
    fit: Constants,
    last: Moisture,
    heat: Heat,
    wind: Wind,
    rounds: int,
    tolerance: float,
) -> Moisture:
    """Improve on `last` for some rounds, and on until the budget closes to `tolerance`."""
    land, winds = setting.land, _vapour_transport(setting, fit, wind)
    warming = float(np.clip(setting.cells.mean(heat.air).mean() - 15, -25, 45))
    more_vapour, more_rain = math.exp(_VAPOUR_GROWTH * warming), math.exp(_RAIN_GROWTH * warming)
    pace = more_rain / more_vapour

    capacity, at_sea = saturation(heat.aloft), saturation(heat.sea)
    vapour = last.humidity * capacity
    east_damper = setting.east * setting.rings.eastward_slope(vapour / more_vapour, WAVE_REACH)
    east_damper = _halfway(last.east_damper, within(east_damper, 3))
    rainfall = Rainfall(setting, fit, heat, wind, east_damper)
    gusty = np.sqrt(abs(wind.surface) ** 2 + GUSTS**2) / 8
    uptake = pace * fit.evaporation * gusty * setting.sea * (1 - 0.95 * ice_cover(heat.sea))
    ground = heat.air - fit.lapse_rate * setting.height
    demand = fit.land_evaporation * potential_evaporation(ground, setting.sunlight) + 1e-3

    for done in range(_MOST_ROUNDS + 1):
        rate, growth = (pace * part for part in rainfall.rates(vapour / capacity))
        rain = rate * vapour
        from_land = _land_evaporation(rain, demand)
        evaporation = uptake * (at_sea - vapour) + land * from_land
        if done == _MOST_ROUNDS or (done >= rounds and _imbalance(rain, evaporation) < tolerance):
            break
        source = (uptake * at_sea + land * from_land + growth * vapour - rain) / DAY_S
        decay = (uptake + growth + 1e-6) / DAY_S
        # A budget that is slow to close belongs to vapour that lives long and travels far.
        sweeps = setting.sweeps(_SWEEPS) * (1 if done < 2 * rounds else 4)
        better = winds.relax(vapour, source, decay, sweeps)
        # Rain grows so steeply that Newton's steps overshoot from the dry side.
        vapour = np.clip(better, 1e-6, vapour + 0.06 * capacity)

    cloud = soft_step(np.log(0.1 + rain / (2 * more_rain)))
    sky = Sky(*map(_halfway, last.sky, (cloud, from_land)))
    return Moisture(vapour / capacity, rain, evaporation, sky, east_damper)


def _vapour_transport(setting: Setting, fit: Constants, wind: Wind) -> Transport:
    cells, rings = setting.cells, setting.rings
    # Where air converges it rises and leaves again aloft, with some of its vapour.
    returning = (wind.convergence + fit.belt_return * wind.belts.convergence) * EARTH_RADIUS_M
    inflow = cells.gradient(rings.from_waves(rings.solve(rings.waves(returning), 0.1, 1)))
    flow = wind.belts.wind + fit.vapour_eddy * wind.eddy - inflow
    flow *= 1 + fit.land_jets * setting.land
    crest = setting.height + 2 * setting.roughness
    opening = np.exp(-np.maximum(crest, crest[cells.neighbours]) / fit.barrier_height)
    mixing = fit.vapour_mixing * 1e6 * setting.size
    return Transport(flow, mixing, setting.radius_m, opening, conserving=True)


def _land_evaporation(rain: Array, demand: Array) -> Array:
    """The lesser of supply and demand, smoothly: a Budyko curve."""
    supply = sum(share * np.roll(rain, ago, axis=0) for ago, share in enumerate(_SOIL_MEMORY))
    return supply * demand / np.sqrt(supply**2 + demand**2)


def _imbalance(rain: Array, evaporation: Array) -> float:
    """Of the worst month's budget, as a share of its rain or, on a dry planet, of 0.1 mm a day."""
    rain, evaporation = climate_cells().mean(rain), climate_cells().mean(evaporation)
    return float((abs(evaporation - rain) / np.maximum(rain, 0.1)).max())


def _halfway(old: Array, new: Array) -> Array:
    """What feeds back on the rain would swing from pass to pass if it took whole steps."""
    return (old + new) / 2
