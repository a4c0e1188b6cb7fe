"""reading.png: a drawing beside what was made of it."""

from textwrap import wrap

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from worldgen.imports.sketch.reading import Reading
from worldgen.terrain.drawn.paint import COLOURS, Drawn

_PANEL, _GAP, _ROW, _ENTRY = 800, 16, 26, 270  # pixels
_PAPER, _CLEAR, _INK = "white", "#e4e4e4", "#222222"


def reading_image(reading: Reading, remarks: tuple[str, ...] = ()) -> Image.Image:
    """The picture on the left, its paints and rivers on the right, and a key under them."""
    rows, columns = reading.paints.shape
    scale = min(_PANEL / columns, _PANEL / rows)
    size = max(round(columns * scale), 1), max(round(rows * scale), 1)
    across = 2 * _PANEL // _ENTRY
    notes = [line for note in (*reading.notes, *remarks) for line in wrap(note, 190)]
    lines = -(-len(reading.colours) // across) + len(notes)
    page = Image.new("RGB", (2 * _PANEL + 3 * _GAP, size[1] + 3 * _GAP + lines * _ROW), _PAPER)
    given = Image.fromarray(reading.picture).resize(size, Image.Resampling.LANCZOS)
    page.paste(Image.alpha_composite(Image.new("RGBA", size, _CLEAR), given), (_GAP, _GAP))
    page.paste(paints_image(reading, size), (_PANEL + 2 * _GAP, _GAP))

    pen, font, top = ImageDraw.Draw(page), ImageFont.load_default(16), size[1] + 2 * _GAP
    for place, (name, meaning, share) in enumerate(reading.colours):
        x, y = _GAP + place % across * _ENTRY, top + place // across * _ROW
        swatches = name if name[0] == "#" else _CLEAR, COLOURS.get(meaning, _PAPER)
        for left, colour in zip((x, x + 20), swatches, strict=True):
            pen.rectangle((left, y, left + 20, y + 18), colour, _INK)
        pen.text((x + 48, y), f"{name} {meaning}, {share:.1%}", _INK, font)
    for line, note in enumerate(notes, lines - len(notes)):
        pen.text((_GAP, top + line * _ROW), note, _INK, font)
    return page


def paints_image(reading: Reading, size: tuple[int, int]) -> Image.Image:
    table = [ImageColor.getrgb(COLOURS.get(paint.name.lower(), _CLEAR)) for paint in Drawn]
    panel = Image.fromarray(np.array(table, np.uint8)[reading.paints])
    panel = panel.resize(size, Image.Resampling.BOX)
    pen, places = ImageDraw.Draw(panel), reading.rivers[1::-1].T * size
    for place, joined in zip(places, reading.rivers[2].astype(int), strict=True):
        if joined >= 0:
            pen.line([*place, *places[joined]], COLOURS["river"], 2)
    return panel
