"""The globe's tiles: a quadtree on each face of the cube grid, so that the poles are as any place.

A tile's outer pixels lie on its edges, and so are the same as its neighbours'.
"""

from math import pi
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, Points
from worldgen.raster.frame import Block, Frame
from worldgen.raster.lattice import pixels_of
from worldgen.raster.pixels import UPPER_LEFT, Pixels
from worldgen.raster.projections import GNOMONIC, Projection

_FACE_CENTRES = (0, 0), (0, 90), (0, 180), (0, -90), (90, 0), (-90, 0)


def _from_angles(x: Array, y: Array) -> Points:
    return GNOMONIC.inverse(np.tan(x), np.tan(y))


def _to_angles(points: Points) -> tuple[Array, Array]:
    x, y = GNOMONIC.forward(points)
    return np.arctan(x), np.arctan(y)


_EQUIANGULAR = Projection(
    "equiangular", _from_angles, _to_angles, (-pi / 4, -pi / 4, pi / 4, pi / 4)
)


class CubeTile(NamedTuple):
    """One of the `2**level` by `2**level` squares of a face."""

    level: int
    face: int
    y: int = 0
    x: int = 0

    def frame(self, side: int) -> Frame:
        steps, pixel = side - 1, tile_pixel(self.level, side)
        width, centre = (steps << self.level) + 1, _FACE_CENTRES[self.face]
        face = Frame(_EQUIANGULAR, _EQUIANGULAR.bounds, width, width, pixel, centre, on_bounds=True)
        return face.tile(self.y * steps, self.x * steps, side, side)


def tile_pixel(level: int, side: int) -> float:
    """In radians."""
    return pi / 2 / ((side - 1) << level)


def lit_pixels(block: Block) -> Pixels:
    """A block's pixels, each lit from its own north-west, so that shading runs on across faces."""
    pixels = pixels_of(block)
    assert pixels is not None
    (x, y, _), across = pixels.points, pixels.across
    east, north = x * across[1] - y * across[0], across[2]
    scale, (from_east, from_south) = 1 / np.sqrt(east * east + north * north + 1e-30), UPPER_LEFT
    pixels.light = (
        (from_east * east - from_south * north) * scale,
        (from_east * north + from_south * east) * scale,
    )
    return pixels
