"""Globes: a lit sphere with its air, seen from far away."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PIL import Image

from worldgen.compute.arrays import Array
from worldgen.compute.lazy import once
from worldgen.core.errors import WorldgenError
from worldgen.core.files import PathLike
from worldgen.dataset import Dataset
from worldgen.raster import frames
from worldgen.raster.frame import Block
from worldgen.raster.pixels import Pixels, Subset
from worldgen.raster.projections import facing, turned
from worldgen.render.cartography.graticule import with_graticule
from worldgen.render.cartography.page import SPACE, Page
from worldgen.render.cartography.view import check_place, check_side, choose_view, is_locked
from worldgen.render.layers import Layer, Look, make_layer, pen_for
from worldgen.render.output.blocks import paste_block
from worldgen.render.sunlight import AIR_DEPTH, Air, charted, halo, photographed, regolith, shadows
from worldgen.sphere.geometry import dot, from_lat_lon, normalised
from worldgen.sphere.seams import Seamless
from worldgen.surface.grid import GridSurface

RADIUS = 0.47  # of the picture's side
_LIMB_PIXELS = 0.51
_STRIP = 128, 1024  # rows and columns: low blocks can be cut close to the disc
_USUAL_SUN = from_lat_lon(15, -20)  # over the viewer's left shoulder
_GIBBOUS_SUN = from_lat_lon(12, -46)  # bare ground shows its relief only near the terminator


def draw_globe(
    world: Dataset | None,
    layer: str = "satellite",
    *,
    lat: float | None = None,
    lon: float | None = None,
    size: int = 1024,
    sun: Sequence[float] | None = None,
    month: int | None = None,
    clouds: bool = False,
    hillshade: bool = True,
    texture: PathLike | None = None,
    filter: str = "auto",
    graticule: bool = False,
    legend: bool = False,
    title: str | None = None,
    transparent: bool = False,
) -> Image.Image:
    """The options are those of `render_globe`."""
    globe = Globe(world, size, hillshade, graticule, legend, title, transparent)
    view = choose_view(world, lat, lon)
    sunwards = sun_seen_from(view, sun)
    look = globe.look(month, clouds, filter)
    surface = None if world is None else GridSurface(world, look.pixel, filter)
    drawn = make_layer(surface, layer, look, texture)
    if sun is None and drawn.natural and is_locked(world):
        sunwards = sun_seen_from(view, (0, 0))
    elif sun is None and drawn.solid:
        sunwards = _GIBBOUS_SUN
    return globe.draw(drawn, look, view, sunwards)


def sun_seen_from(view: tuple[float, float], sun: Sequence[float] | None) -> Array:
    """The direction of the sun: towards the viewer, rightwards and up."""
    if sun is None:
        return _USUAL_SUN
    if np.shape(sun) != (2,):
        raise WorldgenError("The sun's place is two numbers: latitude and longitude, in degrees.")
    check_place(sun[0], sun[1], "The sun's ")
    return facing(*view).T @ from_lat_lon(sun[0], sun[1])


@dataclass(frozen=True)
class Globe:
    """What stays the same from one frame of a globe to the next."""

    world: Dataset | None
    size: int
    hillshade: bool
    graticule: bool
    legend: bool
    title: str | None
    transparent: bool

    def __post_init__(self) -> None:
        check_side("The size", self.size)

    @cached_property
    def air(self) -> Air:
        return Air.of(self.world)

    def look(self, month: int | None, clouds: bool, filter: str) -> Look:
        pixel, pen = 1 / (RADIUS * self.size), pen_for(2 * self.size)
        return Look(pixel, pen, month=month, clouds=clouds, filter=filter)

    def draw(self, layer: Layer, look: Look, view: tuple[float, float], sun: Array) -> Image.Image:
        radius, sun = RADIUS * self.size, sun.astype(np.float32)
        # The sphere is a shade too large, so that pixels which the limb crosses have ground.
        frame = frames.globe(*view, self.size, radius + _LIMB_PIXELS)
        rotation, size = frame.rotation.astype(np.float32), (self.size, self.size)
        page = Page(size, self.title, layer if self.legend else None, SPACE, self.transparent)

        def paint(block: Block) -> None:
            if not (block := _within_air(block, radius)).columns:
                return
            plane = (part.astype(np.float32) for part in frame.plane(block.y[:, None], block.x))
            x, y = np.broadcast_arrays(*plane)
            right, up = (part * (1 + _LIMB_PIXELS / radius) for part in (x, y))
            out = np.sqrt(right * right + up * up)
            cover = np.clip((1 - out) * radius + 0.5, 0, 1)
            light, opacity = np.zeros((3, *out.shape), np.float32), cover.copy()
            if cover.any():
                normals = frame.projection.inverse(x, y)
                light = cover * self._ground(layer, look, rotation, normals, sun)
            if limb := Subset((cover < 1) & (out < 1 + AIR_DEPTH)):
                haze, density = halo(
                    limb.of(right), limb.of(up), limb.of(out), sun, layer.natural, self.air
                )
                clear = 1 - limb.of(cover)
                limb.put(light, limb.of(light) + haze * clear)
                limb.put(opacity, limb.of(cover) + density * clear)
            if self.transparent:
                light = light / np.maximum(opacity, 1e-6)
            else:
                opacity = np.clip(light.max(axis=0) * 400, cover, 1)
            paste_block(page.image, page.corner, block, light, opacity)

        frame.each_block(paint, shape=_STRIP)
        return page.image

    def _ground(
        self, layer: Layer, look: Look, rotation: Array, normal: Array, sun: Array
    ) -> Array:
        pixels = Pixels(turned(rotation, normal))
        normal = np.where(pixels.on_ground, normal, 0)
        if layer.solid:
            return self._bare_ground(layer, look, pixels, rotation, normal, sun)
        if self.hillshade:
            sunwards = rotation @ sun
            right, down = pixels.slopes(dot(pixels.across, sunwards), dot(pixels.down, sunwards))
            # Relief fades only just under the sun, and not over the whole noon side.
            boost = 1 / np.sqrt(right * right + down * down + 0.04)
            pixels.light = right * boost, down * boost
        colour, water = layer.paint(pixels)
        if self.graticule:
            colour = with_graticule(colour, pixels, look)
        if layer.natural:
            return photographed(colour, water, normal, sun, self.air)
        return charted(colour, normal, sun, not np.allclose(sun, _USUAL_SUN), self.air)

    def _bare_ground(
        self, layer: Layer, look: Look, pixels: Pixels, rotation: Array, normal: Array, sun: Array
    ) -> Array:
        assert layer.solid is not None and self.world is not None
        colour, (height, glow) = layer.paint(pixels).colour, layer.solid(pixels)
        if self.graticule:
            colour = with_graticule(colour, pixels, look)
        tilted, shadow = normal, np.zeros_like(height)
        if self.hillshade:
            rightwards, downwards = pixels.slopes(*pixels.steps(height * layer.radii_per_m))
            right = normalised(pixels.across)
            down = normalised(pixels.down - right * dot(pixels.down, right))
            uphill = turned(rotation.T, right * rightwards + down * downwards)
            tilted = normalised(normal - uphill)
            shadow = shadows(pixels.points, rotation @ sun, _heights(self.world), layer.radii_per_m)
        if glow is None:
            return regolith(colour, normal, tilted, sun, shadow, self.air)
        return regolith(np.maximum(colour - glow, 0), normal, tilted, sun, shadow, self.air) + glow


def _within_air(block: Block, radius: float) -> Block:
    """Without the columns that show only empty space."""
    middle, outer = block.frame.width / 2, radius * (1 + AIR_DEPTH) + 1
    half = np.sqrt(max(outer**2 - abs(block.y - middle).min() ** 2, 0))
    first, stop = int(middle - half), int(middle + half) + bool(half)
    return replace(
        block, columns=range(max(first, block.columns.start), min(stop, block.columns.stop))
    )


@once
def _heights(world: Dataset) -> Seamless:
    return Seamless(world["elevation"])
