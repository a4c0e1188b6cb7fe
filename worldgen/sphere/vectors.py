"""Three-vectors as tuples, for use inside kernels."""

from math import sqrt

import numpy as np

from worldgen.compute.arrays import Array, Indices, Mask, Points
from worldgen.compute.jit import Scalar, inlined, kernel

Vector = tuple[float, float, float]


@inlined
def vector(row: Array, at: int) -> Vector:
    return np.float64(row[at]), np.float64(row[at + 1]), np.float64(row[at + 2])


@inlined
def point_at(points: Points, i: Scalar) -> Vector:
    return np.float64(points[0, i]), np.float64(points[1, i]), np.float64(points[2, i])


@inlined
def put(row: Array, at: int, v: Vector) -> None:
    row[at], row[at + 1], row[at + 2] = v


@inlined
def plus(a: Vector, b: Vector, times: float) -> Vector:
    return a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times


@inlined
def minus(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@inlined
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inlined
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inlined
def norm(a: Vector) -> float:
    return sqrt(dot(a, a))


@inlined
def unit(a: Vector) -> Vector:
    scale = 1 / sqrt(dot(a, a) + 1e-30)
    return a[0] * scale, a[1] * scale, a[2] * scale


def in_box(points: Points, low: Array, high: Array) -> Indices:
    """Which of some points, `(3, count)`, lie in a box in space, or within a rounding of it."""
    return _is_in_box(points, np.array([low - 1e-7, high + 1e-7], points.dtype)).nonzero()[0]


@kernel
def _is_in_box(points: Points, box: Array) -> Mask:
    is_inside, (xs, ys, zs) = np.empty(points.shape[1], np.bool_), (points[0], points[1], points[2])
    x0, y0, z0, x1, y1, z1 = box[0, 0], box[0, 1], box[0, 2], box[1, 0], box[1, 1], box[1, 2]
    for i in range(xs.size):
        x, y, z = xs[i], ys[i], zs[i]
        is_inside[i] = (x0 <= x) & (x <= x1) & (y0 <= y) & (y <= y1) & (z0 <= z) & (z <= z1)
    return is_inside
