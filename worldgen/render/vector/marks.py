"""What is drawn over a picture. A place is `x + iy`, in pixels from the map's top left corner."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from worldgen.compute.arrays import Array
from worldgen.render.vector.fonts import Font

if TYPE_CHECKING:
    from worldgen.gazetteer.feature import Feature


@dataclass(frozen=True)
class Shape:
    lines: Sequence[Array]
    stroke: str | None = None
    width: float = 1
    fill: str | None = None
    opacity: float = 1
    dashes: tuple[float, ...] = ()  # the lengths of the dashes and the gaps between


@dataclass(frozen=True)
class Text:
    text: str
    font: Font
    size: float
    baseline: Array  # two places, or more along a curve; the text is centred on it
    colour: str
    tracking: float = 0  # pixels added between letters
    halo: str | None = None
    halo_opacity: float = 1
    capitals: bool = False

    @property
    def shown(self) -> str:
        return self.text.upper() if self.capitals else self.text

    @property
    def length(self) -> float:
        return self.size * self.font.width(self.shown) + self.tracking * (len(self.shown) - 1)

    @property
    def halo_width(self) -> float:
        """A strong halo is for a busy ground, and is wider too."""
        return (0.5 + 1.1 * self.halo_opacity) * min(0.24 * self.size, 0.9 * self.size**0.5)

    def runs(self) -> Iterator[tuple[str, complex, complex]]:
        """The whole text, or else each letter: where it starts, and its unit direction."""
        is_plain = self.baseline.size == 2 and not self.tracking
        pieces, width = [self.shown] if is_plain else list(self.shown), self.font.width
        widths = self.size * np.array([width(piece) for piece in pieces])
        # A pair's width holds its kerning.
        steps = [self.size * (width(a + b) - width(b)) + self.tracking for a, b in pairwise(pieces)]
        starts, along = np.cumsum([0.0, *steps]), distances_along(self.baseline)
        starts += (along[-1] - starts[-1] - widths[-1]) / 2
        first, last = (np.interp(at, along, self.baseline) for at in (starts, starts + widths))
        for piece, start, end in zip(pieces, first, last, strict=True):
            yield piece, start, np.exp(1j * np.angle(end - start))


Mark = Shape | Text


@dataclass
class Drawing:
    picture: Image.Image
    corner: tuple[int, int] = (0, 0)  # of the map in the picture
    layers: dict[str, list[Mark]] = field(default_factory=dict)  # from the lowest
    named: list["Feature"] = field(default_factory=list)  # what has its name on it

    def texts(self) -> Iterator[Text]:
        return (mark for marks in self.layers.values() for mark in marks if isinstance(mark, Text))


def distances_along(line: Array) -> Array:
    return np.append(0, np.cumsum(abs(np.diff(line))))


def evenly(line: Array, step: float) -> Array:
    """Places along a line, about a step apart."""
    along = distances_along(line)
    return np.interp(np.linspace(0, along[-1], int(along[-1] / step) + 2), along, line)


def level(middle: complex) -> Array:
    """A level baseline, with room for any text."""
    return middle + np.array([-1e4, 1e4])


def rectangle(corner: complex, size: complex) -> Array:
    return corner + np.array([0, size.real, size, 1j * size.imag, 0])


def circle(middle: complex, radius: float) -> Array:
    return middle + radius * np.exp(2j * np.pi * (np.arange(49) % 48) / 48)
