"""What most layers stand on: heights, shores and hillshade, pixel by pixel."""

from collections.abc import Callable, Sequence
from functools import partial
from math import sqrt
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep, within
from worldgen.compute.jit import Scalar, kernel
from worldgen.compute.threads import in_parallel
from worldgen.dataset import Dataset
from worldgen.render.colour import mix, palette
from worldgen.render.layers.layer import Look
from worldgen.render.sampling.pixels import Pixels, Subset
from worldgen.render.sampling.sharing import shared
from worldgen.render.sampling.texture import Texture, cube_texture, for_weights
from worldgen.sphere.calculus import blurred
from worldgen.sphere.geometry import normalised
from worldgen.sphere.grid import flat_input
from worldgen.sphere.noise.fractal import Noise
from worldgen.sphere.resample import resample
from worldgen.surface.closeup import Closeup
from worldgen.surface.heights import ice_surface
from worldgen.surface.shore import shore_level
from worldgen.surface.zoom.ground import zoom_of
from worldgen.surface.zoom.surface import FINEST_PIXEL_M, RIVER, SEA

_SHADOW, _SUNLIT = palette("#4c5068", "#fffbe8").T.copy()
_SHADOW_GAIN, _SUN_GAIN = np.array([1.25, 0.75], np.float32)
_GENTLE, _STEEP, _STEEP_DARK = np.array([0.12, 1.6, 0.18], np.float32)  # slopes, and shade for one
_TINY = np.float32(1e-18)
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

    def __init__(self, world: Dataset, look: Look, *, crags: bool = False) -> None:
        if look.closeup:
            zoom_of(world)  # now it has all threads, and the picture can reuse what it frees
        self._key = Topography, look.pixel, crags and not look.closeup
        self._read = (
            partial(_from_zoom, world, look) if look.closeup else _FromCells(world, look, crags)
        )

    def __call__(self, pixels: Pixels) -> Terrain:
        return pixels.once(self._key, self._read)


def closeup_at(world: Dataset, look: Look, pixels: Pixels) -> Closeup:
    """The zoom's ground under a block, worked out once for all who ask."""

    def near(pixels: Pixels) -> Closeup:
        points, on_ground = pixels.given.astype(float), pixels.on_ground
        if not on_ground.all():
            points[:, ~on_ground] = points[:, on_ground][:, :1] if on_ground.any() else 1
        return Closeup(world, normalised(points), 1000 * world.radius_km * look.pixel)

    return pixels.once((Closeup, look.pixel), near)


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


def _from_zoom(world: Dataset, look: Look, pixels: Pixels) -> Terrain:
    near = closeup_at(world, look, pixels)
    inland, is_sea = shores(near, pixels)[0], near.surface.water == SEA
    land = np.clip(inland + 0.5, 0, 1)
    top, floor = near.top, np.minimum(near.surface.height, 0) * is_sea
    pixel_m = max(near.pixel_m, FINEST_PIXEL_M)
    steepening = _CLOSE_STEEPENING * (pixel_m / FINEST_PIXEL_M) ** _CLOSE_EXPONENT
    steepening *= 1 + pixel_m / _DISTANT_M
    per_radius, is_lit = steepening / (1000 * world.radius_km), pixels.light is not None
    shade = hollow = np.zeros_like(top)
    if is_lit and is_sea.any():
        shade = hillshade(pixels, pixels.steps(floor), 2 * per_radius)
    if land.any():
        broad = Closeup(world, near.points, _BROAD * pixel_m).top
        hollow = np.tanh((broad - top) * (steepening / pixel_m) / _HOLLOW_PIXELS)
    if is_lit and land.any():
        fine, large = pixels.steps(top), pixels.steps(broad)
        # Massifs have a light of their own, and so have the gullies in a massif's shadow.
        ashore = 0.66 * hillshade(pixels, fine, per_radius) - 0.1 * hollow
        ashore = within(ashore + 0.36 * hillshade(pixels, large, 2 * per_radius), _DEEPEST_SHADE)
        shade = mix(shade, ashore + 0.16 * hillshade(pixels, fine - large, per_radius), land)
    channel = tidal(near) * (near.surface.water == RIVER) * _CHANNEL_M
    return Terrain(top + floor - channel, land, inland, near.steepness, shade, near, hollow)


class _FromCells:
    def __init__(self, world: Dataset, look: Look, crags: bool) -> None:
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
        land, rugged = np.clip(inland + 0.5, 0, pixels.on_ground), np.maximum(rugged, 0)
        if shelf := Subset((height > -_SHELF_M) & (land == 0)):
            # Beside deep water a cubic overshoots, and would line the shelf with false shoals.
            limit = self._shelves(pixels, shelf)[0]
            shelf.put(height, np.minimum(shelf.of(height), limit))
        if pixels.light is None:
            return Terrain(height, land, inland, rugged, np.zeros_like(height))
        # Water is level, so the sea floor's fall must not shade the land beside it.
        steps = pixels.steps(np.minimum(height, 0))
        if land.any():
            ashore = pixels.steps(self._with_crags(pixels, height, rugged * land))
            steps = mix(steps, ashore, land)
        return Terrain(height, land, inland, rugged, hillshade(pixels, steps, self._steepening))

    def _with_crags(self, pixels: Pixels, height: Array, rugged: Array) -> Array:
        height = np.maximum(height, 0)
        if self._crags:
            rough = Subset(rugged > 0)
            points, longest_km = rough.of(pixels.points), 2 * self._cell_km
            ridges = self._noise.ridged("crags", points, longest_km, self._finest_km, gain=0.42)
            rough.put(height, rough.of(height) + ridges * rough.of(rugged) * self._crag_m)
        return height


@shared
def _ground_textures(world: Dataset, n: int, filter: str) -> tuple[Texture, Texture]:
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
    world: Dataset, look: Look, fields: Sequence[Array], weights: Array | None = None
) -> Callable[[Pixels, Subset], Array]:
    """Read fields at some pixels. Only cells on land count, or as `weights` has it."""
    n, counts = look.cells(world.resolution), world["elevation"] > 0 if weights is None else weights
    weight = coarsened(counts, n)

    def weighted(field: Array) -> Array:
        return coarsened(field * (counts if field.shape == counts.shape else weight), n)

    channels = in_parallel(weighted, fields)
    texture = cube_texture(*channels, weight, filter=for_weights(look.filter))

    def read(pixels: Pixels, subset: Subset) -> Array:
        sums = texture(pixels, subset)
        return sums[:-1] / np.maximum(sums[-1], 1e-6)

    return read


def coarsened(values: Array, n: int) -> Array:
    """A field as float32, averaged onto a grid of `n` if its own is finer."""
    values = values.astype(np.float32, copy=False)
    return values if values.shape[-1] <= n else resample(values, n)


def hillshade(pixels: Pixels, steps: Array, scale: float) -> Array:
    """Light and shadow from steps of height across and down, which `scale` turns into radii."""
    assert pixels.light is not None
    shade, lamp = np.empty(pixels.shape, np.float32), pixels.once(_lamp, _lamp)
    across, down = pixels.across.reshape(3, -1), pixels.down.reshape(3, -1)
    _hillshade(steps.reshape(2, -1), np.float32(scale), across, down, lamp, shade.ravel())
    return shade


def _lamp(pixels: Pixels) -> Array:
    return np.stack(
        [np.full(pixels.shape, part, np.float32).ravel() for part in pixels.light or ()]
    )


@kernel
def _hillshade(steps: Array, scale: Scalar, a: Array, b: Array, lamp: Array, shade: Array) -> None:
    """Fill `shade`, `(count,)`, for pixels with sides `a` and `b`, `(3, count)`, and their `light`.

    The slopes are those of `Pixels.slopes`.
    """
    for i in range(shade.size):
        aa = a[0, i] * a[0, i] + a[1, i] * a[1, i] + a[2, i] * a[2, i] + _TINY
        ab = a[0, i] * b[0, i] + a[1, i] * b[1, i] + a[2, i] * b[2, i]
        bb = b[0, i] * b[0, i] + b[1, i] * b[1, i] + b[2, i] * b[2, i]
        right = steps[0, i] * scale / sqrt(aa)
        down = (
            (steps[1, i] - steps[0, i] * (ab / aa)) * scale / sqrt(max(bb - ab * (ab / aa), _TINY))
        )
        steepness = sqrt(right * right + down * down)
        facing = -(right * lamp[0, i] + down * lamp[1, i])
        # Gentle slopes count for more than their share, and steep ones darken any way they face.
        shade[i] = (facing - _STEEP_DARK * steepness) / sqrt(
            (steepness + _GENTLE) * (steepness + _STEEP)
        )


def shaded(colour: Array, shade: Array) -> Array:
    """Cool shadows and warm lights, as on a painted map."""
    result = np.empty(colour.shape, np.float32)
    _shaded(flat_input(colour).reshape(3, -1), flat_input(shade), result.reshape(3, -1))
    return result


@kernel
def _shaded(colour: Array, shade: Array, result: Array) -> None:
    """Fill `result` from `colour`, both `(3, count)`, and `shade`, from -1 to 1."""
    zero, one = np.float32(0), np.float32(1)
    for channel in range(3):
        for i in range(shade.size):
            shadow = min(max(-_SHADOW_GAIN * shade[i], zero), one)
            light = colour[channel, i] * (one - (one - _SHADOW[channel]) * shadow)
            result[channel, i] = light + (_SUNLIT[channel] - light) * _SUN_GAIN * max(
                shade[i], zero
            )


def outline(inside: Array, pen: float) -> Array:
    """The ink of a fine line along a shore, from each pixel's distance inside it."""
    return np.clip(0.5 + max(pen, 1) / 2 - abs(inside + 0.3), 0, 1)
