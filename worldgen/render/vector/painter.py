"""Paint marks onto a picture's pixels, with matplotlib's Agg renderer."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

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
        transform = Affine2D().translate(left, top - start - rows).scale(1, -1)
        for mark, path in marks:
            _paint(renderer, transform, mark, path)
        band = Image.fromarray(np.asarray(renderer.buffer_rgba()))
        if picture.mode == "RGBA":
            picture.alpha_composite(band, (0, start))
        else:
            picture.paste(band, (0, start), band)
    return picture


def missing_letter(drawing: Drawing) -> str | None:
    """A message that names the first letter that no font of ours has."""
    for text in drawing.texts():
        for letter in text.shown:
            if letter not in text.font.letters:
                return f"Our fonts lack {letter!r} (U+{ord(letter):04X}), in {text.text!r}."
    return None


def check_letters(drawing: Drawing) -> None:
    if cause := missing_letter(drawing):
        raise WorldgenError(f"{cause} Spell it otherwise, or write an .svg, which uses your fonts.")


def _paint(renderer: RendererAgg, transform: Affine2D, mark: Mark, path: Path) -> None:
    if isinstance(mark, Shape):
        coats = [mark]
    else:
        halo = [Shape([], mark.halo, mark.halo_width, None, mark.halo_opacity)] if mark.halo else []
        coats = [*halo, Shape([], fill=mark.colour)]
    for coat in coats:
        style = renderer.new_gc()
        style.set_snap(False)
        style.set_capstyle("round")
        style.set_linewidth(coat.width if coat.stroke else 0)
        if coat.dashes:
            style.set_dashes(0, coat.dashes)
        style.set_foreground(_rgba(coat.stroke or "none", coat.opacity), isRGBA=True)
        fill = _rgba(coat.fill, coat.opacity) if coat.fill else None
        renderer.draw_path(style, path, transform, fill)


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
