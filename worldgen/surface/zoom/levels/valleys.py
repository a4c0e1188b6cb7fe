"""Where streams lie on a block of cells, and the valleys that they keep open."""

from math import atan2, ceil, cos, floor, pi, sin, sqrt
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import inlined, kernel
from worldgen.sphere.grid import FACE_AXES
from worldgen.surface.zoom.levels.blocks import Block
from worldgen.surface.zoom.levels.reaches import (
    DISCHARGE,
    END,
    END_LEVEL,
    IS_MOUTH,
    POOL,
    START,
    START_LEVEL,
    Vector,
    floor_m,
    inner,
    nearest_between,
    place,
    plus,
    put,
    vector,
    width_m,
)

_WALL = 1.3  # no valley's wall is steeper
_FELT_CELLS = 1.4  # how far past its floor a reach shapes the cells
_WIDEST_FLOOR_CELLS = 2.0  # a wider floor is already there, from the levels above
_CORRIDOR_M, _CORRIDOR_WIDTHS = 40.0, 5.0  # a stream waters the ground this far from its banks
_WATERING_M3_S = 2.0  # and one of this flow does so half as well as a great river

_Bounds = tuple[int, ...]  # a `Block`


class Valleys(NamedTuple):
    """For each cell. Where no stream is near, `reach` is -1 and the rest are huge."""

    reach: Array  # the nearest
    along: Array  # the share of the way along it
    level: Array  # m: its water's, there
    distance: Array  # m to its bank
    ceiling: Array  # m: the highest that the cell may be, beside all the streams near it
    upland: Array  # cells to the edge of a valley's floor
    mouth: Array  # cells to the end of a stream
    pool: Array  # m: the level of a glacial lake that covers the cell, or 0
    riverside: Array  # as in `Layers`


def touching(
    reaches: Array, block: Block, cell_m: float, cells: float, least_discharge: float = 0.0
) -> Array:
    """The reaches whose banks come within about `cells` of a block."""
    return reaches.take(
        _touching(reaches, tuple(block), cell_m, cells, float(least_discharge)), axis=0
    )


def valleys(reaches: Array, block: Block, points: Array, cell_m: float) -> Valleys:
    reach = np.full(block.size, -1, np.int32)
    found = np.full((8, block.size), 1e9, np.float32)
    found[-2:] = 0
    _lay(reaches, tuple(block), points, cell_m, reach, found)
    return Valleys(reach, *found)


@kernel
def _touching(
    reaches: Array, block: _Bounds, cell_m: float, cells: float, least_discharge: float
) -> Array:
    """Those of `reaches`, one to a row, that come near the block and carry enough, in m3/s."""
    side, face, top, bottom, left, right = block
    out, spacing = vector(FACE_AXES[face, 0], 0), pi / 2 / side
    # A block's four edges are great circles. These are their poles, on its side.
    poles = np.empty((4, 3))
    for k, edge in enumerate((left, right, top, bottom)):
        axis, angle = vector(FACE_AXES[face, 1 + k // 2], 0), (edge - side / 2) * spacing
        sign = 1 - 2 * (k % 2)
        put(
            poles[k],
            0,
            plus(plus((0.0, 0.0, 0.0), axis, sign * cos(angle)), out, -sign * sin(angle)),
        )
    kept, count = np.empty(len(reaches), np.int64), 0
    for k in range(len(reaches)):
        if reaches[k, DISCHARGE] < least_discharge:
            continue
        start, end = vector(reaches[k], START), vector(reaches[k], END)
        inside = 1.0
        for edge in range(4):
            pole = vector(poles[edge], 0)
            inside = min(inside, max(inner(pole, start), inner(pole, end)))
        kept[count] = k
        count += inside > -(cells + width_m(reaches[k]) / cell_m) * spacing
    return kept[:count]


@inlined
def _lines_near(
    reach: Array, out: Vector, axis: Vector, side: int, radians: float
) -> tuple[int, int]:
    """The range of a face's rows or columns, counted along `axis`, that come so near a reach."""
    start, end = vector(reach, START), vector(reach, END)
    x, y = inner(start, out), inner(start, axis)
    square = x * x + y * y
    angle, turn = atan2(y, x), (x * inner(end, axis) - y * inner(end, out)) / square
    margin, per_radian = radians / sqrt(square), side / (pi / 2)
    first = (angle + min(turn, 0.0) - margin) * per_radian + (side - 1) / 2
    return ceil(first), floor(first + (abs(turn) + 2 * margin) * per_radian) + 1


@kernel
def _lay(
    reaches: Array, block: _Bounds, points: Array, cell_m: float, nearest: Array, found: Array
) -> None:
    """Fill `nearest` and the rows of `found` as `Valleys` lists them, for `(3, cells)` points."""
    side, face, top, bottom, left, right = block
    radius_m, axes = cell_m * side / (pi / 2), FACE_AXES[face]
    for k in range(len(reaches)):
        reach = reaches[k]
        chord = plus(vector(reach, END), vector(reach, START), -1.0)
        bank, length_m = width_m(reach) / 2, sqrt(inner(chord, chord)) * radius_m
        flat = min(floor_m(reach, length_m), _WIDEST_FLOOR_CELLS * cell_m)
        # A cell's height is a mean, which the walls of a narrower valley raise.
        unseen = max(1 - 2 * (bank + flat) / cell_m, 0.0)
        felt = (bank + flat + _FELT_CELLS * cell_m) / radius_m
        corridor = _CORRIDOR_M + _CORRIDOR_WIDTHS * 2 * bank
        watered = (
            reach[DISCHARGE] / (reach[DISCHARGE] + _WATERING_M3_S) * min(2 * corridor / cell_m, 1.0)
        )
        corridor = min(corridor + 0.7 * cell_m, flat + _FELT_CELLS * cell_m)
        rows = _lines_near(reach, vector(axes[0], 0), vector(axes[2], 0), side, felt)
        columns = _lines_near(reach, vector(axes[0], 0), vector(axes[1], 0), side, felt)
        # Read once, since the compiler can't tell that the loop leaves them alone.
        start, end, is_pool, is_mouth = (
            vector(reach, START),
            vector(reach, END),
            reach[POOL] > 0,
            reach[IS_MOUTH],
        )
        lowest, fall = reach[END_LEVEL], reach[START_LEVEL] - reach[END_LEVEL]
        for y in range(max(rows[0], top), min(rows[1], bottom)):
            for x in range(max(columns[0], left), min(columns[1], right)):
                cell = np.uint64((y - top) * (right - left) + x - left)
                along, away = nearest_between(start, end, place(points, cell))
                level, distance = lowest + fall * (1 - along), away * radius_m - bank
                is_nearest = np.float32(distance) < found[2, cell]
                nearest[cell] = k if is_nearest else nearest[cell]
                found[0, cell] = along if is_nearest else found[0, cell]
                found[1, cell] = level if is_nearest else found[1, cell]
                found[2, cell] = min(distance, found[2, cell])
                wall = max(distance - flat, 0.02 * distance, unseen * cell_m / 4)
                found[3, cell] = min(found[3, cell], level + _WALL * wall)
                found[4, cell] = min(found[4, cell], (distance - flat) / cell_m + 2 * unseen**2)
                found[7, cell] = max(found[7, cell], watered * min(1 - distance / corridor, 1.0))
                if is_pool and distance < flat - unseen * cell_m:
                    found[6, cell] = level
                if is_mouth:
                    way = plus(place(points, cell), end, -1.0)
                    found[5, cell] = min(found[5, cell], sqrt(inner(way, way)) * radius_m / cell_m)
