"""What a level knows of each cell, and how that is read between the cells."""

from math import floor, sqrt
from typing import NamedTuple

import numpy as np
from numpy import uint64

from worldgen.compute.arrays import Array, PointValues
from worldgen.compute.jit import Scalar, inlined, kernel

# Every level holds two grounds. The reference ground has one fixed climate, and new streams are
# traced on it. The actual ground has the same streams, and follows the world's climate smoothly.
REFERENCE, ACTUAL, COVER = range(3)  # a tile's three stacks

MARGIN = 2  # cells that a point reads around its own

_0, _2, _3 = np.array([0, 2, 3], np.float32)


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


@kernel
def interpolate(stack: Array, y: PointValues, x: PointValues, has_bed: bool) -> Array:
    """Read `(rows, columns, layers)` at fractional rows and columns, as `(layers, points)`.

    They are bilinear. If the first is a bed it is bicubic, and a last row has its rise over a cell.
    """
    flat, count = stack.ravel(), uint64(stack.shape[2])
    line = count * uint64(stack.shape[1])
    found = np.empty((stack.shape[2] + has_bed, y.size), np.float32)
    for i in range(y.size):
        row, column = floor(y[i]), floor(x[i])
        down, right = np.float32(y[i] - row), np.float32(x[i] - column)
        row, column = uint64(row), uint64(column)
        a = row * line + column * count
        for k in range(uint64(has_bed), count):
            upper = flat[a + k] + (flat[a + count + k] - flat[a + k]) * right
            lower = flat[a + line + k] + (flat[a + line + count + k] - flat[a + line + k]) * right
            found[k, i] = upper + (lower - upper) * down
        if not has_bed:
            continue
        z0, dx0 = _along_row(flat, a - line, count, right)
        z1, dx1 = _along_row(flat, a, count, right)
        z2, dx2 = _along_row(flat, a + line, count, right)
        z3, dx3 = _along_row(flat, a + line + line, count, right)
        found[0, i], dy = _cubic(z0, z1, z2, z3, down)
        dx = dx1 + (dx2 - dx1) * down + (dx0 + dx3 - dx1 - dx2) * down * (down - 1) / 4
        found[count, i] = sqrt(dx * dx + dy * dy)
    return found


@inlined
def _along_row(flat: Array, at: Scalar, step: Scalar, right: Scalar) -> tuple[Scalar, Scalar]:
    return _cubic(flat[at - step], flat[at], flat[at + step], flat[at + step + step], right)


@inlined
def _cubic(a: Scalar, b: Scalar, c: Scalar, d: Scalar, t: Scalar) -> tuple[Scalar, Scalar]:
    """The value and the derivative at a share `t` of the way from `b` to `c`."""
    first, last = _tangent(a, b, c), _tangent(b, c, d)
    second, third = _3 * (c - b) - _2 * first - last, first + last - _2 * (c - b)
    return b + t * (first + t * (second + t * third)), first + t * (_2 * second + _3 * t * third)


@inlined
def _tangent(before: Scalar, here: Scalar, after: Scalar) -> Scalar:
    """Catmull and Rom's, but never so steep that it digs a ditch or raises a shoal."""
    most = _3 * max(here - min(before, after), _0)
    if here < 0:
        most = min(most, _3 * max(max(before, after) - here, _0))
    return min(max((after - before) / _2, -most), most)
