"""Land that is only outlined, and so has the colour of the sea."""

import numpy as np
from scipy.sparse.csgraph import dijkstra

from worldgen.compute.arrays import Indices, Mask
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
from worldgen.terrain.drawn.pixel_graph import pixel_graph

_GAPS = (LINE / 2, LINE, PEN, 2 * PEN)  # half widths of the gaps in a line that are closed, in turn
_SMALLEST_LAND = 2e-4  # share of the picture; the inside of a letter is smaller
_LOOSE_LINE = 0.06  # a line that encloses nothing, and is this wide and high, was meant as a coast
_RULED = 0.5  # share of a row or a column that a ruled line inks
_FILL = "Close each coast, or fill the land or the sea with a colour."


def is_outlined(paper: Mask, ink: Mask) -> bool:
    """Whether most of what is coloured lies inside lines on the paper, and not in the open."""
    if not ink.any():
        return False
    painted = ~paper & ~near(ink, LINE)
    if painted.mean() < 0.01:
        return True
    # A graticule that differs from the sea only in hue is still there, and encloses nothing.
    ruled = (ink.mean(axis=1, keepdims=True) > _RULED) | (ink.mean(axis=0) > _RULED)
    pieces, _ = regions(paper & ~near(ink & ~ruled, LINE / 2))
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
    pieces = numbers[pieces] if gap == _GAPS[0] else _grown(numbers[pieces], ~near(ink, _GAPS[0]))
    count = pieces.max()
    pieces = filled_in(pieces, pieces == 0) - 1
    odds = np.bincount(pieces[paper], minlength=count) / pieces.size
    odds += np.bincount(edge_of(pieces), minlength=count) / edge_of(pieces).size
    sea = odds.argmax()
    if np.count_nonzero(1.6 * odds > odds[sea]) > 1:
        raise Unfit("has a coast with the same colour on both sides. Fill the sea with blue.")
    borders = contacts(pieces, count)
    touches = borders > 0.15 * borders.sum(axis=1, keepdims=True)
    is_pocket = np.isin(np.arange(count), edge_of(pieces)) | (touches.sum(axis=1) == 1)
    # What borders on a larger water is land, so land and water take turns.
    is_water = np.arange(count) == sea
    for piece in np.argsort(-odds, kind="stable"):
        is_water[piece] |= is_pocket[piece] and not (touches[piece] & is_water).any()
    return ~is_water[pieces]


def _grown(pieces: Indices, is_open: Mask) -> Indices:
    """Win back the bays, capes and islets that were lost in closing a wide gap.

    Each piece, numbered from 1, takes the open pixels to which it has the shortest way. Any that
    none can reach are pieces of their own.
    """
    band = is_open & near(pieces == 0, 0)
    known = pieces[band]
    graph = pixel_graph(band, np.ones(band.shape))
    sources = dijkstra(graph, False, np.flatnonzero(known), True, min_only=True)[2]
    pieces[band] = np.where(sources >= 0, known[sources.clip(0)], 0)
    islets, sizes = regions(is_open & (pieces == 0))
    is_kept = sizes > _SMALLEST_LAND * pieces.size
    return pieces + (is_kept * (pieces.max() + is_kept.cumsum()))[islets]
