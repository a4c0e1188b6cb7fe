"""Winds and currents as flow maps: vectors in an image's own directions, on a stated scale."""

from math import ceil

import numpy as np

from worldgen.dataset import Dataset
from worldgen.export.maps import Drawer
from worldgen.raster.frame import Images
from worldgen.raster.pixels import Pixels
from worldgen.sphere.geometry import cross, dot, east_north, length, normalised
from worldgen.sphere.grid import Grid, locate
from worldgen.sphere.seams import Seamless
from worldgen.surface.base import Patch

FLOWS = ("wind", "current")
_STILL, _FULL = 128, 127  # the byte of no motion, and how far from it the full speed lies


def full_speed(world: Dataset, name: str) -> float:
    """In m/s: the fastest in any month, so that all a world's flow maps share one scale."""
    speed = np.hypot(world[f"coarse_{name}_east"], world[f"coarse_{name}_north"])
    return max(ceil(10 * float(speed.max())), 1) / 10


def flow_maps(world: Dataset, month: int | None, green: str) -> Drawer:
    """Red runs to the image's right, green as the normals' does, and blue is the speed."""
    to_east, to_north = east_north(Grid(world.resolution).points)

    def components(name: str) -> list[Seamless]:
        east, north = (world.field(f"{name}_{way}", month) for way in ("east", "north"))
        velocity = (east * to_east + north * to_north) / np.float32(full_speed(world, name))
        return [Seamless(part) for part in velocity]

    cubes, upwards = {name: components(name) for name in FLOWS}, 1 if green == "up" else -1

    def draw(pixels: Pixels, _: Patch) -> Images:
        # From the image's columns, because a row on a pole has no length.
        sites, up = locate(pixels.points), -normalised(pixels.down)
        right, images = cross(up, pixels.points), {}
        for name, parts in cubes.items():
            flow = np.stack([part.linear(sites) for part in parts])
            along = np.stack([dot(flow, right), upwards * dot(flow, up)], axis=-1)
            channels = _STILL + _FULL * along.clip(-1, 1), 255 * length(flow).clip(0, 1)
            images[name] = np.dstack(channels).round().astype(np.uint8)
        return images

    return draw
