"""What most layers stand on: heights, shores and hillshade, pixel by pixel."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep, within
from worldgen.compute.threads import in_parallel
from worldgen.render.colour import mix, rgb
from worldgen.render.layers.layer import Look
from worldgen.render.sampling.pixels import Pixels, Subset
from worldgen.render.sampling.sharing import shared
from worldgen.render.sampling.texture import Texture, cube_texture
from worldgen.sphere.calculus import blurred
from worldgen.sphere.geometry import normalised
from worldgen.sphere.noise.fractal import Noise
from worldgen.sphere.resample import resample
from worldgen.world import World
from worldgen.zoom.closeup import Closeup
from worldgen.zoom.heights import ice_surface
from worldgen.zoom.shore import shore_level
from worldgen.zoom.surface import FINEST_PIXEL_M, RIVER, SEA

_SHADOW, _SUNLIT = rgb("#4c5068"), rgb("#fffbe8")
_SHELF_M = 300
_FAR = np.float32(9)  # pixels from a shore
_CLOSE_STEEPENING, _CLOSE_EXPONENT = 0.8, 0.38  # at the finest pixel, and its growth with the pixel
_DISTANT_M = 6000  # pixels this coarse need twice that, to match the maps from the cells
_DEEPEST_SHADE = 0.7
_TIDE_M, _CHANNEL_M = 3, 8  # how high the sea's colour reaches up a river, and its depth there
_BROAD = 6  # pixels that the large forms are measured over
_HOLLOW_PIXELS = 1.0  # the depth of a deep valley, once steepened


class Terrain(NamedTuple):
    height: Array  # m
    land: Array  # the share of the pixel that is not sea
    inland: Array  # pixels from the coast, negative at sea; true only near it
    rugged: Array  # about 0.1 on plains and 1 in high mountains
    shade: Array  # from -1 in full shadow to 1 in full light, and 0 on the flat
    closeup: Closeup | None = None  # the zoom's ground, if that is what is drawn
    hollow: Array | None = None  # with it: from -1 on a sharp ridge to 1 in a deep valley


class Topography:
    """A block's `Terrain`. From afar, `crags` shade rough land with ridges finer than its cells."""

    def __init__(self, world: World, look: Look, *, crags: bool = False) -> None:
        self._read = (
            partial(_from_zoom, world, look) if look.closeup else _FromCells(world, look, crags)
        )

    def __call__(self, pixels: Pixels) -> Terrain:
        return self._read(pixels)


def closeup_at(world: World, look: Look, pixels: Pixels) -> Closeup:
    """The zoom's ground under a block, worked out once for all who ask."""
    if "closeup" not in pixels.memo:
        points = pixels.given.astype(float)
        points[:, ~pixels.on_ground] = (
            points[:, pixels.on_ground][:, :1] if pixels.on_ground.any() else 1
        )
        pixels.memo["closeup"] = Closeup(
            world, normalised(points), 1000 * world.radius_km * look.pixel
        )
    return pixels.memo["closeup"]


def shores(near: Closeup, pixels: Pixels) -> tuple[Array, Array]:
    """Each pixel's distance from the sea, positive on land, and its distance inside fresh water."""
    ashore = pixels.distance_inside(0.5 - near.surface.cover).clip(-_FAR, _FAR)
    water = np.pad(near.surface.water, 1, "edge")
    sea = water == SEA
    sea = sea[:-2] | sea[1:-1] | sea[2:]
    by_sea = (sea[:, :-2] | sea[:, 1:-1] | sea[:, 2:]) & (near.surface.water <= SEA)
    return np.where(by_sea, ashore, _FAR), np.where(by_sea, -_FAR, -ashore)


def tidal(near: Closeup) -> Array:
    """From 0 to 1: how much water looks like the sea's, so that no line crosses a river's mouth."""
    return smoothstep(near.surface.water_level, _TIDE_M, 0).astype(np.float32)


def _from_zoom(world: World, look: Look, pixels: Pixels) -> Terrain:
    near = closeup_at(world, look, pixels)
    inland, is_sea = shores(near, pixels)[0], near.surface.water == SEA
    land = np.clip(inland + 0.5, 0, 1)
    top, floor = near.top.astype(np.float32), np.minimum(near.surface.height, 0) * is_sea
    pixel_m = max(near.pixel_m, FINEST_PIXEL_M)
    steepening = _CLOSE_STEEPENING * (pixel_m / FINEST_PIXEL_M) ** _CLOSE_EXPONENT
    steepening *= 1 + pixel_m / _DISTANT_M
    broad = Closeup(world, near.points, _BROAD * pixel_m).top.astype(np.float32)
    hollow = np.tanh((broad - top) * (steepening / pixel_m) / _HOLLOW_PIXELS)
    shade = np.zeros_like(top)
    if pixels.light is not None:
        per_radius = steepening / (1000 * world.radius_km)
        fine, large = pixels.steps(top) * per_radius, pixels.steps(broad) * per_radius
        # Massifs have a light of their own, and so have the gullies in a massif's shadow.
        ashore = 0.66 * hillshade(pixels, fine) + 0.36 * hillshade(pixels, 2 * large) - 0.1 * hollow
        ashore = within(ashore, _DEEPEST_SHADE) + 0.16 * hillshade(pixels, fine - large)
        shade = mix(hillshade(pixels, pixels.steps(floor) * (2 * per_radius)), ashore, land)
    channel = tidal(near) * (near.surface.water == RIVER) * _CHANNEL_M
    return Terrain(top + floor - channel, land, inland, near.steepness, shade, near, hollow)


class _FromCells:
    def __init__(self, world: World, look: Look, crags: bool) -> None:
        n = look.cells(world["elevation"].shape[-1])
        self._texture, self._shelves = _ground_textures(world, n, look.filter)
        self._noise = Noise(world.seed, world.radius_km)
        self._cell_km, pixel_km = np.pi / 2 / n * world.radius_km, look.pixel * world.radius_km
        self._finest_km = max(3 * pixel_km, self._cell_km / 16)
        self._crags = crags and look.filter == "auto" and self._finest_km <= 2 * self._cell_km
        self._crag_m = 15 * self._cell_km**0.6
        # Slopes flatten as they are measured over longer steps, so small scales exaggerate more.
        step_km = max(self._cell_km, 1.5 * pixel_km)
        self._steepening = 3.6 * step_km**0.6 / (1000 * world.radius_km)

    def __call__(self, pixels: Pixels) -> Terrain:
        height, shore, rugged = self._texture(pixels)
        inland = pixels.distance_inside(shore)
        land, rugged = np.clip(inland + 0.5, 0, 1), np.maximum(rugged, 0)
        if shelf := Subset((height > -_SHELF_M) & (land == 0)):
            # Beside deep water a cubic overshoots, and would line the shelf with false shoals.
            limit = self._shelves.sample(shelf.of(pixels.on_cube))[0]
            shelf.put(height, np.minimum(shelf.of(height), limit))
        if pixels.light is None:
            return Terrain(height, land, inland, rugged, np.zeros_like(height))
        # Water is level, so the sea floor's fall must not shade the land beside it.
        steps = pixels.steps(np.minimum(height, 0))
        if land.any():
            ashore = pixels.steps(self._with_crags(pixels, height, rugged * land))
            steps = mix(steps, ashore, land)
        return Terrain(height, land, inland, rugged, hillshade(pixels, steps * self._steepening))

    def _with_crags(self, pixels: Pixels, height: Array, rugged: Array) -> Array:
        height = np.maximum(height, 0)
        if self._crags:
            rough = Subset(rugged > 0)
            points, longest_km = rough.of(pixels.points), 2 * self._cell_km
            ridges = self._noise.ridged("crags", points, longest_km, self._finest_km, gain=0.42)
            rough.put(height, rough.of(height) + ridges * rough.of(rugged) * self._crag_m)
        return height


@shared
def _ground_textures(world: World, n: int, filter: str) -> tuple[Texture, Texture]:
    elevation = world["elevation"]
    height = coarsened(ice_surface(world), n)
    if n < elevation.shape[-1]:
        # A mean of heights would drown every low coast.
        shore = 2 * coarsened(elevation > 0, n) - 1
    else:
        shore = shore_level(elevation)
    cell_km = np.pi / 2 / n * world.radius_km
    above = np.maximum(height, 0)
    rugged = blurred(abs(above - blurred(above))) / np.float32(16 * cell_km**0.6)
    shelves = cube_texture(np.clip(height, -_SHELF_M, 0), filter=filter)
    return cube_texture(height, shore, np.minimum(rugged, 1.5), filter=filter), shelves


def land_texture(
    world: World, look: Look, fields: Sequence[Array], weights: Array | None = None
) -> Callable[[Pixels, Subset], Array]:
    """Read fields at some pixels. Only cells on land count, or as `weights` has it."""
    n, counts = look.cells(world.resolution), world["elevation"] > 0 if weights is None else weights
    weight = coarsened(counts, n)

    def weighted(field: Array) -> Array:
        return coarsened(field * (counts if field.shape == counts.shape else weight), n)

    channels = in_parallel(weighted, fields)
    # Bicubic weights can be negative, and their sum near zero.
    filter = {"auto": "anisotropic", "bicubic": "bilinear"}.get(look.filter, look.filter)
    texture = cube_texture(*channels, weight, filter=filter)

    def read(pixels: Pixels, subset: Subset) -> Array:
        sums = texture.sample(subset.of(pixels.on_cube))
        return sums[:-1] / np.maximum(sums[-1], 1e-6)

    return read


def coarsened(values: Array, n: int) -> Array:
    """A field as float32, averaged onto a grid of `n` if its own is finer."""
    values = values.astype(np.float32, copy=False)
    return values if values.shape[-1] <= n else resample(values, n)


def hillshade(pixels: Pixels, steps: Array) -> Array:
    """Light and shadow from steps of height across and down, in radii and already exaggerated."""
    assert pixels.light is not None
    right, down = pixels.slopes(steps[0], steps[1])
    steepness = np.sqrt(right * right + down * down)
    facing = -(right * pixels.light[0] + down * pixels.light[1])
    # Gentle slopes count for more than their share, and steep ones darken whichever way they face.
    return (facing - 0.18 * steepness) / np.sqrt((steepness + 0.12) * (steepness + 1.6))


def shaded(colour: Array, shade: Array) -> Array:
    """Cool shadows and warm lights, as on a painted map."""
    colour = colour * (1 + (1 - _SHADOW) * np.clip(1.25 * shade, -1, 0))
    return mix(colour, _SUNLIT, 0.75 * np.maximum(shade, 0))


def outline(inside: Array, pen: float) -> Array:
    """The ink of a fine line along a shore, from each pixel's distance inside it."""
    return np.clip(0.5 + max(pen, 1) / 2 - abs(inside + 0.3), 0, 1)
