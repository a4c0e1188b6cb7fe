"""The first level: the world's own cells, and its drainage as reaches."""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.compute.jit import kernel
from worldgen.core.limits import check_memory
from worldgen.dataset import Dataset
from worldgen.sphere.calculus import blurred
from worldgen.sphere.geometry import normalised
from worldgen.sphere.grid import Grid
from worldgen.surface.zoom.levels.country import country_of, mean_around
from worldgen.surface.zoom.levels.dice import white_noise
from worldgen.surface.zoom.levels.landforms import Cones, Folds
from worldgen.surface.zoom.levels.layers import Layers
from worldgen.surface.zoom.levels.mouths import Deltas, with_mouths
from worldgen.surface.zoom.levels.reaches import SAG, from_cells

_PLAIN_DEPTH = 0.02  # the share of the relief by which a river lies below a plain
_LEAST_ROOM = 0.3  # where the rivers can cut no more of the relief, they have laid a plain
_DROWNED, _FJORD = 0.02, 0.35  # of the relief: how far below the sea rivers cut, and ice
_CLIFFS_M = 50.0, 400.0  # and the heights of coast from which that starts and is full
_GRADE = 0.25  # the least share of its way up to the ground that a brook climbs in a cell
_STREAM_CELLS = 3.1  # the catchment from which the world's drainage is kept
_STRAY_CELLS = 0.3  # how far a stream may lie from its cell's centre, each way
_LOWEST_SHORE_M = 2.0
_BYTES_A_CELL = 280  # at the peak


class TopLevel(NamedTuple):
    stack: Array  # (LAYERS, 6, n, n)
    reaches: Array
    folds: Folds
    cones: Cones
    deltas: Deltas


def first_level(world: Dataset, seed: int) -> TopLevel:
    grid, elevation = Grid(world.resolution), world["elevation"]
    check_memory(_BYTES_A_CELL * grid.size, "The zoom", "Use a world of a lower resolution.")
    lake = np.where(world["lake_depth"] > 0, world["water_level"], 0)
    is_land, is_dry = elevation > 0, (elevation > 0) & (lake == 0)
    top, lake_beside = np.maximum(elevation, lake), _highest_beside(grid, lake)
    points = grid.points.reshape(3, -1).copy()
    dice = white_noise(seed, points).reshape(-1, *grid.shape)
    relief, upland, rounding, ice = country_of(world, top, world.radius_km * grid.spacing, dice)

    # Only ice cuts far below the sea, and no stream beside a lake may drain it.
    depth = relief * (_PLAIN_DEPTH + (1 - _PLAIN_DEPTH) * smoothstep(upland, -0.7, 0.5))
    lowest = np.maximum(top - depth, np.where(lake_beside > 0, lake_beside, top / 10 - ice * depth))
    drowned = mean_around(depth, is_land) * (_DROWNED + _FJORD * ice)
    drowned *= smoothstep(mean_around(top, is_land), *_CLIFFS_M)
    receiver, bed = _graded(world, np.where(lake > 0, lake, lowest), drowned, 1 - 0.8 * ice)
    room = np.minimum(top - bed, 1.3 * depth).clip(0) * is_dry
    upland = np.minimum(upland, 6 * (room / depth - _LEAST_ROOM))

    offing, water_depth = _under_water(world, is_dry, top - lake_beside)
    hills = np.maximum(room, 0.5 * relief * (upland < 0))  # which stand out of a plain
    layers = Layers(
        height=np.where(is_dry, np.maximum(elevation, _LOWEST_SHORE_M), lake - offing),
        lake=lake,
        offing=offing,
        depth=water_depth,
        relief=np.where(is_dry, hills, 0.7 * mean_around(room, is_land)),
        upland=np.where(is_dry, upland, mean_around(upland, is_dry)),
        rounding=rounding,
        ice=ice,
        runoff=mean_around(world["runoff"] * (1 - world["ice_sheet"]), is_land) / 1000,
        riverside=np.zeros_like(room),
    )

    area, is_end = world["drainage_area"].ravel().copy(), receiver == np.arange(grid.size)
    is_stream = (area >= _STREAM_CELLS * _cell_km2(world)) | (world["stream_order"].ravel() > 0)
    is_stream = (is_stream | is_end) & is_land.ravel()
    nodes = normalised(points + dice[1:].reshape(3, -1) * (_STRAY_CELLS * grid.spacing))
    flows = bed.ravel(), area, world["discharge"].ravel().copy(), ice.ravel()
    starts = np.flatnonzero(is_stream)
    reaches = from_cells(starts, receiver, is_end, ~is_dry.ravel(), nodes, *flows)
    # A river that leaves a range has come down by the time that it enters the lower cell.
    fall = bed.flat[starts] - bed.flat[receiver[starts]]
    reaches[:, SAG] = np.minimum(reaches[:, SAG], 0.05 + room.flat[receiver[starts]] / (fall + 1))
    reaches, deltas = with_mouths(reaches, elevation, seed)

    cones = Cones(elevation, is_dry & ~is_stream.reshape(grid.shape), world.radius_km, seed)
    stack = np.stack(layers, dtype=np.float32)
    return TopLevel(stack, reaches, Folds(top, world.radius_km), cones, deltas)


def _cell_km2(world: Dataset) -> float:
    return 4 * np.pi * world.radius_km**2 / Grid(world.resolution).size


def _highest_beside(grid: Grid, lake: Array) -> Array:
    cells, beside = np.flatnonzero(lake), np.zeros_like(lake)
    around = grid.neighbours[cells]
    around = np.where(around < 0, cells[:, None], around)
    np.maximum.at(beside.reshape(-1), around, lake.flat[cells][:, None])
    return beside


def _graded(world: Dataset, lowest: Array, drowned: Array, stiffness: Array) -> tuple[Array, Array]:
    """Each cell's receiver, and its stream's level: as near `lowest` as the one below allows."""
    downstream, area = world["downstream"].ravel(), world["drainage_area"].ravel()
    receiver = np.where(downstream < 0, np.arange(downstream.size), downstream).astype(np.uint32)
    order = np.flatnonzero(downstream >= 0)
    order = order[np.argsort(-area[order], kind="stable")]
    grade = _GRADE * stiffness.ravel() / np.sqrt(area / _cell_km2(world) + 1)
    bed = np.where(world["elevation"] <= 0, -drowned, world["water_level"])
    _lower(order, receiver, grade, lowest.ravel(), bed.ravel())
    return receiver, bed


@kernel
def _lower(order: Array, receiver: Array, grade: Array, lowest: Array, bed: Array) -> None:
    """Ease each `bed` towards its receiver's, down to `lowest`. Both are `(cells,)`, in m."""
    for cell in order:
        below = bed[receiver[cell]]
        bed[cell] = min(max(below + grade[cell] * (bed[cell] - below), lowest[cell]), bed[cell])


def _under_water(world: Dataset, is_dry: Array, above_water: Array) -> tuple[Array, Array]:
    """`Layers.offing`, which mirrors the shore's height, and the true depth, carried ashore."""
    dry_around = blurred(is_dry.astype(np.float32))
    # This mean leans to the lowest, so that a cliff does not drown the low island beside it.
    lowness = is_dry / np.sqrt(np.maximum(above_water, _LOWEST_SHORE_M))
    offing = np.square((dry_around + 0.002) / (blurred(lowness) + 0.0005))
    depth = np.maximum(-world["elevation"], world["lake_depth"])
    return offing, np.where(is_dry, (blurred(depth) + 0.2) / (1.01 - dry_around), depth) + 0.25
