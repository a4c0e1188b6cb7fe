"""Streams as curves that owe nothing to the grid.

A reach is a row of float32: a cubic from one node to the next, with the water's level at each.
Finer levels split reaches and add new ones, but never move a node. So streams stay joined and
keep descending, whichever tile holds them.
"""

from math import sqrt
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, Indices, Mask, Points, PointValues
from worldgen.compute.jit import Scalar, inlined, kernel
from worldgen.compute.pointwise import ramp
from worldgen.sphere.vectors import (
    Vector,
    cross,
    dot,
    minus,
    norm,
    plus,
    point_at,
    put,
    unit,
    vector,
)
from worldgen.surface.zoom.noise import Scale, hash_point, mixed, uniform
from worldgen.surface.zoom.surface import UNIT_WIDTH_M

Reaches = Array  # (reaches, COLUMNS)

START, END, START_HEADING, END_HEADING = 0, 3, 6, 9  # unit vectors
AREA, DISCHARGE = 12, 13  # km2 and m3/s
KIND = 14
YOUNG, MEANDERED, STILL = range(3)  # the last is an oxbow or a ribbon lake, and no stream
# The rest are in metres, and hold the reference ground's value and then the actual ground's.
FLOOR = 15  # half of the width of the valley's flat floor
# These hold both for the start, and then both for the end.
LEVEL = 17  # of the water
GORGE = 21  # the depth of a valley that is still too narrow for the cells to show
BED = 25  # the level's own `Layers.bed`
GIRTH = 29  # at the start and the end: the river's width, as a share of the usual for its flow
TROUGH = 31  # m: half of the width of the floor that ice has left
COLUMNS = 32

_LONGEST_CELLS = 1.5
_WANDER = 0.2  # the most that a reach's middle strays, as a share of its length
_BANKFULL_M = 0.8  # the usual width of a river that drains 1 km2; it grows as the area's root
_MEANDER_WIDTHS = 20.0  # a meander is 10 to 20 widths long (Leopold and Wolman 1960)
_BELT_WIDTHS, _BANK_M = 6.0, 200.0  # meanders swing less far than this to either side
_MEANDER_GRADIENT = 0.005  # a steeper stream has half of the swing
_HANGING = 0.25  # the share of a fall into a gorge that each split moves to the lower half
_FLOOR_SCATTER = 0.3  # how far a split widens one half's floor, and narrows the other's
_GIRTH_SCATTER, _GIRTH_RANGE = 0.18, (0.55, 1.8)
_OXBOW_CHANCE = 0.45  # for each meander that swings fully
# Half of a valley's floor at 1 km2, its growth with the area, and the gradient that halves it.
_FLOOR_M, _FLOOR_EXPONENT, _FLOOR_GRADIENT = 80.0, 0.31, 0.03
_CONFINING_M = 350.0  # a gorge this deep has half of that floor
# Half of a great glacier's floor, and the area in km2 that gives 70% of that.
_TROUGH_M, _TROUGH_KM2 = 360.0, 12.0
_RIBBON_M, _RIBBON_CHANCE = 5000.0, 0.4  # a ribbon lake's greatest length, and its chance


def ends(reaches: Reaches, column: int) -> Array:
    """A view of a value that both ends have for both grounds, `(ends, grounds, reaches)`."""
    return reaches.T[column : column + 4].reshape(2, 2, -1)


def nodes(reaches: Reaches, end: int) -> Points:
    return reaches.T[end : end + 3]


def belt_m(area_km2: Array) -> Array:
    """How far to the side of a node the ground is clear of its stream."""
    return _BANK_M + _BELT_WIDTHS * _BANKFULL_M * np.sqrt(area_km2)


class Network(NamedTuple):
    """Cells that drain to one another. One that is its own receiver ends a stream."""

    receiver: Indices
    points: Points
    is_fixed: Mask  # whether its node must lie just at its point
    area_km2: PointValues
    discharge: PointValues
    level: Array  # (grounds, cells)
    gorge: Array  # the same
    openness: PointValues  # the width of its valley's floor, as a share of the usual
    ice: PointValues


def from_network(network: Network, cells: Indices, radius_m: float) -> Reaches:
    """A reach from each of `cells` to its receiver, with the grid's corners smoothed away."""
    reaches = curves(cells, *network[:4])
    _fill_in(reaches, network, cells, network.area_km2[cells] ** _FLOOR_EXPONENT, radius_m)
    return reaches


@kernel
def _fill_in(
    reaches: Reaches, network: Network, cells: Indices, widening: Array, radius_m: float
) -> None:
    _, _, _, areas, discharge, level, gorge, openness, ice = network
    for k, cell in enumerate(cells):
        reach, below, area = reaches[k], network.receiver[cell], areas[cell]
        reach[AREA], reach[DISCHARGE], reach[GIRTH], reach[GIRTH + 1] = area, discharge[cell], 1, 1
        reach[TROUGH] = trough = ice[cell] * _TROUGH_M * sqrt(area / (area + _TROUGH_KM2))
        per_m = 1 / (radius_m * norm(minus(vector(reach, END), vector(reach, START))) + 1e-3)
        for ground in range(2):
            for end, at in ((0, cell), (2, below)):
                reach[LEVEL + end + ground] = level[ground, at]
                reach[GORGE + end + ground] = gorge[ground, at]
            gradient = (level[ground, cell] - level[ground, below]) * per_m
            floor = (
                openness[cell] * _FLOOR_M * widening[k] / (1 + (gradient / _FLOOR_GRADIENT) ** 2)
            )
            floor /= 1 + (gorge[ground, cell] / _CONFINING_M) ** 2
            reach[FLOOR + ground] = max(floor, ground * trough / (1 + 8 * abs(gradient)))


@kernel
def curves(
    cells: Indices, receiver: Indices, points: Points, is_fixed: Mask, area: PointValues
) -> Reaches:
    source = np.arange(receiver.size)  # each cell's largest donor
    for cell in range(receiver.size):
        below = receiver[cell]
        if below != cell and (source[below] == below or area[cell] > area[source[below]]):
            source[below] = cell

    reaches = np.zeros((cells.size, COLUMNS), np.float32)
    for k in range(cells.size):
        reach, cell, below = reaches[k], cells[k], receiver[cells[k]]
        for end in range(2):
            at = below if end else cell
            back, ahead = point_at(points, source[at]), point_at(points, receiver[at])
            node = point_at(points, at)
            if not is_fixed[at]:
                node = unit(plus(node, plus(back, ahead, 1.0), 0.5))
            put(reach, START + 3 * end, node)
            put(reach, START_HEADING + 3 * end, unit(minus(ahead, back)))
        if is_fixed[below] or source[below] != cell:
            put(reach, END_HEADING, unit(minus(vector(reach, END), vector(reach, START))))
    return reaches


def refined(reaches: Reaches, scale: Scale) -> Reaches:
    """The same streams in reaches short enough for the level's cells."""
    done: list[Reaches] = []
    while len(reaches):
        short, reaches = split(reaches, scale, _LONGEST_CELLS * scale.cell_m)
        done.append(short)
    return np.concatenate([reaches, *done])


@kernel
def split(reaches: Reaches, scale: Scale, longest_m: float) -> tuple[Reaches, Reaches]:
    """The reaches that are short enough, and the others' halves with any lakes that they leave."""
    short, parts = np.empty_like(reaches), np.empty((3 * len(reaches), COLUMNS), np.float32)
    kept = made = 0
    for reach in reaches:
        if norm(minus(vector(reach, END), vector(reach, START))) * scale.radius_m <= longest_m:
            for column in range(COLUMNS):
                short[kept, column] = reach[column]
            kept += 1
        else:
            for column in range(COLUMNS):
                parts[made, column] = parts[made + 1, column] = reach[column]
                parts[made + 2, column] = reach[column]
            made += 2 + _bend(reach, scale, parts[made], parts[made + 1], parts[made + 2])
    return short[:kept], parts[:made]


@inlined
def _bend(reach: Array, scale: Scale, upper: Array, lower: Array, oxbow: Array) -> bool:
    """Make copies of a reach into its halves, and tell whether the third has become a lake."""
    start, end = vector(reach, START), vector(reach, END)
    leaving, arriving = vector(reach, START_HEADING), vector(reach, END_HEADING)
    chord = minus(end, start)
    length = norm(chord)
    length_m, width_m = length * scale.radius_m, _BANKFULL_M * sqrt(reach[AREA])
    # With tangents this long, a cubic is close to a circle's arc.
    tangent = length * 2 / max(1 + dot(plus(leaving, arriving, 1.0), chord) / (2 * length), 0.55)
    middle = plus(plus(start, chord, 0.5), minus(leaving, arriving), tangent / 8)
    heading = unit(plus(chord, plus(leaving, arriving, 1.0), -tangent / 6))
    key, left = hash_point(scale.seed, plus(start, end, 2.0)), cross(start, chord)

    stray = _WANDER * length_m**2 / (length_m**2 + (5 * width_m) ** 2)
    middle = plus(plus(middle, left, stray * uniform(key, 0)), chord, stray * uniform(key, 1))
    heading, has_oxbow = _turned(start, heading, stray * uniform(key, 2)), False
    if reach[KIND] == YOUNG and length_m < _MEANDER_WIDTHS * width_m:
        # Every old node turns left and every new one right, so that neighbours agree.
        gradient = (reach[LEVEL] - reach[LEVEL + 2]) / length_m
        swing = min(length_m / width_m / 10, 1.0) ** 2 / (1 + (gradient / _MEANDER_GRADIENT) ** 2)
        put(upper, START_HEADING, _turned(start, leaving, swing * _sinuosity(scale.seed, start)))
        put(lower, END_HEADING, _turned(end, arriving, swing * _sinuosity(scale.seed, end)))
        heading = _turned(start, heading, -swing * _sinuosity(scale.seed, middle))
        upper[KIND] = lower[KIND] = MEANDERED
        room = min(reach[FLOOR] / (0.6 * length_m), 1.0) ** 2
        has_oxbow = abs(uniform(key, 3)) < _OXBOW_CHANCE * (1.2 * swing - 0.2) * room
        _cut_off(oxbow, start, chord, mixed(key, 1))

    for part, at in ((upper, END), (lower, START)):
        put(part, at, unit(middle))
        put(part, at + START_HEADING, heading)
    for column in range(LEVEL, GIRTH):
        if (column - LEVEL) % 4 < 2:
            upper[column + 2] = lower[column] = (reach[column] + reach[column + 2]) / 2
    girth = _middle_girth(reach, length_m, width_m, uniform(key, 1))
    upper[GIRTH + 1] = lower[GIRTH] = girth
    widening = _FLOOR_SCATTER * uniform(key, 3) * length_m / (length_m + 4 * reach[FLOOR])
    for ground in range(2):
        upper[FLOOR + ground] *= 1 + widening
        lower[FLOOR + ground] *= 1 - widening
        # A side valley hangs above a deeper one, and falls into it near its mouth.
        hanging = _HANGING * max(reach[GORGE + 2 + ground] - reach[GORGE + ground], 0.0)
        hanging *= ramp(length_m, 12 * hanging, 30 * hanging + 1)
        hanging = min(hanging, reach[LEVEL + ground] - lower[LEVEL + ground])
        for part, at in ((upper, 2 + ground), (lower, ground)):
            part[LEVEL + at] += max(hanging, 0.0)
            part[GORGE + at] -= max(hanging, 0.0)
    is_scoured = _RIBBON_M < length_m < 2 * _RIBBON_M and abs(uniform(key, 3)) < _RIBBON_CHANCE
    return has_oxbow or (is_scoured and reach[KIND] != STILL and _overdeepen(upper, lower, oxbow))


@inlined
def _middle_girth(reach: Array, length_m: float, width_m: float, chance: float) -> float:
    girth = (reach[GIRTH] + reach[GIRTH + 1]) / 2
    if reach[KIND] == STILL:  # a lake tapers to its ends, and has bays of every size
        widths = length_m / (UNIT_WIDTH_M * sqrt(reach[DISCHARGE]) + 1)
        swell = min(widths / 4, 0.5)
        return (girth + (1 - girth) * swell) * (1 + chance * swell)
    # A wide or a narrow stretch, such as an estuary, is about a meander long.
    widths = length_m / width_m
    girth = 1 + (girth - 1) * ramp(widths, 2 * _MEANDER_WIDTHS, _MEANDER_WIDTHS / 2)
    girth += _GIRTH_SCATTER * chance * min(widths / 4, 8 / widths, 1.0)
    return min(max(girth, _GIRTH_RANGE[0]), _GIRTH_RANGE[1])


@inlined
def _overdeepen(upper: Array, lower: Array, lake: Array) -> bool:
    """Level the lower half of a trough, and tell whether a ribbon lake lies on it.

    The lake starts to widen only once its bed is level, so that it follows the climate smoothly.
    """
    fall = lower[LEVEL + 1] - lower[LEVEL + 3]
    scour_m = lower[TROUGH] / 2 - fall
    level = lower[LEVEL + 3] + min(max(-scour_m, 0.0), fall)
    upper[LEVEL + 3] = lower[LEVEL + 1] = level
    for column in range(COLUMNS):
        lake[column] = lower[column]
    width_m = 2 * lower[TROUGH] * ramp(scour_m, _TROUGH_M / 8, _TROUGH_M / 3)
    lake[KIND], lake[DISCHARGE] = STILL, (width_m / UNIT_WIDTH_M) ** 2
    lake[GIRTH] = lake[GIRTH + 1] = _GIRTH_SCATTER
    return width_m > 0


@inlined
def _cut_off(oxbow: Array, start: Vector, chord: Vector, key: Scalar) -> None:
    """Make a copy of a reach into a loop of still water, on the inside of one of its meanders."""
    side = 1.0 if uniform(key, 0) > 0 else -1.0
    left = cross(start, chord)
    middle = plus(plus(start, chord, 0.5 + 0.25 * side), left, side * (0.2 + 0.1 * uniform(key, 1)))
    along = _turned(start, unit(chord), 0.25 * uniform(key, 2))
    half_gap = norm(chord) * (0.12 + 0.04 * uniform(key, 3))
    put(oxbow, START, unit(plus(middle, along, -half_gap)))
    put(oxbow, END, unit(plus(middle, along, half_gap)))
    put(oxbow, START_HEADING, _turned(start, along, 1.7 * side))
    put(oxbow, END_HEADING, _turned(start, along, -1.7 * side))
    oxbow[KIND], oxbow[DISCHARGE] = STILL, 0.8 * oxbow[DISCHARGE]
    oxbow[GIRTH] = oxbow[GIRTH + 1] = _GIRTH_SCATTER
    for ground in range(2):
        oxbow[LEVEL + ground] = oxbow[LEVEL + 2 + ground]


@inlined
def _turned(up: Vector, heading: Vector, half_tangent: float) -> Vector:
    """Turned to the left by the angle whose half has this tangent."""
    ahead = plus(heading, heading, -(half_tangent**2))
    return unit(plus(ahead, cross(up, heading), 2 * half_tangent))


@inlined
def _sinuosity(seed: int, node: Vector) -> float:
    return 0.8 + 0.7 * uniform(hash_point(seed, node), 3)


def starts_of(reaches: Reaches) -> Points:
    return np.ascontiguousarray(nodes(reaches, START))
