"""Heights between the world's cells."""

from collections.abc import Callable

import numpy as np

from worldgen.compute.arrays import Array, CellValues, PointValues
from worldgen.dataset import Dataset
from worldgen.sphere.grid import Sites
from worldgen.sphere.seams import Seamless
from worldgen.surface.shore import shore_level
from worldgen.terrain.surface.sea_level import keep_shore

# Pictures shrink an island or a strait of one cell to a speck, which a map's pixels would miss.
_FIRM_SHORE = 0.6


def between_cells(elevation: CellValues, *, smooth: bool) -> Callable[[Sites], PointValues]:
    """Heights at points: bilinear, or with no crease for a view in which the cells are large.

    Plain interpolation would drown a low coast beside a deep sea. So each side falls to 0 on its
    own, at the shore that pictures draw, and the ground fits its colours.
    """
    shore, lowest, highest = shore_level(elevation), elevation.min(), elevation.max()
    if not smooth:
        shore = np.copysign(np.maximum(abs(shore), _FIRM_SHORE), shore)
    parts = shore, abs(shore), np.maximum(elevation, 0), np.minimum(elevation, 0)
    cubes = [Seamless(part) for part in parts]

    def heights(sites: Sites) -> PointValues:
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
