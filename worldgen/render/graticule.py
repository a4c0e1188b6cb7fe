"""Parallels and meridians."""

from collections.abc import Iterator

import numpy as np

from worldgen.render.canvas import Canvas
from worldgen.render.colour import mix, rgb
from worldgen.render.layers import Look
from worldgen.render.pixels import Pixels
from worldgen.sphere.geometry import Array, to_lat_lon

_SPACINGS_DEG = (0.1, 0.25, 0.5, 1, 2, 5, 10, 15, 30)
_ON_LIGHT, _ON_DARK = rgb("#1c2b3a"), rgb("#aab9c8")


def spacing_for(look: Look) -> float:
    wanted = np.degrees(min(look.reach, np.pi)) / 6
    return next((spacing for spacing in _SPACINGS_DEG if spacing >= wanted), 30)


def with_graticule(colour: Array, pixels: Pixels, look: Look) -> Array:
    _, y, x, y_across, x_across, y_down, x_down = pixels.on_map
    spacing = spacing_for(look)

    def lines(degrees: Array, degrees_per_pixel: Array) -> Array:
        away = abs(degrees - spacing * np.rint(degrees / spacing)) / (degrees_per_pixel + 1e-12)
        return np.clip(0.45 * look.pen + 0.5 - away, 0, 1)

    lat, from_pole = 90 - 180 * y, 180 * np.minimum(y, 1 - y)
    parallels = lines(lat, 180 * np.hypot(y_across, y_down)) * (from_pole > spacing / 2)
    per_pixel = 360 * np.hypot(x_across, x_down)
    # Meridians fade where they crowd together.
    meridians = lines(360 * x - 180, per_pixel) * np.clip(
        spacing / (per_pixel + 1e-12) / 8 - 0.5, 0, 1
    )
    ink = mix(_ON_DARK, _ON_LIGHT, np.clip((colour[1] - 0.08) * 12, 0, 1))
    return mix(
        colour, ink, np.maximum(parallels, meridians) * (0.16 + 0.4 * np.minimum(colour[1], 0.6))
    )


def graticule_labels(canvas: Canvas, look: Look) -> Iterator[tuple[float, float, str, str]]:
    """The x, y, text and Pillow anchor of each label: at a full map's edges, or else across it."""
    spacing, inset = spacing_for(look), 5 * look.pen
    column = inset if canvas.is_full else canvas.width / 2 + inset
    row = canvas.height - inset if canvas.is_full else canvas.height * 0.53
    y, x = np.arange(canvas.height) + 0.5, np.arange(canvas.width) + 0.5
    lat = to_lat_lon(canvas.points(y, np.full_like(y, column)))[0]
    for at, degrees in _crossings(lat, spacing):
        if degrees or canvas.is_full:
            yield column, at - inset / 2, degrees_text(degrees, "N", "S"), "ls"
    lon = to_lat_lon(canvas.points(np.full_like(x, row), x))[1]
    for at, degrees in _crossings(lon, spacing):
        yield at + inset, row, degrees_text(degrees, "E", "W"), "ls"


def _crossings(degrees: Array, spacing: float) -> Iterator[tuple[int, float]]:
    band = np.floor(degrees / spacing)
    turn = round(360 / spacing)
    for at in np.flatnonzero(np.isin(abs(np.diff(band)), (1, turn - 1))):
        wraps = abs(band[at + 1] - band[at]) > 1
        yield int(at) + 1, 180 if wraps else max(band[at], band[at + 1]) * spacing


def degrees_text(degrees: float, positive: str, negative: str) -> str:
    side = "" if round(abs(degrees), 6) in (0, 180) else positive if degrees > 0 else negative
    return f"{abs(degrees):g}°{side}"
