"""Points sorted into bins, so that a reach or a peak need visit only those near it."""

from math import floor, sqrt
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, Indices, Points
from worldgen.compute.jit import inlined, kernel
from worldgen.surface.zoom.vectors import Vector, cross, dot, point_at, put, unit, vector

_BIN_CELLS = 1.6, 0.5  # a bin's height and width: a row of bins is read in one run


class Bins(NamedTuple):
    """The bins lie on a tangent plane. Projecting on it never lengthens a distance."""

    order: Indices  # of the points, bin after bin and row after row
    points: Array  # (points, 3), in that order
    starts: Indices  # where each bin begins in `order`
    axes: Array  # (2, 4): a row or a column is a point's dot product with three, plus the fourth
    origin: Vector  # near the points, and the same whichever of a tile's are asked for
    rows: int
    columns: int


@kernel
def sort_into_bins(points: Points, up: Vector, cell: float) -> Bins:
    """For points that lie round `up`, and a cell's width in radians."""
    count = points.shape[1]
    right = unit(cross(up, (1.0, 0.0, 0.0) if abs(up[2]) > 0.7 else (0.0, 0.0, 1.0)))
    axes, sizes, keys = np.zeros((2, 4)), np.zeros(2, np.int64), np.zeros(count, np.int64)
    for k, axis in enumerate((cross(up, right), right)):
        width = cell * _BIN_CELLS[k]
        put(axes[k], 0, (axis[0] / width, axis[1] / width, axis[2] / width))
        low, high, scaled = np.inf, -np.inf, vector(axes[k], 0)
        for i in range(count):
            along = dot(point_at(points, i), scaled)
            low, high = min(low, along), max(high, along)
        axes[k, 3], sizes[k] = 0.01 - low, int(high - low + 0.02) + 1
        for i in range(count):
            keys[i] = keys[i] * sizes[k] + int(dot(point_at(points, i), scaled) + axes[k, 3])

    starts = np.zeros(sizes[0] * sizes[1] + 2, np.uint32)
    for key in keys:
        starts[key + 2] += 1
    for k in range(2, starts.size):
        starts[k] += starts[k - 1]
    order, ordered = np.empty(count, np.uint32), np.empty((count, 3))
    for i in range(count):
        at = starts[keys[i] + 1]
        order[at], starts[keys[i] + 1] = i, at + 1
        put(ordered[at], 0, point_at(points, i))
    return Bins(order, ordered, starts, axes, up, sizes[0], sizes[1])


@inlined
def bins_near(bins: Bins, start: Vector, end: Vector, radius: float) -> tuple[int, int, int, int]:
    """The first and after-last row and column that may lie within `radius` of a line."""
    top, bottom = _span(bins.axes[0], start, end, radius, bins.rows)
    left, right = _span(bins.axes[1], start, end, radius, bins.columns)
    return top, bottom if right > left else top, left, right


@inlined
def _span(axis: Array, start: Vector, end: Vector, radius: float, size: int) -> tuple[int, int]:
    scaled = vector(axis, 0)
    a, b = dot(start, scaled) + axis[3], dot(end, scaled) + axis[3]
    margin = radius * sqrt(dot(scaled, scaled))
    return max(floor(min(a, b) - margin), 0), min(floor(max(a, b) + margin) + 1, size)
