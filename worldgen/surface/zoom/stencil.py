"""Reading a rectangle of cells between their centres."""

from collections.abc import Iterable
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy import float32, int32, uint32, uint64

from worldgen.compute.arrays import Array, Indices, PointValues
from worldgen.compute.jit import Scalar, exact_inlined, exact_kernel
from worldgen.compute.pointwise import greater, lesser

_0, _HALF, _1, _2, _3 = np.array([0, 0.5, 1, 2, 3], float32)
_NEXT, _BATCH, _LONG_RUN = uint64(1), 64, 12


class Stencil(NamedTuple):
    """Where some points lie among the cells."""

    at: Indices  # the cell above and to the left of each, flat
    down: PointValues  # how far past its centre
    right: PointValues
    ends: Indices  # of the runs of points that have one `at`


@exact_kernel
def stencil_of(cells: Array, zoom: float, top: int, left: int, columns: int) -> Stencil:
    """For `(2, points)` rows and columns, in a rectangle of cells `zoom` times as fine."""
    count = cells.shape[1]
    at, down, right = np.empty(count, uint32), np.empty(count, float32), np.empty(count, float32)
    for i in range(count):
        y, x = (cells[0, i] + 0.5) * zoom - 0.5, (cells[1, i] + 0.5) * zoom - 0.5
        row, column = np.floor(y), np.floor(x)
        at[i], down[i], right[i] = int32((row - top) * columns + column - left), y - row, x - column
    ends, runs = np.empty(count, uint32), 0
    for i in range(count):
        ends[runs] = i + 1
        runs += i + 1 == count or at[i + 1] != at[i]
    return Stencil(at, down, right, ends[:runs])


@exact_kernel
def interpolate(stack: Array, stencil: Stencil, has_bed: bool) -> Array:
    """Read `(layers, rows, columns)` as `(layers, points)`.

    They are bilinear. If the first is a bed it is bicubic, and a last row has its rise over a cell.
    """
    count, line, (at, down, right, ends) = len(stack), uint64(stack.shape[2]), stencil
    found = np.empty((count + has_bed, at.size), np.float32)
    for k in range(has_bed, count):
        _bilinear(stack[k].ravel(), line, at, ends, down, right, found[k])
    if has_bed:
        _bicubic(stack[0].ravel(), line, at, down, right, found[0], found[count])
    return found


@exact_kernel
def _bilinear(
    flat: Array, line: Scalar, at: Array, ends: Array, down: Array, right: Array, out: Array
) -> None:
    for value in flat:
        if value != flat[0]:
            break
    else:  # most places lack most things
        out.fill(flat[0])
        return
    if ends.size * _LONG_RUN > at.size:
        for i in range(at.size):
            out[i] = _between(_corners(flat, at[i], line), down[i], right[i])
        return
    start = uint32(0)  # points much finer than the cells come in runs, which vectorise
    for end in ends:
        corners = _corners(flat, at[start], line)
        for i in range(uint64(start), uint64(end)):
            out[i] = _between(corners, down[i], right[i])
        start = end


@exact_inlined
def _corners(flat: Array, at: Scalar, line: Scalar) -> tuple[Scalar, Scalar, Scalar, Scalar]:
    return flat[at], flat[at + _NEXT], flat[at + line], flat[at + line + _NEXT]


@exact_inlined
def _between(corners: Scalar, down: Scalar, right: Scalar) -> Scalar:
    a, b, c, d = corners
    upper = a + (b - a) * right
    return upper + (c + (d - c) * right - upper) * down


@exact_kernel
def _bicubic(
    flat: Array, line: Scalar, at: Array, down: Array, right: Array, out: Array, rise: Array
) -> None:
    # A batch's 16 cells are gathered first, so that the arithmetic vectorises.
    z = np.zeros(20 * _BATCH, float32)
    for first in range(0, at.size, _BATCH):
        size = min(_BATCH, at.size - first)
        for i in range(size):
            corner = at[first + i] - line - _NEXT
            for k in range(16):
                z[uint64(k * _BATCH + i)] = flat[corner + uint64(k // 4) * line + uint64(k % 4)]
            z[16 * _BATCH + i], z[17 * _BATCH + i] = right[first + i], down[first + i]
        for i in range(_BATCH):
            (z0, dx0), (z1, dx1) = _along_row(z, 0, i), _along_row(z, 4, i)
            (z2, dx2), (z3, dx3) = _along_row(z, 8, i), _along_row(z, 12, i)
            t = z[17 * _BATCH + i]
            z[18 * _BATCH + i], dy = _cubic(z0, z1, z2, z3, t)
            dx = dx1 + (dx2 - dx1) * t + (dx0 + dx3 - dx1 - dx2) * t * (t - _1) * _HALF * _HALF
            z[19 * _BATCH + i] = sqrt(dx * dx + dy * dy)
        for i in range(size):
            out[first + i], rise[first + i] = z[18 * _BATCH + i], z[19 * _BATCH + i]


@exact_inlined
def _along_row(z: Array, first: int, i: int) -> tuple[Scalar, Scalar]:
    at = first * _BATCH + i
    a, b, c, d = z[at], z[at + _BATCH], z[at + 2 * _BATCH], z[at + 3 * _BATCH]
    return _cubic(a, b, c, d, z[16 * _BATCH + i])


@exact_inlined
def _cubic(a: Scalar, b: Scalar, c: Scalar, d: Scalar, t: Scalar) -> tuple[Scalar, Scalar]:
    """The value and the derivative at a share `t` of the way from `b` to `c`."""
    first, last = _tangent(a, b, c), _tangent(b, c, d)
    second, third = _3 * (c - b) - _2 * first - last, first + last - _2 * (c - b)
    return b + t * (first + t * (second + t * third)), first + t * (_2 * second + _3 * t * third)


@exact_inlined
def _tangent(before: Scalar, here: Scalar, after: Scalar) -> Scalar:
    """Catmull and Rom's, but never so steep that it digs a ditch or raises a shoal."""
    fall, climb = here - lesser(before, after), greater(before, after) - here
    most = _3 * greater(lesser(fall, climb) if here < 0 else fall, _0)
    return lesser(greater((after - before) * _HALF, -most), most)


def put_columns(whole: Array, on: Indices, rows: Iterable[PointValues]) -> None:
    """`whole[:, on] = rows`, in a quarter of the time."""
    for line, values in zip(whole, rows, strict=True):
        _put(line, on, np.ascontiguousarray(values, float32))


@exact_kernel
def _put(line: Array, on: Indices, values: PointValues) -> None:
    for i in range(on.size):
        line[uint64(on[i])] = values[i]
