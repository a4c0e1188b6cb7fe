"""The kernels behind `Texture`. Every filter is a grid of taps over a pixel's footprint.

The anisotropic filter is a row of trilinear taps along the footprint's longer axis.
"""

from math import ceil, floor, log2, sqrt, tan

import numpy as np
from numpy import float32, int32, uint64

from worldgen.compute.arrays import Array
from worldgen.compute.jit import Scalar, inlined, kernel
from worldgen.compute.simd import weighted_square
from worldgen.sphere.grid import FACE_AXES, locate_point
from worldgen.sphere.interpolate import catmull_rom

FILTERS = ("auto", "nearest", "bilinear", "bicubic", "supersampled", "trilinear", "anisotropic")
AUTO, NEAREST, BILINEAR, BICUBIC, SUPERSAMPLED, TRILINEAR, ANISOTROPIC = range(len(FILTERS))
CLAMP, REPEAT, NEXT_FACE = range(3)

BORDER = 2  # texels round each sheet, so that no tap needs to know what lies past an edge
MOST_TAPS = 16
_SUPERSAMPLES = 4  # each way
# A tap blurs by itself, so it serves a footprint whose square is this many texels.
_SHARP = float32(1.5)
_ZERO, _HALF, _ONE = np.array([0, 0.5, 1], float32)
_FIRST_CENTRE = float32(BORDER - 0.5)  # in texels, at a sheet's edge


def one_tap_serves(how: int) -> Scalar:
    """The largest footprint that a filter reads with one tap: its square, in texels."""
    if how in (NEAREST, BILINEAR, BICUBIC):
        return float32(np.inf)
    return float32(-1) if how == SUPERSAMPLED else _SHARP


@kernel
def find_taps(
    footprints: Array, height: int, width: int, largest: Scalar, corners: Array, shares: Array
) -> None:
    """Place the one tap that serves each footprint up to the `largest`, on sheets of these sides.

    `corners` gets the texel up and left of it, or -1 where one tap won't do. `shares`,
    `(2, count)`, gets how far down and right of that texel it lies.
    """
    rows, columns = float32(height), float32(width)
    stride, sheet_rows = int32(width + 2 * BORDER), int32(height + 2 * BORDER)
    for i in range(corners.size):
        yy, xx, xy = _spread(footprints, i, rows, columns)
        y, x = footprints[1, i], footprints[2, i]
        is_one = (abs(y - _HALF) <= _HALF) & (abs(x - _HALF) <= _HALF)
        is_one &= max(yy, xx) + abs(xy) <= largest
        v, u = y * rows + _FIRST_CENTRE, x * columns + _FIRST_CENTRE
        row = int32(int32(footprints[0, i]) * sheet_rows + int32(v))
        corners[i] = int32(row * stride + int32(u)) if is_one else int32(-1)
        shares[0, i], shares[1, i] = v - np.floor(v), u - np.floor(u)


@kernel
def sample(
    texels: Array,
    levels: Array,
    edges: tuple[int, int],
    how: int,
    footprints: Array,
    corners: Array,
    shares: Array,
    chosen: Array,
    result: Array,
) -> None:
    """Add the channels at the `chosen` footprints, or at all, to `result`, `(channels, count)`.

    `texels` is flat: by channel, mipmap, sheet, row and column. A row of `levels` is a mipmap's
    start, height and width, in texels. `Texture.sample` describes `footprints`.
    """
    plane, stride, others = texels.size // len(result), levels[0, 2] + 2 * BORDER, 0
    for i in range(uint64(result.shape[1])):
        at = uint64(chosen[i]) if chosen.size else i
        if corners[at] < 0:
            others += 1
        else:
            down, right = shares[0, at], shares[1, at]
            _add_tap(texels, plane, corners[at], stride, down, right, how, _ONE, result, i)

    rows, columns = float32(levels[0, 1]), float32(levels[0, 2])
    for i in range(uint64(result.shape[1] if others else 0)):
        at = uint64(chosen[i]) if chosen.size else i
        if corners[at] >= 0:
            continue
        a_y, a_x = footprints[3, at], footprints[4, at]
        count_a, count_b, depth = 1, 1, _ZERO
        if how == SUPERSAMPLED:
            count_a = count_b = _SUPERSAMPLES
        elif how in (AUTO, TRILINEAR, ANISOTROPIC):
            yy, xx, xy = _spread(footprints, at, rows, columns)
            a_y, a_x, count_a, depth = _plan(yy, xx, xy, 1 if how == TRILINEAR else MOST_TAPS)
            a_y, a_x, depth = a_y / rows, a_x / columns, min(depth, float32(len(levels) - 1))
        per_a, per_b = _ONE / float32(count_a), _ONE / float32(count_b)
        for row in range(count_b):
            for column in range(count_a):
                along_a = (float32(column) + _HALF) * per_a - _HALF
                along_b = (float32(row) + _HALF) * per_b - _HALF
                y = footprints[1, at] + a_y * along_a + footprints[5, at] * along_b
                x = footprints[2, at] + a_x * along_a + footprints[6, at] * along_b
                sheet = int(footprints[0, at])
                if not (_ZERO <= y <= _ONE and _ZERO <= x <= _ONE):
                    sheet, y, x = _past_edge(sheet, y, x, edges[0], edges[1])
                for level in range(uint64(depth), uint64(ceil(depth) + 1)):
                    height, width = levels[level, 1], levels[level, 2]
                    v, u = y * float32(height) + _FIRST_CENTRE, x * float32(width) + _FIRST_CENTRE
                    stride, down, right = width + 2 * BORDER, v - np.floor(v), u - np.floor(u)
                    corner = (sheet * (height + 2 * BORDER) + int(v)) * stride + int(u)
                    corner += levels[level, 0]
                    weight = per_a * per_b * (_ONE - abs(float32(level) - depth))
                    tap = BILINEAR if level else how  # a cubic would sharpen a mipmap's aliases
                    _add_tap(texels, plane, corner, stride, down, right, tap, weight, result, i)


@inlined
def _spread(footprints: Array, i: Scalar, rows: Scalar, columns: Scalar) -> tuple[Scalar, ...]:
    """A footprint's second moments, in texels."""
    a_y, a_x = footprints[3, i] * rows, footprints[4, i] * columns
    b_y, b_x = footprints[5, i] * rows, footprints[6, i] * columns
    return a_y * a_y + b_y * b_y, a_x * a_x + b_x * b_x, a_y * a_x + b_y * b_x


@inlined
def _plan(yy: Scalar, xx: Scalar, xy: Scalar, most: int) -> tuple[Scalar, Scalar, int, Scalar]:
    """The span of a row of taps, their number, and the mipmap level that they read."""
    # The squared axes of the footprint's ellipse, in texels.
    mean, half = (yy + xx) * _HALF, (yy - xx) * _HALF
    spread = sqrt(half * half + xy * xy)
    if not mean + spread > _SHARP:
        return _ZERO, _ZERO, 1, _ZERO
    minor, major = (mean - spread) / _SHARP, (mean + spread) / _SHARP
    minor = max(max(minor, _ONE), major / float32(most * most))
    count = min(ceil(sqrt(major / minor) - float32(0.01)), most)
    depth = log2(minor) * _HALF if minor > _ONE else _ZERO
    if count < 2:
        return _ZERO, _ZERO, 1, depth
    y, x = (major - xx, xy) if yy > xx else (xy, major - yy)
    # The taps' variance is the same for any count, so that no seam shows where the count changes.
    span = sqrt(_SHARP * (major - minor) / (float32(count * count - 1) * (y * y + x * x)))
    return y * span * float32(count), x * span * float32(count), count, depth


@inlined
def _past_edge(
    sheet: int, y: float, x: float, edge_y: int, edge_x: int
) -> tuple[int, Scalar, Scalar]:
    if edge_y == NEXT_FACE:
        down, right = tan((y - 0.5) * (np.pi / 2)), tan((x - 0.5) * (np.pi / 2))
        axes = FACE_AXES[sheet]
        point_x: Scalar = float32(axes[0, 0] + axes[1, 0] * right + axes[2, 0] * down)
        point_y: Scalar = float32(axes[0, 1] + axes[1, 1] * right + axes[2, 1] * down)
        point_z: Scalar = float32(axes[0, 2] + axes[1, 2] * right + axes[2, 2] * down)
        return locate_point(point_x, point_y, point_z)
    return sheet, _within(y, edge_y), _within(x, edge_x)


@inlined
def _within(share: float, edge: int) -> Scalar:
    if edge == REPEAT:
        share -= floor(share)
    return float32(min(share, 1.0) if share > 0 else 0.0)  # NaN gives 0


@inlined
def _add_tap(
    texels: Array,
    plane: int,
    corner: int,
    stride: int,
    down: Scalar,
    right: Scalar,
    how: int,
    weight: Scalar,
    result: Array,
    i: Scalar,
) -> None:
    if how in (AUTO, BICUBIC):
        rows, columns, first = catmull_rom(down), catmull_rom(right), corner - stride - 1
        for channel in range(len(result)):
            total = weighted_square(texels, first + channel * plane, stride, rows, columns)
            result[channel, i] += weight * total
        return
    if how == NEAREST:
        down, right = float32(down >= _HALF), float32(right >= _HALF)
    upright, level = (_ONE - down, down), (_ONE - right, right)
    for channel in range(len(result)):
        total = weighted_square(texels, corner + channel * plane, stride, upright, level)
        result[channel, i] += weight * total
