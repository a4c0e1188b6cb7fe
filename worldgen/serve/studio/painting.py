"""Brush strokes on the sphere, as the picture of an edit."""

from collections.abc import Sequence
from functools import cache
from io import BytesIO
from itertools import pairwise

import numpy as np
from PIL import Image

from worldgen.compute.arrays import Array, Mask, Points
from worldgen.serve.studio.document import PAINTS, Stroke
from worldgen.sphere.geometry import from_lat_lon
from worldgen.terrain.drawn.paint import COLOURS, DRAWING_GRID

WIDTH = 4 * DRAWING_GRID.n  # so that a pixel is a cell of the grid on which worlds keep edits
_PIXEL = 2 * np.pi / WIDTH
_LEAST_RADIUS = 0.71 * _PIXEL  # half a pixel's diagonal: a thinner line would break up


class Canvas:
    """An equirectangular picture. It paints only the strokes that it does not have yet."""

    def __init__(self) -> None:
        self._strokes: Sequence[Stroke] = ()
        self._paints = np.zeros((WIDTH // 2, WIDTH), np.uint8)
        self._png: bytes | None = None

    def png(self, strokes: Sequence[Stroke]) -> bytes | None:
        """The strokes in their paints' colours, or None if they leave no paint."""
        if strokes == self._strokes:
            return self._png
        if strokes[: len(self._strokes)] != self._strokes:
            self._strokes = ()
            self._paints.fill(0)
        for stroke in strokes[len(self._strokes) :]:
            paint(self._paints, stroke)
        self._strokes, self._png = strokes, _encoded(self._paints) if self._paints.any() else None
        return self._png


def paint(paints: Array, stroke: Stroke) -> None:
    """Give the stroke's paint to each pixel whose centre is within its radius of its path."""
    radius = max(np.radians(stroke.radius_deg), _LEAST_RADIUS)
    points = from_lat_lon(*np.transpose(stroke.points)).T.astype(float)
    lat, lon = _pixel_centres()
    for start, end in pairwise([points[0], *points]):
        rows, columns = _window(end, radius + np.arccos(np.clip(start @ end, -1, 1)))
        near = _near_arc(lat[rows, None], lon[columns], start, end, radius)
        window = np.ix_(rows, columns)
        paints[window] = np.where(near, PAINTS.index(stroke.paint), paints[window])


@cache
def _pixel_centres() -> tuple[Array, Array]:
    along = (np.arange(WIDTH) + 0.5) * _PIXEL
    return np.pi / 2 - along[: WIDTH // 2], along - np.pi


def _window(centre: Points, radius: float) -> tuple[Array, Array]:
    """The rows and columns that a circle on the sphere touches."""
    lat, lon = _pixel_centres()
    middle = np.arcsin(np.clip(centre[2], -1, 1))
    holds_pole = abs(middle) + radius >= np.pi / 2
    half_width = np.pi if holds_pole else np.arcsin(np.sin(radius) / np.cos(middle))
    east = (lon - np.arctan2(centre[1], centre[0]) + np.pi) % (2 * np.pi) - np.pi
    return np.flatnonzero(abs(lat - middle) <= radius), np.flatnonzero(abs(east) <= half_width)


def _near_arc(lat: Array, lon: Array, start: Points, end: Points, radius: float) -> Mask:
    """Leaves out the round cap at the start, which the arc before has painted."""

    def towards(v: Points) -> Array:
        return np.cos(lat) * (v[0] * np.cos(lon) + v[1] * np.sin(lon)) + v[2] * np.sin(lat)

    near, pole = towards(end) >= np.cos(radius), np.cross(start, end)
    if (sine := np.linalg.norm(pole)) < 1e-9:
        return near
    between = (towards(np.cross(pole, start)) >= 0) & (towards(np.cross(end, pole)) >= 0)
    return near | (between & (abs(towards(pole)) <= sine * np.sin(radius)))


def _encoded(paints: Array) -> bytes:
    picture = Image.fromarray(paints)
    picture.putpalette(bytes(3) + b"".join(bytes.fromhex(each[1:]) for each in COLOURS.values()))
    picture.save(file := BytesIO(), "png", transparency=0, bits=8, compress_level=1)
    return file.getvalue()
