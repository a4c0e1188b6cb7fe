"""Lakes and rivers."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, Mask, Points, Raster
from worldgen.raster.pixels import Pixels, Subset
from worldgen.render.cartography.strokes import Strokes
from worldgen.render.layers.layer import Look
from worldgen.surface.base import FreshWater, Made, Reaches, Surface

_WIDEST_LINE = 2.2  # pens
_MARGIN_PENS = 3  # from a line, within which a projection may have enlarged pixels that it inks
_BROAD_RIVER_INK = 0.9  # of a line's, for a river that is drawn between its banks
_TRUE_M = 500, 8000  # pixels at which true widths start to give way to lines, and have


class Wet(NamedTuple):
    lake: Raster  # the share of each pixel
    in_lake: Raster  # pixels from a lake's shore, negative outside it
    river: Raster  # the share of each pixel
    tidal: Raster  # as in `FreshWater`


class Rivers(NamedTuple):
    """`Reaches`, with the widths of their lines."""

    starts: Points
    ends: Points
    flow: Array  # m3/s
    widths: Array  # pixels


class RiverStyle(NamedTuple):
    width: float = 1  # multiplies the lines' widths
    flow: float = 1  # multiplies the flow that it takes to be drawn
    stream_flow: float = 1  # and so does this, where there are streams finer than the cells
    is_true: bool = False  # whether a close view draws a river no wider than it is


CHARTED = RiverStyle()
NATURAL = RiverStyle(width=0.6, flow=6, is_true=True)  # fewer and finer, as seen from above


class Waters:
    """A river that is wider than a line is drawn between its banks, as a lake and as a river."""

    def __init__(self, surface: Surface, look: Look, style: RiverStyle = CHARTED) -> None:
        self._surface, self._fresh = surface, surface.fresh_water()
        self._key = Wet, surface, look.pen, style
        self._rivers = styled_rivers(
            surface, look.pen, style, lambda lines: Strokes(lines.starts, lines.ends, lines.widths)
        )

    def __call__(self, pixels: Pixels, land: Raster) -> Wet:
        return pixels.once(self._key, lambda _: self._wet(pixels, land))

    def _wet(self, pixels: Pixels, land: Raster) -> Wet:
        fresh = pixels.once((FreshWater, self._surface), lambda _: self._fresh(pixels, land))
        river = np.zeros_like(land)
        lake, land = np.clip(fresh.inside + 0.5, 0, 1), land * fresh.flowing
        if (ashore := land > 0).any():
            river = self._rivers(pixels, ashore)(pixels, ashore) * (land * (1 - lake))
        if lake.any() and (broad := Subset((lake > 0) & _is_river(fresh))):
            # In a lake's pale tint, a main river would be fainter than its tributaries' lines.
            # It takes the sea's colour only at its very mouth.
            ink = _BROAD_RIVER_INK * broad.of(lake * land) * (1 - broad.of(fresh.tidal) ** 8)
            broad.put(river, broad.of(river) + ink)
        return Wet(lake * land, fresh.inside, river, fresh.tidal)


def _is_river(fresh: FreshWater) -> Mask:
    """Of fresh water. A pixel just outside a lake's shore belongs to that lake."""
    near = np.pad(fresh.is_lake, 1)
    near = near[:-2] | near[1:-1] | near[2:]
    return ~(near[:, :-2] | near[:, 1:-1] | near[:, 2:])


def styled_rivers(
    surface: Surface, pen: float, style: RiverStyle, make: Callable[[Rivers], Made]
) -> Callable[[Pixels, Mask], Made]:
    """As `Surface.rivers`. Lines fade in at their source, and widen with their flow."""
    least, pixel_m = surface.least_flow(pen, style.flow, style.stream_flow), surface.pixel_m
    boldness = float(np.interp(np.log(pixel_m), np.log(_TRUE_M), (0, 1))) if style.is_true else 1

    def with_widths(reaches: Reaches) -> Made:
        widths = np.minimum(0.2 + 0.3 * np.log(reaches.flow / least), _WIDEST_LINE)
        widths *= style.width * pen
        if reaches.width_m is not None:
            true = np.minimum(reaches.width_m / pixel_m, _WIDEST_LINE * pen)
            widths = true + boldness * np.maximum(widths - true, 0)
        return make(Rivers(reaches.starts, reaches.ends, reaches.flow, widths))

    return surface.rivers(least, _MARGIN_PENS * pen, with_widths)
