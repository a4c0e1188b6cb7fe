"""Sunlight taken in and heat sent to space, by the land, the sea, its ice and the free air."""

from typing import NamedTuple

import numpy as np

from worldgen.climate.air.vapour import saturation
from worldgen.climate.body import KELVIN
from worldgen.climate.constants import Constants
from worldgen.climate.domain import Domain
from worldgen.climate.energy.albedo import SEA_ALBEDO, Sky
from worldgen.climate.energy.clouds import cloud_albedo, low_cloud
from worldgen.climate.energy.longwave import Longwave
from worldgen.climate.state import State
from worldgen.climate.surface.frost import FROST_ALBEDO, frost_cover
from worldgen.climate.surface.ocean import sea_ice
from worldgen.compute.arrays import Array
from worldgen.compute.curves import soft_step
from worldgen.compute.jit import kernel
from worldgen.sphere.grid import flat_input

_SHEET_ALBEDO = 0.82  # of the dry snow on an ice sheet, under the Sun
_SNOW_LINE, _SNOW_LINE_WIDTH = -5, 5  # degC at which half the ground is white, and K
_CLOUD_TOP_W_M2 = 120  # the OLR of the top of a rain cloud
_MAX_CLOUD_FORCING_W_M2 = 100  # over warm ground, vapour already hides the rest
_EVEN_HUMIDITY = 0.25  # share of the high air's humidity that is the planet's mean
_MIN_SLOPE = 0.4  # of OLR over temperature: keeps the solver's steps finite near a runaway


class Gain(NamedTuple):
    net: Array  # W/m2
    damping: Array  # how much it falls for each K of warming


class Radiation(NamedTuple):
    absorbed: Array  # W/m2 of the whole column
    outgoing: Array
    air: Gain  # through land and sea ice, for each m2 of the cell
    sea: Gain  # through open water, for each m2 of the sea
    aloft: Gain
    land_absorbed: Array  # for each m2 of the land
    land_emitted: Array
    low_cloud: Array

    @property
    def land_gain(self) -> Array:
        return self.land_absorbed - self.land_emitted


def radiation(
    domain: Domain, fit: Constants, longwave: Longwave, state: State, storms: Array, lapse: float
) -> Radiation:
    body, vapour = domain.body, saturation(state.aloft)
    ice, low = sea_ice(body, state.sea), low_cloud(domain, state, storms)
    sky = Sky(domain, fit, cloud_albedo(domain, fit, state, low), state.humidity * vapour)
    cloud_emissivity = body.blend(fit.cloud_emissivity, fit.deck_emissivity) * state.cloud
    usual = domain.mean(state.humidity)

    def evened(humidity: Array) -> Array:
        return humidity + body.blend(_EVEN_HUMIDITY, fit.night_humidity) * (usual - humidity)

    high_humidity = evened(state.humidity)

    def olr(temperature: Array, humidity: Array = high_humidity) -> tuple[Array, Array]:
        flux, slope = longwave(temperature, humidity)
        _under_cloud(
            flat_input(temperature),
            flat_input(cloud_emissivity),
            flux.reshape(-1),
            slope.reshape(-1),
        )
        return flux, slope

    def sunlight(albedo: Array | float) -> Array:
        return domain.sunlight * (1 - sky.albedo(albedo))

    cooling = lapse * domain.height
    ground = state.ground(domain, lapse)
    # Hot ground has no more vapour above it than the free air brings.
    land_humidity = evened(state.humidity * np.minimum(vapour / saturation(ground), 1))
    on_land = sunlight(_land_albedo(domain, fit, state, ground, sky.snow_brightness))
    pack = (
        fit.ice_albedo + (fit.pack_albedo - fit.ice_albedo) * _snow(state.air) * state.snow_supply
    )
    pack *= body.blend(1, fit.standing_ice)
    on_ice, on_sea = sunlight(pack * sky.snow_brightness), sunlight(SEA_ALBEDO)
    (land, land_slope), (floes, floe_slope) = olr(ground, land_humidity), olr(state.air)
    (sea, sea_slope), (free, free_slope) = olr(state.sea), olr(state.aloft - cooling)

    # The free air takes a share of the sunlight, and gives off the same share of its own OLR.
    high = fit.aloft_share * domain.body.air_coupling
    frozen, water = domain.sea * ice, 1 - ice
    on_solid, solid = domain.land * on_land + frozen * on_ice, domain.land * land + frozen * floes
    absorbed = on_solid + domain.sea * water * on_sea
    solid_slope = domain.land * land_slope + frozen * floe_slope
    return Radiation(
        absorbed=absorbed,
        outgoing=(1 - high) * (solid + domain.sea * water * sea) + high * free,
        air=Gain((1 - high) * (on_solid - solid), (1 - high) * solid_slope),
        sea=Gain((1 - high) * water * (on_sea - sea), (1 - high) * water * sea_slope),
        aloft=Gain(high * (absorbed - free), high * free_slope),
        land_absorbed=on_land,
        land_emitted=land,
        low_cloud=low,
    )


@kernel
def _under_cloud(temperature: Array, cloud_emissivity: Array, flux: Array, slope: Array) -> None:
    """Turn a clear sky's OLR and slope, in place, into a cloudy one's. All are flat."""
    top, most, least = (
        np.float32(_CLOUD_TOP_W_M2),
        np.float32(_MAX_CLOUD_FORCING_W_M2),
        np.float32(_MIN_SLOPE),
    )
    for i in range(flux.size):
        kelvin = max(temperature[i] + np.float32(KELVIN), np.float32(10))
        slope[i] = max(slope[i], least * flux[i] / kelvin)
        flux[i] -= cloud_emissivity[i] * min(max(flux[i] - top, np.float32(0)), most)


def _land_albedo(
    domain: Domain, fit: Constants, state: State, ground: Array, snow_brightness: float
) -> Array:
    desert = domain.body.climate.ground_albedo
    bare = desert - max(desert - fit.green_albedo, 0) * (1 - state.dryness**2)
    snow = _snow(ground)
    # Snow takes about an Earth month to melt.
    snow = (
        np.maximum(snow, min(1 / domain.body.year, 1) * np.roll(snow, 1, axis=0))
        * state.snow_supply
    )
    seasonal = bare + (fit.snow_albedo * snow_brightness - bare) * snow
    albedo = seasonal + (_SHEET_ALBEDO * snow_brightness - seasonal) * state.ice_sheet
    if domain.body.has_frost:
        frost = frost_cover(ground, domain.body.frost_c)
        albedo += np.maximum(FROST_ALBEDO * snow_brightness - albedo, 0) * frost
    return albedo


def _snow(temperature: Array) -> Array:
    return soft_step((_SNOW_LINE - temperature) / _SNOW_LINE_WIDTH)
