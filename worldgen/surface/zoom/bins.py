"""Points sorted into bins, so that a reach or a peak need visit only those near it."""

from math import floor, sqrt
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, Indices, Points
from worldgen.compute.jit import Scalar, inlined, kernel
from worldgen.compute.pointwise import clip, greater, lesser
from worldgen.sphere.vectors import Vector, cross, dot, point_at, put, unit, vector

_BIN_CELLS = 1.6, 0.4  # a bin's height and width: a row of bins is read in one run
_ASPECT = _BIN_CELLS[0] / _BIN_CELLS[1]


class Bins(NamedTuple):
    """The bins lie on a tangent plane. Projecting on it never lengthens a distance."""

    order: Indices  # of the points, bin after bin and row after row
    points: Array  # (points, 3), in that order
    starts: Indices  # where each bin begins in `order`
    axes: Array  # (2, 4): a row or a column is a point's dot product with three, plus the fourth
    origin: Vector  # near the points, and the same whichever of a tile's are asked for
    rows: int
    columns: int
    row_radians: float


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
    return Bins(order, ordered, starts, axes, up, sizes[0], sizes[1], cell * _BIN_CELLS[0])


class Vicinity(NamedTuple):
    """A box round a line, in rows and columns of bins, and a radius round that in rows."""

    top: int  # the first row that the radius reaches, and the one after the last
    bottom: int
    rows: tuple[float, float]
    columns: tuple[float, float]
    radius: float


@inlined
def vicinity(bins: Bins, start: Vector, end: Vector, radians: Scalar) -> Vicinity:
    rows, columns = _span(bins.axes[0], start, end), _span(bins.axes[1], start, end)
    radius = radians / bins.row_radians
    top, bottom = max(floor(rows[0] - radius), 0), min(floor(rows[1] + radius) + 1, bins.rows)
    is_aside = columns[1] < -_ASPECT * radius or columns[0] > bins.columns + _ASPECT * radius
    return Vicinity(top, top if is_aside else bottom, rows, columns, radius)


@inlined
def run_of(bins: Bins, near: Vicinity, row: int) -> tuple[Scalar, Scalar]:
    """Where a row's points that may be in a vicinity begin and end, in `order`."""
    down = greater(greater(row - near.rows[1], near.rows[0] - (row + 1)), 0.0)
    across = _ASPECT * sqrt(greater(near.radius * near.radius - down * down, 0.0))
    left = int(clip(near.columns[0] - across, 0.0, float(bins.columns)))
    right = int(clip(near.columns[1] + across + 1, 0.0, float(bins.columns)))
    line = row * bins.columns
    return np.int64(bins.starts[np.uint64(line + left)]), np.int64(
        bins.starts[np.uint64(line + right)]
    )


@inlined
def _span(axis: Array, start: Vector, end: Vector) -> tuple[float, float]:
    a, b = dot(start, vector(axis, 0)) + axis[3], dot(end, vector(axis, 0)) + axis[3]
    return lesser(a, b), greater(a, b)
