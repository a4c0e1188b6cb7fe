"""Fluvial erosion by stream power, hillslope diffusion, and deposition in closed basins.

Rain is taken to be even, so that a change of climate leaves the terrain as it was.
"""

from functools import partial

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import kernel
from worldgen.compute.threads import ahead_of_time, filled
from worldgen.core.fields.terrain import ERODED_HEIGHT, SHELVED_HEIGHT
from worldgen.core.params import Params, param
from worldgen.core.stage import stage
from worldgen.sphere.calculus import smooth
from worldgen.sphere.drainage.land import find_land
from worldgen.sphere.drainage.routing import Drainage, accumulate, route, step_lengths
from worldgen.sphere.grid import Grid, flat_input
from worldgen.terrain.crust import landform_radius
from worldgen.terrain.detail import cell_by_cell
from worldgen.terrain.surface.sea_level import keep_shore

TIME_STEPS = 3
INCISION = 0.27  # erodibility times the time step
REBOUND, FLEXURE_KM = 0.7, 170.0  # crust rises as it is unloaded, over a region this wide
CREEP_KM = 3.5
GRADE_M_PER_KM = 0.09  # on a gentler slope a river carries its load and cuts nothing
FAN_M_PER_KM = 0.05  # the slope at which it lays that load down
DEPOSITED_SHARE = 0.6  # of the rock eroded from a basin's catchment, this much stays in the basin
LEVELLED_M = 14.0  # wind and weather level a hollow this shallow, even with no river


class ErosionParams(Params):
    """Erosion by rivers."""

    strength: float = param(1.0, ge=0, le=5, help="How deeply valleys are cut. 0 cuts none.")


@stage(reads=[SHELVED_HEIGHT], writes=[ERODED_HEIGHT])
def river_erosion(
    grid: Grid, erosion: ErosionParams, radius_km: float, shelved_height: Array
) -> Array:
    """Cut valleys by stream power, and fill hollows with the sediment."""
    radius_km, sea = landform_radius(radius_km), shelved_height <= 0
    if erosion.strength == 0 or sea.all():
        return shelved_height
    land, height = find_land(grid, ~sea), np.maximum(shelved_height, 0)
    erodibility, grade = INCISION * erosion.strength, GRADE_M_PER_KM * radius_km
    for remaining in reversed(range(TIME_STEPS)):
        drainage = route(grid, height, land)
        step = step_lengths(grid, drainage)
        eroded = incise(grid, drainage, step, height, erodibility, grade)
        # The largest land mass keeps one thread busy for longer than the rest.
        unloaded = (
            ahead_of_time(partial(smooth, eroded, FLEXURE_KM / radius_km)) if remaining else None
        )
        deposit(grid, drainage, step, height, eroded, FAN_M_PER_KM * radius_km)
        if unloaded:
            crept = smooth(height, CREEP_KM / radius_km)
            height = cell_by_cell(grid, _rebounded, crept, unloaded(), sea)
    return cell_by_cell(grid, _above_the_sea, height, shelved_height, sea)


def _rebounded(_points: Array, height: Array, unloaded: Array, sea: Array) -> Array:
    return (height + REBOUND * unloaded) * ~sea


def _above_the_sea(_points: Array, land: Array, floor: Array, sea: Array) -> Array:
    return keep_shore(np.where(sea, floor, land), sea)


def incise(
    grid: Grid, drainage: Drainage, step: Array, height: Array, erodibility: float, grade: float
) -> Array:
    """One implicit step, in place, of dh/dt = -K sqrt(area) (slope - grade).

    The method is Braun and Willett's (2013): stable for any step. Returns the depth eroded.
    """
    area, eroded = accumulate(drainage, grid.cell_area), filled(grid.size, 0, np.float32)
    arguments = drainage.order, drainage.receiver, step, area, float(erodibility), float(grade)
    drainage.land.by_part(_incise, *arguments, height.reshape(-1), eroded)
    return eroded.reshape(grid.shape)


def deposit(
    grid: Grid, drainage: Drainage, step: Array, height: Array, eroded: Array, slope: float
) -> None:
    """Lay sediment in the hollows, in place, as plains of this slope, while the supply lasts."""
    area = flat_input(grid.cell_area, np.float64)
    arguments = drainage.order, drainage.receiver, step, float(slope), area, flat_input(eroded)
    plain, capacity, load = np.empty((3, grid.size), np.float32)
    outlet = filled(grid.size, -1, np.int32)
    drainage.land.by_part(_deposit, *arguments, outlet, plain, capacity, load, height.reshape(-1))


@kernel
def _incise(
    order: Array,
    receiver: Array,
    step: Array,
    area: Array,
    erodibility: float,
    grade: float,
    height: Array,
    eroded: Array,
) -> None:
    """Lower `height` and fill `eroded`, both in m, by the stream power law with n = 1, m = 1/2.

    h' = (h + F b) / (1 + F), where F = K dt sqrt(A) / step and b is the receiver's new height plus
    the grade (Braun and Willett 2013).

    `order` lists cells downstream first, and the rest are `(cells,)`. `step` is in radians, `area`
    in steradians and `grade` in m per radian.
    """
    for cell in order:
        below = receiver[cell]
        if below >= 0:
            base = height[below] + grade * step[cell]
            if height[cell] > base:
                power = erodibility * np.sqrt(area[cell]) / step[cell]
                eroded[cell] = (height[cell] - base) * power / (1 + power)
                height[cell] -= eroded[cell]


@kernel
def _deposit(
    order: Array,
    receiver: Array,
    step: Array,
    slope: float,
    area: Array,
    eroded: Array,
    outlet: Array,
    plain: Array,
    capacity: Array,
    load: Array,
    height: Array,
) -> None:
    """Raise `height`, in m. Shapes and units are as in `_incise`, and `slope` is in m per radian.

    The rest is scratch: each cell's `outlet` (-1 in the sea), the height of a full `plain`, and the
    `capacity` in each hollow and the `load` that reaches it, in m times steradians.
    """
    # A hollow now holds water only up to its outlet, which the river has just cut down.
    for cell in order:
        below = receiver[cell]
        outlet[cell], plain[cell], capacity[cell], load[cell] = cell, height[cell], 0, 0
        if below >= 0 and outlet[below] >= 0 and plain[below] > height[cell]:
            outlet[cell], plain[cell] = outlet[below], plain[below] + slope * step[cell]
            capacity[outlet[cell]] += (plain[cell] - height[cell]) * area[cell]
    for i in range(order.size - 1, -1, -1):
        cell = order[i]
        load[cell] += DEPOSITED_SHARE * eroded[cell] * area[cell]
        if receiver[cell] >= 0 and outlet[receiver[cell]] >= 0:
            load[receiver[cell]] += max(load[cell] - capacity[cell], 0)
    for cell in order:
        if outlet[cell] != cell:
            depth = plain[cell] - height[cell]
            share = load[outlet[cell]] / capacity[outlet[cell]]
            height[cell] += min(depth * share + LEVELLED_M, depth)
