"""What the zoom tells of a place: its ground, its water and its streams."""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, Points, PointValues

DRY, SEA, LAKE, RIVER = range(4)

FINEST_PIXEL_M = 2.0  # finer pixels gain no detail
RIVER_CELLS = 2  # a wider river is kept whole in each tile that it comes near

# Hydraulic geometry (Leopold and Maddock 1953): a river of Q m3/s is 7 Q^0.5 m wide, and has a
# mean depth of 0.3 Q^0.4 m.
UNIT_WIDTH_M, _UNIT_DEPTH_M, _DEPTH_EXPONENT = 7.0, 0.3, 0.4


class Ground(NamedTuple):
    """Arrays with the shape of the places asked for.

    `water != DRY`, `cover > 0.5` and `height < water_level` all draw the same shore, and the sea
    is just where `height <= 0`. The fields from `riverside` to `cliff` run from 0 to 1.
    """

    height: PointValues  # m: the ground, which under water is the bed
    water_level: PointValues  # m: the water's surface, and on dry ground the height itself
    water: PointValues  # DRY, SEA, LAKE or RIVER; a river under a pixel wide is left to `Streams`
    cover: PointValues  # share of the pixel under water, for a smooth shore
    slope: PointValues  # of the ground, as rise over run
    riverside: PointValues  # how well a stream waters the ground
    alluvium: PointValues  # floodplains and the fill of basins
    gravel: PointValues  # fans, and the bars of rivers
    talus: PointValues
    sand: PointValues  # dunes and beaches
    lava: PointValues  # young flows
    reef: PointValues
    cliff: PointValues  # hard beds and crags
    glacier: PointValues  # m of a valley glacier's ice, which `height` includes
    stratum: PointValues  # m: the height in the pile of beds, which is constant along each bed


class Streams(NamedTuple):
    """Straight reaches that run downstream. One that goes on ends exactly where the next starts."""

    start: Points
    end: Points
    start_level: Array  # m: the water's surface
    end_level: Array
    discharge: Array  # m3/s


def river_width_m(discharge: Array) -> Array:
    return UNIT_WIDTH_M * np.sqrt(discharge)


def river_depth_m(discharge: Array) -> Array:
    return _UNIT_DEPTH_M * discharge**_DEPTH_EXPONENT
