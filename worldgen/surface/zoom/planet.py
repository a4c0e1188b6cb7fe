"""The first level: the world's own cells, with its drainage as reaches."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, CellValues, Indices, Mask, Points
from worldgen.compute.curves import smoothstep
from worldgen.compute.jit import kernel
from worldgen.core.limits import check_memory
from worldgen.core.summits import crest_heights, local_relief, mean_around
from worldgen.dataset import Dataset
from worldgen.sphere.calculus import blurred
from worldgen.sphere.geometry import cross, normalised
from worldgen.sphere.grid import Grid
from worldgen.surface.zoom import reaches as reach
from worldgen.surface.zoom.landforms.peaks import Peaks, find_peaks
from worldgen.surface.zoom.layers import ACTUAL, REFERENCE
from worldgen.surface.zoom.mouths import river_mouths, with_deltas
from worldgen.surface.zoom.noise import Scale, white_noise
from worldgen.surface.zoom.surface import RIVER_CELLS, river_width_m
from worldgen.surface.zoom.traits import (
    Traits,
    drowned_depth,
    gorge_depth,
    in_climate,
    openness,
    traits_of,
)

if TYPE_CHECKING:
    from worldgen.surface.zoom.guide import Guide

_STREAM_CELLS = 2.5  # the catchment from which the world's drainage is kept
_DRAWN_M3_S = 60.0  # the least flow of a cell on a drawn river
_STRAY_CELLS = 0.3  # how far a stream may lie from its cell's centre, each way
_GRADE = 0.25  # the least share of its way up to the ground that a brook climbs in a cell
_LOWEST_M = 2.0  # the least that a land cell's streams lie above the sea or a lake
_MOUTH_M = 0.5  # a river's level at its listed mouth
_ESTUARY_GIRTH = 1.7  # its width there, as a share of the usual
_LEAST_SHELF_M = 6.0  # that the bed lies under open water
_CUT = 0.18  # the share of the relief by which valleys lower mountains, and ice does again
# The shares of their hills that flat beds lack, and ground that sand buries or that karst drains.
_PLATEAU_LEVELLING, _SAND_LEVELLING = 0.55, 0.75
# A great river cuts into high flat beds by this share of their height, up to so much.
_CANYON, _CANYON_M, _CANYON_KM2, _TABLELAND_M = 0.55, 900.0, 12_000.0, (400.0, 1000.0)
_BASIN_HILLS = 0.3  # the share of its hills that a deep basin has
_FJORD = 0.5  # how far below the sea ice cuts, as a share of the relief
_BYTES_A_CELL = 420  # at the peak


class Planet(NamedTuple):
    grid: Grid  # kept for its tables
    scale: Scale
    bed: Array  # (grounds, 6, n, n), as in `Layers`
    relief: Array
    mean: CellValues  # the height that each cell is to keep, or 0 under water
    basin: CellValues
    depth: CellValues
    is_water: Mask
    is_open_sea: Mask  # with no land beside it, and no atoll
    lakes: Array  # (6, n + 2, n + 2): each cell's lake's level or 0, with a ring of neighbours
    traits: Traits
    strike: Points
    drift: Points  # of the sand
    reaches: reach.Reaches
    starts: Points  # of those
    rivers: reach.Reaches  # both as in `Tile`
    peaks: Peaks
    guides: tuple["Guide", ...]


def first_level(world: Dataset) -> Planet:
    grid, elevation, radius_m = Grid(world.resolution), world["elevation"], 1e3 * world.radius_km
    check_memory(_BYTES_A_CELL * grid.size, "The zoom", "Use a world of a lower resolution.")
    scale, is_land = Scale(_seed(world), radius_m, radius_m * grid.spacing), elevation > 0
    crest = crest_heights(elevation, world.radius_km)
    traits, strike, drift = traits_of(
        world, local_relief(elevation, world.radius_km), _highest_around(grid, crest)
    )
    lake = np.where(world["lake_depth"] > 0, world["water_level"], 0) * traits.liquid
    drainage = _drainage(world)

    # The reference ground has no lakes and no ice, and its rivers cut through every sill.
    breached = elevation.clip(0).ravel()
    _cut_sills(drainage.order, drainage.receiver, breached)
    none = np.zeros_like(lake)
    grounds = (
        _lay_out(elevation, in_climate(traits, REFERENCE), drainage, breached, none),
        _lay_out(elevation, traits, drainage, world["water_level"].flatten(), lake),
    )
    bed, relief, level, shelf = (
        np.stack(part, dtype=np.float32) for part in zip(*grounds, strict=True)
    )
    traits = traits._replace(shelf=shelf[ACTUAL])
    is_water = ~is_land | (lake > 0)
    depth = np.maximum(-elevation, world["lake_depth"])
    guides = _guides(world)
    peaks = find_peaks(world, traits, crest, drainage.cells < _STREAM_CELLS, scale)
    is_open_sea = _highest_around(grid, is_land) == 0
    is_open_sea.flat[grid.cells_of(peaks.points)] = False
    reaches = _streams(world, scale, traits, drainage, level, bed, lake, guides)
    return Planet(
        grid,
        scale,
        bed,
        relief,
        elevation * ~is_water,
        _basins(grid, elevation, traits),
        np.where(is_water, depth, mean_around(depth, is_water)),
        is_water,
        is_open_sea,
        _ringed(grid, lake),
        Traits(*(np.ascontiguousarray(field, np.float32) for field in traits)),
        np.ascontiguousarray(strike),
        np.ascontiguousarray(drift),
        reaches,
        reach.starts_of(reaches),
        reaches[river_width_m(reaches[:, reach.DISCHARGE]) > RIVER_CELLS * scale.cell_m],
        peaks,
        guides,
    )


def clear_of_streams(world: Dataset, cells: Indices) -> tuple[Points, Array]:
    """For each cell, a point just outside its stream's meanders, and the radians to that stream.

    Every level keeps the streams' first nodes, so this needs no tile. A cell with no stream gets
    its centre, and 0.
    """
    drainage = _drainage(world)
    starts, points, is_fixed = _nodes(world, drainage, _guides(world))
    on, area = np.isin(cells, starts), drainage.area_km2
    reaches = reach.curves(cells[on], drainage.receiver, points, is_fixed, area)
    node, heading = (reach.nodes(reaches, at) for at in (reach.START, reach.START_HEADING))
    found, away = points[:, cells], on * reach.belt_m(area[cells]) / (1e3 * world.radius_km)
    found[:, on] = normalised(node + away[on] * cross(node, heading).astype(float))
    return found, away


def _seed(world: Dataset) -> int:
    return int(np.random.SeedSequence(world.seed).generate_state(1)[0])


def _guides(world: Dataset) -> tuple["Guide", ...]:
    if "region_bounds" not in world or not len(world["region_bounds"]):
        return ()
    from worldgen.surface.zoom.guide import guides_of  # which imports much of SciPy

    return guides_of(world)


class _Drainage(NamedTuple):
    receiver: Indices  # flat; the sea and a closed basin's end are their own
    order: Indices  # the cells that drain, each after its receiver
    cells: CellValues  # the catchment
    area_km2: CellValues


def _drainage(world: Dataset) -> _Drainage:
    downstream = world["downstream"].ravel()
    receiver = np.where(downstream < 0, np.arange(downstream.size), downstream)
    order = np.flatnonzero(downstream >= 0)
    area = world["drainage_area"].ravel()
    order = order[np.argsort(-area[order], kind="stable")]
    # In octaves, so that a change far upstream seldom reaches the valley's shape.
    cell_km2 = 4 * np.pi * world.radius_km**2 / downstream.size
    cells = 0.9 * np.exp2(np.frexp(area / (1.3 * cell_km2))[1], dtype=np.float32)
    return _Drainage(receiver, order, cells, cells * cell_km2)


def _lay_out(
    elevation: CellValues, traits: Traits, drainage: _Drainage, water: Array, lake: CellValues
) -> tuple[CellValues, ...]:
    """One ground's bed and relief, its streams' levels, and its shelf.

    `water` is the flat level that the streams would have with no valleys. It is overwritten.
    """
    grid, receiver = Grid(elevation.shape[-1]), drainage.receiver
    is_dry, beside = (elevation > 0) & (lake == 0), _highest_around(grid, lake)
    top = np.maximum(elevation, beside + _LOWEST_M)
    # A lake's outlet keeps the lake's level for one cell.
    outflows = np.flatnonzero(lake)
    np.maximum.at(water, receiver[outflows], lake.flat[outflows] * is_dry.flat[receiver[outflows]])
    _flood_upstream(drainage.order, receiver, water)

    # Valleys will take away more than the levels' lifts put back, so the ground starts higher.
    top = top + _CUT * (traits.mountain + traits.ice) * np.minimum(traits.relief, top - beside)
    room = 0.9 * (top - beside)
    hills = traits.relief * (1 - _PLATEAU_LEVELLING * traits.plateau)
    hills *= 1 - _SAND_LEVELLING * np.maximum(traits.dunes, traits.karst)
    # A cell that stands above its neighbours has more hills, and a basin few.
    hills *= 1 - (1 - _BASIN_HILLS) * smoothstep(_basins(grid, elevation, traits), 3, -1)
    hills = np.minimum(hills * (1 - traits.ice_sheet), room)
    area_km2 = drainage.area_km2.reshape(grid.shape)
    gorge = gorge_depth(traits, area_km2)
    is_tableland = traits.plateau * smoothstep(elevation, *_TABLELAND_M)
    gorge += (_CANYON * is_tableland * top * area_km2 / (area_km2 + _CANYON_KM2)).clip(0, _CANYON_M)
    fjord = _FJORD * traits.ice * traits.relief * (beside == 0)
    lowest = np.where(is_dry, np.maximum(top - hills - gorge, top - room - fjord), lake)
    level = np.where(elevation > 0, water.reshape(grid.shape), -fjord)
    grade = _GRADE * (1 - 0.8 * traits.ice.ravel()) / np.sqrt(drainage.cells + 1)
    _incise(drainage.order, receiver, grade, lowest.ravel(), level.ravel())

    bed = np.maximum(top - hills, level)
    # Under water the bed mirrors the land beside, so that the shore lies halfway between them.
    shelf = mean_around(np.maximum(bed - beside, _LOWEST_M), is_dry)
    shelf = np.where(shelf > 0, shelf, np.maximum(2 * blurred(shelf), -elevation / 4))
    shelf = np.maximum(shelf, _LEAST_SHELF_M)
    shelf = np.where(lake > 0, 0.5 * shelf, 2 * (shelf + drowned_depth(traits)))
    bed = np.where(is_dry, bed, lake - shelf)
    relief = np.maximum(top - bed, 0.3 * hills)
    relief = np.where(is_dry, relief, mean_around(relief, is_dry))
    return bed, relief, np.where(is_dry, level, np.minimum(bed, level)), shelf


def _nodes(
    world: Dataset, drainage: _Drainage, guides: tuple["Guide", ...]
) -> tuple[Indices, Points, Mask]:
    """The cells that have streams, and `Network.points` and `Network.is_fixed`."""
    grid = Grid(world.resolution)
    starts = np.sort(drainage.order[drainage.cells[drainage.order] >= _STREAM_CELLS])
    points = grid.points.reshape(3, -1).astype(float)
    points[:, starts] = normalised(
        points[:, starts]
        + white_noise(_seed(world), points[:, starts].copy())[:3] * (_STRAY_CELLS * grid.spacing)
    )
    is_fixed = drainage.receiver == np.arange(grid.size)
    for guide in guides:
        # A drawn river is fed by a spring, so it starts above the world's other streams.
        flowing = drainage.order[world["discharge"].take(drainage.order) > _DRAWN_M3_S]
        pinned = guide.pin_rivers(points, flowing, grid.spacing)
        starts, is_fixed[pinned] = np.union1d(starts, pinned), True
    return starts, points, is_fixed


def _streams(
    world: Dataset,
    scale: Scale,
    traits: Traits,
    drainage: _Drainage,
    level: Array,
    bed: Array,
    lake: CellValues,
    guides: tuple["Guide", ...],
) -> reach.Reaches:
    receiver, is_sea = drainage.receiver, world["elevation"].ravel() <= 0
    level, bed, lake = level.reshape(2, -1), bed.reshape(2, -1), lake.ravel()
    starts, points, is_fixed = _nodes(world, drainage, guides)
    network = reach.Network(
        receiver=receiver,
        points=points,
        is_fixed=is_fixed,
        area_km2=drainage.area_km2,
        discharge=(world["discharge"] * traits.liquid).ravel(),
        level=level,
        gorge=bed - level,
        openness=openness(traits).ravel(),
        ice=traits.ice.ravel(),
    )
    halves = reach.split(reach.from_network(network, starts, scale.radius_m), scale, 0.0)[1]
    halves = halves[halves[:, reach.KIND] != reach.STILL]
    upper, lower, below = halves[0::2], halves[1::2], receiver[starts]

    # A stream meets the sea or a lake halfway between two cells, at the water's level.
    is_mouth, middle = is_sea[below], reach.ends(upper, reach.LEVEL)[1]
    middle[:, is_mouth] = np.minimum(level[:, starts[is_mouth]], _MOUTH_M)
    is_inflow = (lake[below] > 0) & (lake[starts] == 0)
    is_outflow = (lake[starts] > 0) & (lake[below] != lake[starts])
    middle[ACTUAL, is_inflow] = np.minimum(lake[below], level[ACTUAL, starts])[is_inflow]
    middle[ACTUAL, is_outflow] = lake[starts[is_outflow]]
    reach.ends(lower, reach.LEVEL)[0] = middle

    mouths = river_mouths(world, starts[is_mouth])
    reach.nodes(upper, reach.END)[:, is_mouth] = mouths
    reach.nodes(lower, reach.START)[:, is_mouth] = mouths
    upper[is_mouth, reach.GIRTH + 1] = lower[is_mouth, reach.GIRTH] = _ESTUARY_GIRTH
    return np.concatenate([upper, lower[~is_mouth], with_deltas(lower[is_mouth], scale)])


def _basins(grid: Grid, elevation: CellValues, traits: Traits) -> CellValues:
    """Sediment gathers where a cell stands little above the lowest beside it, for its relief."""
    top = elevation.clip(0)
    standing = (top - 1e4 + _highest_around(grid, (1e4 - top).clip(0))) / traits.relief
    return np.minimum(3 * standing, 3) + 0.3 - 0.6 * traits.loose


def _ringed(grid: Grid, values: CellValues) -> Array:
    cells = grid.ringed_indices
    return np.where(cells < 0, 0, values.ravel()[cells]).astype(np.float32)


def _highest_around(grid: Grid, values: CellValues) -> CellValues:
    """For values that are not negative: the highest of each cell and its neighbours."""
    ringed = _ringed(grid, values)
    rows = np.maximum(np.maximum(ringed[:, :-2], ringed[:, 1:-1]), ringed[:, 2:])
    return np.maximum(np.maximum(rows[..., :-2], rows[..., 1:-1]), rows[..., 2:])


@kernel
def _cut_sills(order: Indices, receiver: Indices, level: Array) -> None:
    for cell in order[::-1]:
        level[receiver[cell]] = min(level[receiver[cell]], level[cell])


@kernel
def _flood_upstream(order: Indices, receiver: Indices, level: Array) -> None:
    for cell in order:
        level[cell] = max(level[cell], level[receiver[cell]])


@kernel
def _incise(order: Indices, receiver: Indices, grade: Array, lowest: Array, level: Array) -> None:
    """Lower each `level` to a share `grade` of its height over the next, but not past `lowest`."""
    for cell in order:
        below = level[receiver[cell]]
        level[cell] = min(
            max(below + grade[cell] * (level[cell] - below), lowest[cell]), level[cell]
        )
