"""The seasonal energy balance of the sea, the surface air and the free air above it.

Air temperatures are reduced to sea level, and fluxes are in W/m2. The jets keep the free air
even along each latitude, and storms mix it towards the poles.
"""

from typing import NamedTuple

import numpy as np

from worldgen.climate.air.belts import hadley_edge
from worldgen.climate.air.wind import Wind
from worldgen.climate.constants import Constants
from worldgen.climate.numerics.transport import Transport
from worldgen.climate.ocean import Ocean, ice_cover
from worldgen.climate.radiation import OUTGOING_SLOPE, Radiation, Sky, low_cloud
from worldgen.climate.setting import Setting
from worldgen.climate.sunlight import HARMONICS, MONTH_S
from worldgen.compute.arrays import Array
from worldgen.compute.curves import soft_step
from worldgen.core.fields.climate import MONTHS

_SEA_EXCHANGE = 30  # between open sea and air, for each K
_ICE_EXCHANGE = 4  # through sea ice
_LATENT_HEAT = 28.9  # for each mm/day
_AIR_CAPACITY = 1e7  # J/m2/K
_JET_LEVEL = 10  # km
_SWEEPS = 6


class Heat(NamedTuple):
    air: Array
    sea: Array  # below freezing, it stands for the heat that its ice has given up
    aloft: Array
    land_warmth: Array  # of the air just above land, over the cell's `air`
    land_gain: Array  # net radiation


def warm_start(setting: Setting) -> Heat:
    """Of the two climates that a sun may allow, this leads to the one with less ice."""
    air = np.tile(15 + (setting.sunlight.mean(axis=0) - 340) / 8, (MONTHS, 1))
    return Heat(air, air, air, np.zeros_like(air), np.zeros_like(air))


def balance_heat(
    setting: Setting, fit: Constants, last: Heat, wind: Wind, ocean: Ocean, sky: Sky, rounds: int
) -> Heat:
    """Bring `last` nearer to the year that repeats itself."""
    air, sea, aloft = last.air, last.sea, last.aloft
    radiation = Radiation(setting, fit, sky.cloud, low_cloud(setting, sea, aloft, wind.storms))
    winds, latitudes = _surface_transport(setting, fit, wind), _Latitudes(setting, fit)
    inertia, sweeps = fit.air_capacity * 1e6 / MONTH_S, setting.sweeps(_SWEEPS)

    for _ in range(rounds):
        on_land, ice = radiation.on_land(air), ice_cover(sea)
        frozen = setting.sea * ice
        solid = setting.land + frozen
        # Melting ice holds the air at freezing as firmly as open water would.
        exchange = _SEA_EXCHANGE - (_SEA_EXCHANGE - _ICE_EXCHANGE) * ice * soft_step(-air / 3)
        # Air that the ground has chilled lies still, and takes less heat from above.
        stirring = fit.aloft_exchange * (1 - fit.inversion * solid * soft_step(aloft - air))
        from_sea = setting.sea * exchange

        source = setting.land * on_land + frozen * radiation.on_sea_ice
        loss = OUTGOING_SLOPE * solid + from_sea
        decay = loss + stirring + inertia
        supply = source + from_sea * sea + stirring * aloft + inertia * np.roll(air, 1, axis=0)
        air = winds.relax(air, supply / _AIR_CAPACITY, decay / _AIR_CAPACITY, sweeps)

        heating = (1 - ice) * (radiation.on_sea - OUTGOING_SLOPE * sea) + exchange * (air - sea)
        sea = ocean.respond(sea, heating, OUTGOING_SLOPE + exchange)
        aloft = latitudes.free_air(air, stirring)

        supply = source + from_sea * sea + stirring * aloft + inertia * np.roll(air, 1, axis=0)
        unmet = supply - decay * air + _AIR_CAPACITY * winds.gain(air)
        shift = latitudes.warming(unmet, loss, frozen, inertia)
        air, aloft = air + shift, aloft + shift
        sea = sea + shift.mean(axis=0) * (1 - ice.mean(axis=0))

    gain = on_land - OUTGOING_SLOPE * air
    chilling = _LATENT_HEAT * sky.land_evaporation - np.minimum(gain, 0)
    warmth = fit.ground_warmth * setting.sunlight / 340 - fit.ground_chill * chilling
    return Heat(air, sea, aloft, warmth, gain)


def _surface_transport(setting: Setting, fit: Constants, wind: Wind) -> Transport:
    flow = fit.heat_advection * (wind.belts.wind + wind.eddy + _JET_LEVEL * wind.shear)
    mixing = (0.1 + fit.heat_mixing * wind.storms) * 1e6 * setting.size
    return Transport(flow, mixing, setting.radius_m)


class _Latitudes:
    """What is even along each latitude, and so can be solved directly."""

    def __init__(self, setting: Setting, fit: Constants) -> None:
        self._rings = setting.rings
        tropics = np.exp(-((self._rings.edges / hadley_edge(setting, fit)) ** 2))
        # Slow spin and a small planet both even out the latitudes.
        reach = float(np.clip(1 / setting.whirl, 0.25, 12))
        calm = (fit.aloft_mixing - fit.tropical_mixing) * tropics
        self._mixing = fit.aloft_mixing * reach - calm * min(reach, 1)
        self._surface_mixing = 0.1 / setting.size

    def free_air(self, air: Array, stirring: Array) -> Array:
        profile = self._rings.solve(self._mean(stirring * air), self._mean(stirring), self._mixing)
        return self._rings.spread(profile[..., 0])

    def warming(self, unmet: Array, loss: Array, frozen: Array, inertia: float) -> Array:
        """What would use up a flux. Sweeps alone would take ages to move whole latitudes."""
        storing = inertia * (1 - np.exp(-1j * HARMONICS[..., None] * MONTH_S))
        response = self._mean(loss.mean(axis=0)) + storing
        # Over a whole year the open sea follows the air, and only space takes heat away.
        response[0] = OUTGOING_SLOPE + 0.3 * _ICE_EXCHANGE * self._mean(frozen.mean(axis=0))
        waves = np.fft.rfft(self._mean(unmet), axis=0)
        waves = self._rings.solve(waves, response, self._mixing + self._surface_mixing)
        return self._rings.spread(np.fft.irfft(waves[..., 0], axis=0))

    def _mean(self, values: Array) -> Array:
        return self._rings.zonal_mean(values)[..., None]
