"""Rivers cut valleys, slopes creep, and what they shed settles in the lowlands.

Rain is taken to be even, so that a change of climate leaves the terrain as it was.
"""

import numpy as np

from worldgen.core.fields.terrain import ERODED_HEIGHT, SHELVED_HEIGHT
from worldgen.core.params import Params, param
from worldgen.core.stage import stage
from worldgen.sphere.calculus import smooth
from worldgen.sphere.drainage import Drainage, accumulate, route, step_lengths
from worldgen.sphere.geometry import Array
from worldgen.sphere.grid import Grid, flat_input
from worldgen.sphere.jit import kernel
from worldgen.terrain.crust import landform_radius
from worldgen.terrain.sea_level import keep_shore

ROUNDS = 3
INCISION = 0.22  # erodibility times the length of a round
REBOUND, FLEXURE_KM = 0.7, 170.0  # crust rises as it is unloaded, over a region this wide
CREEP_KM = 7.0
GRADE_M_PER_KM = 0.09  # on a gentler slope a river carries its load and cuts nothing
SETTLING = 0.9  # of the rock worn from a basin's catchment, this much stays in the basin
DUST_M = 14.0  # wind and weather level a hollow this shallow, even with no river


class ErosionParams(Params):
    """Wear by rivers."""

    strength: float = param(1.0, ge=0, le=5, help="How deeply valleys are cut. 0 cuts none.")


@stage(reads=[SHELVED_HEIGHT], writes=[ERODED_HEIGHT])
def river_erosion(
    grid: Grid, erosion: ErosionParams, radius_km: float, shelved_height: Array
) -> Array:
    radius_km, sea = landform_radius(radius_km), shelved_height <= 0
    if erosion.strength == 0 or sea.all():
        return shelved_height
    height = np.maximum(shelved_height, 0)
    for remaining in reversed(range(ROUNDS)):
        drainage, before = route(grid, height, sea), height.copy()
        incise(grid, drainage, height, INCISION * erosion.strength, GRADE_M_PER_KM * radius_km)
        worn = before - height
        settle(grid, drainage, height, worn)
        if remaining:
            height += REBOUND * smooth(worn, FLEXURE_KM / radius_km)
            height = smooth(height, CREEP_KM / radius_km)
            height[sea] = 0
    return keep_shore(np.where(sea, shelved_height, height), sea)


def incise(grid: Grid, drainage: Drainage, height: Array, erodibility: float, grade: float) -> None:
    """One implicit step, in place, of dh/dt = -K sqrt(area) (slope - grade).

    The method is Braun and Willett's (2013): stable however long the step.
    """
    area = accumulate(drainage, grid.cell_area)
    arguments = drainage.order, drainage.receiver, step_lengths(grid, drainage), area
    _incise(*arguments, float(erodibility), float(grade), height.reshape(-1))


def settle(grid: Grid, drainage: Drainage, height: Array, worn: Array) -> None:
    """Lay sediment in the hollows, in place, as far as the supply goes."""
    area = flat_input(grid.cell_area, np.float64)
    arguments = drainage.order, drainage.receiver, area, flat_input(worn)
    room, load = np.zeros((2, grid.size), np.float32)
    _settle(*arguments, np.full(grid.size, -1, np.int32), room, load, height.reshape(-1))


@kernel
def _incise(
    order: Array,
    receiver: Array,
    step: Array,
    area: Array,
    erodibility: float,
    grade: float,
    height: Array,
) -> None:
    for cell in order:
        below = receiver[cell]
        if below >= 0:
            base = height[below] + grade * step[cell]
            if height[cell] > base:
                power = erodibility * np.sqrt(area[cell]) / step[cell]
                height[cell] = (height[cell] + power * base) / (1 + power)


@kernel
def _settle(
    order: Array,
    receiver: Array,
    area: Array,
    worn: Array,
    outlet: Array,
    room: Array,
    load: Array,
    height: Array,
) -> None:
    # A hollow now holds water only up to its outlet, which the river has just cut down.
    for cell in order:
        below = receiver[cell]
        outlet[cell] = cell
        if below >= 0 and outlet[below] >= 0 and height[outlet[below]] > height[cell]:
            outlet[cell] = outlet[below]
            room[outlet[cell]] += (height[outlet[cell]] - height[cell]) * area[cell]
    for i in range(order.size - 1, -1, -1):
        cell = order[i]
        load[cell] += SETTLING * worn[cell] * area[cell]
        if receiver[cell] >= 0:
            load[receiver[cell]] += max(load[cell] - room[cell], 0)
    for cell in order:
        if outlet[cell] != cell:
            depth = height[outlet[cell]] - height[cell]
            share = load[outlet[cell]] / room[outlet[cell]]
            height[cell] += min(depth * share + DUST_M, depth)
