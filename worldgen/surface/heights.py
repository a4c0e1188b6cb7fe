"""The ground as engines get it: the world's heights, with the rivers' gorges cut in."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.dataset import Dataset
from worldgen.raster.frames import Frame, MapFrame, Region
from worldgen.sphere.grid import locate
from worldgen.sphere.interpolate import Interpolator
from worldgen.surface.gorges import Gorges
from worldgen.surface.shore import shore_level
from worldgen.terrain.surface.sea_level import keep_shore

# Pictures shrink an island or a strait of one cell to a speck, which a map's pixels would miss.
_FIRM_SHORE = 0.6
_GORGE_ICE_M = 100  # ice this thick hides a gorge


class GridHeights:
    """Heights in metres on a frame, or on any of its tiles. A region is always `smooth`."""

    def __init__(
        self, world: Dataset, frame: MapFrame, smooth: bool = False, ice: bool = False
    ) -> None:
        self._world, self._frame = world, frame
        self._samples = frame.samples(world.resolution)
        smooth = (smooth or isinstance(frame, Region)) and self._samples == 1
        self._heights_at = between_cells(world["elevation"], smooth=smooth)
        self._ice_at = between_cells(ice_surface(world), smooth=smooth) if ice else None

    def heights(self, tile: Frame | None = None) -> Array:
        tile = tile or self._frame
        cost = self._samples**2
        ground = tile.in_strips(self._uncut, np.float32, cost=cost)
        cut = self._gorges.cut(ground, tile)
        if not self._ice_at:
            return cut
        # Ice lies over any gorge, and leaves the shore where it is.
        top = tile.in_strips(partial(self._averaged, self._ice_at), np.float32, cost=cost)
        is_ice = (tile.sample(self._world["ice_thickness"]) > 0) & (ground > 0)
        top -= (ground - cut) * smoothstep(top - ground, _GORGE_ICE_M, 0)
        return np.where(is_ice, np.maximum(top, cut), cut)

    @cached_property
    def _gorges(self) -> Gorges:
        return Gorges(self._world, self._frame, self._uncut)

    def _uncut(self, y: Array, x: Array) -> Array:
        return self._averaged(self._heights_at, y, x)

    def _averaged(self, heights_at: Callable[[Array], Array], y: Array, x: Array) -> Array:
        heights = heights_at(self._frame.sample_points(y, x, self._samples))
        mostly_sea = (heights > 0).mean(axis=(-2, -1)) <= 0.5
        return keep_shore(heights.mean(axis=(-2, -1)), mostly_sea)


def between_cells(elevation: Array, *, smooth: bool) -> Callable[[Array], Array]:
    """Heights at points: bilinear, or with no crease for a view in which the cells are large.

    Plain interpolation would drown a low coast beside a deep sea. So each side falls to 0 on its
    own, at the shore that pictures draw, and the ground fits its colours.
    """
    shore, lowest, highest = shore_level(elevation), elevation.min(), elevation.max()
    if not smooth:
        shore = np.copysign(np.maximum(abs(shore), _FIRM_SHORE), shore)
    parts = shore, abs(shore), np.maximum(elevation, 0), np.minimum(elevation, 0)
    cubes = [Interpolator(part) for part in parts]

    def heights(points: Array) -> Array:
        sites = locate(points)
        level, full_level, above, below = (
            cube.cubic(sites) if smooth else cube.linear(sites) for cube in cubes
        )
        if smooth:
            # Beside a cliff the cubic swings past zero, and would leave a flat there.
            above = np.maximum(above, cubes[2].linear(sites) / 2)
            below = np.minimum(below, cubes[3].linear(sites) / 2)
        beach = np.minimum(abs(level) / np.maximum(full_level, 0.01), 1)
        height = keep_shore(np.where(level > 0, above, below) * beach, level <= 0)
        return np.clip(height, lowest, highest)

    return heights


def ice_surface(world: Dataset) -> Array:
    """The elevation, and on land the ice that lies on it. Older worlds' ice has no thickness."""
    elevation = world["elevation"]
    if "ice_thickness" not in world:
        return elevation
    return elevation + world["ice_thickness"] * (elevation > 0)


def lake_levels(world: Dataset, frame: Frame) -> tuple[Array, Array]:
    """Where a frame shows a lake, and the height of its surface there."""
    lake = world["lake_depth"] > 0
    share = frame.sample(lake.astype(np.float32))
    levels = frame.sample(np.where(lake, world["water_level"], 0))
    return share > 0.5, levels / np.maximum(share, 0.5)
