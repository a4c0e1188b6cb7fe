"""Which surface suits a picture's pixels."""

from math import pi

from worldgen.dataset import Dataset
from worldgen.surface.base import Surface
from worldgen.surface.grid import GridSurface
from worldgen.surface.zoomed import ZoomSurface

_PIXELS_PER_CELL = 5
_COARSEST_GRID = 256  # so that a rough draft's world map stays as quick as the draft


def is_closeup(world: Dataset, pixel: float, *, regional: bool = False) -> bool:
    """Whether pixels of this width, in radians, are much finer than the world's cells."""
    cell = pi / 2 / max(world.resolution, 0 if regional else _COARSEST_GRID)
    return "downstream" in world and pixel * _PIXELS_PER_CELL <= cell


def surface_for(
    world: Dataset, pixel: float, filter: str = "auto", *, regional: bool = False
) -> Surface:
    """The zoom's ground for a close-up, unless a filter is named for reading the cells."""
    if filter == "auto" and is_closeup(world, pixel, regional=regional):
        return ZoomSurface(world, pixel)
    return GridSurface(world, pixel, filter)
