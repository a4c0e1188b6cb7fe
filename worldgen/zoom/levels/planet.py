"""The first level: the world's own cells and drainage, and the kind of ground at each place."""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep, within
from worldgen.compute.jit import kernel
from worldgen.sphere.calculus import blurred
from worldgen.sphere.geometry import normalised
from worldgen.sphere.grid import Grid
from worldgen.world import World
from worldgen.zoom.levels.dice import white_noise
from worldgen.zoom.levels.landforms import Cones, Folds
from worldgen.zoom.levels.layers import Layers
from worldgen.zoom.levels.mouths import with_mouths
from worldgen.zoom.levels.reaches import SAG, from_cells

# Ruggedness is how far cells of this width stand out from their neighbours, in metres.
_RUGGED_KM, _RUGGED_EXPONENT = 39.0, 0.7
_RELIEF, _MOST_RELIEF_M = 5.0, 1200.0  # a valley's depth as a multiple of that; and at most
_SUMMITS = 0.3  # how much deeper they are in a cell that stands out by its ruggedness
_RELIEF_EXPONENT = 0.2  # how it grows with the cells' width
_STEEPEST_RELIEF = 0.4  # of a cell's width
_MOUNTAIN_M = 150.0  # the ruggedness at which hills have become mountains
_HILL_ROUNDING, _ROUNDING_SCATTER = 0.5, 1.2  # mountains have none of the first
# Glaciers have been where the heights' summers are this cool today, if enough snow falls.
_GLACIAL_C, _GLACIAL_MM = (15.0, 8.0), (100.0, 500.0)
_LAPSE_K_M = 0.0065
_FJORD_M = 500.0  # how much deeper ice cuts on its way to the sea
_ARID = 0.5, 0.1  # rain over evaporation, from where basins start to fill to where all have
_GRADE = 0.25  # the least share of its way up to the ground that a brook climbs in a cell
_STREAM_CELLS = 3.5  # the catchment from which the world's drainage is kept
_STRAY_CELLS = 0.3  # how far a stream may lie from its cell's centre, each way
_LOWEST_SHORE_M = 2.0
_DELTA_DEPTH = 0.1  # the share of its offing that the sea keeps before a delta


class Planet(NamedTuple):
    stack: Array  # (LAYERS, 6, n, n)
    reaches: Array
    folds: Folds
    cones: Cones


def first_level(world: World, seed: int) -> Planet:
    grid, elevation = Grid(world.resolution), world["elevation"]
    cell_km = world.radius_km * grid.spacing
    is_sea, is_lake = elevation <= 0, world["lake_depth"] > 0
    lake = np.where(is_lake, world["water_level"], 0)
    top = np.maximum(elevation, lake)
    points = grid.points.reshape(3, -1).copy()
    dice = white_noise(seed, points).reshape(-1, *grid.shape)
    land = (~is_sea).astype(np.float32)
    land_around = blurred(land)

    def over_land(values: Array) -> Array:
        return blurred(values * land) / np.maximum(land_around, 1e-3)

    bump = (top - blurred(top)) * (_RUGGED_KM / cell_km) ** _RUGGED_EXPONENT
    rugged = 1.35 * over_land(abs(bump)) + 0.004 * top + 1
    mountain = within(rugged, _MOUNTAIN_M) / _MOUNTAIN_M
    summer = over_land(world["summer_temperature"]) - _LAPSE_K_M * within(2 * rugged, 600)
    rain = world["annual_precipitation"]
    # Where a map shows the smooth top of an ice sheet, there are no valleys to find.
    thickness = world["ice_thickness"] if "ice_thickness" in world else 0 * top
    buried = world["ice_sheet"] ** 2 * (thickness == 0) * smoothstep(mountain, 0.9, 0.5)
    ice = smoothstep(summer, *_GLACIAL_C) * smoothstep(rain, *_GLACIAL_MM) * (1 - buried)
    arid = smoothstep(rain / (world["potential_evaporation"] + 1), *_ARID)

    # Sediment gathers in hollows, and the more where no river carries it off.
    upland = (
        (bump / rugged).clip(-2, 2) + 1.8 - arid * (0.8 + 0.9 * mountain) + 1.5 * blurred(dice[0])
    )
    upland = np.where(world["downstream"] < 0, upland - 2 * land, upland)
    upland -= 6 * buried
    wanted = within(_RELIEF * rugged * (1 + ice * mountain), _MOST_RELIEF_M) * (1 - 0.95 * buried)
    wanted *= 1 + _SUMMITS * (bump / rugged).clip(-1.5, 1)
    wanted *= min(cell_km / _RUGGED_KM, 1) ** _RELIEF_EXPONENT
    wanted += _FJORD_M * ice * mountain * smoothstep(blurred(land_around), 1, 0.85)
    wanted = np.minimum(wanted, _STEEPEST_RELIEF * 1000 * cell_km)
    depth = wanted * (0.02 + 0.98 * smoothstep(upland, -0.7, 0.5))

    is_wet, beside_lake = (
        is_sea | is_lake,
        lake.ravel()[grid.neighbours].max(axis=1).reshape(grid.shape),
    )
    # Only ice cuts far below the sea.
    lowest = np.maximum(
        top - depth, np.where(beside_lake > 0, beside_lake, 0.1 * top - ice * depth)
    )
    drowned = over_land(depth) * (0.02 + 0.35 * ice) * smoothstep(over_land(top), 50, 400)
    receiver, bed = _beds(world, np.where(is_lake, lake, lowest), drowned, 1 - 0.8 * ice)
    room = np.minimum(top - bed, 1.3 * depth).clip(0) * ~is_wet
    # Where the rivers have no fall to cut with, they have laid a plain.
    upland = np.minimum(upland, 6 * (room / depth - 0.3))
    upland = np.where(
        is_wet,
        blurred(upland * ~is_wet) / np.maximum(blurred((~is_wet).astype(np.float32)), 0.01),
        upland,
    )
    relief = np.where(is_wet, 0.7 * over_land(room), np.maximum(room, 0.5 * wanted * (upland < 0)))

    offing, water_depth = _under_water(world, is_wet, top - beside_lake * ~is_wet)
    layers = Layers(
        height=np.where(is_wet, lake - offing, np.maximum(elevation, _LOWEST_SHORE_M)),
        lake=lake,
        offing=offing,
        depth=water_depth,
        relief=relief,
        upland=upland,
        rounding=(
            _HILL_ROUNDING * (1 - mountain)
            + _ROUNDING_SCATTER * blurred(dice[1]) * (1.2 - mountain)
        ).clip(0, 1),
        ice=ice,
        runoff=over_land(world["runoff"] * (1 - world["ice_sheet"])) / 1000,
        riverside=np.zeros_like(room),
    )

    area, is_end = world["drainage_area"].ravel().copy(), receiver == np.arange(grid.size)
    is_stream = (area >= _STREAM_CELLS * 0.85 * cell_km**2) | (world["stream_order"].ravel() > 0)
    is_stream = (is_stream | is_end) & ~is_sea.ravel()
    nodes = normalised(points + dice[1:].reshape(3, -1) * (_STRAY_CELLS * grid.spacing))
    flows = bed.ravel(), area, world["discharge"].ravel().copy(), ice.ravel()
    starts = np.flatnonzero(is_stream)
    reaches = from_cells(starts, receiver, is_end, is_wet.ravel(), nodes, *flows)
    # A river that leaves a range has come down by the time that it enters the lower cell.
    fall = bed.flat[starts] - bed.flat[receiver[starts]]
    reaches[:, SAG] = np.minimum(reaches[:, SAG], 0.05 + room.flat[receiver[starts]] / (fall + 1))
    cones = Cones(elevation, ~is_wet & ~is_stream.reshape(grid.shape), world.radius_km, seed)
    reaches, deltas = with_mouths(reaches, elevation, seed)
    layers.height.flat[deltas] *= _DELTA_DEPTH
    stack = np.stack(layers, dtype=np.float32)
    return Planet(stack, reaches, Folds(top, world.radius_km), cones)


def _beds(world: World, lowest: Array, drowned: Array, stiffness: Array) -> tuple[Array, Array]:
    """Each cell's receiver, and its stream's level: as near `lowest` as the one below allows."""
    is_sea, downstream = world["elevation"] <= 0, world["downstream"].ravel()
    receiver = np.where(downstream < 0, np.arange(downstream.size), downstream).astype(np.uint32)
    area = world["drainage_area"].ravel()
    order = np.flatnonzero(downstream >= 0)
    order = order[np.argsort(-area[order], kind="stable")]
    cell_km2 = 4 * np.pi * world.radius_km**2 / area.size
    grade = _GRADE * stiffness.ravel() / np.sqrt(area / cell_km2 + 1)
    bed = np.where(is_sea, -drowned, world["water_level"])
    _lower(order, receiver, grade, lowest.ravel(), bed.ravel())
    return receiver, bed


@kernel
def _lower(order: Array, receiver: Array, grade: Array, lowest: Array, bed: Array) -> None:
    for cell in order:
        below = bed[receiver[cell]]
        bed[cell] = min(max(below + grade[cell] * (bed[cell] - below), lowest[cell]), bed[cell])


def _under_water(world: World, is_wet: Array, above_water: Array) -> tuple[Array, Array]:
    """`Layers.offing`, which mirrors the shore's height, and the true depth, carried ashore."""
    dry = (~is_wet).astype(np.float32)
    dry_around = blurred(dry)
    # This mean leans to the lowest, so that a cliff does not drown the low island beside it.
    lowness = dry / np.sqrt(np.maximum(above_water, _LOWEST_SHORE_M))
    offing = np.square((dry_around + 0.002) / (blurred(lowness) + 0.0005))
    depth = np.maximum(-world["elevation"], world["lake_depth"])
    return offing, np.where(is_wet, depth, (blurred(depth) + 0.2) / (1.01 - dry_around)) + 0.25
