"""The paper round a picture, with its title and its legend."""

from collections.abc import Iterable, Sequence
from math import ceil

import numpy as np
from PIL import Image, ImageDraw

from worldgen.core.errors import WorldgenError
from worldgen.core.limits import check_memory
from worldgen.render.colour import to_bytes
from worldgen.render.layers.layer import Layer, Scale, Swatch
from worldgen.render.vector.fonts import SANS, SERIF, Font, needs_shaping, sized
from worldgen.render.vector.marks import Drawing, Mark, Text, level

PAPER, SPACE = "#ffffff", "#020308"
_LONGEST_TITLE = 500
_INK = {PAPER: "#26303a", SPACE: "#d5dbe3"}
_HALO = "#e9eff3"

Caption = tuple[float, float, str, str]  # x, y, text and Pillow's anchor
Box = tuple[float, float, float, float]  # left, top, right, bottom


class Page:
    """An image with room for a picture at `corner`. With no title or legend, it is all picture.

    With `keeps_text`, words go into `texts` and not into the image.
    """

    def __init__(
        self,
        size: tuple[int, int],
        title: str | None,
        legend: Layer | None,
        background: str,
        transparent: bool,
        keeps_text: bool = False,
    ) -> None:
        width, height = size
        self.texts: list[Mark] = []
        self._keeps_text = keeps_text
        extent = max(width, 1.6 * min(height, width))
        self._em = em = round(max(extent / 105, min(extent / 65, 16), 10))
        self._label_size = max(round(0.62 * em), 9)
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

    def fitting(self, labels: Iterable[Caption], avoid: Sequence[Box] = ()) -> dict[Caption, Box]:
        """The labels that have room on the picture, without any that would touch an earlier one."""
        kept: dict[Caption, Box] = {}
        for label in labels:
            x, y, text, anchor = label
            left, top, right, bottom = sized(SANS, self._label_size).getbbox(
                text, stroke_width=3, anchor=anchor
            )
            box = x + left, y + top, x + right, y + bottom
            if box[2] < self._width and not any(
                touches(box, other) for other in (*avoid, *kept.values())
            ):
                kept[label] = box
        return kept

    def label(self, labels: Iterable[Caption]) -> None:
        left, top = self.corner
        for x, y, text, anchor in labels:
            self._write((left + x, top + y), text, self._label_size, anchor, halo=True)

    def _write(
        self,
        place: tuple[float, float],
        text: str,
        size: int,
        anchor: str,
        font: Font = SANS,
        halo: bool = False,
    ) -> None:
        font = font.with_letters(text)
        ink, face = _INK[PAPER] if halo else self._ink, sized(font, size)
        is_plain = text.isascii() or (font.letters.issuperset(text) and not needs_shaping(text))
        if is_plain and not self._keeps_text:
            stroke = max(self._em // 16, 1) if halo else 0
            self._draw.text(place, text, ink, face, anchor, stroke_width=stroke, stroke_fill=_HALO)
        elif text:
            across = (1 - "lmr".index(anchor[0])) * size * font.width(text) / 2
            down = face.getbbox(text, anchor=anchor)[1] - face.getbbox(text, anchor="ms")[1]
            middle = complex(*place) - complex(*self.corner) + complex(across, down)
            mark = Text(text, font, size, level(middle), ink, 0, _HALO if halo else None)
            if self._keeps_text:
                self.texts.append(mark)
            else:  # Pillow shapes text only on some systems, and draws a missing letter as a box
                from worldgen.render.vector.painter import flattened

                flattened(Drawing(self.image, self.corner, {"captions": [mark]}))

    def _arrange(self, swatches: list[Swatch]) -> tuple[int, float]:
        """How many columns of swatches there are, in even rows, and how wide each is."""
        if not swatches:
            return 1, 0
        width = self._em * (max(SANS.width(swatch.label) for swatch in swatches) + 3.6)
        rows = ceil(len(swatches) / max(self._width // width, 1))
        return ceil(len(swatches) / rows), width

    def _draw_title(self, title: str) -> None:
        font = SERIF.with_letters(title)
        size = max(int(min(self._width / max(font.width(title), 0.1), 2 * self._em)), 8)
        while len(title) > 1 and size * font.width(title) > self._width + self._em:
            title = title[:-2] + "…"
        self._write((self.image.width / 2, 2.6 * self._em), title, size, "mm", font)

    def _draw_scale(self, scale: Scale, top: int, row: int, column: int) -> None:
        em = self._em
        room = min(self._width / self._per_row, 52 * em)
        width = max(round(room - 4 * em), 8)
        left = round(self.image.width / 2 + (column + 0.5 - self._per_row / 2) * room - width / 2)
        top += 5 * em * row
        ticks = np.linspace(0, width - 1, len(scale.ticks))
        bar = to_bytes(scale.bar(width))
        self.image.paste(Image.fromarray(np.tile(bar.T, (em, 1, 1))), (left, top + round(1.5 * em)))
        self._write((left + width / 2, top + em), scale.label, em, "ms")
        size, foot = round(0.85 * em), top + round(1.5 * em) + em
        texts = [f"{value:,.10g}".replace("-", "\N{MINUS SIGN}") for value in scale.ticks]
        every = ceil(
            (max(map(sized(SANS, size).getlength, texts)) + em / 2) / (ticks[1] - ticks[0])
        )
        for x, text in list(zip(left + ticks, texts, strict=True))[::every]:
            self._draw.line((x, foot, x, foot + 0.3 * em), self._ink, max(em // 14, 1))
            self._write((x, foot + 0.55 * em), text, size, "mt")

    def _draw_swatch(self, swatch: Swatch, top: int, row: int, column: int) -> None:
        em = self._em
        x = self.image.width / 2 + (column - self._columns / 2) * self._column_width + em / 2
        y = top + round(1.7 * em) * row + em / 2
        half = (0.12 if swatch.is_line else 0.5) * em
        outline = None if swatch.is_line else "#8a939c"
        self._draw.rectangle((x, y - half, x + 1.6 * em, y + half), swatch.colour, outline)
        self._write((x + 2.1 * em, y), swatch.label, em, "lm")


def tidy_title(title: str) -> str:
    """The title on one line. It is refused if some letter would be drawn as an empty box."""
    title = " ".join(title.split())[:_LONGEST_TITLE]
    if not title.isascii() or not title.isprintable():
        font = SERIF.with_letters(title)
        for letter in sorted(title, key=SANS.letters.__contains__):
            if letter not in font.letters:
                raise WorldgenError(
                    f"The title's font has no letter {letter!r}. Spell it otherwise."
                )
    return title


def touches(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
