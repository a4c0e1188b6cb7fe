"""Land that is only outlined, and so has the colour of the sea."""

import numpy as np

from worldgen.compute.arrays import Mask
from worldgen.imports.formats import Unfit
from worldgen.imports.sketch.shapes import (
    LINE,
    PEN,
    contacts,
    edge_of,
    extents,
    filled_in,
    near,
    regions,
    size_of,
)

_GAPS = (LINE / 2, LINE, PEN, 2 * PEN)  # half widths of the gaps in a line that are closed, in turn
_SMALLEST_LAND = 2e-4  # share of the picture; the inside of a letter is smaller
_LOOSE_LINE = 0.06  # a line that encloses nothing, and is this wide and high, was meant as a coast
_FILL = "Close each coast, or fill the land or the sea with a colour."


def is_outlined(paper: Mask, ink: Mask) -> bool:
    """Whether most of what is coloured lies inside lines on the paper, and not in the open."""
    if not ink.any():
        return False
    painted = ~paper & ~near(ink, LINE)
    if painted.mean() < 0.01:
        return True
    pieces, _ = regions(paper & ~near(ink, LINE / 2))
    shore = near(painted, 2 * PEN) & (pieces > 0)
    return bool(np.isin(pieces[shore], edge_of(pieces)).sum() < 0.3 * shore.sum())


def enclosed_land(paper: Mask, ink: Mask, *, wraps: bool) -> Mask:
    """The largest piece of paper is the sea. A piece that lies within one other is a lake."""
    for gap in _GAPS:
        land = _land(paper, ink, gap, wraps)
        loose = near(ink, LINE) & ~near(land, 2 * PEN + gap)
        strokes = regions(near(loose, PEN), diagonal=True)[0] * loose  # joined across their breaks
        sides = extents(strokes)
        sizes = np.bincount(strokes[loose], minlength=sides.shape[1])
        is_loose = (sides.min(axis=0) > _LOOSE_LINE * size_of(ink)) & (
            sizes < sides.prod(axis=0) / 3
        )
        if land.any() and not is_loose.any():
            return land
    raise Unfit(f"has lines that enclose no land. {_FILL}")


def _land(paper: Mask, ink: Mask, gap: float, wraps: bool) -> Mask:
    lines = near(ink, gap)
    # Not everyone draws a planet whose left edge meets its right.
    left, right = (np.flatnonzero(np.diff(lines[:, side])) for side in (0, -1))
    meets = left.size == right.size and bool(np.all(abs(left - right) < 0.03 * len(ink)))
    pieces, sizes = regions(~lines, wraps=wraps and meets)
    kept = np.flatnonzero(sizes > _SMALLEST_LAND * ink.size)
    if not kept.size:
        return np.zeros_like(ink)
    numbers = np.zeros(sizes.size, int)
    numbers[kept] = np.arange(kept.size) + 1
    pieces = filled_in(numbers[pieces], numbers[pieces] == 0) - 1
    odds = np.bincount(pieces[paper], minlength=kept.size) / pieces.size
    odds += np.bincount(edge_of(pieces), minlength=kept.size) / edge_of(pieces).size
    sea = odds.argmax()
    if np.count_nonzero(1.6 * odds > odds[sea]) > 1:
        raise Unfit("has a coast with the same colour on both sides. Fill the sea with blue.")
    borders = contacts(pieces, kept.size)
    touches = borders > 0.15 * borders.sum(axis=1, keepdims=True)
    is_pocket = np.isin(np.arange(kept.size), edge_of(pieces)) | (touches.sum(axis=1) == 1)
    # What borders on a larger water is land, so land and water take turns.
    is_water = np.arange(kept.size) == sea
    for piece in np.argsort(-odds, kind="stable"):
        is_water[piece] |= is_pocket[piece] and not (touches[piece] & is_water).any()
    return ~is_water[pieces]
