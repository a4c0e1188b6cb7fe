"""Streams as curves that owe nothing to the grid.

A reach is a row of float32: a cubic from one node to the next, with the water's level at each.
Finer levels split reaches and add new ones, but never move a node. So streams stay joined and
keep descending, whichever tile holds them.
"""

from math import sqrt

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import Scalar, inlined, kernel
from worldgen.surface.zoom.levels.dice import at_point, throw
from worldgen.surface.zoom.surface import UNIT_WIDTH_M

START, END, START_HEADING, END_HEADING = 0, 3, 6, 9  # unit vectors
START_LEVEL, END_LEVEL = 12, 13  # m
AREA, DISCHARGE, ICE = 14, 15, 16  # km2, m3/s, and 0 to 1
SAG = 17  # the share of the fall that the lower half has
MEANDERED = 18  # 1 once the reach has had its meanders
IS_MOUTH = 19  # 1 if the reach ends its stream, in the sea or a lake
POOL = 20  # 1 if the reach is a lake that ice dug, and -1 if it had its chance
START_GIRTH, END_GIRTH = 21, 22  # the share of its full width that a river has
COLUMNS = 23

_GIRTH, _GIRTH_SCATTER = 0.85, 0.25  # the usual share of its full width that a river has
_JOINING_SAG = 0.28  # a tributary flattens out on the floor of the main valley
_POOL_CHANCE, _POOL_GRADIENT = 0.25, 0.015  # of a lake in a trough; a steeper one has half of that
_POOL_KM2 = 2.0  # a smaller catchment held no glacier to dig one
_POOL_TROUGHS = 14.0  # the longest reach whose half may be one, in half widths of its floor

Vector = tuple[float, float, float]

_LONGEST_CELLS = 1.5
_WANDER = 0.24  # the most that a reach's middle strays, as a share of its length
_MEANDER_WIDTHS = 20.0  # a meander is 10 to 20 widths long (Leopold and Wolman 1960)
_MEANDER_GRADIENT = 0.004  # a steeper stream has half of the swing
_MEANDER_SWING = 1.0  # the tangent of half the angle at which it crosses its valley
_FLOOR_M = 45.0  # half of a valley's floor at 1 km2; it grows as the area to the power of 5/16
_FLOOR_GRADIENT = 0.012  # a steeper stream has half of that floor
_TROUGH_M, _TROUGH_KM2 = 750.0, 150.0  # half of a great glacier's floor, and the area for 70% of it


@inlined
def vector(row: Array, at: int) -> Vector:
    return np.float64(row[at]), np.float64(row[at + 1]), np.float64(row[at + 2])


@inlined
def place(points: Array, cell: Scalar) -> Vector:
    return np.float64(points[0, cell]), np.float64(points[1, cell]), np.float64(points[2, cell])


@inlined
def put(row: Array, at: int, v: Vector) -> None:
    row[at], row[at + 1], row[at + 2] = v


@inlined
def plus(a: Vector, b: Vector, times: float) -> Vector:
    return a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times


@inlined
def inner(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inlined
def unit(a: Vector) -> Vector:
    scale = 1 / sqrt(inner(a, a) + 1e-30)
    return a[0] * scale, a[1] * scale, a[2] * scale


@inlined
def _leftward(up: Vector, v: Vector) -> Vector:
    return up[1] * v[2] - up[2] * v[1], up[2] * v[0] - up[0] * v[2], up[0] * v[1] - up[1] * v[0]


@inlined
def _turned(up: Vector, heading: Vector, half_tangent: float) -> Vector:
    return unit(
        plus(plus(heading, heading, -(half_tangent**2)), _leftward(up, heading), 2 * half_tangent)
    )


@inlined
def width_m(reach: Array) -> float:
    return UNIT_WIDTH_M * sqrt(reach[DISCHARGE])


@inlined
def _trough_m(reach: Array) -> float:
    return reach[ICE] * _TROUGH_M * sqrt(reach[AREA] / (reach[AREA] + _TROUGH_KM2))


@inlined
def floor_m(reach: Array, length_m: float) -> float:
    """Half of the width of the flat floor of the reach's valley."""
    gradient = (reach[START_LEVEL] - reach[END_LEVEL]) / (length_m + 1e-3)
    widest = max(_FLOOR_M * sqrt(sqrt(reach[AREA] * sqrt(sqrt(reach[AREA])))), _trough_m(reach))
    return widest / (1 + (gradient / (_FLOOR_GRADIENT * (1 + 2 * reach[ICE]))) ** 2)


@inlined
def nearest_between(start: Vector, end: Vector, point: Vector) -> tuple[float, float]:
    """The share of the way along a reach that is nearest a point, and how far that is in radii."""
    chord, offset = plus(end, start, -1.0), plus(point, start, -1.0)
    along = min(max(inner(offset, chord) / (inner(chord, chord) + 1e-30), 0.0), 1.0)
    away = plus(offset, chord, -along)
    return along, sqrt(inner(away, away))


@inlined
def level_at(reach: Array, along: float) -> float:
    return reach[END_LEVEL] + (reach[START_LEVEL] - reach[END_LEVEL]) * (1 - along)


def distinct(reaches: Array) -> Array:
    """Each reach once, in an order that depends on nothing but their ends."""
    ends = reaches[:, :START_HEADING].view(np.uint64)
    keys = ends[:, 0] * np.uint64(0x9E3779B97F4A7C15) + ends[:, 1]
    keys = keys * np.uint64(0x2545F491) + ends[:, 2]
    return reaches.take(np.unique(keys, return_index=True)[1], axis=0)


def refined(reaches: Array, seed: int, radius_m: float, cell_m: float) -> Array:
    """The same streams in reaches short enough for cells of this size."""
    done = []
    while len(reaches):
        short, reaches = _split(reaches, seed, radius_m, _LONGEST_CELLS * cell_m)
        done.append(short)
    return np.concatenate([reaches, *done])


@kernel
def _split(reaches: Array, seed: int, radius_m: float, longest_m: float) -> tuple[Array, Array]:
    """The reaches that are short enough, and the halves of the others."""
    short, halves = np.empty_like(reaches), np.empty((2 * len(reaches), COLUMNS), np.float32)
    kept = made = 0
    for reach in reaches:
        chord = plus(vector(reach, END), vector(reach, START), -1.0)
        if sqrt(inner(chord, chord)) * radius_m <= longest_m:
            for column in range(COLUMNS):
                short[kept, column] = reach[column]
            kept += 1
        else:
            for column in range(COLUMNS):
                halves[made, column] = halves[made + 1, column] = reach[column]
            _bend(reach, seed, radius_m, halves[made], halves[made + 1])
            made += 2
    return short[:kept], halves[:made]


@inlined
def _bend(reach: Array, seed: int, radius_m: float, upper: Array, lower: Array) -> None:
    """Make two copies of a reach into its halves, which meet a little off its line."""
    start, end = vector(reach, START), vector(reach, END)
    leaving, arriving = vector(reach, START_HEADING), vector(reach, END_HEADING)
    chord = plus(end, start, -1.0)
    length = sqrt(inner(chord, chord))
    length_m, fall = length * radius_m, reach[START_LEVEL] - reach[END_LEVEL]
    # With tangents this long, a cubic is close to a circle's arc.
    tangent = length * 2 / max(1 + inner(plus(leaving, arriving, 1.0), chord) / (2 * length), 0.9)
    middle = plus(plus(start, chord, 0.5), plus(leaving, arriving, -1.0), tangent / 8)
    heading = unit(plus(chord, plus(leaving, arriving, 1.0), -tangent / 6))
    dice = at_point(seed, middle[0], middle[1], middle[2])

    # Nothing narrower than a river or its glacier bends it.
    widths = length_m / (width_m(reach) + 1e-3)
    stiff_m = 4 * max(_trough_m(reach), width_m(reach))
    stray = _WANDER * length_m**2 / (length_m**2 + stiff_m**2)
    middle = plus(middle, _leftward(start, chord), stray * throw(dice, 0))
    middle = plus(middle, chord, 0.5 * stray * throw(dice, 1))
    heading = _turned(start, heading, stray * throw(dice, 2))
    if not reach[MEANDERED] and widths < _MEANDER_WIDTHS:
        # Every old node turns left and every new one right, so that neighbours agree.
        swing = _MEANDER_SWING * min(widths / 10, 1.0) ** 2 * (1 - 0.6 * reach[ICE])
        swing /= 1 + (fall / length_m / _MEANDER_GRADIENT) ** 2
        put(upper, START_HEADING, _turned(start, leaving, swing * _whim(seed, start)))
        put(lower, END_HEADING, _turned(end, arriving, swing * _whim(seed, end)))
        heading = _turned(start, heading, -swing * _whim(seed, middle))
        upper[MEANDERED] = lower[MEANDERED] = 1

    put(upper, END, unit(middle))
    put(lower, START, unit(middle))
    put(upper, END_HEADING, heading)
    put(lower, START_HEADING, heading)
    sag = reach[SAG]
    if not reach[POOL] and length_m < _POOL_TROUGHS * _trough_m(reach):
        chance = _POOL_CHANCE * reach[ICE] / (1 + (fall / length_m / _POOL_GRADIENT) ** 2)
        # A river whose floodplain is wider than its trough has filled most of them with silt.
        chance *= (_trough_m(reach) / floor_m(reach, np.inf)) ** 3
        upper[POOL] = lower[POOL] = -1
        if abs(throw(dice, 3)) < chance and reach[END_LEVEL] > 1 and reach[AREA] > _POOL_KM2:
            lower[POOL], lower[MEANDERED], sag = 1, 1, 0
    upper[END_LEVEL] = lower[START_LEVEL] = min(reach[END_LEVEL] + fall * sag, reach[START_LEVEL])
    girth = (reach[START_GIRTH] + reach[END_GIRTH]) / 2
    girth += _GIRTH_SCATTER * throw(dice, 1) * min(widths / 4, 8 / widths, 1.0)
    upper[END_GIRTH] = lower[START_GIRTH] = min(max(girth, 0.5), 1.0)
    upper[IS_MOUTH] = 0
    upper[SAG], lower[SAG] = 0.5 + 0.3 * (reach[SAG] - 0.5), 0.5 + 0.6 * (reach[SAG] - 0.5)


@inlined
def _whim(seed: int, node: Vector) -> float:
    return 0.75 + 0.75 * throw(at_point(seed, node[0], node[1], node[2]), 3)


@kernel
def snap(
    reaches: Array, cells: Array, nearest: Array, along: Array, nodes: Array, level: Array
) -> None:
    """Move the `cells`' nodes, `(3, all cells)`, and levels to an end of their nearest reaches."""
    for cell in cells:
        end = int(along[cell] > 0.35)  # tributaries point downstream
        level[cell] = reaches[nearest[cell], START_LEVEL + end]
        for k in range(3):
            nodes[k, cell] = reaches[nearest[cell], START + 3 * end + k]


@kernel
def from_cells(
    cells: Array,
    receiver: Array,
    is_fixed: Array,
    is_wet: Array,
    points: Array,
    level: Array,
    area: Array,
    discharge: Array,
    ice: Array,
) -> Array:
    """A reach from each of `cells` to its receiver, with the grid's corners smoothed away.

    The other arrays hold every cell: `points` is `(3, cells)`, and a fixed cell's node stays there.
    A cell that is its own receiver ends the stream.
    """
    source = np.arange(receiver.size).astype(np.int32)  # each cell's largest donor
    for cell in range(receiver.size):
        below = receiver[cell]
        if below != cell and (
            source[below] == below
            or (area[cell], level[cell]) > (area[source[below]], level[source[below]])
        ):
            source[below] = cell

    reaches = np.zeros((cells.size, COLUMNS), np.float32)
    for k in range(cells.size):
        reach, cell, below = reaches[k], cells[k], receiver[cells[k]]
        for end, at in enumerate((np.int64(cell), np.int64(below))):
            back, ahead = place(points, source[at]), place(points, receiver[at])
            node = place(points, at)
            if not is_fixed[at]:
                node = unit(plus(node, plus(back, ahead, 1.0), 0.4))
            put(reach, START + 3 * end, node)
            put(reach, START_HEADING + 3 * end, unit(plus(ahead, back, -1.0)))
        is_joining = is_fixed[below] or source[below] != cell
        if is_joining:
            put(reach, END_HEADING, unit(plus(vector(reach, END), vector(reach, START), -1.0)))
        reach[START_LEVEL], reach[END_LEVEL] = level[cell], level[below]
        reach[AREA], reach[DISCHARGE], reach[ICE] = area[cell], discharge[cell], ice[cell]
        reach[IS_MOUTH] = is_wet[below] and receiver[below] == below
        if reach[IS_MOUTH] and level[below] <= 0:
            # The shore lies about halfway, and the stream must have come down to it by then.
            reach[END_LEVEL] = min(level[below], -0.5 * level[cell])
        reach[START_GIRTH] = reach[END_GIRTH] = _GIRTH
        reach[SAG] = _JOINING_SAG if is_joining else 0.5
    return reaches
