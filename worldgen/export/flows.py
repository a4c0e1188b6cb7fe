"""Winds and currents as flow maps: vectors in an image's own directions, on a stated scale."""

from math import ceil

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.dataset import Dataset
from worldgen.export.request import Request
from worldgen.raster.frames import Frame
from worldgen.sphere.geometry import cross, dot, east_north, length, normalised
from worldgen.sphere.grid import Grid, locate
from worldgen.sphere.interpolate import Interpolator

FLOWS = ("wind", "current")
_STILL, _FULL = 128, 127  # the byte of no motion, and how far from it the full speed lies


def full_speed(world: Dataset, name: str) -> float:
    """In m/s: the fastest in any month, so that all a world's flow maps share one scale."""
    speed = np.hypot(world[f"coarse_{name}_east"], world[f"coarse_{name}_north"])
    return max(ceil(10 * float(speed.max())), 1) / 10


def flow_map(world: Dataset, frame: Frame, request: Request, name: str) -> Array:
    """Red runs to the image's right, green as the normals' does, and blue is the speed."""
    to_east, to_north = east_north(Grid(world.resolution).points)
    east, north = (world.field(f"{name}_{way}", request.month) for way in ("east", "north"))
    velocity = (east * to_east + north * to_north) / np.float32(full_speed(world, name))
    parts, upwards = [Interpolator(part) for part in velocity], 1 if request.green == "up" else -1

    def strip(y: Array, x: Array) -> Array:
        points = frame.points(y, x)
        sites = locate(points)
        flow = np.stack([part.linear(sites) for part in parts])
        # From the image's columns, because a row on a pole has no length.
        up = normalised(frame.points(y - 0.5, x) - frame.points(y + 0.5, x))
        along = np.stack([dot(flow, cross(up, points)), upwards * dot(flow, up)], axis=-1)
        channels = _STILL + _FULL * along.clip(-1, 1), 255 * length(flow).clip(0, 1)
        return np.dstack(channels).round().astype(np.uint8)

    return frame.in_strips(strip, np.uint8, 3)
