"""Lakes and rivers."""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.core.fields.water import BIOME
from worldgen.render.cartography.strokes import Strokes
from worldgen.render.layers.ground import closeup_at, coarsened, shores
from worldgen.render.layers.layer import Look
from worldgen.render.sampling.pixels import Pixels, Subset
from worldgen.render.sampling.sharing import shared
from worldgen.render.sampling.texture import Texture, cube_texture
from worldgen.sphere.geometry import from_lat_lon, normalised
from worldgen.world import World
from worldgen.zoom.ground import zoom_of
from worldgen.zoom.shore import shore_level
from worldgen.zoom.surface import river_width_m

_LEAST_FLOW_PER_KM2 = 0.7  # m3/s that a river must carry to be shown, for each km2 of a pixel
_LEAST_STREAM_PER_KM2, _LEAST_STREAM = 3.0, 0.02  # the same in a close-up, and m3/s at any scale
_WIDEST_LINE = 2.2  # pens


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


class Waters:
    """The scales multiply the rivers' widths, and the flow that it takes to be drawn as one.

    In a close-up, a river that is wider than a line is drawn as lakes are, between its banks.
    """

    def __init__(
        self, world: World, look: Look, width_scale: float = 1, flow_scale: float = 1
    ) -> None:
        self._world, self._look, self._scales = world, look, (width_scale, flow_scale)
        self._lakes = self._rivers = self._strokes = None
        if "lake_depth" in world and not look.closeup:
            self._lakes = _lake_texture(world, look.cells(world.resolution), look.filter)
        if "river_lat" in world and not look.closeup:
            self._rivers = drawn_rivers(world, look, *self._scales)
            self._strokes = _strokes(self._rivers)

    def rivers_near(self, pixels: Pixels) -> Rivers:
        """At least those that cross a block."""
        if self._rivers is not None:
            return self._rivers
        ball = pixels.bounding_ball(_WIDEST_LINE * self._look.pen)
        return _streams(self._world, self._look, *ball, *self._scales)

    def __call__(self, pixels: Pixels, land: Array) -> Wet:
        return pixels.once((Wet, self._look, self._scales), lambda _: self._wet(pixels, land))

    def _wet(self, pixels: Pixels, land: Array) -> Wet:
        in_lake, river = np.full_like(land, -9), np.zeros_like(land)
        rivers = self._strokes
        if self._look.closeup and land.any():
            near = closeup_at(self._world, self._look, pixels)
            in_lake = shores(near, pixels)[1]
            land = land * smoothstep(near.ice_thickness, 30, 0)
            rivers = _strokes(self.rivers_near(pixels))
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
def _lake_texture(world: World, n: int, filter: str) -> Texture:
    lake = world["lake_depth"] > 0
    if n < world.resolution:
        return cube_texture(2 * coarsened(lake, n) - 1, filter=filter)
    # The land's rise bends the shore, which would otherwise follow the cells.
    depth = np.where(lake, world["lake_depth"], np.float32(-40))
    return cube_texture(shore_level(depth), filter=filter)


def drawn_rivers(world: World, look: Look, width_scale: float = 1, flow_scale: float = 1) -> Rivers:
    """All in view. They fade in at their source and widen with their flow; close-ups show more."""
    if look.closeup:
        return _streams(
            world, look, from_lat_lon(*look.centre), look.reach, width_scale, flow_scale
        )
    flow, counts = world["river_discharge"], world["river_point_count"]
    pen_km = look.pixel * look.pen * world.radius_km
    least = max(flow_scale * _LEAST_FLOW_PER_KM2 * pen_km**2, 20)
    # Points lie half a cell apart, and a segment need be no shorter than two pixels.
    stride = max(int(2 * look.pixel / (np.pi / 4 / world.resolution)), 1)
    to_go = np.repeat(np.cumsum(counts) - 1, counts) - np.arange(flow.size)
    is_source = np.diff(to_go, prepend=-1) >= 0
    first = np.flatnonzero((flow > least) & (to_go > 0) & ((to_go % stride == 0) | is_source))
    last = first + (to_go[first] - 1) % stride + 1
    widths = _line_widths(flow[first], least) * (width_scale * look.pen)
    starts, ends = (
        from_lat_lon(world["river_lat"][at], world["river_lon"][at]) for at in (first, last)
    )
    return Rivers(starts, ends, flow[first], widths)


def _streams(
    world: World, look: Look, centre: Array, reach: float, width_scale: float, flow_scale: float
) -> Rivers:
    radius_m = 1000 * world.radius_km
    pixel_m = radius_m * look.pixel
    least = (
        max(_LEAST_STREAM_PER_KM2 * (look.pen * pixel_m / 1000) ** 2, _LEAST_STREAM) * flow_scale
    )
    streams = zoom_of(world).streams(
        normalised(centre.astype(float)), radius_m * reach, pixel_m, least
    )
    lines = _line_widths(streams.discharge, least) * (width_scale * look.pen)
    true = np.minimum(river_width_m(streams.discharge) / pixel_m, _WIDEST_LINE * look.pen)
    return Rivers(streams.start, streams.end, streams.discharge, np.maximum(lines, true))


def _line_widths(flow: Array, least: float) -> Array:
    return np.minimum(0.2 + 0.3 * np.log(flow / least), _WIDEST_LINE)


def _strokes(rivers: Rivers) -> Strokes:
    return Strokes(rivers.starts, rivers.ends, rivers.widths)


def salt_flats(world: World) -> Array:
    return world["biome"] == BIOME.classes.index("salt_flat")
