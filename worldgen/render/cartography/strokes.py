"""Anti-aliased lines on the sphere.

Each pixel measures its own distance to the lines, so no projection has to cut or bend them.
"""

from math import sqrt

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import inlined, kernel
from worldgen.render.sampling.pixels import Pixels

_BLOCK = 8  # pixels each way that share one search for the segments near them


class Strokes:
    """Short straight segments between points, `(3, count)`, with their widths in pixels."""

    def __init__(self, starts: Array, ends: Array, widths: Array | float) -> None:
        half = (ends - starts) / 2
        # A column for each: its middle, half its span, half its length, and its width.
        self._table = np.empty((8, half.shape[1]), np.float32)
        self._table[:3], self._table[3:6] = starts + half, half
        self._table[6], self._table[7] = np.linalg.norm(half, axis=0), widths
        self._reach = float(self._table[7].max(initial=1)) / 2 + 0.5

    def __call__(self, pixels: Pixels, where: Array | bool = True) -> Array:
        """The share of each pixel that is inked. Those outside `where` are spared the work."""
        cover = np.zeros(pixels.shape, np.float32)
        if not pixels.on_ground.any():
            return cover
        middle, radius = pixels.bounding_ball(self._reach)
        away = self._table[:3] - middle[:, None]
        near = self._table[:, (away * away).sum(axis=0) < (radius + self._table[6]) ** 2]
        if near.size:
            frame = pixels.points, pixels.across, pixels.down, pixels.on_ground & where
            found = np.empty(near.shape[1], np.int64)
            _ink(np.ascontiguousarray(near), self._reach, *frame, found, cover)
        return cover


@kernel
def _ink(
    table: Array,
    reach: float,
    points: Array,
    across: Array,
    down: Array,
    on_ground: Array,
    found: Array,
    cover: Array,
) -> None:
    """Ink `cover`, `(rows, columns)`, from unit `points` and their steps, `(3, rows, columns)`."""
    for top in range(0, cover.shape[0], _BLOCK):
        for left in range(0, cover.shape[1], _BLOCK):
            bottom, right = min(top + _BLOCK, cover.shape[0]), min(left + _BLOCK, cover.shape[1])
            middle = _at(points, (top + bottom) // 2, (left + right) // 2)
            farthest = step = 0.0
            for y in range(top, bottom):
                for x in range(left, right):
                    if on_ground[y, x]:
                        away, a, b = (
                            _minus(_at(points, y, x), middle),
                            _at(across, y, x),
                            _at(down, y, x),
                        )
                        farthest = max(farthest, _dot(away, away))
                        step = max(step, _dot(a, a), _dot(b, b))
            radius, count = np.float32(sqrt(farthest) + reach * sqrt(step)), 0
            for k in range(table.shape[1] if step else 0):
                away = _minus((table[0, k], table[1, k], table[2, k]), middle)
                if _dot(away, away) < (radius + table[6, k]) * (radius + table[6, k]):
                    found[count] = k
                    count += 1
            for y in range(top, bottom if count else top):
                for x in range(left, right):
                    here, a, b = _at(points, y, x), _at(across, y, x), _at(down, y, x)
                    cover[y, x] = (
                        _cover(table, found, count, reach, here, a, b) if on_ground[y, x] else 0
                    )


Vector = tuple[float, float, float]


@inlined
def _cover(
    table: Array, found: Array, count: int, reach: float, here: Vector, a: Vector, b: Vector
) -> float:
    aa, ab, bb = _dot(a, a), _dot(a, b), _dot(b, b)
    area = aa * bb - ab * ab
    if not area > 0:
        return 0.0
    # The duals of the pixel's sides turn a step on the sphere into columns and rows.
    to_x, to_y = _blend(a, bb / area, b, -ab / area), _blend(b, aa / area, a, -ab / area)
    most, near = 0.0, np.float32(reach * sqrt(max(aa, bb) + abs(ab)))
    for index in range(count):
        k = found[index]
        away = _minus((table[0, k], table[1, k], table[2, k]), here)
        if _dot(away, away) > (table[6, k] + near) * (table[6, k] + near):
            continue
        half = table[3, k], table[4, k], table[5, k]
        x, y, along_x, along_y = (
            _dot(away, to_x),
            _dot(away, to_y),
            _dot(half, to_x),
            _dot(half, to_y),
        )
        t = -(x * along_x + y * along_y) / (along_x * along_x + along_y * along_y + 1e-12)
        t = min(max(t, -1.0), 1.0)
        x, y, width = x + t * along_x, y + t * along_y, table[7, k]
        # A line thinner than a pixel is drawn a pixel wide, and fainter.
        inked = min(max(width, 1.0) / 2 + 0.5 - sqrt(x * x + y * y), 1.0)
        most = max(most, inked * min(width, 1.0))
    return most


@inlined
def _at(vectors: Array, y: int, x: int) -> Vector:
    return vectors[0, y, x], vectors[1, y, x], vectors[2, y, x]


@inlined
def _minus(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@inlined
def _blend(a: Vector, of_a: float, b: Vector, of_b: float) -> Vector:
    return a[0] * of_a + b[0] * of_b, a[1] * of_a + b[1] * of_b, a[2] * of_a + b[2] * of_b


@inlined
def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
