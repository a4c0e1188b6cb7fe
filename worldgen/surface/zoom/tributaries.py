"""The streams that start on a level's cells, and how all its streams lie in its ground."""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, Indices, Points, PointValues
from worldgen.compute.jit import kernel
from worldgen.surface.zoom import reaches as reach
from worldgen.surface.zoom.blocks import Block
from worldgen.surface.zoom.drainage import STREAM_CELLS, Profile, accumulate, grade, route
from worldgen.surface.zoom.layers import ACTUAL, REFERENCE, Layers, interpolate
from worldgen.surface.zoom.noise import Scale, white_noise
from worldgen.surface.zoom.ramps import near_scale, smoothstep
from worldgen.surface.zoom.traits import Traits, gorge_depth, in_climate, openness, patchiness
from worldgen.surface.zoom.vectors import unit

_JITTER_CELLS = 0.45  # a stream's nodes lie off the cells' centres, or it would follow the grid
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
    cell_m, block, traits, reference = (
        scale.cell_m,
        cells.block,
        cells.traits,
        cells.grounds[REFERENCE],
    )
    is_sea = reference.bed + reference.relief < -1
    is_pinned = (cells.distance_m < _PINNED_CELLS * cell_m) & (cells.nearest >= 0)
    is_border = block.is_past_corner()
    is_border[[0, -1]] = is_border[:, [0, -1]] = True
    is_outlet = is_sea | is_pinned | is_border.ravel()
    if is_outlet.all():
        return old[:0]

    chance = white_noise(scale.seed, cells.points)
    points, beds = _jittered(cells, chance[:2] * _JITTER_CELLS)
    level, gorge, pinned = beds.copy(), np.zeros_like(beds), np.flatnonzero(is_pinned)
    points[:, pinned], level[:, pinned], gorge[:, pinned] = _junctions(
        old[cells.nearest[pinned]], cells.points[:, pinned]
    )
    level[:, is_sea & ~is_pinned] = np.minimum(level[:, is_sea & ~is_pinned], -1)
    height = np.minimum(beds[REFERENCE], level[REFERENCE] + gorge[REFERENCE])
    height += cells.divide_m * ~is_outlet
    pull = cells.strike * np.sqrt(np.maximum(traits.folding, traits.faulting), dtype=float)
    routes = route(points, height, pull, is_outlet, block.shape[1])
    catch = _PLAIN_CATCH + (1 - _PLAIN_CATCH) * smoothstep(reference.upland, -cell_m, 0)
    catchment = accumulate(routes, catch * (1 + 0.3 * chance[2]))
    area_km2 = catchment * (cell_m / 1000) ** 2

    # A stream that leaves the hills runs above the plain, and the next level builds its fan.
    fan = smoothstep(reference.basin, -3, 0) * smoothstep(reference.basin, 1.5, 0.3)
    fan *= _FAN_SLOPE * cell_m * near_scale(cell_m, _FAN_CELL_M) ** 2
    for ground, layers in enumerate(cells.grounds):
        there = in_climate(traits, ground)
        gully_m = (
            _GULLY_M * (1 + (_ARID_GULLY - 1) * there.arid) * (1 + (_ICE_GULLY - 1) * there.ice)
        )
        gully_m *= 1 - 0.75 * smoothstep(layers.steepness, 0.55, 0.8)  # couloirs
        concavity = (
            _CONCAVITY
            * np.exp(_CONCAVITY_SCATTER * patchiness(traits) * cells.form)
            * cell_m
            / (cell_m + gully_m)
        )
        concavity += _CIRQUE * there.ice * near_scale(cell_m, _CIRQUE_M)
        concavity = np.minimum(concavity, _MOST_CONCAVITY) * (
            1 - np.maximum(there.dunes, there.karst)
        )
        is_upland = smoothstep(layers.upland, -cell_m, 0)
        bed = beds[ground] + fan * np.maximum(traits.mountain, traits.faulting)
        profile = Profile(bed, concavity * is_upland, gorge_depth(there, area_km2) * is_upland)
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


def _jittered(cells: Cells, offset: Array) -> tuple[Points, Array]:
    """The cells' centres moved by so many rows and columns, and each ground's bed there."""
    shape = cells.block.shape
    values = np.concatenate([cells.points, [layers.bed for layers in cells.grounds]])
    return _shifted(values.reshape(-1, *shape), offset.reshape(2, *shape))


def _junctions(joined: reach.Reaches, points: Points) -> tuple[Points, Array, Array]:
    """The node of each reach that a tributary from a point joins, with its levels and gorges."""
    start, end = (reach.nodes(joined, at) for at in (reach.START, reach.END))
    along = ((points - start) * (end - start)).sum(axis=0)
    is_lower = along > 0.25 * np.square(end - start).sum(axis=0)  # tributaries point downstream
    level, gorge = (
        np.where(is_lower, reach.ends(joined, column)[1], reach.ends(joined, column)[0])
        for column in (reach.LEVEL, reach.GORGE)
    )
    return np.where(is_lower, end, start), level, gorge


def settle(
    reaches: reach.Reaches, block: Block, grounds: tuple[Layers, ...], traits: Traits, cell_m: float
) -> None:
    """Note the bed at each reach's ends, and open the gorges that the cells can now show."""
    rows, columns = block.shape
    canyon = traits.plateau * smoothstep(traits.relief, 50, 300)
    opening_m = _GORGE_M + (_PLATEAU_GORGE_M - _GORGE_M) * canyon
    stacks = [np.stack([each.bed, opening_m]).reshape(2, rows, columns) for each in grounds]
    for end, column in enumerate((reach.START, reach.END)):
        y, x = block.coordinates(reach.nodes(reaches, column))
        y, x = (y - block.top).clip(1, rows - 2.001), (x - block.left).clip(1, columns - 2.001)
        for ground in (REFERENCE, ACTUAL):
            bed, opening, _ = interpolate(stacks[ground], y, x, True)
            reach.ends(reaches, reach.BED)[end, ground] = bed
            gorge = reach.ends(reaches, reach.GORGE)[end, ground]
            gorge *= smoothstep(gorge * opening / cell_m**2, 2.5, 0.8)
            gorge *= smoothstep(reaches[:, reach.FLOOR + ground], 1.3 * cell_m, 0)


@kernel
def _shifted(values: Array, offset: Array) -> tuple[Points, Array]:
    """Bilinear in `(5, rows, columns)`: a point and two beds. The border stays where it is."""
    _, rows, columns = values.shape
    moved = values.copy()
    for y in range(1, rows - 1):
        for x in range(1, columns - 1):
            down, right = abs(offset[0, y, x]), abs(offset[1, y, x])
            row, column = y + 1 - 2 * (offset[0, y, x] < 0), x + 1 - 2 * (offset[1, y, x] < 0)
            for k in range(5):
                near = values[k, y, x] + (values[k, y, column] - values[k, y, x]) * right
                far = values[k, row, x] + (values[k, row, column] - values[k, row, x]) * right
                moved[k, y, x] = near + (far - near) * down
            # A node on a chord lies under the sphere, and no halving would bring a reach to it.
            onto = unit((moved[0, y, x], moved[1, y, x], moved[2, y, x]))
            moved[0, y, x], moved[1, y, x], moved[2, y, x] = onto
    flat = moved.reshape(5, rows * columns)
    return flat[:3].copy(), flat[3:].astype(np.float32)
