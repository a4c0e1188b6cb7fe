"""Where a world's cells hold open water. Every surface asks here."""

import numpy as np

from worldgen.compute.arrays import CellValues, Mask
from worldgen.compute.lazy import once
from worldgen.dataset import Dataset
from worldgen.surface.barren import is_barren
from worldgen.surface.base import Courses
from worldgen.surface.shore import shore_level
from worldgen.water.liquid import liquid, river_lines, seas_are_dry


@once
def has_seas(world: Dataset) -> bool:
    """Without them, the ground below 0 m is land like any other."""
    return not (seas_are_dry(world) or is_barren(world))


def land_cells(world: Dataset) -> Mask:
    return (world["elevation"] > 0) | (not has_seas(world))


def open_lakes(world: Dataset) -> Mask:
    """Not those under an ice sheet, or that an earlier release stored where none can be."""
    return (world["lake_depth"] > 0) & liquid(world)


@once
def open_rivers(world: Dataset) -> Courses:
    if "river_lat" not in world:
        return Courses(np.zeros(0, int), *np.zeros((3, 0), np.float32))
    return Courses(*river_lines(world))


def shore_of(world: Dataset) -> CellValues:
    """A smooth field that is positive on land."""
    elevation = world["elevation"]
    return shore_level(elevation) if has_seas(world) else np.ones_like(elevation)
