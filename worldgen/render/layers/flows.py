"""Winds and currents as streamlines, over their speed."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.dataset import Dataset
from worldgen.raster.pixels import Pixels
from worldgen.render.cartography.streamlines import streamlines
from worldgen.render.colour import blended, inked, rgb
from worldgen.render.layers.charts import INK, PLAIN_LAND, number_colours, on_ground
from worldgen.render.layers.layer import Layer, Look, Paint
from worldgen.render.layers.scales import even_scale
from worldgen.sphere.geometry import east_north, length, tangent_part
from worldgen.sphere.grid import Grid, locate
from worldgen.sphere.interpolate import Interpolator
from worldgen.sphere.resample import resample
from worldgen.surface.base import Surface

WIND_SPEED = even_scale(
    "Wind speed (m/s)",
    "#f6f5e9 #d9ecd0 #a9d9c6 #86bfd6 #8f9fd6 #bb88c6 #dc7794",
    (0, 2, 4, 6, 8, 10, 12),
)
CURRENT_SPEED = even_scale(
    "Current speed (m/s)",
    "#0f2a52 #17467d #1f6ba0 #2f95b0 #62bfae #c4e3a4",
    (0, 0.02, 0.05, 0.1, 0.2, 0.5),
)


def winds(surface: Surface, look: Look, *, arrows: bool = True) -> Layer:
    world = surface.world
    velocity = _smooth_flow(world, "wind", look)
    ground, speed = surface.terrain(), number_colours(length(velocity), WIND_SPEED, look)
    parts = [Interpolator(part) for part in velocity]
    lines = (
        streamlines(lambda points: _read(parts, points), look, slow=0.3, fast=7)
        if arrows
        else _blank
    )

    def paint(pixels: Pixels) -> Paint:
        terrain = ground(pixels)
        colour = on_ground(speed(pixels) * (1 - 0.2 * terrain.land), terrain, look)
        return Paint(inked(colour, INK, 0.85 * lines(pixels)))

    return Layer("Winds", paint, [WIND_SPEED])


def currents(surface: Surface, look: Look, *, arrows: bool = True) -> Layer:
    world = surface.world
    velocity = _smooth_flow(world, "current", look)
    ground, speed = surface.terrain(), number_colours(length(velocity), CURRENT_SPEED, look)
    parts, elevation = [Interpolator(part) for part in velocity], Interpolator(world["elevation"])

    def at_sea(points: Array) -> Array:
        return _read(parts, points) * (elevation.nearest(locate(points)) <= 0)

    lines = streamlines(at_sea, look, slow=0.003, fast=0.25) if arrows else _blank

    def paint(pixels: Pixels) -> Paint:
        terrain = ground(pixels)
        sea = blended(speed(pixels), rgb("#eef7ff"), 0.7 * lines(pixels))
        return Paint(on_ground(blended(sea, rgb(PLAIN_LAND), terrain.land), terrain, look))

    return Layer("Currents", paint, [CURRENT_SPEED])


def yearly(months: Array, month: int | None) -> Array:
    return months.mean(axis=0) if month is None else months[month - 1]


def flow(world: Dataset, name: str, month: int | None) -> Array:
    """The wind or the current on the climate grid, `(3, 6, n, n)`."""
    east, north = (yearly(world[f"coarse_{name}_{way}"], month) for way in ("east", "north"))
    to_east, to_north = east_north(Grid(east.shape[-1]).points)
    return east * to_east + north * to_north


def _blank(pixels: Pixels) -> Array:
    return np.zeros(pixels.shape, np.float32)


def _smooth_flow(world: Dataset, name: str, look: Look) -> Array:
    return np.stack([resample(part, 128) for part in flow(world, name, look.month)])


def _read(parts: list[Interpolator], points: Array) -> Array:
    sites = locate(points)
    return tangent_part(np.stack([part.linear(sites) for part in parts]), points)
