"""The seasonal energy balance of the surface air and the sea.

Air temperature is reduced to sea level. Above it lies the free air, which the jets mix along
each latitude and the storms mix towards the poles.
"""

from typing import NamedTuple

import numpy as np

from worldgen.climate.constants import Constants
from worldgen.climate.ocean import WATER_CAPACITY, Ocean
from worldgen.climate.setting import Setting
from worldgen.climate.sunlight import MONTH_S, YEAR_S
from worldgen.climate.transport import Transport
from worldgen.climate.wind import hadley_edge
from worldgen.core.fields.climate import MONTHS
from worldgen.sphere.geometry import Array

SEA_FREEZES = -1.8
_LATENT_HEAT = 28.9  # W/m2 for each mm/day
_AIR_CAPACITY = 1e7  # J/m2/K of the air alone
_SWEEPS = 6


class Heat(NamedTuple):
    air: Array
    sea: Array  # below freezing, it stands for the heat that its ice has given up
    aloft: Array
    land_warmth: Array


def warm_start(setting: Setting) -> Heat:
    """Of the two climates that a sun may allow, this leads to the one with less ice."""
    sunlight = setting.sunlight
    air = np.tile(15 + (sunlight.mean(axis=0) - 340) / 8, (MONTHS, 1))
    return Heat(air, air, air, np.zeros_like(air))


def ramp(x: Array) -> Array:
    """A smooth step from 0 to 1, about as wide as from -1 to 1."""
    return 0.5 + 0.5 * np.tanh(x)


def ice_cover(sea: Array) -> Array:
    return ramp((SEA_FREEZES + 0.5 - sea) / 1.2)


def balance_heat(
    setting: Setting,
    fit: Constants,
    heat: Heat,
    flow: Array,
    ocean: Ocean,
    cloud: Array,
    evaporation: Array,
    rounds: int,
) -> Heat:
    """Bring `heat` nearer to the year that repeats itself."""
    rings, land, sunlight = setting.rings, setting.land, setting.sunlight
    slope, cooling = fit.outgoing_slope, fit.lapse_rate * setting.height
    winds = Transport(flow * fit.heat_advection, fit.heat_mixing * 1e6, setting.radius_m)
    sea_capacity = WATER_CAPACITY * fit.mixed_layer
    inertia = fit.air_capacity * 1e6 / MONTH_S

    low_sun = np.clip(1 - sunlight / sunlight.mean() * 0.7, 0, 1)
    albedo = fit.clear_albedo + fit.low_sun_albedo * low_sun + fit.cloud_albedo * cloud
    outgoing = fit.outgoing - setting.greenhouse - fit.cloud_blanket * cloud
    latent = fit.evaporative_cooling * _LATENT_HEAT * evaporation
    sea_gain = sunlight * (1 - albedo) - outgoing
    land_gain = sea_gain - sunlight * fit.land_albedo - latent
    land_gain += slope * fit.plateau_heating * cooling
    snow_loss = sunlight * np.maximum(fit.snow_albedo - albedo, 0)
    sheet_loss = sunlight * np.maximum(fit.ice_albedo - albedo, 0) - snow_loss
    released = rings.spread(rings.zonal_mean(land * latent))

    mixing = _poleward_mixing(setting, fit)
    mix_aloft = rings.profile_solver(1, mixing / fit.aloft_exchange)
    all_mixing = mixing + fit.heat_mixing * 1e6 * _AIR_CAPACITY / setting.radius_m**2
    correct = rings.profile_solver(slope, all_mixing)
    sea_damping = slope + fit.sea_exchange + sea_capacity * ocean.damping.max(axis=0)
    harmonics = 2j * np.pi * np.arange(MONTHS // 2 + 1)[:, None] / YEAR_S
    sea_response = (1 / (sea_damping + harmonics * sea_capacity)).astype(np.complex64)

    air, sea = heat.air, heat.sea
    for _ in range(rounds):
        ground, ice = air - cooling, ice_cover(sea)
        snow = ramp((fit.snow_temperature - ground) / 5)
        sheet = ramp((2 - ground.max(axis=0)) / 4)
        on_land = land_gain - snow * snow_loss - sheet * sheet_loss
        on_ice = sea_gain - snow_loss
        frozen = setting.sea * ice
        solid = land + frozen
        # Melting ice holds the air at freezing as firmly as open water would.
        exchange = fit.sea_exchange - (fit.sea_exchange - fit.ice_exchange) * ice * ramp(-air / 3)
        aloft = rings.spread(mix_aloft(rings.zonal_mean(air)))

        source = land * on_land + frozen * on_ice + released + fit.aloft_exchange * aloft
        source += setting.sea * exchange * sea + inertia * np.roll(air, 1, axis=0)
        decay = slope * solid + setting.sea * exchange + (fit.aloft_exchange + inertia)
        air = winds.relax(air, source / _AIR_CAPACITY, decay / _AIR_CAPACITY, _SWEEPS)

        into_sea = (1 - ice) * (sea_gain - slope * sea) + exchange * (air - sea)
        into_sea += sea_capacity * ocean.warming(sea)
        spectrum = np.fft.rfft(into_sea + sea_damping * sea, axis=0)
        previous, sea = sea, np.fft.irfft(spectrum * sea_response, axis=0)

        # Sweeps would take thousands of rounds to move whole latitudes, so those move at once.
        unmet = source - decay * air + _AIR_CAPACITY * winds.gain(air)
        unmet += setting.sea * exchange * (sea - previous)
        shift = rings.spread(correct(rings.zonal_mean(unmet.mean(axis=0))))
        air, sea = air + shift, sea + shift * (1 - ice.mean(axis=0))

    surplus = on_land - slope * air - inertia * (air - np.roll(air, 1, axis=0))
    contrast = fit.coast_contrast * (surplus - exchange * (sea - air))
    return Heat(air, sea, aloft, contrast)


def _poleward_mixing(setting: Setting, fit: Constants) -> Array:
    """W/m2/K on the unit sphere. Slow spin and a small planet both even out the latitudes."""
    tropics = np.exp(-((setting.rings.edges / hadley_edge(setting, fit)) ** 2))
    reach = float(np.clip(1 / setting.whirl, 0.25, 12))
    return (fit.aloft_mixing + fit.tropical_mixing * tropics) * reach
