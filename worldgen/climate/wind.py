"""Winds: belts that follow the sun, and the lows and highs that land, rain and mountains add."""

from typing import NamedTuple

import numpy as np

from worldgen.climate.constants import Constants
from worldgen.climate.setting import Setting
from worldgen.sphere.geometry import Array

DAY_S = 86400
_GRAVITY_OVER_TEMPERATURE = 9.81 / 280
_FASTEST = 25  # m/s: linear theory knows no limit, but drag does


class Wind(NamedTuple):
    surface: Array
    flow: Array  # at cloud level
    eddy: Array  # the surface wind less its belts, before land slows it
    pressure: Array  # hPa above the latitude's mean
    convergence: Array  # 1/s
    belt: Array  # distance from the rain belt, in widths of a Hadley cell
    gradient: Array  # how fast the free air cools towards the pole, in K per 1000 km


def hadley_edge(setting: Setting, fit: Constants) -> float:
    """Radians. It narrows as the root of the spin, where eddies end the cell (Held 2000)."""
    earth = np.tan(np.radians(fit.hadley_width))
    return float(np.arctan(earth / np.sqrt(setting.whirl)))


def blow(setting: Setting, fit: Constants, air: Array, aloft: Array, rain: Array) -> Wind:
    rings = setting.rings
    warmth = rings.waves(air)
    profile = rings.zonal_mean(aloft)[..., None]
    belt, zonal = _belts(setting, fit, rings.from_cells(air).mean(axis=-1, keepdims=True))
    slope = rings.northward_slope(profile) / setting.radius_m
    coriolis = 2 * setting.spin * np.sin(rings.lat)
    shear = -_GRAVITY_OVER_TEMPERATURE * slope * coriolis / (coriolis**2 + 4e-5**2)
    shear = np.clip(shear * 1000, -8, 8)  # m/s for each km of height

    low = fit.thermal_low * warmth + fit.latent_low * rings.waves(rain)
    crossing = np.maximum((zonal.real + shear) * np.sign(setting.spin), 0) * np.sign(setting.spin)
    upslope = (
        1j * rings.wavenumber / np.sqrt(rings.wavenumber**2 + 16) * rings.waves(setting.height)
    )
    low = low + fit.mountain_wave * crossing * upslope
    low[..., 0] = 0
    pressure, east, north = _respond(setting, fit, -low, zonal.real + 3 * shear)

    def spread(values: Array) -> Array:
        return rings.spread(values[..., 0])

    eddy = _limited(rings.from_waves(east) + 1j * rings.from_waves(north))
    free = spread(zonal.real) + 1j * spread(zonal.imag) + eddy
    surface = free * (1 - fit.land_drag * setting.land)
    north[..., :1] = zonal.imag * (2 * len(rings.lat))
    outflow = 1j * rings.wavenumber * east + rings.northward_slope(north * rings.cos) / rings.cos
    return Wind(
        surface=surface,
        flow=free + fit.shear * spread(shear),
        eddy=eddy,
        pressure=rings.from_waves(pressure) * 0.012,
        convergence=-rings.from_waves(outflow) / setting.radius_m,
        belt=spread(belt),
        gradient=spread(abs(slope)) * 1e6,
    )


def _belts(setting: Setting, fit: Constants, air: Array) -> tuple[Array, Array]:
    """Each ring's place among the belts, and its mean wind, for its mean temperature."""
    rings, edge = setting.rings, hadley_edge(setting, fit)
    lat = rings.lat
    weight = np.exp((air - air.max(axis=1, keepdims=True)) / 2) * rings.cos
    warmest = (weight * lat).sum(axis=1, keepdims=True) / weight.sum(axis=1, keepdims=True)
    rain_belt = 0.8 * edge * np.tanh(fit.rain_belt_swing * warmest / (0.8 * edge))
    near = np.exp(-(((lat - rain_belt) / edge * 1.5) ** 2))
    offset = lat - rain_belt * (fit.belt_swing + (1 - fit.belt_swing) * near)
    belt, side = abs(offset) / edge, np.sign(offset)

    coriolis, friction = 2 * setting.spin * np.sin(lat), fit.friction * 1e-5
    winter = 1 - side * rain_belt / edge * 1.5
    inflow = -np.tanh((lat - rain_belt) / np.radians(fit.rain_belt_width))
    inflow = inflow * np.cos(np.pi / 2 * np.minimum(belt, 1) ** 2) * np.maximum(winter, 0.1)
    trades = fit.trade_wind * np.tanh(coriolis / friction)
    phase = np.maximum(belt - 1, 0) / fit.westerly_width
    land = rings.solve(rings.zonal_mean(setting.land)[:, None], 1, 0.02)
    westerly = (
        fit.westerlies
        * np.sin(np.pi * phase)
        / (1 + phase**4)
        * np.exp(-fit.belt_drag * (land - 0.3))
    )
    westerly = westerly * np.sign(setting.spin) * np.tanh(4 * rings.cos)
    drift = westerly * friction * coriolis / (friction**2 + coriolis**2)
    easterly = -np.sign(setting.spin) * 0.25 * fit.trade_wind * near * min(setting.whirl, 1)
    east, north = trades * inflow + easterly + westerly, fit.hadley_inflow * inflow + drift
    return belt, ((east + 1j * north) * np.tanh(8 * rings.cos)).astype(np.complex64)


def _respond(
    setting: Setting, fit: Constants, forced: Array, steering: Array
) -> tuple[Array, Array, Array]:
    """Pressure and wind, as waves, of a damped shallow layer (Matsuno 1966, Gill 1980)."""
    rings, radius, friction = setting.rings, setting.radius_m, fit.friction * 1e-5

    def mobility(lat: Array) -> tuple[Array, Array]:
        """The wind down a unit pressure gradient, and across it."""
        coriolis = 2 * setting.spin * np.sin(lat)
        return friction / (friction**2 + coriolis**2), coriolis / (friction**2 + coriolis**2)

    spread = fit.wave_spread * 1e6 / radius**2
    down, across = mobility(rings.edges)
    drift = spread * np.diff(across, axis=0) / rings.step
    drift = drift + steering * (fit.wave_drift * DAY_S / radius)
    pressure = rings.solve(forced, 1 + 1j * rings.wavenumber * drift, spread * down)
    to_east = 1j * rings.wavenumber * pressure / radius
    to_north = rings.northward_slope(pressure) / radius
    down, across = mobility(rings.lat)
    return pressure, -down * to_east - across * to_north, across * to_east - down * to_north


def _limited(wind: Array) -> Array:
    return wind / np.sqrt(1 + (wind.real**2 + wind.imag**2) / _FASTEST**2)
