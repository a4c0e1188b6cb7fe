"""One level's valleys and ridges, as a function of the distance to its streams."""

from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy import float32, uint64

from worldgen.compute.arrays import Array, Indices, PointValues
from worldgen.compute.jit import Scalar, exact_inlined, inlined, kernel
from worldgen.compute.pointwise import greater, lesser, unit_range
from worldgen.sphere.vectors import Vector, minus, vector
from worldgen.surface.zoom.bins import Bins, run_of, vicinity
from worldgen.surface.zoom.layers import Layers
from worldgen.surface.zoom.noise import Scale
from worldgen.surface.zoom.reaches import (
    AREA,
    BED,
    END,
    FLOOR,
    GORGE,
    KIND,
    LEVEL,
    START,
    STILL,
    Reaches,
)

# In cells: the way from a stream to the top of its usual slope, and to the end of its influence.
_SLOPE_CELLS, _SIDE_CELLS = 1.9, 2.8
_FLOOR_CELLS = 1.0  # half of the widest floor that a level lays; coarser ones have laid the rest
REACH_CELLS = _SIDE_CELLS + _FLOOR_CELLS
MEAN_LIFT = 0.48  # the share of `Layers.lift` by which a level raises the mean height
VALLEY_KM2 = 1.0  # a smaller catchment has a gully, with no floodplain and no river
_FAN_RISE = 0.08  # over a cell: the most that a stream above a floor or a plain builds under itself
_GROOVE = 0.35  # of its depth: what shows of a gorge that is narrower than the cells
# How far an even slope may lie under and over the last level's ground, in rises over a cell.
_SHAVED, _SHARPENED = 0.15, 0.3

# A reach works on `_LANES` neighbouring points at a time. Each value of a chunk of points has its
# own run of one array, at these fixed offsets, so that loop has no aliasing and it vectorises.
_LANES, _CHUNK = 8, 22_000
(
    _X, _Y, _Z, _BED, _LIFT, _STEEPNESS, _EVENNESS, _CONVEXITY, _OLD_UPLAND, _MOST,
    _CHANGE, _FILL, _UPLAND, _DISTANCE, _NEAREST, _ALL,
) = np.arange(16, dtype=uint64) * uint64(_CHUNK + 2 * _LANES)  # fmt: skip
_0, _1 = float32(0), float32(1)


class Valleys(NamedTuple):
    bed: PointValues  # as in `Layers`
    upland: PointValues
    nearest: Indices  # the nearest reach, or -1
    distance_m: PointValues  # to that reach


@kernel
def carve(
    bins: Bins, reaches: Reaches, above: Layers, ground: int, scale: Scale, shows_gorges: bool
) -> Valleys:
    """Raise the ground between the streams, and cut it down to them.

    Each reach offers a height at a distance d from its floor, and the lowest offer holds, so
    slopes meet in ridges (Genevaux et al. 2013). The offer is a blend, by `evenness`, of

        bed + lift p(d) - cut (1 - p(d))    a hill whose profile p runs from 0 to 1, and
        level + steepness d                 a threshold hillslope (Burbank et al. 1996),

    where `cut` is how far the stream's `level` lies below the last level's `bed`.
    """
    count, values = bins.order.size, np.empty(_ALL, float32)
    found = np.empty((3, count), float32)
    valleys = Valleys(found[0], found[1], np.empty(count, np.int32), found[2])
    for first in range(0, count, _CHUNK):
        last = min(first + _CHUNK, count)
        _pack(values, bins, first, last, above, scale)
        _offer(values, bins, first, last, reaches, ground, scale, 1 - _GROOVE * shows_gorges)
        for k in range(uint64(last - first)):
            i = bins.order[uint64(first) + k]
            valleys.bed[i] = values[k + _BED] + values[k + _CHANGE] + values[k + _FILL]
            valleys.upland[i], valleys.distance_m[i] = values[k + _UPLAND], values[k + _DISTANCE]
            valleys.nearest[i] = values[k + _NEAREST]
    return valleys


@kernel
def _offer(
    values: Array,
    bins: Bins,
    first: int,
    last: int,
    reaches: Reaches,
    ground: int,
    scale: Scale,
    hidden: float,
) -> None:
    """Keep the lowest offers for one chunk. `hidden` is the share of a gorge that stays shut."""
    cell_m = scale.cell_m
    per_slope, per_side = float32(1 / (_SLOPE_CELLS * cell_m)), float32(1 / (_SIDE_CELLS * cell_m))
    shaved, most_fill = float32(_SHAVED * cell_m), float32(_FAN_RISE * cell_m)
    for number in range(len(reaches)):
        reach = reaches[number]
        if reach[KIND] == STILL:
            continue
        start, end = vector(reach, START), vector(reach, END)
        x0, y0, z0 = _in_metres(minus(start, bins.origin), scale.radius_m)
        dx, dy, dz = _in_metres(minus(end, start), scale.radius_m)
        per_square = _1 / (dx * dx + dy * dy + dz * dz + float32(1e-6))
        bed, bed_rise = reach[BED + ground], reach[BED + 2 + ground] - reach[BED + ground]
        level = float32(reach[LEVEL + ground] + hidden * reach[GORGE + ground])
        rise = float32(reach[LEVEL + 2 + ground] + hidden * reach[GORGE + 2 + ground]) - level
        flat_m = float32(min(reach[FLOOR + ground], _FLOOR_CELLS * cell_m))
        floor_m = reach[FLOOR + ground] if reach[AREA] >= VALLEY_KM2 else float32(-1e9)

        near = vicinity(bins, start, end, (flat_m + _SIDE_CELLS * cell_m) / scale.radius_m)
        for row in range(near.top, near.bottom):
            begin, stop = run_of(bins, near, row)
            # The last lanes may run on to farther points, which the reach leaves as they are.
            for at in range(max(begin, first) - first, min(stop, last) - first, _LANES):
                p = values[uint64(at) :]
                for i in range(uint64(_LANES)):
                    x, y, z = p[_X + i] - x0, p[_Y + i] - y0, p[_Z + i] - z0
                    beyond = (x * dx + y * dy + z * dz) * per_square
                    along = unit_range(beyond)
                    x, y, z = x - along * dx, y - along * dy, z - along * dz
                    away = sqrt(x * x + y * y + z * z)
                    out = greater(away - flat_m, _0)
                    fade = unit_range(float32(4) * out * per_side - float32(3))
                    is_felt = fade < _1

                    # The floor is flat across, and keeps its gradient past the reach's ends.
                    flat, foot = (
                        flat_m / greater(away, flat_m + float32(1e-3)),
                        bed + bed_rise * along,
                    )
                    water, past = level + rise * along, rise * (beyond - along) * flat
                    cut = foot - water + (p[_BED + i] - foot) * flat - greater(past, _0)
                    share = _profile(out * per_slope, p[_CONVEXITY + i])
                    # Ground that is already lower than the stream's banks is cut less.
                    notch = greater(lesser(cut, p[_BED + i] - water), _0) * (_1 - share)
                    hill = p[_LIFT + i] * share - notch
                    even = (
                        water
                        + greater(past, _0)
                        + p[_STEEPNESS + i]
                        * out
                        * (_1 + p[_CONVEXITY + i] * (float32(0.5) - out * per_side))
                        - p[_BED + i]
                    )
                    even = greater(even, -notch - shaved * p[_STEEPNESS + i] * share)
                    offer = hill + p[_EVENNESS + i] * (even - hill)
                    offer += greater(p[_MOST + i] - offer, _0) * fade
                    offer = offer if is_felt else p[_MOST + i]
                    _store(p, _CHANGE + i, lesser(p[_CHANGE + i], offer))

                    raised = lesser(
                        past - cut - greater(past, _0),
                        most_fill
                        + float32(4) * most_fill * unit_range(p[_OLD_UPLAND + i] * per_slope),
                    )
                    raised *= (_1 - share) * (_1 - share)
                    _store(p, _FILL + i, greater(p[_FILL + i], raised))
                    edge = away - floor_m
                    edge += greater(p[_OLD_UPLAND + i] - edge, _0) * fade
                    upland, least, nearest = p[_UPLAND + i], p[_DISTANCE + i], p[_NEAREST + i]
                    _store(p, _UPLAND + i, lesser(upland, edge if is_felt else upland))
                    away = away if is_felt else least
                    _store(p, _NEAREST + i, float32(number) if away < least else nearest)
                    _store(p, _DISTANCE + i, lesser(away, least))


@kernel
def _pack(values: Array, bins: Bins, first: int, last: int, above: Layers, scale: Scale) -> None:
    cell_m, points = scale.cell_m, bins.points
    bed, _, _, lift, steepness, evenness, convexity, upland, _ = above
    for at in range(uint64(last - first + _LANES)):
        k = uint64(lesser(first + np.int64(at), last - 1))  # spare lanes repeat the last point
        offset, i = minus((points[k, 0], points[k, 1], points[k, 2]), bins.origin), bins.order[k]
        values[at + _X], values[at + _Y], values[at + _Z] = _in_metres(offset, scale.radius_m)
        even = evenness[i] * steepness[i] / (steepness[i] + float32(0.05))
        values[at + _BED], values[at + _LIFT] = bed[i], lift[i]
        values[at + _STEEPNESS], values[at + _EVENNESS] = steepness[i], even
        values[at + _CONVEXITY], values[at + _NEAREST] = convexity[i], -1
        values[at + _OLD_UPLAND] = values[at + _UPLAND] = upland[i]
        values[at + _MOST] = most = lift[i] + even * steepness[i] * float32(_SHARPENED * cell_m)
        share = _profile(upland[i] * float32(1 / (_SLOPE_CELLS * cell_m)), convexity[i])
        values[at + _CHANGE], values[at + _FILL] = most * share, 0
        values[at + _DISTANCE] = REACH_CELLS * cell_m


@exact_inlined
def _store(values: Array, at: Scalar, value: Scalar) -> None:
    # Without the sum, LLVM stores only the lanes that change, which is very slow on AMD's cores.
    values[at] = value + _0


@inlined
def _in_metres(v: Vector, radius_m: Scalar) -> tuple[Scalar, Scalar, Scalar]:
    return float32(v[0] * radius_m), float32(v[1] * radius_m), float32(v[2] * radius_m)


@inlined
def _profile(out: Scalar, convexity: Scalar) -> Scalar:
    out = unit_range(out)
    return out + convexity * out * (_1 - out)
