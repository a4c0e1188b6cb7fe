"""Anti-aliased lines on the sphere.

Each pixel measures its own distance to the lines, so no projection has to cut or bend them.
"""

from math import ceil, sqrt

import numpy as np
from numpy import uint64

from worldgen.compute.arrays import Array
from worldgen.compute.jit import Scalar, inlined, kernel
from worldgen.raster.pixels import Pixels
from worldgen.sphere.geometry import length
from worldgen.sphere.vectors import Vector, dot, minus

_BLOCK = 8  # pixels each way that share one search for the segments near them
_ZERO, _TINY, _HALF, _ONE, _FAR = np.array([0, 1e-12, 0.5, 1, 9], np.float32)
_EITHER_WAY = np.array([-1, 1], np.float32)


class Strokes:
    """Short straight segments between points, `(3, count)`, with their widths in pixels."""

    def __init__(self, starts: Array, ends: Array, widths: Array | float) -> None:
        half = (ends - starts) / 2
        # A column for each: its middle, half its span, half its length, and its width.
        table = np.empty((8, half.shape[1]), np.float32)
        table[:3], table[3:6], table[6], table[7] = starts + half, half, length(half), widths
        # They are put in order along one axis, so that a search can keep to a slice.
        self._axis = int(np.ptp(table[:3], axis=1).argmax()) if table.size else 0
        self._table = table.take(table[self._axis].argsort(), axis=1)
        self._longest = table[6].max(initial=0)
        self._reach = float(table[7].max(initial=1)) / 2 + 0.5  # pixels

    def __call__(self, pixels: Pixels, where: Array | None = None) -> Array:
        """The share of each pixel that is inked. Those outside `where` are spared the work."""
        cover = np.zeros(pixels.shape, np.float32)
        if where is None:
            wanted, spans = pixels.on_ground, pixels.once(_spans, _spans)
        else:
            spans = _spans(pixels, wanted := pixels.on_ground & where)
        if (numbers := np.flatnonzero(spans[4])).size:
            balls = spans.reshape(5, -1).take(numbers, axis=1)
            balls[3] += self._reach * balls[4]
            middle = balls[:3].mean(axis=1, keepdims=True)
            radius = (length(balls[:3] - middle) + balls[3]).max()
            near = self._table[:, slice(*self._slices(self._table, middle[self._axis], radius))]
            near = near.compress(length(near[:3] - middle) < radius + near[6], axis=1)
            slices = self._slices(near, balls[self._axis, :, None], balls[3, :, None])
            block = pixels.points, pixels.across, pixels.down, wanted
            _ink(near, np.float32(self._reach), *block, numbers, balls, slices, cover)
        return cover

    def _slices(self, table: Array, middle: Array, radius: Array) -> Array:
        """Where the segments that may touch a ball start and stop in a table, on a last axis."""
        return table[self._axis].searchsorted(middle + (radius + self._longest) * _EITHER_WAY)


def _spans(pixels: Pixels, wanted: Array | None = None) -> Array:
    """For each block, on a first axis: the middle and the radius of its `wanted` pixels, and the
    widest one's width. Both lengths are 0 where none is wanted."""
    spans = np.empty((5, *(ceil(side / _BLOCK) for side in pixels.shape)), np.float32)
    wanted = pixels.on_ground if wanted is None else wanted
    _enclose(pixels.points, pixels.across, pixels.down, pixels.on_ground, wanted, spans)
    return spans


@kernel
def _enclose(
    points: Array, across: Array, down: Array, on_ground: Array, wanted: Array, balls: Array
) -> None:
    """Fill `balls` as `_spans` gives them, in radians, from vectors `(3, rows, columns)`."""
    for row in range(balls.shape[1]):
        for column in range(balls.shape[2]):
            top, left = row * _BLOCK, column * _BLOCK
            bottom, right = min(top + _BLOCK, wanted.shape[0]), min(left + _BLOCK, wanted.shape[1])
            centre = uint64((top + bottom) // 2), uint64((left + right) // 2)
            middle, is_placed = _at(points, centre[0], centre[1]), on_ground[centre]
            farthest = step = _ZERO
            # The corners enclose the rest, if they are all wanted.
            is_whole = is_placed and wanted[top, left] and wanted[top, right - 1]
            is_whole = is_whole and wanted[bottom - 1, left] and wanted[bottom - 1, right - 1]
            rows, columns = (bottom - top - 1, right - left - 1) if is_whole else (1, 1)
            for y in range(uint64(top), uint64(bottom), uint64(max(rows, 1))):
                for x in range(uint64(left), uint64(right), uint64(max(columns, 1))):
                    if wanted[y, x]:
                        middle, is_placed = middle if is_placed else _at(points, y, x), True
                        away = minus(_at(points, y, x), middle)
                        a, b = _at(across, y, x), _at(down, y, x)
                        farthest = max(farthest, dot(away, away))
                        step = max(step, max(dot(a, a), dot(b, b)))
            balls[0, row, column], balls[1, row, column], balls[2, row, column] = middle
            balls[3, row, column], balls[4, row, column] = sqrt(farthest), sqrt(step)


@kernel
def _ink(
    table: Array,
    reach: Scalar,
    points: Array,
    across: Array,
    down: Array,
    wanted: Array,
    numbers: Array,
    balls: Array,
    slices: Array,
    cover: Array,
) -> None:
    """Ink `cover`, `(rows, columns)`, from unit `points` and their steps, `(3, rows, columns)`.

    Each block that `numbers` lists has a ball and a slice of the table.
    """
    block = np.empty((11, _BLOCK * _BLOCK), np.float32)
    (height, width), per_row = cover.shape, ceil(cover.shape[1] / _BLOCK)
    for j in range(numbers.size):
        row, column = numbers[j] // per_row, numbers[j] % per_row
        top, left = uint64(row * _BLOCK), uint64(column * _BLOCK)
        rows = uint64(min(_BLOCK, height - row * _BLOCK))
        columns = uint64(min(_BLOCK, width - column * _BLOCK))
        middle, radius, count = (balls[0, j], balls[1, j], balls[2, j]), balls[3, j], uint64(0)
        for k in range(uint64(slices[j, 0]), uint64(slices[j, 1])):
            away = minus((table[0, k], table[1, k], table[2, k]), middle)
            if dot(away, away) >= (radius + table[6, k]) * (radius + table[6, k]):
                continue
            if not count:
                for y in range(top, top + rows):
                    for x in range(left, left + columns):
                        block[0, count], block[1, count], block[2, count] = _at(points, y, x)
                        block[3, count], block[4, count], block[5, count] = _at(across, y, x)
                        block[6, count], block[7, count], block[8, count] = _at(down, y, x)
                        count += uint64(1)
                for i in range(count):  # apart, so that it vectorises
                    _lay_out(block, i, reach)
            _draw(table, k, block, count)
        for y in range(rows if count else count):
            for x in range(columns):
                if wanted[top + y, left + x]:
                    cover[top + y, left + x] = block[10, y * columns + x]


@inlined
def _lay_out(block: Array, i: Scalar, reach: Scalar) -> None:
    """Turn a pixel's place and sides into the column that `_draw` takes."""
    a, b = (block[3, i], block[4, i], block[5, i]), (block[6, i], block[7, i], block[8, i])
    aa, ab, bb = dot(a, a), dot(a, b), dot(b, b)
    area = aa * bb - ab * ab
    scale = _ONE / area if area > 0 else _ZERO
    # The duals of the pixel's sides turn a step on the sphere into columns and rows.
    block[3, i], block[4, i], block[5, i] = _blend(a, bb * scale, b, -ab * scale)
    block[6, i], block[7, i], block[8, i] = _blend(b, aa * scale, a, -ab * scale)
    block[9, i], block[10, i] = reach * sqrt(max(aa, bb) + abs(ab)) if area > 0 else -_FAR, _ZERO


@inlined
def _draw(table: Array, k: Scalar, block: Array, count: Scalar) -> None:
    """Add a segment to some pixels. A column of `block` is one: its place, the duals of its sides,
    how far off a line may be seen from it, in radians, and its ink."""
    middle, half = (table[0, k], table[1, k], table[2, k]), (table[3, k], table[4, k], table[5, k])
    # A line thinner than a pixel is drawn a pixel wide, and fainter.
    edge, strength = (max(table[7, k], _ONE) + _ONE) * _HALF, min(table[7, k], _ONE)
    radius = table[6, k]
    for i in range(count):
        away = minus(middle, (block[0, i], block[1, i], block[2, i]))
        to_x = block[3, i], block[4, i], block[5, i]
        to_y = block[6, i], block[7, i], block[8, i]
        x, y = dot(away, to_x), dot(away, to_y)
        along_x, along_y = dot(half, to_x), dot(half, to_y)
        t = -(x * along_x + y * along_y) / (along_x * along_x + along_y * along_y + _TINY)
        t = min(max(t, -_ONE), _ONE)
        x, y = x + t * along_x, y + t * along_y
        ink = min(edge - sqrt(x * x + y * y), _ONE) * strength
        is_near = sqrt(dot(away, away)) <= radius + block[9, i]
        block[10, i] = max(block[10, i], ink if is_near else _ZERO)


@inlined
def _at(vectors: Array, y: Scalar, x: Scalar) -> Vector:
    return vectors[0, y, x], vectors[1, y, x], vectors[2, y, x]


@inlined
def _blend(a: Vector, of_a: float, b: Vector, of_b: float) -> Vector:
    return a[0] * of_a + b[0] * of_b, a[1] * of_a + b[1] * of_b, a[2] * of_a + b[2] * of_b
