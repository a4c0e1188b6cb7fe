"""The water budget of the air: what evaporates is carried by the wind until it falls.

Vapour is in mm of water in a column that reaches down to sea level. Rates are per day.
"""

from typing import NamedTuple

import numpy as np

from worldgen.climate.constants import Constants
from worldgen.climate.heat import SEA_FREEZES, Heat, ice_cover, ramp
from worldgen.climate.setting import Setting
from worldgen.climate.transport import Transport
from worldgen.climate.wind import DAY_S, Wind
from worldgen.sphere.geometry import Array

_SWEEPS = 8


class Moisture(NamedTuple):
    vapour: Array
    rain: Array
    land_evaporation: Array  # for each unit of land
    evaporation: Array
    cloud: Array


def saturation(temperature: Array) -> Array:
    """The most vapour that a column can hold (Clausius-Clapeyron)."""
    return 11 * np.exp(0.066 * np.clip(temperature, -90, 60))


def potential_evaporation(temperature: Array, sunlight: Array) -> Array:
    """mm a day, from the sunlight above the air (Oudin et al. 2005)."""
    return sunlight / 28.4 * np.maximum(temperature + 5, 0) / 100


def first_guess(heat: Heat) -> Moisture:
    zero = np.zeros_like(heat.air)
    return Moisture(0.6 * saturation(heat.air), zero + 2, zero + 1, zero + 2, zero + 0.55)


def balance_moisture(
    setting: Setting, fit: Constants, moisture: Moisture, heat: Heat, wind: Wind, rounds: int
) -> Moisture:
    """Bring `moisture` nearer to the state in which each month's budget closes."""
    land, rings = setting.land, setting.rings
    ground = heat.air - fit.lapse_rate * setting.height
    storms = ramp((wind.belt - fit.storm_latitude) / 0.3) * np.minimum(wind.gradient, 15) / 6
    winds = _vapour_transport(setting, fit, wind, storms)
    capacity = saturation(heat.air + fit.aloft_share * (heat.aloft - heat.air))
    depth = np.exp(-setting.height / 2.5)

    poleward = wind.eddy.imag * np.tanh(setting.cells.lat / 0.25)
    lift = fit.poleward_lift * _within(poleward, 5)
    showers = fit.shower_ascent * _within(wind.convergence * 1e6, 3) + lift
    showers += fit.shower_warmth * _within(heat.air - heat.aloft, 10)
    showers += fit.shower_land * land * setting.sunlight / 400
    showers = fit.shower_rate * np.exp(showers) * depth
    climb = (wind.flow * setting.cells.gradient(setting.height).conj()).real
    steady = fit.storm_rate * storms * np.exp(lift - fit.storm_pressure * _within(wind.pressure, 8))
    steady += fit.slope_rate * np.maximum(climb, 0) * (DAY_S / setting.radius_m)
    steady = (steady + fit.rough_rate * setting.roughness) * depth

    gusty = np.sqrt(abs(wind.surface) ** 2 + 36) / 8
    uptake = fit.evaporation * gusty * setting.sea * (1 - 0.95 * ice_cover(heat.sea))
    at_sea = saturation(np.maximum(heat.sea, SEA_FREEZES))
    demand = fit.land_evaporation * potential_evaporation(ground, setting.sunlight) + 1e-3

    def rainfall(vapour: Array) -> tuple[Array, Array]:
        """Rain, and how fast it grows with vapour."""
        humidity = vapour / capacity
        damp = np.minimum(humidity, 1.2)
        shower = showers * np.exp(fit.shower_onset * (damp - 0.7))
        front = steady * (damp / 0.7) ** fit.storm_onset
        excess = np.maximum(humidity - 1, 0)
        rate = shower + front + 2 * excess**2
        growth = rate + fit.shower_onset * damp * shower + fit.storm_onset * front
        return rate * vapour, growth + 4 * excess * humidity

    vapour = np.minimum(moisture.vapour, capacity)
    for _ in range(rounds):
        rain, growth = rainfall(vapour)
        from_land = _land_evaporation(rain, demand)
        source = uptake * at_sea + land * from_land + growth * vapour - rain
        vapour = winds.relax(vapour, source / DAY_S, (uptake + growth + 1e-6) / DAY_S, _SWEEPS)
        vapour = np.clip(vapour, 1e-6, 3 * capacity)
    rain, _ = rainfall(vapour)
    cloud = ramp((vapour / capacity - 0.55) * 2 + 0.35 * np.log((rain + 0.2) / 2))
    evaporation = uptake * (at_sea - vapour) + land * from_land
    return Moisture(vapour, rain, from_land, evaporation, cloud)


def _vapour_transport(setting: Setting, fit: Constants, wind: Wind, storms: Array) -> Transport:
    cells, rings, radius = setting.cells, setting.rings, setting.radius_m
    potential = rings.solve(rings.waves(wind.convergence * radius), 0.1, 1)
    inflow = cells.gradient(rings.from_waves(potential))
    flow = fit.vapour_advection * (wind.flow - fit.return_flow * inflow)
    crest = setting.height + setting.roughness
    opening = np.exp(-np.maximum(crest, crest[cells.neighbours]) / fit.barrier_height)
    mixing = (fit.vapour_mixing + fit.storm_mixing * storms) * 1e6
    return Transport(flow, mixing, radius, opening, conserving=True)


def _land_evaporation(rain: Array, demand: Array) -> Array:
    """The lesser of supply and demand, smoothly (Budyko). Soil keeps some rain for later months."""
    supply = 0.55 * rain + 0.3 * np.roll(rain, 1, axis=0) + 0.15 * np.roll(rain, 2, axis=0)
    return supply * demand / np.sqrt(supply**2 + demand**2)


def _within(values: Array, limit: float) -> Array:
    return limit * np.tanh(values / limit)
