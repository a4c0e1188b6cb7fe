"""A numbered grid of hexes over a map."""

import numpy as np

from worldgen.core.errors import WorldgenError
from worldgen.people.hexes import hexes_on
from worldgen.render.labels.sheet import Sheet
from worldgen.render.vector.fonts import SANS
from worldgen.render.vector.lines import on_map
from worldgen.render.vector.marks import Mark, Shape, Text, level
from worldgen.sphere.geometry import normalised

_NARROWEST_PIXELS, _NUMBERED_PIXELS = 8, 34  # across a hex
_INK = "#231f1a"


def hex_grid(sheet: Sheet, hex_km: float) -> list[Mark]:
    """A number is left out where a name stands."""
    survey, frame = sheet.survey, sheet.survey.frame
    pixel_km = frame.pixel * survey.world.radius_km
    if not _NARROWEST_PIXELS * pixel_km <= hex_km < np.inf:
        raise WorldgenError(
            f"Hexes of {hex_km:g} km are too small to draw where a pixel is {pixel_km:.3g} km. "
            "Choose larger ones, a wider map or a smaller region."
        )
    hexes = hexes_on(frame, hex_km / survey.world.radius_km)
    # Each edge is drawn once: by the later of its two hexes.
    own, edge = np.nonzero(hexes.neighbours < np.arange(len(hexes.names))[:, None])
    edges = np.stack([hexes.corners[:, own, edge], hexes.corners[:, own, (edge + 1) % 6]], axis=-1)
    places = frame.places(edges)
    is_whole = frame.holds(places).all(axis=1) & (
        abs(np.diff(places)[:, 0]) < 3 * hexes.width / frame.pixel
    )
    is_cut = ~is_whole & frame.holds(places).any(axis=1)
    lines = [
        *places[is_whole],
        *(part for k in np.flatnonzero(is_cut) for part in on_map(survey, edges[:, k])),
    ]
    marks: list[Mark] = (
        [Shape(lines, _INK, max(0.8 * survey.look.pen, 0.8), opacity=0.45)] if lines else []
    )
    if (pixels := hexes.width / frame.pixel) >= _NUMBERED_PIXELS:
        size = min(0.08 * pixels + 4, 0.75 * sheet.em)
        tops = (hexes.corners[..., 0] + hexes.corners[..., 1]) / 2
        feet = frame.places(
            normalised(hexes.centres + (1 - 2.6 * size / pixels) * (tops - hexes.centres))
        )
        shown = np.flatnonzero(frame.holds(feet, 1.6 * size))
        under = feet[shown, None] + size * (np.linspace(-1.1, 1.1, 5) - 0.35j)
        for k in shown[~sheet.taken.flat[sheet.cells(under)].any(axis=1)].tolist():
            marks.append(Text(hexes.names[k], SANS, size, level(feet[k]), "#4a443c"))
    return marks
