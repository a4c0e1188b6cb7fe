"""What the zoom tells of a place: its ground, its water and its streams."""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array

DRY, SEA, LAKE, RIVER = range(4)

FINEST_PIXEL_M = 30.0  # finer pixels interpolate

# Hydraulic geometry (Leopold and Maddock 1953): the width of a river of 1 m3/s.
UNIT_WIDTH_M = 7.0


class Ground(NamedTuple):
    """Arrays with the shape of the places asked for.

    `water != DRY`, `cover > 0.5` and `height < water_level` all draw the same shore, and the sea
    is just where `height <= 0`.
    """

    height: Array  # m: the ground, which under water is the bed
    water_level: Array  # m: the water's surface, and on dry ground the height itself
    water: Array  # DRY, SEA, LAKE or RIVER; a river narrower than the pixel is left to `Streams`
    cover: Array  # share of the pixel under water, for a smooth shore
    slope: Array  # of the ground, as rise over run
    riverside: Array  # 0 to 1: how well a stream waters the ground


class Streams(NamedTuple):
    """Straight reaches that run downstream. One that goes on ends exactly where the next starts."""

    start: Array  # (3, reaches) unit vectors
    end: Array
    start_level: Array  # m: the water's surface
    end_level: Array
    discharge: Array  # m3/s


def river_width_m(discharge: Array) -> Array:
    return UNIT_WIDTH_M * np.sqrt(discharge)
