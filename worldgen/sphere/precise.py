"""As `locate`, but in float64, for lattices that are far finer than a world's cells."""

from math import pi, sqrt

import numpy as np

from worldgen.compute.arrays import Array, Indices, Points
from worldgen.compute.jit import exact_inlined, exact_kernel
from worldgen.sphere.vectors import Vector, point_at


@exact_kernel
def locate_precisely(points: Points, side: int) -> tuple[Indices, Array]:
    """Each point's face, and its row and column, `(2, points)`, in which the centres are whole."""
    faces, cells = np.empty(points.shape[1], np.int64), np.empty((2, points.shape[1]))
    for i in range(faces.size):
        faces[i], out, right, down = on_face(point_at(points, i))
        cells[0, i], cells[1, i] = line_of(down, out, side), line_of(right, out, side)
    return faces, cells


@exact_inlined
def on_face(point: Vector) -> tuple[int, float, float, float]:
    """A point's face, and its way out, right and down along `FACE_AXES`, with no branch."""
    x, y, z = point
    face, out, right, down = 0, x, y, -z
    face, out, right = (1, y, -x) if y > out else (face, out, right)
    face, out, right = (2, -x, -y) if -x > out else (face, out, right)
    face, out, right = (3, -y, x) if -y > out else (face, out, right)
    face, out, right, down = (4, z, y, x) if z > out else (face, out, right, down)
    return (5, -z, y, -x) if -z > out else (face, out, right, down)


@exact_inlined
def line_of(along: float, out: float, side: int) -> float:
    """The row or column in a direction. Unlike the C library's arctangent, this one vectorises."""
    out += sqrt(out * out + along * along)
    quarter = along / (out + sqrt(out * out + along * along))  # the tangent of a quarter of it
    series = 0.0
    for odd in range(19, 0, -2):
        series = 1 / odd - series * (quarter * quarter)
    return series * quarter * (8 / pi * side) + (side - 1) / 2
