"""Lakes and rivers."""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.fields.water import BIOME
from worldgen.render.cartography.strokes import Strokes
from worldgen.render.layers.ground import coarsened
from worldgen.render.layers.layer import Look
from worldgen.render.sampling.pixels import Pixels, Subset
from worldgen.render.sampling.sharing import shared
from worldgen.render.sampling.texture import Texture, cube_texture
from worldgen.sphere.geometry import from_lat_lon
from worldgen.world import World
from worldgen.zoom.shore import shore_level

_LEAST_FLOW_PER_KM2 = 0.7  # m3/s that a river must carry to be shown, for each km2 of a pixel


class Wet(NamedTuple):
    lake: Array  # the share of each pixel
    in_lake: Array  # pixels from a lake's shore, negative outside it
    river: Array


class Waters:
    """The scales multiply the rivers' widths, and the flow that it takes to be drawn as one."""

    def __init__(
        self, world: World, look: Look, width_scale: float = 1, flow_scale: float = 1
    ) -> None:
        self._lakes = self._rivers = None
        if "lake_depth" in world:
            self._lakes = _lake_texture(world, look.cells(world.resolution), look.filter)
        if "river_lat" in world:
            self._rivers = _rivers(world, look, width_scale, flow_scale)

    def __call__(self, pixels: Pixels, land: Array) -> Wet:
        in_lake, river = np.full_like(land, -9), np.zeros_like(land)
        if self._lakes and (near := Subset(land > 0)):
            level = np.full_like(land, -1)
            near.put(level, self._lakes.sample(near.of(pixels.on_cube)))
            if level.max() > -0.5:
                in_lake = pixels.distance_inside(level)
        lake = np.clip(in_lake + 0.5, 0, 1)
        if self._rivers and land.any():
            river = self._rivers(pixels, land > 0) * (land * (1 - lake))
        return Wet(lake * land, in_lake, river)


@shared
def _lake_texture(world: World, n: int, filter: str) -> Texture:
    lake = world["lake_depth"] > 0
    if n < world.resolution:
        return cube_texture(2 * coarsened(lake, n) - 1, filter=filter)
    # The land's rise bends the shore, which would otherwise follow the cells.
    depth = np.where(lake, world["lake_depth"], np.float32(-40))
    return cube_texture(shore_level(depth), filter=filter)


def _rivers(world: World, look: Look, width_scale: float, flow_scale: float) -> Strokes:
    """Rivers fade in at their source and widen with their flow. A larger scale shows more."""
    flow, counts = world["river_discharge"], world["river_point_count"]
    pen_km = look.pixel * look.pen * world.radius_km
    least = max(flow_scale * _LEAST_FLOW_PER_KM2 * pen_km**2, 20)
    # Points lie half a cell apart, and a segment need be no shorter than two pixels.
    stride = max(int(2 * look.pixel / (np.pi / 4 / world.resolution)), 1)
    to_go = np.repeat(np.cumsum(counts) - 1, counts) - np.arange(flow.size)
    is_source = np.diff(to_go, prepend=-1) >= 0
    first = np.flatnonzero((flow > least) & (to_go > 0) & ((to_go % stride == 0) | is_source))
    last = first + (to_go[first] - 1) % stride + 1
    widths = np.minimum(0.2 + 0.3 * np.log(flow[first] / least), 2.2) * (width_scale * look.pen)
    starts, ends = (
        from_lat_lon(world["river_lat"][at], world["river_lon"][at]) for at in (first, last)
    )
    return Strokes(starts, ends, widths)


def salt_flats(world: World) -> Array:
    return world["biome"] == BIOME.classes.index("salt_flat")
