"""Globes: a lit sphere with its air, seen from far away."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from worldgen.compute.arrays import Array
from worldgen.core.errors import WorldgenError
from worldgen.core.files import PathLike
from worldgen.dataset import Dataset
from worldgen.render.cartography.graticule import with_graticule
from worldgen.render.cartography.page import SPACE, Page
from worldgen.render.cartography.view import (
    check_place,
    check_side,
    check_world,
    choose_view,
    facing,
    is_locked,
    turned,
)
from worldgen.render.layers import Layer, Look, make_layer, pen_for
from worldgen.render.sampling.pixels import Pixels, Subset
from worldgen.render.sampling.tiles import draw_tiles
from worldgen.render.sunlight import AIR_DEPTH, charted, halo, photographed
from worldgen.sphere.geometry import dot, from_lat_lon

RADIUS = 0.47  # of the picture's side
_USUAL_SUN = from_lat_lon(15, -20)  # over the viewer's left shoulder


def render_globe(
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
    """Draw a layer, or any field by its name, on a globe in a square of `size` pixels.

    The view is from above `lat` and `lon`, by default on the side with most land. `sun` is the
    latitude and longitude where the sun is overhead; a locked planet's is over 0 N 0 E. With a
    `texture`, `world` may be None. The other arguments are those of `render_map`.
    """
    if world is not None:
        check_world(world)
    globe = Globe(size, hillshade, graticule, legend, title, transparent)
    view = choose_view(world, lat, lon)
    sunwards = sun_seen_from(view, sun)
    look = globe.look(month, clouds, filter)
    drawn = make_layer(world, layer, look, texture)
    if sun is None and drawn.natural and is_locked(world):
        sunwards = sun_seen_from(view, (0, 0))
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

    size: int
    hillshade: bool
    graticule: bool
    legend: bool
    title: str | None
    transparent: bool

    def __post_init__(self) -> None:
        check_side("The size", self.size)

    def look(self, month: int | None, clouds: bool, filter: str) -> Look:
        pixel, pen = 1 / (RADIUS * self.size), pen_for(2 * self.size)
        return Look(pixel, pen, month=month, clouds=clouds, filter=filter)

    def draw(self, layer: Layer, look: Look, view: tuple[float, float], sun: Array) -> Image.Image:
        radius, rotation = RADIUS * self.size, facing(*view).astype(np.float32)
        sun = sun.astype(np.float32)

        def shade(y: Array, x: Array) -> tuple[Array, Array] | None:
            right, up = (x - self.size / 2) / radius, (self.size / 2 - y[:, None]) / radius
            right, up = np.broadcast_arrays(right.astype(np.float32), up.astype(np.float32))
            out = np.sqrt(right * right + up * up)
            if out.min() > 1 + AIR_DEPTH + 1 / radius:
                return None
            cover = np.clip((1 - out) * radius + 0.5, 0, 1)
            light, opacity = np.zeros((3, *out.shape), np.float32), cover.copy()
            if cover.any():
                light = cover * self._ground(
                    layer, look, rotation, _normals(right, up, radius), sun
                )
            if limb := Subset((cover < 1) & (out < 1 + AIR_DEPTH)):
                glow, density = halo(limb.of(right), limb.of(up), limb.of(out), sun, layer.natural)
                clear = 1 - limb.of(cover)
                limb.put(light, limb.of(light) + glow * clear)
                limb.put(opacity, limb.of(cover) + density * clear)
            if self.transparent:
                return light / np.maximum(opacity, 1e-6), opacity
            return light, np.clip(light.max(axis=0) * 400, cover, 1)

        size = self.size, self.size
        page = Page(size, self.title, layer if self.legend else None, SPACE, self.transparent)
        draw_tiles(page.image, *size, shade, page.corner)
        return page.image

    def _ground(
        self, layer: Layer, look: Look, rotation: Array, normal: Array, sun: Array
    ) -> Array:
        pixels = Pixels(turned(rotation, normal))
        normal = np.where(pixels.on_ground, normal, 0)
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
            return photographed(colour, water, normal, sun)
        return charted(colour, normal, sun, has_night=not np.allclose(sun, _USUAL_SUN))


def _normals(right: Array, up: Array, radius: float) -> Array:
    """The sphere's normals, NaN off it. It is a shade too large, to fill the limb's part pixels."""
    right, up = (part * (radius / (radius + 0.51)) for part in (right, up))
    with np.errstate(invalid="ignore"):
        near = np.sqrt(1 - right * right - up * up)
    return np.stack([near, right + 0 * near, up + 0 * near])
