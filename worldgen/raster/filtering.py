"""The kernel behind `Texture`. Every filter is a grid of taps over a pixel's footprint.

The anisotropic filter is a row of trilinear taps along the footprint's longer axis.
"""

from math import ceil, floor, log2, sqrt, tan

import numpy as np
from numpy import float32, uint64

from worldgen.compute.arrays import Array
from worldgen.compute.jit import Scalar, inlined, kernel
from worldgen.sphere.grid import FACE_AXES, locate_point

FILTERS = ("auto", "nearest", "bilinear", "bicubic", "supersampled", "trilinear", "anisotropic")
AUTO, NEAREST, BILINEAR, BICUBIC, SUPERSAMPLED, TRILINEAR, ANISOTROPIC = range(len(FILTERS))
CLAMP, REPEAT, NEXT_FACE = range(3)

BORDER = 2  # texels round each sheet, so that no tap needs to know what lies past an edge
MOST_TAPS = 16
_SUPERSAMPLES = 4  # each way
# A tap blurs by itself, so it serves a footprint whose square is this many texels.
_SHARP = 1.5
_HALF, _ONE = np.array([0.5, 1], float32)


@kernel
def sample(
    texels: Array,
    levels: Array,
    edge_y: int,
    edge_x: int,
    how: int,
    footprints: Array,
    chosen: Array,
    result: Array,
) -> None:
    """Add the channels at the `chosen` footprints, or at all, to `result`, `(channels, count)`.

    `texels` is flat: by channel, mipmap, sheet, row and column. A row of `levels` is a mipmap's
    start, height and width, in texels. `Texture.sample` describes `footprints`.
    """
    plane = texels.size // len(result)
    rows, columns = float32(levels[0, 1]), float32(levels[0, 2])
    row_stride, sheet_rows = levels[0, 2] + 2 * BORDER, levels[0, 1] + 2 * BORDER
    for i in range(result.shape[1]):
        at = uint64(chosen[i] if chosen.size else i)
        a_y, a_x, b_y, b_x = (
            footprints[3, at],
            footprints[4, at],
            footprints[5, at],
            footprints[6, at],
        )
        y, x = footprints[1, at], footprints[2, at]
        yy, xx = (a_y * a_y + b_y * b_y) * rows * rows, (a_x * a_x + b_x * b_x) * columns * columns
        xy = (a_y * a_x + b_y * b_x) * rows * columns
        enlarged = max(yy, xx) + abs(xy) <= float32(_SHARP)
        one_tap = how != SUPERSAMPLED and (enlarged or how in (NEAREST, BILINEAR, BICUBIC))
        # Most pixels take this short cut.
        if one_tap and abs(y - _HALF) <= _HALF and abs(x - _HALF) <= _HALF:
            first = int(footprints[0, at]) * sheet_rows * row_stride
            v, u = y * rows + float32(BORDER - 0.5), x * columns + float32(BORDER - 0.5)
            _add_tap(texels, plane, first, row_stride, v, u, how, _ONE, result, i)
            continue
        count_a = count_b = 1
        depth = 0.0
        if how == SUPERSAMPLED:
            count_a = count_b = _SUPERSAMPLES
        elif how in (AUTO, TRILINEAR, ANISOTROPIC):
            most = 1 if how == TRILINEAR else MOST_TAPS
            a_y, a_x, count_a, depth = _plan(yy, xx, xy, most)
            a_y, a_x = a_y / rows, a_x / columns
            depth = min(depth, len(levels) - 1)
        share = 1 / (count_a * count_b)
        for row in range(count_b):
            for column in range(count_a):
                along_a, along_b = (column + 0.5) / count_a - 0.5, (row + 0.5) / count_b - 0.5
                y = footprints[1, at] + a_y * along_a + b_y * along_b
                x = footprints[2, at] + a_x * along_a + b_x * along_b
                sheet = int(footprints[0, at])
                if not (0 <= y <= 1 and 0 <= x <= 1):
                    sheet, y, x = _past_edge(sheet, y, x, edge_y, edge_x)
                for level in range(int(depth), ceil(depth) + 1):
                    height, width = levels[level, 1], levels[level, 2]
                    stride = width + 2 * BORDER
                    first = levels[level, 0] + sheet * (height + 2 * BORDER) * stride
                    v, u = float32(y * height + BORDER - 0.5), float32(x * width + BORDER - 0.5)
                    weight = float32(share * (1 - abs(level - depth)))
                    tap = BILINEAR if level else how  # a cubic would sharpen a mipmap's aliases
                    _add_tap(texels, plane, first, stride, v, u, tap, weight, result, i)


@inlined
def _plan(yy: Scalar, xx: Scalar, xy: Scalar, most: int) -> tuple[float, float, int, float]:
    """The span of a row of taps, their number, and the mipmap level that they read."""
    # The squared axes of the footprint's ellipse, in texels.
    mean, spread = (yy + xx) / 2, sqrt((yy - xx) * (yy - xx) / 4 + xy * xy)
    major = mean + spread
    if not major > _SHARP:
        return 0.0, 0.0, 1, 0.0
    minor, major = (mean - spread) / _SHARP, major / _SHARP
    minor = max(max(minor, 1.0), major / (most * most))
    count = min(ceil(sqrt(major / minor) - 0.01), most)
    if count < 2:
        return 0.0, 0.0, 1, log2(minor) / 2
    y, x = (major - xx, xy) if yy > xx else (xy, major - yy)
    # The taps' variance is the same for any count, so that no seam shows where the count changes.
    span = count * sqrt(_SHARP * (major - minor) / ((count * count - 1) * (y * y + x * x)))
    return y * span, x * span, count, log2(minor) / 2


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
def catmull_rom(t: Scalar) -> tuple[Scalar, Scalar, Scalar, Scalar]:
    rest = _ONE - t
    before, after = -_HALF * t * rest * rest, -_HALF * t * t * rest
    second = rest - before * (_ONE + _ONE) + after
    return before, second, _ONE - before - second - after, after


@inlined
def _add_tap(
    texels: Array,
    plane: int,
    first: int,
    stride: int,
    v: Scalar,
    u: Scalar,
    how: int,
    weight: Scalar,
    result: Array,
    i: int,
) -> None:
    first += int(v) * stride + int(u)
    down, right = float32(v - np.floor(v)), float32(u - np.floor(u))
    if how in (AUTO, BICUBIC):
        a, b, c, d = catmull_rom(right)
        rows = catmull_rom(down)
        for channel in range(len(result)):
            total, at = float32(0), first + channel * plane - stride
            for row in rows:
                left = a * texels[uint64(at - 1)] + b * texels[uint64(at)]
                total += row * (left + (c * texels[uint64(at + 1)] + d * texels[uint64(at + 2)]))
                at += stride
            result[channel, i] += weight * total
        return
    if how == NEAREST:
        down, right = float32(down >= 0.5), float32(right >= 0.5)
    for channel in range(len(result)):
        at = first + channel * plane
        upper = texels[uint64(at)] * (_ONE - right) + texels[uint64(at + 1)] * right
        at += stride
        lower = texels[uint64(at)] * (_ONE - right) + texels[uint64(at + 1)] * right
        result[channel, i] += weight * (upper * (_ONE - down) + lower * down)
