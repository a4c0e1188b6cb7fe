"""The paper round a picture, with its title and its legend."""

import unicodedata
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from math import ceil
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from worldgen.core.errors import WorldgenError
from worldgen.core.limits import check_memory
from worldgen.render.colour import to_bytes
from worldgen.render.layers.layer import Layer, Scale, Swatch

PAPER, SPACE = "#ffffff", "#020308"
_LONGEST_TITLE = 500
_INK = {PAPER: "#26303a", SPACE: "#d5dbe3"}


class Page:
    """An image with room for a picture at `corner`. With no title or legend, it is all picture."""

    def __init__(
        self,
        size: tuple[int, int],
        title: str | None,
        legend: Layer | None,
        background: str,
        transparent: bool,
    ) -> None:
        width, height = size
        extent = max(width, 1.6 * min(height, width))
        self._em = em = round(max(extent / 105, min(extent / 65, 16), 10))
        # A transparent picture may end up on anything; paper is the likeliest.
        self._width, self._ink = width, _INK[PAPER if transparent else background]
        scales, swatches = (legend.scales, legend.swatches) if legend else ([], [])
        margin = 2 * em if title or legend else 0
        self.corner = margin, margin + (3 * em if title else 0)
        self._per_row = max(min(len(scales), width // (26 * em)), 1)
        self._columns, self._column_width = self._arrange(swatches)
        scales_top = self.corner[1] + height + round(1.5 * em)
        swatches_top = scales_top + 5 * em * ceil(len(scales) / self._per_row)
        bottom = swatches_top + round(1.7 * em) * ceil(len(swatches) / self._columns) + em
        whole = (
            width + 2 * margin,
            bottom if scales or swatches else self.corner[1] + height + margin,
        )
        check_memory(4.5 * whole[0] * whole[1], "This picture", "Choose a smaller one.")
        self.image = (
            Image.new("RGBA", whole) if transparent else Image.new("RGB", whole, background)
        )
        self._draw = ImageDraw.Draw(self.image)
        if title:
            self._draw_title(tidy_title(title))
        for index, scale in enumerate(scales):
            self._draw_scale(scale, scales_top, *divmod(index, self._per_row))
        rows = ceil(len(swatches) / self._columns)
        for index, swatch in enumerate(swatches):
            self._draw_swatch(swatch, swatches_top, *divmod(index, rows)[::-1])

    def label(self, labels: Iterable[tuple[float, float, str, str]]) -> None:
        """Write on the picture, leaving out any label that would touch an earlier one."""
        font = _font(max(round(0.62 * self._em), 9))
        taken: list[tuple[float, ...]] = []
        for x, y, text, anchor in labels:
            place = self.corner[0] + x, self.corner[1] + y
            box = self._draw.textbbox(place, text, font, anchor, stroke_width=3)
            if box[2] < self.corner[0] + self._width and not any(_touch(box, b) for b in taken):
                taken.append(box)
                halo = max(self._em // 16, 1)
                self._draw.text(
                    place, text, _INK[PAPER], font, anchor, stroke_width=halo, stroke_fill="#e9eff3"
                )

    def _arrange(self, swatches: list[Swatch]) -> tuple[int, float]:
        """How many columns of swatches there are, in even rows, and how wide each is."""
        if not swatches:
            return 1, 0
        width = max(_font(self._em).getlength(swatch.label) for swatch in swatches) + 3.6 * self._em
        rows = ceil(len(swatches) / max(self._width // width, 1))
        return ceil(len(swatches) / rows), width

    def _draw_title(self, title: str) -> None:
        usual = 2 * self._em
        size = usual * min(self._width / max(_font(usual, "Serif").getlength(title), 1), 1)
        font = _font(max(int(size), 8), "Serif")
        while len(title) > 1 and font.getlength(title) > self._width + self._em:
            title = title[:-2] + "…"
        self._draw.text((self.image.width / 2, 2.6 * self._em), title, self._ink, font, "mm")

    def _draw_scale(self, scale: Scale, top: int, row: int, column: int) -> None:
        em = self._em
        room = min(self._width / self._per_row, 52 * em)
        width = max(round(room - 4 * em), 8)
        left = round(self.image.width / 2 + (column + 0.5 - self._per_row / 2) * room - width / 2)
        top += 5 * em * row
        ticks = np.linspace(0, width - 1, len(scale.ticks))
        bar = to_bytes(scale.bar(width))
        self.image.paste(Image.fromarray(np.tile(bar.T, (em, 1, 1))), (left, top + round(1.5 * em)))
        self._draw.text((left + width / 2, top + em), scale.label, self._ink, _font(em), "ms")
        font, foot = _font(round(0.85 * em)), top + round(1.5 * em) + em
        texts = [f"{value:,.10g}".replace("-", "\N{MINUS SIGN}") for value in scale.ticks]
        every = ceil((max(map(font.getlength, texts)) + em / 2) / (ticks[1] - ticks[0]))
        for x, text in list(zip(left + ticks, texts, strict=True))[::every]:
            self._draw.line((x, foot, x, foot + 0.3 * em), self._ink, max(em // 14, 1))
            self._draw.text((x, foot + 0.55 * em), text, self._ink, font, "mt")

    def _draw_swatch(self, swatch: Swatch, top: int, row: int, column: int) -> None:
        em = self._em
        x = self.image.width / 2 + (column - self._columns / 2) * self._column_width + em / 2
        y = top + round(1.7 * em) * row + em / 2
        half = (0.12 if swatch.is_line else 0.5) * em
        outline = None if swatch.is_line else "#8a939c"
        self._draw.rectangle((x, y - half, x + 1.6 * em, y + half), swatch.colour, outline)
        self._draw.text((x + 2.1 * em, y), swatch.label, self._ink, _font(em), "lm")


def tidy_title(title: str) -> str:
    """The title on one line. It is refused if some letter would be drawn as an empty box."""
    title, font = " ".join(title.split())[:_LONGEST_TITLE], _font(16, "Serif")
    missing = bytes(font.getmask("\uffff"))
    for letter in dict.fromkeys(title):
        if unicodedata.category(letter) == "Cs" or bytes(font.getmask(letter)) == missing:
            raise WorldgenError(
                f"The title's font has no letter {letter!r}. Use Latin, Greek or Cyrillic letters."
            )
    return title


def _touch(a: tuple[float, ...], b: tuple[float, ...]) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


@cache
def _font(size: int, style: str = "Sans") -> ImageFont.FreeTypeFont:
    # matplotlib ships DejaVu, which covers most alphabets, and is too slow to import for a path.
    spec = find_spec("matplotlib")
    assert spec and spec.origin
    folder = Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf"
    return ImageFont.truetype(folder / f"DejaVu{style}.ttf", size)
