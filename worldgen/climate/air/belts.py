"""The zonal wind belts: trades, westerlies and polar easterlies.

The trades meet at the intertropical convergence zone (ITCZ), which follows the warmest latitude.
"""

from typing import NamedTuple

import numpy as np

from worldgen.climate.body import EARTH_RADIUS_M, Body
from worldgen.climate.constants import Constants
from worldgen.climate.domain import Domain
from worldgen.compute.arrays import Array

_MAX_ITCZ_SHIFT = 0.68  # of the ITCZ from the equator, in widths of a Hadley cell
_USUAL_TRAVEL = 0.3  # its standard deviation in those widths, a little over Earth's
_SMEARING = 1.2  # of the belts, over any travel beyond that
_MEANDER_K, _MEANDER_REACH = 2, 0.3  # of warmth over so many radians, which bend them as far
_ITCZ_BLUR = 0.42  # radians of longitude over which a warm continent draws the ITCZ
_EARTH_GRADIENT_K = 40  # K from the equator to the poles
_ITCZ_SOFTNESS_K = 3  # K below the warmest latitude at which another still draws the ITCZ


class Belts(NamedTuple):
    place: Array  # distance from the ITCZ, in widths of a Hadley cell
    wind: Array
    convergence: Array  # 1/s
    smearing: float  # Hadley widths over which their edges are blurred


def hadley_edge(body: Body, fit: Constants) -> float:
    """Radians. The cell narrows as the root of the equator's speed."""
    earth = np.tan(np.radians(fit.hadley_width))
    return float(np.arctan(earth / np.sqrt(body.equator_speed)))


def wind_belts(domain: Domain, fit: Constants, warmth: Array) -> Belts:
    body = domain.body
    rings, edge = domain.rings, hadley_edge(body, fit)
    mean, itcz = _itcz(domain, fit, warmth, edge)
    # Belts that travel far in a year never settle. They are blurred, and bend round warm sectors.
    smearing = _SMEARING * max(float(mean.std()) - _USUAL_TRAVEL, 0)
    lat = rings.lat / edge
    if smearing:
        lat = lat - smearing * np.tanh(2 * lat) * _meander(domain, warmth)
    near = np.exp(-((1.5 * (lat - itcz)) ** 2))
    offset = lat - mean * fit.belt_shift * (1 - near) - itcz * near
    place = abs(offset)

    # The cell that reaches across the equator from the winter side is the stronger.
    strength = np.maximum(1 - fit.winter_cell * np.tanh(8 * offset) * itcz, 0.1)
    inflow = strength * np.tanh(3 * (itcz - lat))
    inside = np.minimum(place, 1)
    inflow *= np.cos(np.pi / 2 * inside * inside * inside)
    turning = body.coriolis(rings.lat) / (fit.friction * 1e-5)
    # Far from the equator, the ITCZ draws monsoon westerlies in place of easterlies.
    easterly = fit.equator_wind * near * (1 - fit.monsoon_wind * itcz**2)
    easterly *= body.east * min(body.equator_speed, 1)

    phase = np.maximum(place - 1, 0) / fit.westerly_width
    land = rings.solve(rings.zonal_mean(domain.land)[:, None], 1, 0.02)
    westerly = (
        fit.westerlies
        * _baroclinicity(domain, warmth)
        * np.sin(np.pi * phase)
        / (1 + (phase * phase) ** 2)
    )
    westerly *= body.east * np.exp(-fit.belt_drag * land) * np.tanh(4 * rings.cos)

    calm_poles = np.tanh(8 * rings.cos)
    east = calm_poles * (fit.trade_wind * np.tanh(turning) * inflow - easterly + westerly)
    north = calm_poles * (fit.hadley_inflow * inflow + westerly * turning / (1 + turning**2))
    if smearing:
        blur = np.exp(-(((rings.lat - rings.lat.T) / (smearing * edge)) ** 2) / 2)
        north = np.einsum("jk,mkl->mjl", blur / blur.sum(axis=1).max(), north)
    divergence = rings.northward_slope(north * rings.cos) / (rings.cos * EARTH_RADIUS_M)
    place, east, north, divergence = (
        rings.to_cells(part) for part in (place, east, north, divergence)
    )
    # Under a standing sun, air flows from the night to the day instead, as it does into any low.
    share = 1 - body.synchrony
    return Belts(share * place, share * (east + 1j * north), -share * divergence, smearing)


def _meander(domain: Domain, warmth: Array) -> Array:
    """On the rings: from -1 to 1, as a place's surroundings are cold or warm for its latitude."""
    waves = domain.rings.solve(domain.rings.waves(warmth), 1, _MEANDER_REACH**2)
    waves[..., 0] = 0
    return np.tanh(np.fft.irfft(waves) / _MEANDER_K)


def _baroclinicity(domain: Domain, warmth: Array) -> float:
    """Of the westerlies, against Earth's. Storms drive them, and need spin and cold poles."""
    speed = domain.body.equator_speed
    # The drop from the equator to the poles, of the Legendre polynomial that fits best.
    drop = -7.5 * domain.mean(warmth * (1.5 * np.sin(domain.cells.lat) ** 2 - 0.5))
    return (2 * speed / (1 + speed**2) * min(max(drop / _EARTH_GRADIENT_K, 0.1), 2)) ** 0.5


def _itcz(domain: Domain, fit: Constants, warmth: Array, edge: float) -> list[Array]:
    """Its latitude in Hadley widths: for the whole planet, and at each longitude."""
    rings = domain.rings

    def warmest(air: Array) -> Array:
        weight = np.exp((air - air.max(axis=1, keepdims=True)) / _ITCZ_SOFTNESS_K) * rings.cos
        return (weight * rings.lat).sum(axis=1, keepdims=True) / weight.sum(axis=1, keepdims=True)

    # The monsoon lags behind the warmth that draws it.
    lag = fit.itcz_lag / max(domain.body.year, 1)
    waves = rings.waves(warmth + lag * (np.roll(warmth, 1, axis=0) - warmth))
    blur = np.exp(-((np.arange(waves.shape[-1], dtype=np.float32) * _ITCZ_BLUR) ** 2) / 2)
    air = np.fft.irfft(waves * blur)
    mean = warmest(air.mean(axis=-1, keepdims=True))
    bend = fit.itcz_bend * (warmest(air) - mean)
    swings = (fit.itcz_shift * mean + part for part in (0, bend))
    return [_MAX_ITCZ_SHIFT * np.tanh(swing / (_MAX_ITCZ_SHIFT * edge)) for swing in swings]
