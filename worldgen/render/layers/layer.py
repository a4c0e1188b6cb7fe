"""What a layer is given, and what it gives."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import pi
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, Raster
from worldgen.gazetteer.places_file import Place
from worldgen.raster.pixels import Pixels
from worldgen.render.colour import Ramp, to_pixels

MONTH_NAMES = (
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
)


@dataclass(frozen=True)
class Look:
    """How a layer is to be drawn."""

    pixel: float  # a typical pixel's width, in radians: it sets how much detail is shown
    pen: float = 1.0  # the width of a fine line, in pixels
    centre: tuple[float, float] = (0.0, 0.0)  # the latitude and longitude in the middle of the view
    reach: float = pi  # how far from there the view extends, in radians
    month: int | None = None
    clouds: bool = False
    filter: str = "auto"
    lines: bool = True  # whether to ink shores and rivers, which a vector file draws by itself
    places: tuple[Place, ...] = ()  # the user's own, which realms follow


def pen_for(width: float) -> float:
    """Lines thicken as a picture grows, but more slowly, so that a larger one shows more."""
    return max((width / 2048) ** 0.6, 0.7)


class Paint(NamedTuple):
    colour: Array  # linear light, (3, rows, columns)
    water: Array | None = None  # the share of each pixel that may glint


class Solid(NamedTuple):
    """Bare ground, which a globe lights by its true slopes."""

    height: Raster  # m
    glow: Array | None = None  # the part of the colour that is the ground's own light


class Scale(NamedTuple):
    """A colour bar in a legend, with its ticks evenly spaced."""

    label: str
    ramp: Ramp
    ticks: tuple[float, ...]
    contours: float = 0  # the step between contour lines, if there are any

    def bar(self, length: int) -> Array:
        """Its colours from end to end."""
        ticks = np.linspace(0, length - 1, len(self.ticks))
        return self.ramp(np.interp(np.arange(length), ticks, self.ticks))


class Swatch(NamedTuple):
    label: str
    colour: str
    is_line: bool = False


@dataclass(frozen=True)
class Layer:
    title: str
    paint: Callable[[Pixels], Paint]
    scales: list[Scale] = field(default_factory=list)
    swatches: list[Swatch] = field(default_factory=list)
    natural: bool = False  # whether a globe shows it as a photograph would, and not as a chart
    solid: Callable[[Pixels], Solid] | None = None
    radii_per_m: float = 0  # how high a globe draws the solid's heights

    def srgb(self, pixels: Pixels) -> Raster:
        """A block as bytes, `(rows, columns, 3)`."""
        return to_pixels(self.paint(pixels).colour)[..., :3]
