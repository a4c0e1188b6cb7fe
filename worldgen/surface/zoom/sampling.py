"""From a window of cells to the surface at any places inside it."""

from math import floor, sqrt

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import inlined, kernel
from worldgen.surface.zoom.levels.layers import Layers
from worldgen.surface.zoom.levels.reaches import (
    END,
    END_GIRTH,
    START,
    START_GIRTH,
    Vector,
    level_at,
    nearest_between,
    place,
    vector,
    width_m,
)
from worldgen.surface.zoom.surface import DRY, LAKE, RIVER, SEA

MARGIN = 2  # cells that a place reads around its own

_HEIGHT, _LAKE, _OFFING, _DEPTH, _RIVERSIDE = (
    Layers._fields.index(name) for name in ("height", "lake", "offing", "depth", "riverside")
)
_LEAST_M = 0.01  # that land stands above the sea, and water above its bed
_LAKE_EDGE = 0.35  # no water lies where lakes have less of the four cells around
_OPEN = 0.8  # water has its full depth from this share of the offing
_DEPTH_M, _DEPTH_EXPONENT = 0.1, 0.7  # of a river 1 m wide, and its growth with the width


@inlined
def _tangent(before: float, here: float, after: float) -> float:
    """Catmull and Rom's, but never so steep that it digs a ditch at the foot of a wall."""
    most = 3 * max(here - min(before, after), 0.0)
    return min(max((after - before) / 2, -most), most)


@inlined
def _cubic(a: float, b: float, c: float, d: float, t: float) -> float:
    """The value at a share `t` of the way from `b` to `c`."""
    first, last = _tangent(a, b, c), _tangent(b, c, d)
    return b + t * (first + t * (3 * (c - b) - 2 * first - last + t * (first + last - 2 * (c - b))))


@inlined
def _along_row(z: Array, y: int, x: int, right: float) -> float:
    return _cubic(z[y, x - 1] * 1.0, z[y, x] * 1.0, z[y, x + 1] * 1.0, z[y, x + 2] * 1.0, right)


@inlined
def _bicubic(z: Array, y: int, x: int, down: float, right: float) -> float:
    a, b = _along_row(z, y - 1, x, right), _along_row(z, y, x, right)
    return _cubic(a, b, _along_row(z, y + 1, x, right), _along_row(z, y + 2, x, right), down)


@inlined
def _rise(z: Array, y: int, x: int, down: float, right: float) -> float:
    """The steepest rise over a cell, blended between the four cells around."""
    total = 0.0
    for j in range(2):
        for i in range(2):
            across = z[y + j, x + i + 1] - z[y + j, x + i - 1]
            along = z[y + j + 1, x + i] - z[y + j - 1, x + i]
            total += sqrt(across**2 + along**2) * abs(1 - j - down) * abs(1 - i - right)
    return total / 2


@inlined
def _bilinear(z: Array, y: int, x: int, down: float, right: float) -> float:
    upper = z[y, x] + (z[y, x + 1] - z[y, x]) * right
    return upper + (z[y + 1, x] + (z[y + 1, x + 1] - z[y + 1, x]) * right - upper) * down


@inlined
def _lake_share(lakes: Array, y: int, x: int, down: float, right: float) -> float:
    upper = (lakes[y, x] > 0) * (1 - right) + (lakes[y, x + 1] > 0) * right
    lower = (lakes[y + 1, x] > 0) * (1 - right) + (lakes[y + 1, x + 1] > 0) * right
    return upper + (lower - upper) * down


@inlined
def _nearest_river(
    rivers: Array, nearest: Array, y: int, x: int, point: Vector, radius_m: float
) -> tuple[float, float, float]:
    """In metres: the way to the nearest bank, half of that river's width, and its level."""
    bank, half_width, level = np.inf, 0.0, 0.0
    for corner in range(4):
        river = nearest[y + corner // 2, x + corner % 2]
        if river >= 0:
            row = rivers[river]
            along, away = nearest_between(vector(row, START), vector(row, END), point)
            girth = row[START_GIRTH] + (row[END_GIRTH] - row[START_GIRTH]) * along
            if away * radius_m - width_m(row) * girth / 2 < bank:
                half_width, level = width_m(row) * girth / 2, level_at(row, along)
                bank = away * radius_m - half_width
    return bank, half_width, max(level, 0.0)


@kernel
def sample(
    stack: Array,
    rivers: Array,
    nearest_river: Array,
    sizes_m: tuple[float, float, float],
    chosen: Array,
    rows: Array,
    columns: Array,
    points: Array,
    found: Array,
    water: Array,
) -> None:
    """Fill in the `chosen` places, which lie at `rows` and `columns` of a stack's cells.

    `sizes_m` are a cell, a pixel and the planet's radius. `points` is `(3, places)`, and the rows
    of `found` are `Ground`'s arrays without `water`.
    """
    cell_m, pixel_m, radius_m = sizes_m
    z, lakes, depths = stack[_HEIGHT], stack[_LAKE], stack[_DEPTH]
    for k in range(chosen.size):
        at, y, x = chosen[k], floor(rows[k]), floor(columns[k])
        down, right = rows[k] - y, columns[k] - x
        height, rise = _bicubic(z, y, x, down, right), _rise(z, y, x, down, right)
        own = y + (down > 0.5), x + (right > 0.5)
        level, kind = lakes[own] * 1.0, DRY
        if level == 0 and z[own] > 0:
            level = max(lakes[y, x], lakes[y, x + 1], lakes[y + 1, x], lakes[y + 1, x + 1])
        offing = _bilinear(stack[_OFFING], y, x, down, right)
        blended = _bilinear(z, y, x, down, right)
        if blended < level:  # in open water the cubic would raise false shoals
            height = min(height, blended + max(offing - (level - blended), 0.0))
        inside = 0.0
        if level > 0:
            # Where the ground beside a lake is too low to hold it, a bank does.
            inside = _lake_share(lakes, y, x, down, right) - _LAKE_EDGE
            held = level + _LEAST_M - 2 * max(inside, 0.0) * offing
            height += max(held - height, 0.0) * min(1 + inside / _LAKE_EDGE, 1.0)
        cover = 0.5 + (level - height) / (rise * pixel_m / cell_m + 1e-6)

        if height <= level and inside >= 0:
            out = min((level - height) / offing / _OPEN, 1.0)
            depth = max(_bicubic(depths, y, x, down, right), 0.0) * out * (2 - out)
            height, kind = level - depth - _LEAST_M, LAKE if level > 0 else SEA
        elif len(rivers):
            point = place(points, at)
            bank, half_width, level = _nearest_river(rivers, nearest_river, y, x, point, radius_m)
            cover = max(cover, 0.5 - bank / pixel_m)
            if bank < 0:
                deepest = _DEPTH_M * (2 * half_width) ** _DEPTH_EXPONENT
                height = level - deepest * (1 - (1 + bank / half_width) ** 2) - _LEAST_M
                kind, level = (RIVER, level) if level > 2 * _LEAST_M else (SEA, 0.0)
            elif bank < cell_m / 2:
                height += (level + _LEAST_M - height) * (1 - 2 * bank / cell_m) ** 2

        height = min(height, -_LEAST_M) if kind == SEA else max(height, _LEAST_M)
        found[0, at], found[1, at], water[at] = height, height if kind == DRY else level, kind
        found[2, at] = min(max(cover, 0.0), 0.5) if kind == DRY else min(max(cover, 0.501), 1.0)
        found[3, at], found[4, at] = rise / cell_m, _bilinear(stack[_RIVERSIDE], y, x, down, right)
