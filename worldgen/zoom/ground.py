"""A world's ground at any place and pixel size."""

from weakref import WeakKeyDictionary

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.sphere.geometry import dot, from_lat_lon
from worldgen.sphere.grid import Grid, locate
from worldgen.sphere.interpolate import Interpolator
from worldgen.world import World
from worldgen.zoom.surface import DRY, LAKE, SEA, Streams, Surface

_zooms: WeakKeyDictionary[World, "Zoom"] = WeakKeyDictionary()


def zoom_of(world: World) -> "Zoom":
    """The world's one zoom, which any thread may use."""
    return _zooms.get(world) or _zooms.setdefault(world, Zoom(world))


class Zoom:
    def __init__(self, world: World) -> None:
        self.cell_m = 1000 * world.radius_km * Grid(world.resolution).spacing
        self._radius_m = 1000 * world.radius_km
        self._fields = {
            name: Interpolator(world[name]) for name in ("elevation", "lake_depth", "discharge")
        }
        counts = world["river_point_count"]
        line = from_lat_lon(world["river_lat"].astype(float), world["river_lon"].astype(float))
        start = np.delete(np.arange(counts.sum()), np.cumsum(counts) - 1)
        level = Interpolator(world["water_level"]).linear(locate(line))
        flow = world["river_discharge"][start]
        self._streams = Streams(
            line[:, start], line[:, start + 1], level[start], level[start + 1], flow
        )

    def surface(self, points: Array, pixel_m: float) -> Surface:
        """The ground at float64 unit vectors `(3, ...)`, with the detail that such pixels show."""
        sites = locate(points)
        height = self._fields["elevation"].cubic(sites)
        depth = np.maximum(self._fields["lake_depth"].linear(sites) - 10, 0)
        water = np.where(height <= 0, SEA, np.where(depth > 0, LAKE, DRY)).astype(np.uint8)
        level, none = np.where(height <= 0, 0, height + depth), np.zeros_like(height * pixel_m)
        flow = self._fields["discharge"].linear(sites)
        return Surface(height, level, water, (water != DRY).astype(np.float32), none, none, flow)

    def streams(
        self, centre: Array, radius_m: float, pixel_m: float, least_discharge: float = 0.0
    ) -> Streams:
        """The streams within `radius_m` of a unit vector, in the valleys of `surface`."""
        reach = min((radius_m + pixel_m + self.cell_m) / self._radius_m, np.pi)
        near = dot(centre[:, None], self._streams.start) >= np.cos(reach)
        kept = near & (self._streams.discharge >= least_discharge)
        return Streams(*(part[..., kept] for part in self._streams))
