"""The streams that start on a level's cells, and how all its streams lie in its ground."""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, Indices, Mask, Points, PointValues
from worldgen.compute.curves import smoothstep
from worldgen.compute.jit import inlined, kernel
from worldgen.compute.pointwise import exp, greater, lesser, pointwise, ramp
from worldgen.sphere.vectors import dot, minus, point_at, unit, vector
from worldgen.surface.zoom import reaches as reach
from worldgen.surface.zoom.blocks import Block
from worldgen.surface.zoom.drainage import STREAM_CELLS, Profile, accumulate, grade, route
from worldgen.surface.zoom.layers import REFERENCE, Layers
from worldgen.surface.zoom.noise import Scale, near_scale, white_noise
from worldgen.surface.zoom.stencil import interpolate, stencil_of
from worldgen.surface.zoom.traits import Traits, gorge_depth, in_climate, openness, patchiness

# A stream's nodes lie off the cells' centres, or it would follow the grid.
_JITTER_CELLS = np.float32(0.45)
_PINNED_CELLS = 0.6  # a cell whose centre is this near an older stream holds it
_CONCAVITY, _CONCAVITY_SCATTER, _MOST_CONCAVITY = 0.38, 0.55, 0.8  # see `grade`
# Cells of this width have half of that. Bare ground has finer gullies, and ice has left few.
_GULLY_M, _ARID_GULLY, _ICE_GULLY = 110.0, 0.4, 2.5
_CIRQUE, _CIRQUE_M = 0.4, 450.0  # ice adds this much at such cells, which leaves headwalls
_PLAIN_CATCH = 0.4  # the share of a plain's cell that counts towards a stream
_FAN_SLOPE, _FAN_CELL_M = 0.1, 900.0  # fans are built by the levels of about such cells
# A gorge D m deep opens when cells are sqrt(D L) wide, for this L. Flat beds have the second.
_GORGE_M, _PLATEAU_GORGE_M = 1400.0, 600.0


class Cells(NamedTuple):
    """A tile and its halo, flat."""

    block: Block
    points: Points
    grounds: tuple[Layers, Layers]
    traits: Traits
    strike: Points
    form: PointValues  # as in `Texture`
    divide_m: PointValues  # as in `Site`
    nearest: Indices  # as in `Valleys`, among the last level's reaches
    distance_m: PointValues


def start_streams(cells: Cells, core: Block, old: reach.Reaches, scale: Scale) -> reach.Reaches:
    """The new streams that end in a tile's `core`. Only the reference ground steers them."""
    cell_m, block, traits = scale.cell_m, cells.block, cells.traits
    (reference, actual), is_border = cells.grounds, block.is_past_corner()
    is_border[[0, -1]] = is_border[:, [0, -1]] = True
    is_sea, is_outlet = reference.bed + reference.relief < -1, is_border.ravel()
    is_pinned = (cells.distance_m < _PINNED_CELLS * cell_m) & (cells.nearest >= 0)
    is_outlet |= is_sea | is_pinned
    if is_outlet.all():
        return old[:0]

    chance = white_noise(scale.seed, cells.points)
    points, beds = _jittered(cells.points, reference.bed, actual.bed, chance, block.shape[1])
    level, gorge = np.minimum(beds, -1, out=beds.copy(), where=is_sea), np.zeros_like(beds)
    _join(old, cells.nearest, is_pinned.nonzero()[0], cells.points, points, level, gorge)
    rims = beds[REFERENCE], level[REFERENCE], gorge[REFERENCE], cells.divide_m
    height, pull, catch = _routing(rims, is_outlet, traits, reference.upland, chance[2], cell_m)
    routes = route(points, height, cells.strike * pull, is_outlet, block.shape[1])
    catchment = accumulate(routes, catch)
    area_km2 = catchment * (cell_m / 1000) ** 2

    scales = cell_m, near_scale(cell_m, _CIRQUE_M), near_scale(cell_m, _FAN_CELL_M) ** 2
    for ground, layers in enumerate(cells.grounds):
        there = layers.steepness, layers.upland, reference.basin, cells.form
        profile = _profile(beds[ground], there, in_climate(traits, ground), area_km2, scales)
        grade(routes, catchment, profile, cell_m, level[ground], gorge[ground])

    network = reach.Network(
        receiver=routes.receiver,
        points=points,
        is_fixed=is_outlet,
        area_km2=area_km2,
        discharge=area_km2 * traits.runoff,
        level=level,
        gorge=gorge,
        openness=openness(traits),
        ice=traits.ice,
    )
    is_core = np.zeros(block.shape, bool)
    is_core[core.slices(block)] = True
    is_born = (catchment >= STREAM_CELLS) & ~is_outlet & is_core.ravel()[routes.outlet]
    return reach.from_network(network, np.flatnonzero(is_born), scale.radius_m)


@pointwise
def _routing(
    rims: tuple[PointValues, ...],
    is_outlet: Mask,
    traits: Traits,
    upland: PointValues,
    chance: PointValues,
    cell_m: float,
) -> tuple[PointValues, PointValues, PointValues]:
    """The height that steers the water, the strike's pull on it, and what a cell adds to it."""
    bed, level, gorge, divide_m = rims
    height = lesser(bed, level + gorge) + divide_m * (1 - is_outlet)
    catch = _PLAIN_CATCH + (1 - _PLAIN_CATCH) * ramp(upland, -cell_m, 0.0)
    return height, np.sqrt(greater(traits.folding, traits.faulting)), catch * (1 + 0.3 * chance)


@pointwise
def _profile(
    bed: PointValues,
    there: tuple[PointValues, ...],
    traits: Traits,
    area_km2: PointValues,
    scales: tuple[float, float, float],
) -> Profile:
    """`scales` are the cells' width, and their level's part in cirques and in fans."""
    (steepness, upland, basin, form), (cell_m, cirques, fans) = there, scales
    gully_m = _GULLY_M * (1 + (_ARID_GULLY - 1) * traits.arid) * (1 + (_ICE_GULLY - 1) * traits.ice)
    gully_m *= 1 - 0.75 * ramp(steepness, 0.55, 0.8)  # couloirs
    concavity = _CONCAVITY * exp(_CONCAVITY_SCATTER * patchiness(traits) * form)
    concavity = concavity * cell_m / (cell_m + gully_m) + _CIRQUE * traits.ice * cirques
    concavity = lesser(concavity, _MOST_CONCAVITY) * (1 - greater(traits.dunes, traits.karst))
    # A stream that leaves the hills runs above the plain, and the next level builds its fan.
    fan = _FAN_SLOPE * cell_m * fans * ramp(basin, -3.0, 0.0) * ramp(basin, 1.5, 0.3)
    bed, is_upland = (
        bed + fan * greater(traits.mountain, traits.faulting),
        ramp(upland, -cell_m, 0.0),
    )
    return Profile(bed, concavity * is_upland, gorge_depth(traits, area_km2) * is_upland)


@kernel
def _join(
    old: reach.Reaches,
    nearest: Indices,
    pinned: Indices,
    centres: Points,
    points: Points,
    level: Array,
    gorge: Array,
) -> None:
    """Give each pinned cell the place, levels and gorges of the node that a tributary joins."""
    for cell in pinned:
        joined = old[nearest[cell]]
        start, end = vector(joined, reach.START), vector(joined, reach.END)
        along, chord = minus(point_at(centres, cell), start), minus(end, start)
        is_lower = dot(along, chord) > 0.25 * dot(chord, chord)  # tributaries point downstream
        points[0, cell], points[1, cell], points[2, cell] = end if is_lower else start
        for ground in range(2):
            level[ground, cell] = joined[reach.LEVEL + 2 * is_lower + ground]
            gorge[ground, cell] = joined[reach.GORGE + 2 * is_lower + ground]


def settle(
    reaches: reach.Reaches, block: Block, grounds: tuple[Layers, ...], traits: Traits, cell_m: float
) -> None:
    """Note the bed at each reach's ends, and open the gorges that the cells can now show."""
    canyon = traits.plateau * smoothstep(traits.relief, 50, 300)
    opening_m = _GORGE_M + (_PLATEAU_GORGE_M - _GORGE_M) * canyon
    nodes = np.hstack([reach.nodes(reaches, end) for end in (reach.START, reach.END)])
    inner = np.reshape(block.grown(-1)[2:], (2, 2, 1))
    cells = block.coordinates(nodes).clip(inner[:, 0], inner[:, 1] - 1.001)
    stencil = stencil_of(cells, 1.0, block.top, block.left, block.shape[1])
    for ground, layers in enumerate(grounds):
        stack = np.stack([layers.bed, opening_m]).reshape(2, *block.shape)
        _open_gorges(reaches, interpolate(stack, stencil, True).reshape(3, 2, -1), ground, cell_m)


@kernel
def _open_gorges(reaches: reach.Reaches, there: Array, ground: int, cell_m: float) -> None:
    """`there` is the bed and the opening length, `(2, ends, reaches)`."""
    for k, row in enumerate(reaches):
        is_narrow = ramp(row[reach.FLOOR + ground], 1.3 * cell_m, 0.0)
        for end in range(2):
            at = 2 * end + ground
            row[reach.BED + at], gorge = there[0, end, k], row[reach.GORGE + at]
            is_shut = ramp(gorge * there[1, end, k] * (1 / cell_m**2), 2.5, 0.8)
            row[reach.GORGE + at] = gorge * is_shut * is_narrow


@kernel
def _jittered(
    centres: Points, reference: PointValues, actual: PointValues, chance: Array, columns: int
) -> tuple[Points, Array]:
    """The cells' centres, moved by chance but for the border's, and each ground's bed there."""
    points, beds = np.empty_like(centres), np.empty((2, reference.size), np.float32)
    for row in range(reference.size // columns):
        for column in range(columns):
            cell = row * columns + column
            is_inner = 0 < column < columns - 1 and columns < cell < reference.size - columns
            down, right = chance[0, cell] * _JITTER_CELLS, chance[1, cell] * _JITTER_CELLS
            below = is_inner * columns * (1 - 2 * (down < 0))
            square = cell, below, is_inner * (1 - 2 * (right < 0)), abs(down), abs(right)
            moved = (
                _blend(centres[0], *square),
                _blend(centres[1], *square),
                _blend(centres[2], *square),
            )
            # A node on a chord lies under the sphere, and no halving would bring a reach to it.
            points[0, cell], points[1, cell], points[2, cell] = unit(moved)
            beds[0, cell], beds[1, cell] = _blend(reference, *square), _blend(actual, *square)
    return points, beds


@inlined
def _blend(values: Array, cell: int, below: int, beside: int, down: float, right: float) -> float:
    a, b = np.float64(values[np.uint64(cell)]), np.float64(values[np.uint64(cell + below)])
    near = a + (values[np.uint64(cell + beside)] - a) * right
    return near + (b + (values[np.uint64(cell + below + beside)] - b) * right - near) * down
