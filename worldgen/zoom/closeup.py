"""The world's fields on the zoom's ground."""

from math import pi

from worldgen.world import World

_PIXELS_PER_CELL = 5
_COARSEST_GRID = 256  # so that a rough draft's world map stays as quick as the draft


def is_closeup(world: World, pixel: float) -> bool:
    """Whether pixels of this width, in radians, are much finer than the world's cells."""
    cell = pi / 2 / max(world.resolution, _COARSEST_GRID)
    return "downstream" in world and pixel * _PIXELS_PER_CELL <= cell
