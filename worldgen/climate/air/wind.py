"""Wind: the belts, and the lows and highs that warm land and mountains add to them.

A planet's winds depend on its size and its spin through their product, the equator's speed. So
they are solved on a planet of Earth's size whose equator is as fast.
"""

from typing import NamedTuple

import numpy as np

from worldgen.climate.air.belts import Belts, wind_belts
from worldgen.climate.body import EARTH_RADIUS_M
from worldgen.climate.constants import Constants
from worldgen.climate.domain import Domain
from worldgen.climate.numerics.transport import Transport
from worldgen.climate.state import State
from worldgen.climate.surface.ocean import sea_ice
from worldgen.compute.arrays import Array
from worldgen.compute.curves import slower_than, soft_step, within

_GRAVITY_OVER_TEMPERATURE = 9.81 / 280
_BALANCED = 4e-5  # 1/s of Coriolis parameter, below which thermal wind fades
_CLOUD_LEVEL = 1.5  # km
_LAYER_DEPTH = 5  # km of air that flows into a low
_LAND_DRAG = 0.4  # share of the wind lost near the ground
_MAX_SPEED = 25  # m/s
_STRONGEST_CONTRAST = 35  # K, as a root mean square
_DAY_LOW = 1.75  # share added to the low under a standing sun, for the heat of its rain
_DEEP_AIR = 4  # times Earth's mass, beyond which the wind at the ground slows as its root
_BRIGHTEST = 10  # times 200 W/m2, beyond which a plateau heats the air no more
_SWEEPS = 30


class Wind(NamedTuple):
    belts: Belts
    eddy: Array  # what lows and highs add to the belts
    surface: Array
    flow: Array  # at cloud level
    shear: Array  # m/s to the east for each km of height
    pressure: Array  # m2/s2 above the latitude's mean
    convergence: Array  # of the eddy, in 1/s
    maritime: Array  # from 0 in continental air to 1 in air that comes from open water
    storms: Array  # from 0 in the tropics to 1 in the storm tracks


def solve_wind(domain: Domain, fit: Constants, state: State) -> Wind:
    """The wind for the state's temperatures. The solver starts from its pressure."""
    # A sunlit plateau heats air that elsewhere lies far above the ground.
    warmth = state.air + fit.plateau_low * domain.height * np.minimum(
        domain.sunlight / 200, _BRIGHTEST
    )
    # Warm land draws the ITCZ farther than a sea that is as warm.
    ashore = state.air + state.land_warmth - domain.rings.spread(domain.rings.zonal_mean(state.air))
    belts = wind_belts(domain, fit, warmth + fit.itcz_land * domain.land * ashore)
    shear = _thermal_wind(domain, state.aloft)

    forced = -fit.thermal_low * _thermal_forcing(domain, fit, warmth)
    pressure, eddy, convergence = _shallow_water(domain, fit, forced, belts.wind, state.pressure)
    free = belts.wind + eddy
    # Subtropical highs hold storms off the west coasts, and let them reach down the east ones.
    storms_from = fit.storm_latitude + fit.storm_coast * domain.west_coast
    storms = soft_step((belts.place - storms_from) / (fit.storm_edge + belts.smearing))
    return Wind(
        belts=belts,
        eddy=eddy,
        surface=free
        * (1 - _LAND_DRAG * domain.land)
        * min(_DEEP_AIR / domain.body.air_mass, 1) ** 0.5,
        flow=free + _CLOUD_LEVEL * shear,
        shear=shear,
        pressure=pressure,
        convergence=convergence,
        maritime=domain.maritime(domain.sea * (1 - sea_ice(domain.body, state.sea))),
        storms=np.maximum(storms, fit.night_storms * domain.body.synchrony),
    )


def _thermal_forcing(domain: Domain, fit: Constants, warmth: Array) -> Array:
    """The K that drive lows and highs: all but what the belts already answer to."""
    deep = 1 + fit.tropical_low * np.exp(-((domain.cells.lat / 0.45) ** 2))
    day_and_night = (1 + _DAY_LOW) * (warmth - domain.mean(warmth))
    contrast = domain.body.blend(domain.rings.anomaly(warmth * deep), day_and_night)
    # Drag grows faster than the wind does, so a great contrast drives little more than a fair one.
    return contrast / (1 + domain.mean(contrast**2) / _STRONGEST_CONTRAST**2) ** 0.5


def _thermal_wind(domain: Domain, aloft: Array) -> Array:
    rings = domain.rings
    slope = rings.northward_slope(rings.zonal_mean(aloft)[..., None]) / EARTH_RADIUS_M
    coriolis = domain.body.coriolis(rings.lat)
    shear = -_GRAVITY_OVER_TEMPERATURE * slope * coriolis / (coriolis**2 + _BALANCED**2)
    return rings.spread(within(shear[..., 0] * 1000, 8))


def _shallow_water(
    domain: Domain, fit: Constants, forced: Array, belts: Array, guess: Array
) -> tuple[Array, Array, Array]:
    """Pressure, wind and convergence in a damped shallow layer, which mountains make shallower."""
    cells, radius = domain.cells, EARTH_RADIUS_M
    depth = np.exp(-(domain.height + domain.roughness) / _LAYER_DEPTH)
    friction = fit.friction * 1e-5 * (1 + domain.land)
    # The wind that a unit pressure gradient drives: partly down it, and partly across.
    mobility = 1 / (friction + 1j * domain.body.coriolis(cells.lat))
    stiffness = fit.wave_spread * 1e6
    drift = 1j * stiffness * cells.gradient(depth * mobility.imag) / radius
    spread = stiffness * depth * mobility.real + (fit.pressure_blur * 1e3) ** 2
    forced = (
        forced - fit.blocking * stiffness * (belts * cells.gradient(depth).conj()).real / radius
    )

    # Pressure drifts and spreads as a tracer would that lived for any one time.
    rate = 1e-5
    layer = Transport(cells, drift[None] * rate, spread * rate, radius)
    pressure = layer.relax(guess, forced * rate, rate, _SWEEPS)
    wind = slower_than(cells.gradient(pressure) * (-mobility / radius), _MAX_SPEED)
    return pressure, wind, (pressure - forced) / stiffness
