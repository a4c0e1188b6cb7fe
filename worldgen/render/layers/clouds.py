"""One day's weather, invented to fit the climate: its cloud cover, its winds and its storms."""

from dataclasses import replace

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.dataset import Dataset
from worldgen.raster.hillshade import hillshade
from worldgen.raster.pixels import Pixels
from worldgen.raster.texture import cube_texture
from worldgen.render.cartography.view import is_locked, spin_of
from worldgen.render.colour import blended, rgb
from worldgen.render.layers.flows import flow, yearly
from worldgen.render.layers.layer import Layer, Look, Paint
from worldgen.sphere.geometry import cross, dot, east_north, from_lat_lon, normalised
from worldgen.sphere.grid import Grid
from worldgen.sphere.interpolate import interpolate
from worldgen.sphere.noise.fractal import Noise
from worldgen.sphere.resample import resample

_GRID = Grid(96)
_STORMS = 20
_ZONAL = np.array([1, 1, 1.7], np.float32)[:, None, None]  # weather lies in east-west bands
_WHITE = rgb("#fbfcfe")


def with_clouds(layer: Layer, world: Dataset, look: Look) -> Layer:
    noise, finest_km = Noise(world.seed, world.radius_km), 2.2 * look.pixel * world.radius_km
    cover, wind = yearly(world["coarse_cloud"], look.month), flow(world, "wind", look.month)
    # Much real cloud is too thin to hide the ground, so even an overcast climate keeps its gaps.
    # The deck under a star that never moves is thick.
    cover = cover if is_locked(world) else np.minimum(cover, 0.36 + 0.4 * cover)
    origins, fronts = _stirred(world, cover)
    zonal = 1 if is_locked(world) else _ZONAL
    wind = np.stack([resample(part, _GRID.n) for part in wind])
    # The air's past places: noise read there is drawn out along the wind's shear.
    shift = origins - _GRID.points - 0.02 * wind
    weather = cube_texture(resample(cover, _GRID.n) + fronts, *shift, filter="bicubic")

    def paint(pixels: Pixels) -> Paint:
        colour, water = layer.paint(pixels)
        here = weather(pixels)
        cover, shift = here[0], here[1:]
        systems = noise.fbm("weather", (pixels.points + shift) * zonal, 3400, 180, 0.66)
        bent = pixels.points + 0.3 * shift + 0.006 * systems
        puffs = noise.fbm("cumulus", bent, 260, max(finest_km, 2), 0.85)
        # Fronts lay down sheets, and tropical convection breaks them up.
        broken = 0.1 + 0.09 * smoothstep(abs(pixels.points[2]), 0.65, 0.25)
        depth = (0.56 - broken) * systems + broken * puffs + 2.3 * (cover - 0.5 - 0.7 * broken)
        # Sheets thicken slowly from a veil, and small heaps stand in the gaps between them.
        heaps = 0.24 * smoothstep(puffs + 0.8 * np.minimum(depth, 0.2), 0.2, 3.0)
        thickness = (depth + np.sqrt(depth * depth + 0.08)) / 2 + heaps
        opacity = (1 - np.exp(-thickness * (0.8 + 0.9 * thickness))) ** 2
        white = _WHITE
        if pixels.light is not None:
            tops = pixels.steps(np.sqrt(thickness + 0.3))
            white = white * (0.97 + 0.22 * hillshade(pixels, tops, 0.004))
            colour = colour * (1 - 0.3 * smoothstep(opacity, 0, 0.3))
        return Paint(
            blended(colour, white, opacity), None if water is None else water * (1 - opacity)
        )

    return replace(layer, paint=paint)


def _stirred(world: Dataset, cover: Array) -> tuple[Array, Array]:
    """Where each cell's air was before cyclones wound it up, and the cloud of their fronts."""
    rng = np.random.default_rng([world.seed, _STORMS])
    lat = rng.uniform(40, 62, _STORMS) * (-1) ** np.arange(_STORMS)
    lon = (np.arange(_STORMS) + rng.uniform(-0.7, 0.7, _STORMS)) * 360 / _STORMS
    centres = from_lat_lon(lat, lon).astype(np.float32)
    vigour = smoothstep(interpolate(cover, centres), 0.2, 0.5) * rng.uniform(0.6, 1, _STORMS)
    vigour *= not is_locked(world)  # which has no storm tracks
    points = _GRID.points.reshape(3, -1).copy()
    fronts, spin = np.zeros(_GRID.size, np.float32), spin_of(world)
    for centre, strength, size in zip(
        centres.T, vigour, rng.uniform(0.1, 0.2, _STORMS), strict=True
    ):
        near = np.flatnonzero(centre @ points > np.cos(3.5 * size))
        air, pole = points[:, near], centre[:, None]
        away = np.sqrt(np.maximum(2 - 2 * dot(air, pole), 0)) / size
        fade = smoothstep(away, 3.4, 1.2)
        angle = -np.sign(centre[2]) * spin * 5.5 * strength * fade / (1 + 3 * away * away)
        along = pole * dot(air, pole)
        air = along + (air - along) * np.cos(angle) + cross(pole, air) * np.sin(angle)
        points[:, near] = air
        # A front trails to the equator and the west, with clear air behind it.
        east, north = (axis[:, None] for axis in east_north(centre))
        trail = normalised(-np.sign(centre[2]) * north - 0.9 * spin * east)
        ahead = dot(air, cross(pole, trail)) * (np.sign(centre[2]) * spin / size)
        band = np.exp(-9 * (ahead - 0.15) ** 2) - 0.5 * np.exp(-5 * (ahead + 0.5) ** 2)
        fronts[near] += 0.6 * strength * fade * band * smoothstep(dot(air, trail) / size, -0.7, 0)
    return points.reshape(3, *_GRID.shape), fronts.reshape(_GRID.shape)
