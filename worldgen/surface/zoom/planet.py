"""The first level: the world's own cells, with its drainage as reaches."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, CellValues, Indices, Mask, Points
from worldgen.compute.jit import kernel
from worldgen.compute.pointwise import clip, greater, lesser, pointwise, ramp
from worldgen.compute.threads import in_parallel
from worldgen.core.limits import check_memory
from worldgen.core.summits import highest_around, mean_around
from worldgen.dataset import Dataset
from worldgen.sphere.calculus import blurred
from worldgen.sphere.geometry import cross, normalised
from worldgen.sphere.grid import Grid, ringed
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
    scale = Scale(_seed(world), radius_m, radius_m * grid.spacing)
    traits, crest, strike, drift = traits_of(world)
    lake = np.where(world["lake_depth"] > 0, world["water_level"], 0) * traits.liquid
    is_water, guides = (elevation <= 0) | (lake > 0), _guides(world)
    drainage, basin = _together(lambda: _drainage(world), lambda: _basins(elevation, traits))

    def reference() -> tuple[CellValues, ...]:
        """It has no lakes and no ice, and its rivers cut through every sill."""
        breached, climate = elevation.clip(0).ravel(), in_climate(traits, REFERENCE)
        _cut_sills(drainage.order, drainage.receiver, breached)
        return _lay_out(elevation, climate, basin, drainage, breached, np.zeros_like(lake))

    def actual() -> tuple[CellValues, ...]:
        return _lay_out(elevation, traits, basin, drainage, world["water_level"].flatten(), lake)

    *layers, shelves = zip(*_together(reference, actual), strict=True)
    bed, relief, level = map(np.stack, layers)
    traits.shelf[:] = shelves[ACTUAL]
    del layers, shelves
    peaks, reaches = _together(
        lambda: find_peaks(world, traits, crest, drainage.cells < _STREAM_CELLS, scale),
        lambda: _streams(world, scale, traits, drainage, level, bed, lake, guides),
    )
    is_open_sea = ~highest_around(elevation > 0)
    is_open_sea.flat[grid.cells_of(peaks.points)] = False
    depth = np.maximum(-elevation, world["lake_depth"])
    return Planet(
        grid,
        scale,
        bed,
        relief,
        elevation * ~is_water,
        basin,
        np.where(is_water, depth, mean_around(depth, is_water)),
        is_water,
        is_open_sea,
        ringed(lake, 0),
        traits,
        np.ascontiguousarray(strike),
        np.ascontiguousarray(drift),
        reaches,
        reach.starts_of(reaches),
        reaches[river_width_m(reaches[:, reach.DISCHARGE]) > RIVER_CELLS * scale.cell_m],
        peaks,
        guides,
    )


def _together(*jobs: Callable[[], Any]) -> list[Any]:
    return in_parallel(lambda job: job(), jobs)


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
    elevation: CellValues,
    traits: Traits,
    basin: CellValues,
    drainage: _Drainage,
    water: Array,
    lake: CellValues,
) -> tuple[CellValues, ...]:
    """One ground's bed and relief, its streams' levels, and its shelf.

    `water` is the flat level that the streams would have with no valleys. It is overwritten.
    """
    receiver, is_dry = drainage.receiver, (elevation > 0) & (lake == 0)
    beside = highest_around(lake) if lake.any() else lake
    # A lake's outlet keeps the lake's level for one cell.
    outflows = np.flatnonzero(lake)
    np.maximum.at(water, receiver[outflows], lake.flat[outflows] * is_dry.flat[receiver[outflows]])
    _flood_upstream(drainage.order, receiver, water)

    water, cells, area_km2 = (each.reshape(lake.shape) for each in (water, *drainage[2:]))
    top, hills, grade, lowest, level = _valleys(
        elevation, traits, basin, lake, beside, water, cells, area_km2
    )
    _incise(drainage.order, receiver, grade.ravel(), lowest.ravel(), level.ravel())
    bed = np.maximum(top - hills, level)
    # Under water the bed mirrors the land beside, so that the shore lies halfway between them.
    shelf = mean_around(np.maximum(bed - beside, _LOWEST_M), is_dry)
    shelf = np.where(shelf > 0, shelf, np.maximum(2 * blurred(shelf), elevation / -4))
    bed, relief, level, shelf = _shores(traits, is_dry, lake, top, hills, level, shelf)
    return bed, np.where(is_dry, relief, mean_around(relief, is_dry)), level, shelf


@pointwise
def _valleys(
    elevation: CellValues,
    traits: Traits,
    basin: CellValues,
    lake: CellValues,
    beside: CellValues,
    water: CellValues,
    cells: CellValues,
    area_km2: CellValues,
) -> tuple[CellValues, CellValues, CellValues, CellValues, CellValues]:
    """The top of the ground and the depth of its hills, and the last three of `_incise`."""
    top = greater(elevation, beside + _LOWEST_M)
    # Valleys will take away more than the levels' lifts put back, so the ground starts higher.
    top += _CUT * (traits.mountain + traits.ice) * lesser(traits.relief, top - beside)
    room = 0.9 * (top - beside)
    hills = traits.relief * (1 - _PLATEAU_LEVELLING * traits.plateau)
    hills *= 1 - _SAND_LEVELLING * greater(traits.dunes, traits.karst)
    # A cell that stands above its neighbours has more hills, and a basin few.
    hills *= 1 - (1 - _BASIN_HILLS) * ramp(basin, 3.0, -1.0)
    hills = lesser(hills * (1 - traits.ice_sheet), room)
    is_tableland = traits.plateau * ramp(elevation, *_TABLELAND_M)
    canyon = _CANYON * is_tableland * top * area_km2 / (area_km2 + _CANYON_KM2)
    gorge = gorge_depth(traits, area_km2) + clip(canyon, 0.0, _CANYON_M)
    fjord = _FJORD * traits.ice * traits.relief * (beside == 0)
    lowest = top - lesser(hills + gorge, room + fjord) if (elevation > 0) & (lake == 0) else lake
    grade = _GRADE * (1 - 0.8 * traits.ice) / np.sqrt(cells + 1)
    return top, hills, grade, lowest, water if elevation > 0 else -fjord


@pointwise
def _shores(
    traits: Traits,
    is_dry: Mask,
    lake: CellValues,
    top: CellValues,
    hills: CellValues,
    level: CellValues,
    shelf: CellValues,
) -> tuple[CellValues, CellValues, CellValues, CellValues]:
    """As `_lay_out`, but with no relief for the cells under water."""
    shelf = greater(shelf, _LEAST_SHELF_M)
    shelf = shelf / 2 if lake > 0 else 2 * (shelf + drowned_depth(traits))
    bed = greater(top - hills, level) if is_dry else lake - shelf
    return bed, greater(top - bed, 0.3 * hills), level if is_dry else lesser(bed, level), shelf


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
    halves = halves.compress(halves[:, reach.KIND] != reach.STILL, 0)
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


def _basins(elevation: CellValues, traits: Traits) -> CellValues:
    """Sediment gathers where a cell stands little above the lowest beside it, for its relief."""
    top = elevation.clip(0)
    standing = (top + highest_around(-top)) / traits.relief
    return np.minimum(3 * standing, 3) + 0.3 - 0.6 * traits.loose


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
