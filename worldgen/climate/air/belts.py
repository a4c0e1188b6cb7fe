"""The belts of wind: trades that meet under the rain belt, westerlies and polar easterlies."""

from typing import NamedTuple

import numpy as np

from worldgen.climate.constants import Constants
from worldgen.climate.setting import EARTH_RADIUS_M, WAVE_REACH, Setting
from worldgen.compute.arrays import Array

_FARTHEST_SWING = 0.8  # of the rain belt from the equator, in widths of a Hadley cell
_WARM_ENOUGH = 3  # K below the warmest latitude at which another still draws the rain belt


class Belts(NamedTuple):
    place: Array  # distance from the rain belt, in widths of a Hadley cell
    wind: Array
    convergence: Array  # 1/s


def hadley_edge(setting: Setting, fit: Constants) -> float:
    """Radians. The cell narrows as the root of the equator's speed."""
    earth = np.tan(np.radians(fit.hadley_width))
    return float(np.arctan(earth / np.sqrt(setting.whirl)))


def wind_belts(setting: Setting, fit: Constants, warmth: Array) -> Belts:
    rings, edge = setting.rings, hadley_edge(setting, fit)
    lat = rings.lat / edge
    mean, rain_belt = _rain_belt(setting, fit, warmth, edge)
    near = np.exp(-((1.5 * (lat - rain_belt)) ** 2))
    offset = lat - mean * fit.belt_swing * (1 - near) - rain_belt * near
    place = abs(offset)

    # The cell that reaches across the equator from the winter side is the stronger.
    strength = np.maximum(1 - fit.winter_cell * np.tanh(8 * offset) * rain_belt, 0.1)
    inflow = strength * np.tanh(3 * (rain_belt - lat))
    inflow *= np.cos(np.pi / 2 * np.minimum(place, 1) ** 3)
    turning = setting.coriolis(rings.lat) / (fit.friction * 1e-5)
    # Far from the equator, the rain belt draws monsoon westerlies in place of easterlies.
    easterly = fit.equator_wind * near * (1 - fit.monsoon_wind * rain_belt**2)
    easterly *= setting.east * min(setting.whirl, 1)

    phase = np.maximum(place - 1, 0) / fit.westerly_width
    land = rings.solve(rings.zonal_mean(setting.land)[:, None], 1, 0.02)
    westerly = fit.westerlies * np.sin(np.pi * phase) / (1 + (phase * phase) ** 2)
    westerly *= setting.east * np.exp(-fit.belt_drag * land) * np.tanh(4 * rings.cos)

    calm_poles = np.tanh(8 * rings.cos)
    east = calm_poles * (fit.trade_wind * np.tanh(turning) * inflow - easterly + westerly)
    north = calm_poles * (fit.hadley_inflow * inflow + westerly * turning / (1 + turning**2))
    parting = rings.northward_slope(north * rings.cos) / (rings.cos * EARTH_RADIUS_M)
    place, east, north, parting = (rings.to_cells(part) for part in (place, east, north, parting))
    return Belts(place, east + 1j * north, -parting)


def _rain_belt(setting: Setting, fit: Constants, warmth: Array, edge: float) -> list[Array]:
    """Its latitude in Hadley widths: for the whole planet, and at each longitude."""
    rings = setting.rings

    def warmest(air: Array) -> Array:
        weight = np.exp((air - air.max(axis=1, keepdims=True)) / _WARM_ENOUGH) * rings.cos
        return (weight * rings.lat).sum(axis=1, keepdims=True) / weight.sum(axis=1, keepdims=True)

    waves = rings.waves(warmth)
    blur = np.exp(-((np.arange(waves.shape[-1], dtype=np.float32) * WAVE_REACH) ** 2) / 2)
    air = np.fft.irfft(waves * blur)
    mean = warmest(air.mean(axis=-1, keepdims=True))
    bend = fit.local_swing * (warmest(air) - mean)
    swings = (fit.rain_belt_swing * mean + part for part in (0, bend))
    return [_FARTHEST_SWING * np.tanh(swing / (_FARTHEST_SWING * edge)) for swing in swings]
