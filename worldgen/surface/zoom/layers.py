"""What a level knows of each cell."""

from typing import NamedTuple

from worldgen.compute.arrays import Array

# Every level holds two grounds. The reference ground has one fixed climate, and new streams are
# traced on it. The actual ground has the same streams, and follows the world's climate smoothly.
REFERENCE, ACTUAL, COVER = range(3)  # a tile's three stacks

MARGIN = 2  # cells that a point reads around its own


class Layers(NamedTuple):
    """Arrays of one shape, in metres unless they say otherwise."""

    bed: Array  # the height of the streams too small to see; under water it only marks the shore
    relief: Array  # how far the ground's mean will lie above `bed`, when the finer levels are done
    reserve: Array  # what `relief` would be, but for the shore and the ceiling
    lift: Array  # what the next level raises between the streams, out of `relief`
    steepness: Array  # the slope that the hillsides have gained so far, the next level's included
    evenness: Array  # 0 to 1: how nearly they all have just that slope, as landslides make them
    convexity: Array  # of slopes: 1 for round tops, 0 for straight sides, -1 for round floors
    upland: Array  # the distance to a valley's floor or a plain, and negative on them
    basin: Array  # the same for plains alone, in cells


class Cover(NamedTuple):
    """The layers that only the actual ground has."""

    ice_top: Array  # m: the surface of a valley glacier, which elsewhere lies under the ground
    riverside: Array  # 0 to 1
    depth: Array  # m, of the sea or a lake
    offshore: Array  # 0 on land and 1 in open water
    ashore: Array  # the share of land within a kilometre or so
    shore_m: Array  # the distance over which that would change by 1
    dip: Array  # m: what turns a height into a place in the pile of beds
    outcrops: Array  # noise with a deviation of 1, which is high where bare rock shows
