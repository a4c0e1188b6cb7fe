"""What a layer is given, and what it gives."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from worldgen.render.colour import Ramp
from worldgen.render.pixels import Pixels
from worldgen.sphere.geometry import Array


@dataclass(frozen=True)
class Look:
    """How a layer is to be drawn."""

    pixel: float  # a typical pixel's width, in radians: it sets how much detail is shown
    month: int | None = None
    clouds: bool = False
    filter: str = "auto"


class Surface(NamedTuple):
    colour: Array  # linear light, (3, rows, columns)
    water: Array | None = None  # the share of each pixel that may glint


class Scale(NamedTuple):
    """A colour bar in a legend, with its ticks evenly spaced."""

    label: str
    ramp: Ramp
    ticks: tuple[float, ...]


class Swatch(NamedTuple):
    label: str
    colour: str
    is_line: bool = False


@dataclass(frozen=True)
class Layer:
    title: str
    paint: Callable[[Pixels], Surface]
    scales: list[Scale] = field(default_factory=list)
    swatches: list[Swatch] = field(default_factory=list)
    natural: bool = False  # whether a globe shows it as a photograph would, and not as a chart
