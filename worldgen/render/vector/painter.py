"""Draw marks with matplotlib's renderers: onto a picture's pixels, or into a PDF."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D
from PIL import Image

from worldgen.compute.arrays import Array
from worldgen.core.errors import WorldgenError
from worldgen.render.vector.fonts import Font
from worldgen.render.vector.marks import Drawing, Mark, Shape

_BAND_PIXELS = 1 << 23  # of a picture that is painted at a time


def flattened(drawing: Drawing) -> Image.Image:
    """The drawing's own picture, with its layers painted on."""
    check_letters(drawing)
    picture, (left, top) = drawing.picture, drawing.corner
    marks = [(mark, path_of(mark)) for marks in drawing.layers.values() for mark in marks]
    rows = min(_BAND_PIXELS // picture.width, picture.height)
    for start in range(0, picture.height if marks else 0, rows):
        renderer = RendererAgg(picture.width, rows, dpi=72)
        painter = Painter(renderer, Affine2D().translate(left, top - start - rows).scale(1, -1))
        for mark, path in marks:
            painter.draw(mark, path)
        band = Image.fromarray(np.asarray(renderer.buffer_rgba()))
        if picture.mode == "RGBA":
            picture.alpha_composite(band, (0, start))
        else:
            picture.paste(band, (0, start), band)
    return picture


def lacking(drawing: Drawing) -> str | None:
    """A sentence on the first letter that no font of ours has."""
    for text in drawing.texts():
        for letter in text.shown:
            if letter not in text.font.letters:
                return f"Our fonts lack {letter!r} (U+{ord(letter):04X}), in {text.text!r}."
    return None


def check_letters(drawing: Drawing) -> None:
    if cause := lacking(drawing):
        raise WorldgenError(f"{cause} Spell it otherwise, or write an .svg, which uses your fonts.")


class Painter:
    """`transform` takes the map's pixels to the renderer's units, and scales both ways alike."""

    def __init__(self, renderer: Any, transform: Affine2D) -> None:
        self.renderer, self.transform = renderer, transform
        self.scale = abs(transform.get_matrix()[0, 0])

    def draw(self, mark: Mark, path: Path) -> None:
        if isinstance(mark, Shape):
            self._draw(path, mark.stroke, mark.width, mark.fill, mark.opacity)
        else:
            if mark.halo:
                self._draw(path, mark.halo, mark.halo_width, None, mark.halo_opacity)
            self._draw(path, None, 0, mark.colour, 1)

    def style(self, stroke: str | None, width: float, opacity: float) -> Any:
        style = self.renderer.new_gc()
        style.set_snap(False)
        style.set_capstyle("round")
        style.set_linewidth(width * self.scale if stroke else 0)
        style.set_foreground(_rgba(stroke or "none", opacity), isRGBA=True)
        return style

    def _draw(
        self, path: Path, stroke: str | None, width: float, fill: str | None, opacity: float
    ) -> None:
        style = self.style(stroke, width, opacity)
        self.renderer.draw_path(style, path, self.transform, _rgba(fill, opacity) if fill else None)


def path_of(mark: Mark) -> Path:
    if isinstance(mark, Shape):
        return _path(mark.lines)
    places, codes = [], []
    for piece, start, direction in mark.runs():
        ems, kinds = _outline(mark.font, piece)
        places.append(start + direction * mark.size * ems)
        codes.append(kinds)
    return Path(_vertices(places), np.concatenate(codes))


def _path(lines: Sequence[Array]) -> Path:
    vertices = _vertices(lines)
    codes = np.full(len(vertices), Path.LINETO)
    codes[np.cumsum([0, *map(len, lines)])[:-1]] = Path.MOVETO
    return Path(vertices, codes)


def _vertices(lines: Iterable[Array]) -> Array:
    return np.concatenate([np.empty(0, complex), *lines]).view(float).reshape(-1, 2)


@lru_cache(maxsize=4096)
def _outline(font: Font, text: str) -> tuple[Array, Array]:
    """The places of the letters' outlines, in ems, and matplotlib's code for each."""
    vertices, codes = text_to_path.get_text_path(FontProperties(fname=font.path), text)
    x, y = np.reshape(vertices, (-1, 2)).T / text_to_path.FONT_SCALE
    return x - 1j * y, np.array(codes, np.uint8)


_rgba = lru_cache(maxsize=256)(to_rgba)
