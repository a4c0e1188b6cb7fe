"""The typefaces that matplotlib ships, whose licences let us embed them."""

import unicodedata
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib.util import find_spec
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

    def able_to_set(self, text: str) -> "Font":
        """This font, or else the likest one that has all the letters, if any has."""
        choices = (self, SERIF_ITALIC if self.italic else SERIF, SANS)
        return next((font for font in choices if font.letters.issuperset(text)), self)


ROMAN = Font("STIXGeneral", "STIXGeneral")
ITALIC = Font("STIXGeneralItalic", "STIXGeneral", italic=True)
BOLD = Font("STIXGeneralBol", "STIXGeneral", bold=True)
SERIF = Font("DejaVuSerif", "DejaVu Serif")
SERIF_ITALIC = Font("DejaVuSerif-Italic", "DejaVu Serif", italic=True)
SANS = Font("DejaVuSans", "DejaVu Sans")


@cache
def sized(font: Font, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font.path, size)


def is_joined(text: str) -> bool:
    """Whether it runs right to left or has combining marks, and so must be set whole."""
    return any(
        unicodedata.bidirectional(letter) in ("R", "AL") or unicodedata.category(letter)[0] == "M"
        for letter in text
    )


@lru_cache(maxsize=1 << 14)
def _width(font: Font, text: str) -> float:
    known = "".join(letter for letter in text if letter in font.letters)
    return sized(font, _MEASURED_AT).getlength(known) / _MEASURED_AT + len(text) - len(known)
