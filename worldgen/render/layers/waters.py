"""Lakes and rivers."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.core.fields.climate import UNDER_ICE
from worldgen.dataset import Dataset
from worldgen.render.cartography.strokes import Strokes
from worldgen.render.layers.ground import closeup_at, coarsened, shores
from worldgen.render.layers.layer import Look
from worldgen.render.sampling.pixels import Pixels, Subset
from worldgen.render.sampling.sharing import shared
from worldgen.render.sampling.texture import Texture, cube_texture
from worldgen.sphere.geometry import from_lat_lon
from worldgen.surface.shore import shore_level
from worldgen.surface.zoom.ground import zoom_of
from worldgen.surface.zoom.surface import Streams, river_width_m

_LEAST_FLOW_PER_KM2 = 0.7  # m3/s that a river must carry to be shown, for each km2 of a pixel
_LEAST_STREAM_PER_KM2, _LEAST_STREAM = 3.0, 0.02  # the same in a close-up, and m3/s at any scale
_WIDEST_LINE = 2.2  # pens
_FELT_PIXELS = 3  # from a line, for each pen, where a projection may have enlarged them
_TRUE_M = 500, 8000  # pixels at which true widths start to give way to lines, and have


class Wet(NamedTuple):
    lake: Array  # the share of each pixel
    in_lake: Array  # pixels from a lake's shore, negative outside it
    river: Array


class Rivers(NamedTuple):
    """Segments that point downstream. One that goes on ends where the next starts."""

    starts: Array  # (3, count)
    ends: Array
    flow: Array  # m3/s
    widths: Array  # pixels


class RiverStyle(NamedTuple):
    width: float = 1  # multiplies the lines' widths
    flow: float = 1  # multiplies the flow that it takes to be drawn
    is_true: bool = False  # whether a close view draws a river no wider than it is


CHARTED = RiverStyle()


class Waters:
    """In a close-up, a river that is wider than a line is drawn as lakes are, between its banks."""

    def __init__(self, world: Dataset, look: Look, style: RiverStyle = CHARTED) -> None:
        self._world, self._look, self._style = world, look, style
        self._lakes = self._rivers = self._strokes = None
        if "lake_depth" in world and not look.closeup:
            self._lakes = _lake_texture(world, look.cells(world.resolution), look.filter)
        if "river_lat" in world and not look.closeup:
            self._rivers = drawn_rivers(world, look, style)
            self._strokes = _strokes(self._rivers)

    def rivers_near(self, pixels: Pixels, where: Array | None = None) -> Rivers:
        """At least those that cross a block, or some of its pixels."""
        if self._rivers is not None:
            return self._rivers
        points = Subset(pixels.on_ground if where is None else pixels.on_ground & where).of(
            pixels.points
        )
        reach_m = _FELT_PIXELS * self._look.pen * _pixel_m(self._world, self._look)
        find = partial(zoom_of(self._world).streams_by, points, reach_m)
        return _streams(self._world, self._look, find, self._style)

    def __call__(self, pixels: Pixels, land: Array) -> Wet:
        return pixels.once((Wet, self._look, self._style), lambda _: self._wet(pixels, land))

    def _wet(self, pixels: Pixels, land: Array) -> Wet:
        in_lake, river = np.full_like(land, -9), np.zeros_like(land)
        rivers = self._strokes
        if self._look.closeup and land.any():
            near = closeup_at(self._world, self._look, pixels)
            in_lake = shores(near, pixels)[1]
            land = land * smoothstep(near.ice_thickness, 30, 0)
            rivers = _strokes(self.rivers_near(pixels, land > 0))
        if self._lakes and (ashore := Subset(land > 0)):
            level = np.full_like(land, -1)
            ashore.put(level, self._lakes(pixels, ashore))
            if level.max() > -0.5:
                in_lake = pixels.distance_inside(level)
        lake = np.clip(in_lake + 0.5, 0, 1)
        if rivers and land.any():
            river = rivers(pixels, land > 0) * (land * (1 - lake))
        return Wet(lake * land, in_lake, river)


@shared
def _lake_texture(world: Dataset, n: int, filter: str) -> Texture:
    lake = world["lake_depth"] > 0
    if "ice_sheet" in world:
        lake &= world["ice_sheet"] <= UNDER_ICE
    if n < world.resolution:
        return cube_texture(2 * coarsened(lake, n) - 1, filter=filter)
    # The land's rise bends the shore, which would otherwise follow the cells.
    depth = np.where(lake, world["lake_depth"], np.float32(-40))
    return cube_texture(shore_level(depth), filter=filter)


def drawn_rivers(world: Dataset, look: Look, style: RiverStyle = CHARTED) -> Rivers:
    """All in view. They fade in at their source and widen with their flow; close-ups show more."""
    if look.closeup:
        view = from_lat_lon(*look.centre).astype(float), 1000 * world.radius_km * look.reach
        return _streams(world, look, partial(zoom_of(world).streams, *view), style)
    flow, counts = world["river_discharge"], world["river_point_count"]
    pen_km = look.pixel * look.pen * world.radius_km
    least = max(style.flow * _LEAST_FLOW_PER_KM2 * pen_km**2, 20)
    # Points lie half a cell apart, and a segment need be no shorter than two pixels.
    stride = max(int(2 * look.pixel / (np.pi / 4 / world.resolution)), 1)
    to_go = np.repeat(np.cumsum(counts) - 1, counts) - np.arange(flow.size)
    is_source = np.diff(to_go, prepend=-1) >= 0
    first = np.flatnonzero((flow > least) & (to_go > 0) & ((to_go % stride == 0) | is_source))
    last = first + (to_go[first] - 1) % stride + 1
    widths = _line_widths(flow[first], least) * (style.width * look.pen)
    starts, ends = (
        from_lat_lon(world["river_lat"][at], world["river_lon"][at]) for at in (first, last)
    )
    return Rivers(starts, ends, flow[first], widths)


def _streams(
    world: Dataset, look: Look, find: Callable[[float, float], Streams], style: RiverStyle
) -> Rivers:
    """`find` takes a pixel's width in m, and the least flow."""
    pixel_m = _pixel_m(world, look)
    least = style.flow * max(
        _LEAST_STREAM_PER_KM2 * (look.pen * pixel_m / 1000) ** 2, _LEAST_STREAM
    )
    streams = find(pixel_m, least)
    lines = _line_widths(streams.discharge, least) * (style.width * look.pen)
    true = np.minimum(river_width_m(streams.discharge) / pixel_m, _WIDEST_LINE * look.pen)
    boldness = float(np.interp(np.log(pixel_m), np.log(_TRUE_M), (0, 1))) if style.is_true else 1
    widths = true + boldness * np.maximum(lines - true, 0)
    return Rivers(streams.start, streams.end, streams.discharge, widths)


def _pixel_m(world: Dataset, look: Look) -> float:
    return 1000 * world.radius_km * look.pixel


def _line_widths(flow: Array, least: float) -> Array:
    return np.minimum(0.2 + 0.3 * np.log(flow / least), _WIDEST_LINE)


def _strokes(rivers: Rivers) -> Strokes:
    return Strokes(rivers.starts, rivers.ends, rivers.widths)
