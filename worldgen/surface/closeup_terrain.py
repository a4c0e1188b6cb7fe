"""A picture's heights, shores and hillshade, on the zoom's ground."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import mix, smoothstep, within
from worldgen.raster.hillshade import hillshade
from worldgen.raster.pixels import Pixels
from worldgen.surface.base import FreshWater, Terrain
from worldgen.surface.closeup import Closeup
from worldgen.surface.zoom.surface import FINEST_PIXEL_M, LAKE, RIVER, SEA

_FAR = np.float32(9)  # pixels from a shore
# Hillshade multiplies slopes by this much at the usual pixel, and by more at coarser ones.
_EXAGGERATION, _EXAGGERATION_EXPONENT, _USUAL_PIXEL_M = 0.8, 0.38, 30.0
_DISTANT_M = 6000  # pixels this coarse need twice that, to match the maps from the cells
_DEEPEST_SHADE = 0.7
_TIDE_M, _CHANNEL_M = 3, 8  # how high the sea's colour reaches up a river, and its depth there


def _shores(near: Closeup, pixels: Pixels) -> tuple[Array, Array]:
    return pixels.once((_shores, near), lambda _: _find_shores(near, pixels))


def _find_shores(near: Closeup, pixels: Pixels) -> tuple[Array, Array]:
    """Each pixel's distance from the sea, positive on land, and its distance inside fresh water."""
    ashore = pixels.distance_inside(0.5 - near.ground.cover).clip(-_FAR, _FAR)
    water = np.pad(near.ground.water, 1, "edge")
    sea = water == SEA
    sea = sea[:-2] | sea[1:-1] | sea[2:]
    by_sea = (sea[:, :-2] | sea[:, 1:-1] | sea[:, 2:]) & (near.ground.water <= SEA)
    return np.where(by_sea, ashore, _FAR), np.where(by_sea, -_FAR, -ashore)


def _tidal(near: Closeup) -> Array:
    return smoothstep(near.ground.water_level, _TIDE_M, 0).astype(np.float32)


def closeup_water(near: Closeup, pixels: Pixels) -> FreshWater:
    return FreshWater(
        _shores(near, pixels)[1], near.ground.water == LAKE, near.flowing, _tidal(near)
    )


def _exaggeration(pixel_m: float) -> float:
    usual = _EXAGGERATION * max(pixel_m / _USUAL_PIXEL_M, 1) ** _EXAGGERATION_EXPONENT
    return usual * (1 + pixel_m / _DISTANT_M)


def hollowness(near: Closeup) -> Array:
    """From -1 on a sharp ridge to 1 in a deep valley."""
    pixel_m = max(near.pixel_m, FINEST_PIXEL_M)
    return np.tanh((near.broad_top - near.top) * (_exaggeration(pixel_m) / pixel_m))


def closeup_terrain(near: Closeup, pixels: Pixels) -> Terrain:
    inland, is_sea = _shores(near, pixels)[0], near.ground.water == SEA
    land = np.clip(inland + 0.5, 0, 1)
    top, floor = near.top, np.minimum(near.ground.height, 0) * is_sea

    per_radius = _exaggeration(max(near.pixel_m, FINEST_PIXEL_M)) / (1000 * near.world.radius_km)
    shade, is_lit = np.zeros_like(top), pixels.light is not None
    if is_lit and is_sea.any():
        shade = hillshade(pixels, pixels.steps(floor), 2 * per_radius)
    if is_lit and land.any():
        fine, large = pixels.steps(top), pixels.steps(near.broad_top)
        # Massifs have a light of their own, and so have the gullies in a massif's shadow.
        ashore = 0.66 * hillshade(pixels, fine, per_radius) - 0.1 * hollowness(near)
        ashore = within(ashore + 0.36 * hillshade(pixels, large, 2 * per_radius), _DEEPEST_SHADE)
        shade = mix(shade, ashore + 0.16 * hillshade(pixels, fine - large, per_radius), land)
    channel = _tidal(near) * (near.ground.water == RIVER) * _CHANNEL_M
    return Terrain(top + floor - channel, land, inland, near.steepness, shade)
