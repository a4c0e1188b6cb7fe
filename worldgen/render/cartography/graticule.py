"""Parallels and meridians."""

from collections.abc import Iterator

import numpy as np

from worldgen.compute.arrays import Array, PointValues, Raster
from worldgen.compute.curves import mix
from worldgen.raster.frame import Frame
from worldgen.raster.pixels import Pixels, Subset
from worldgen.render.colour import blended, inked, palette
from worldgen.render.layers import Look
from worldgen.sphere.geometry import to_lat_lon

_SPACINGS_DEG = (0.1, 0.25, 0.5, 1, 2, 5, 10, 15, 30)
_ON_LIGHT, _ON_DARK = palette("#1c2b3a"), palette("#aab9c8")


def spacing_for(look: Look) -> float:
    wanted = np.degrees(min(look.reach, np.pi)) / 6
    return next((spacing for spacing in _SPACINGS_DEG if spacing >= wanted), 30)


def with_graticule(colour: Array, pixels: Pixels, look: Look) -> Array:
    ruled, line = pixels.once((_lines, look.pen), lambda _: _marked(_lines(pixels, look)))
    colour = colour.astype(np.float32, order="C")
    under = ruled.of(colour)
    is_light = np.clip((under[1] - 0.08) * 12, 0, 1)
    ruled.blend(colour, blended(_ON_DARK, _ON_LIGHT, is_light), line * mix(0.14, 0.5, is_light))
    return colour


def _marked(ink: Raster) -> tuple[Subset, PointValues]:
    return (marked := Subset(ink > 0)), marked.of(ink)


def _lines(pixels: Pixels, look: Look) -> Array:
    _, y, x, y_across, x_across, y_down, x_down = pixels.on_map
    spacing = spacing_for(look)

    def lines(degrees: Array, degrees_per_pixel: Array) -> Array:
        away = abs(degrees - spacing * np.rint(degrees / spacing)) / (degrees_per_pixel + 1e-12)
        return np.clip(0.45 * look.pen + 0.5 - away, 0, 1)

    lat, from_pole = 90 - 180 * y, 180 * np.minimum(y, 1 - y)
    parallels = lines(lat, 180 * np.sqrt(y_across**2 + y_down**2)) * (from_pole > spacing / 2)
    per_pixel = 360 * np.sqrt(x_across**2 + x_down**2)
    # Meridians fade where they crowd together.
    meridians = lines(360 * x - 180, per_pixel) * np.clip(
        spacing / (per_pixel + 1e-12) / 8 - 0.5, 0, 1
    )
    return np.maximum(parallels, meridians)


def draw_outline(colour: Array, pixels: Pixels, opacity: Raster) -> None:
    """A line round the map, without which ice would melt into the paper."""

    def line(_: Pixels) -> tuple[Subset, PointValues]:
        across, down = np.gradient(opacity)
        return _marked(np.minimum(1.3 * np.sqrt(across * across + down * down), 0.65))

    edge, ink = pixels.once(draw_outline, line)
    edge.put(colour, inked(edge.of(colour), _ON_LIGHT, ink))


def graticule_labels(
    frame: Frame, look: Look, border: float = 0
) -> Iterator[tuple[float, float, str, str]]:
    """The x, y, text and Pillow anchor of each label: at a full map's edges, or else across it."""
    spacing, inset = spacing_for(look), 5 * look.pen + border
    width, height = frame.width, frame.height
    column = inset if frame.is_full else width / 2 + inset
    y = np.arange(height) + 0.5
    for at, degrees in _crossings(to_lat_lon(frame.points(y, np.full_like(y, column)))[0], spacing):
        if degrees or frame.is_full:
            yield column, at - 2.5 * look.pen, degrees_text(degrees, "N", "S"), "ls"
    x = np.arange(width) + 0.5
    y, anchor = np.full_like(x, height - inset if frame.is_full else height * 0.53), "ls"
    if abs(frame.points(np.array([height / 2]), np.array([width / 2]))[2, 0]) > 0.97:
        # Meridians fan out from a pole, so their labels go round it.
        angle, radius, anchor, inset = np.linspace(0.1, 6.4, 4 * width), min(width, height), "mm", 0
        y, x = height / 2 + 0.46 * radius * np.sin(angle), width / 2 + 0.46 * radius * np.cos(angle)
    for at, degrees in _crossings(to_lat_lon(frame.points(y, x))[1], spacing):
        yield x[at] + min(inset, 5 * look.pen), y[at], degrees_text(degrees, "E", "W"), anchor


def _crossings(degrees: Array, spacing: float) -> Iterator[tuple[int, float]]:
    band = np.floor(degrees / spacing)
    turn = round(360 / spacing)
    for at in np.flatnonzero(np.isin(abs(np.diff(band)), (1, turn - 1))):
        wraps = abs(band[at + 1] - band[at]) > 1
        yield int(at) + 1, 180 if wraps else max(band[at], band[at + 1]) * spacing


def degrees_text(degrees: float, positive: str, negative: str) -> str:
    side = "" if round(abs(degrees), 6) in (0, 180) else positive if degrees > 0 else negative
    return f"{abs(degrees):g}°{side}"
