"""The typefaces that matplotlib ships, whose licences let us embed them."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path

from PIL import ImageFont

_MEASURED_AT = 1000  # pixels, where hinting moves nothing


@dataclass(frozen=True)
class Font:
    file: str
    family: str
    italic: bool = False
    bold: bool = False

    @cached_property
    def path(self) -> Path:
        # matplotlib is too slow to import for a path.
        spec = find_spec("matplotlib")
        assert spec and spec.origin
        return Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf" / f"{self.file}.ttf"

    @cached_property
    def letters(self) -> frozenset[str]:
        from matplotlib.ft2font import FT2Font

        return frozenset(map(chr, FT2Font(str(self.path)).get_charmap()))

    def width(self, text: str) -> float:
        """In ems. A letter that the font lacks counts as one, as a Chinese character is."""
        return _width(self, text)

    def with_letters(self, text: str) -> "Font":
        """This font, or else the most similar one that has all the letters, if any has."""
        if text.isascii():  # which spares importing matplotlib
            return self
        choices = (self, SERIF_ITALIC if self.italic else SERIF, SANS)
        return next((font for font in choices if font.letters.issuperset(text)), self)

    def subset(self, letters: Iterable[str], flavor: str | None = None) -> bytes:
        """A font file with only these letters, to embed in a document."""
        from fontTools import subset

        options = subset.Options(hinting=False, flavor=flavor)
        options.drop_tables += ["FFTM", "MATH"]
        subsetter, face = subset.Subsetter(options), subset.load_font(self.path, options)
        subsetter.populate(text="".join(letters))
        subsetter.subset(face)
        subset.save_font(face, file := BytesIO(), options)
        return file.getvalue()


ROMAN = Font("STIXGeneral", "STIXGeneral")
ITALIC = Font("STIXGeneralItalic", "STIXGeneral", italic=True)
BOLD = Font("STIXGeneralBol", "STIXGeneral", bold=True)
SERIF = Font("DejaVuSerif", "DejaVu Serif")
SERIF_ITALIC = Font("DejaVuSerif-Italic", "DejaVu Serif", italic=True)
SANS = Font("DejaVuSans", "DejaVu Sans")


@cache
def sized(font: Font, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font.path, size)


def is_right_to_left(text: str) -> bool:
    return any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text)


def needs_shaping(text: str) -> bool:
    """Whether it runs right to left or has combining marks, and so must be set whole."""
    return is_right_to_left(text) or any(unicodedata.category(each)[0] == "M" for each in text)


@lru_cache(maxsize=1 << 14)
def _width(font: Font, text: str) -> float:
    known = text if text.isascii() else "".join(each for each in text if each in font.letters)
    if needs_shaping(known):
        return _shaped_width(font, known) + len(text) - len(known)
    return sized(font, _MEASURED_AT).getlength(known) / _MEASURED_AT + len(text) - len(known)


def _shaped_width(font: Font, text: str) -> float:
    """matplotlib shapes text on every system, and Pillow only where it finds FriBiDi."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    def ink_width(shown: str) -> float:
        properties = FontProperties(fname=font.path, size=1)
        return text_to_path.get_text_width_height_descent(shown, properties, ismath=False)[0]

    # A bar at each end turns the width of the ink into the advance.
    return ink_width(f"|{text}|") - ink_width("||")
