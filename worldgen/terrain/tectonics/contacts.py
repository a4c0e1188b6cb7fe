"""Where plates touch, and how they move there."""

from dataclasses import dataclass

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import exact_kernel
from worldgen.compute.threads import over_blocks
from worldgen.sphere.geometry import cross, dot, length, normalised, tangent_part
from worldgen.sphere.grid import Grid, flat_input
from worldgen.sphere.regions import totals
from worldgen.terrain.crust import DRIFT_GRID

# Plates that meet within about 20 degrees of sliding past each other form a transform.
GLANCING = 0.35


@dataclass(frozen=True)
class Contacts:
    """An entry for each cell that shares a side with another plate."""

    grid: Grid
    cell: Array
    across: Array  # the cell that it touches
    place: Array
    normal: Array  # towards the other plate
    closing: Array  # radians per Myr; negative where the plates part
    speed: Array  # of one plate against the other

    @property
    def converging(self) -> Array:
        return self.closing > GLANCING * self.speed

    @property
    def diverging(self) -> Array:
        return self.closing < -GLANCING * self.speed

    def on_grid(self, values: Array) -> Array:
        """The values on their cells, with zero elsewhere."""
        field = np.zeros(self.grid.size, values.dtype)
        field[self.cell] = values
        return field.reshape(self.grid.shape)


def find_contacts(plate: Array, rotation: Array, grid: Grid = DRIFT_GRID) -> Contacts:
    plate, points = flat_input(plate, np.int32), grid.points.reshape(3, -1)
    across, pull = np.empty(plate.size, np.int32), np.empty(points.shape, np.float32)
    over_blocks(_look_across, plate.size, plate, points, grid.neighbours, across, pull)
    cell = np.flatnonzero(across >= 0)
    across, place = across[cell], points[:, cell]
    normal = normalised(tangent_part(pull[:, cell], place))
    velocity = cross(rotation[:, plate[cell]] - rotation[:, plate[across]], place)
    return Contacts(grid, cell, across, place, normal, dot(velocity, normal), length(velocity))


def buoyancy(plate: Array, continent: Array, age: Array, count: int) -> Array:
    """Which crust stays on top: continents, and then the plate whose floor is younger.

    Judged cell by cell, the trench would flip sides all along its length.
    """
    floor, total_age = totals(plate, ~continent, count), totals(plate, age * ~continent, count)
    rank = np.argsort(np.argsort(-total_age / np.maximum(floor, 1), kind="stable"))
    return rank.astype(np.int32).take(plate) + np.int32(count) * continent


@exact_kernel
def _look_across(
    start: int,
    stop: int,
    plate: Array,
    points: Array,
    neighbours: Array,
    across: Array,
    pull: Array,
) -> None:
    """Fill `across` `(cells,)` with a side neighbour on another plate, or -1.

    Where there is one, `pull` `(3, cells)` points towards the other plates, at any length.
    """
    for cell in range(np.uint64(start), np.uint64(stop)):
        found = -1
        for side in range(4):
            other = neighbours[cell, side]
            found = other if plate[np.uint32(other)] != plate[cell] else found
        across[cell] = found
        if found < 0:
            continue
        # Two rings of cells see the boundary's trend, where one sees only its stair steps.
        x = y = z = 0.0
        for near in neighbours[cell]:
            for far in neighbours[near if near >= 0 else np.int32(cell)]:
                if far >= 0 and plate[far] != plate[cell]:
                    x += points[0, far] - points[0, cell]
                    y += points[1, far] - points[1, cell]
                    z += points[2, far] - points[2, cell]
        pull[0, cell], pull[1, cell], pull[2, cell] = x, y, z
