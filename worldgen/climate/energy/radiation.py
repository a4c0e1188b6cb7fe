"""Sunlight taken in and heat sent to space, by the land, the sea, its ice and the free air."""

from typing import NamedTuple

import numpy as np

from worldgen.climate.air.vapour import saturation
from worldgen.climate.body import KELVIN
from worldgen.climate.constants import Constants
from worldgen.climate.domain import Domain
from worldgen.climate.energy.albedo import SEA_ALBEDO, Sky
from worldgen.climate.energy.longwave import Longwave
from worldgen.climate.state import State
from worldgen.climate.surface.ocean import ice_cover
from worldgen.compute.arrays import Array
from worldgen.compute.curves import soft_step
from worldgen.compute.jit import kernel
from worldgen.sphere.grid import flat_input

_SHEET_ALBEDO = 0.82  # of the dry snow on an ice sheet, under the Sun
_SNOW_LINE, _SNOW_LINE_WIDTH = -5, 5  # degC at which half the ground is white, and K
_CLOUD_TOP_W_M2 = 120  # the OLR of the top of a rain cloud
_MAX_CLOUD_FORCING_W_M2 = (
    100  # of the OLR beyond that: over warm ground, vapour hides the rest already
)
# A planet in a runaway finds its balance again only when it is red hot, and its seas are steam.
# The model can't follow it there, so it lets the surplus out beyond this mean temperature.
_RUNAWAY_C, _RUNAWAY_LOSS = 90, 5  # and W/m2/K
_STORM_CLOUD_BY_TILT = (30, 70), (1, 0.3)  # degrees, and shares of Earth's
_EVEN_HUMIDITY = 0.25  # share of the high air's humidity that is the planet's mean
_STORM_CLOUD_ON_LAND = 0.33  # of that at sea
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
    land_gain: Array  # net, for each m2 of the land
    low_cloud: Array
    runaway: float  # W/m2 of `outgoing` beyond the limit that vapour sets


def radiation(
    domain: Domain, fit: Constants, longwave: Longwave, state: State, storms: Array, lapse: float
) -> Radiation:
    ice, vapour = ice_cover(state.sea), saturation(state.aloft)
    low_cloud = _low_cloud(domain, state, storms)
    sky = Sky(domain, fit, state.cloud, low_cloud, state.humidity * vapour)
    cloud_emissivity, usual = fit.cloud_emissivity * state.cloud, domain.mean(state.humidity)

    def evened(humidity: Array) -> Array:
        return humidity + _EVEN_HUMIDITY * (usual - humidity)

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
    ground = state.air + state.land_warmth - cooling
    # Hot ground has no more vapour above it than the free air brings.
    land_humidity = evened(state.humidity * np.minimum(vapour / saturation(ground), 1))
    on_land = sunlight(_land_albedo(domain, fit, state, ground, sky.snow_brightness))
    pack = (
        fit.ice_albedo + (fit.pack_albedo - fit.ice_albedo) * _snow(state.air) * state.snow_supply
    )
    on_ice, on_sea = sunlight(pack * sky.snow_brightness), sunlight(SEA_ALBEDO)
    (land, land_slope), (floes, floe_slope) = olr(ground, land_humidity), olr(state.air)
    (sea, sea_slope), (free, free_slope) = olr(state.sea), olr(state.aloft - cooling)

    # The free air takes a share of the sunlight, and gives off the same share of its own OLR.
    high = fit.aloft_share * domain.body.air_coupling
    frozen, water = domain.sea * ice, 1 - ice
    on_solid, solid = domain.land * on_land + frozen * on_ice, domain.land * land + frozen * floes
    absorbed = on_solid + domain.sea * water * on_sea
    solid_slope = domain.land * land_slope + frozen * floe_slope
    runaway = _RUNAWAY_LOSS * max(domain.mean(state.aloft) - _RUNAWAY_C, 0) * (domain.wetness > 0)
    return Radiation(
        absorbed=absorbed,
        outgoing=(1 - high) * (solid + domain.sea * water * sea) + high * free + runaway,
        air=Gain((1 - high) * (on_solid - solid), (1 - high) * solid_slope),
        sea=Gain((1 - high) * water * (on_sea - sea), (1 - high) * water * sea_slope),
        aloft=Gain(
            high * (absorbed - free) - runaway, high * free_slope + _RUNAWAY_LOSS * (runaway > 0)
        ),
        land_gain=on_land - land,
        low_cloud=low_cloud,
        runaway=runaway,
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
        kelvin = max(temperature[i] + np.float32(KELVIN), np.float32(30))
        slope[i] = max(slope[i], least * flux[i] / kelvin)
        flux[i] -= cloud_emissivity[i] * min(max(flux[i] - top, np.float32(0)), most)


def _low_cloud(domain: Domain, state: State, storms: Array) -> Array:
    """Sheets of cloud, under storms, and over mild seas that are cooler than the air aloft."""
    trapped = soft_step((state.aloft - state.sea - 1) / 2) * soft_step(state.sea / 5 - 2)
    # On a planet tipped far over, the sunlit half is the warm one, and has few storms.
    tilt = domain.body.planet.axial_tilt_deg * (not domain.body.locked)
    storms = storms * float(np.interp(tilt, *_STORM_CLOUD_BY_TILT))
    on_land = _STORM_CLOUD_ON_LAND * domain.wetness * storms
    return domain.sea * (storms + (1 - storms) * trapped) + domain.land * on_land


def _land_albedo(
    domain: Domain, fit: Constants, state: State, ground: Array, snow_brightness: float
) -> Array:
    bare = fit.land_albedo + fit.desert_albedo * state.dryness**2
    snow = _snow(ground)
    # Snow takes about an Earth month to melt.
    snow = (
        np.maximum(snow, min(1 / domain.body.year, 1) * np.roll(snow, 1, axis=0))
        * state.snow_supply
    )
    seasonal = bare + (fit.snow_albedo * snow_brightness - bare) * snow
    return seasonal + (_SHEET_ALBEDO * snow_brightness - seasonal) * state.ice_sheet


def _snow(temperature: Array) -> Array:
    return soft_step((_SNOW_LINE - temperature) / _SNOW_LINE_WIDTH)
