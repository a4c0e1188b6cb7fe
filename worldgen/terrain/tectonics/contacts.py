"""Where plates touch, and how they move there."""

from dataclasses import dataclass

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import exact_kernel
from worldgen.sphere.geometry import cross, dot, length, normalised, tangent_part
from worldgen.sphere.grid import Grid, flat_input, is_inner, neighbour
from worldgen.sphere.regions import outline, totals
from worldgen.terrain.crust import DRIFT_GRID

# Plates that meet within about 20 degrees of sliding past each other form a transform.
TRANSFORM_SINE = 0.35
AGE_STRIDE = 5  # one cell in so many is enough to tell a plate's mean age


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
        return self.closing > TRANSFORM_SINE * self.speed

    @property
    def diverging(self) -> Array:
        return self.closing < -TRANSFORM_SINE * self.speed

    def on_grid(self, values: Array) -> Array:
        """The values on their cells, with zero elsewhere."""
        field = np.zeros(self.grid.size, values.dtype)
        field[self.cell] = values
        return field.reshape(self.grid.shape)


def find_contacts(plate: Array, rotation: Array, grid: Grid = DRIFT_GRID) -> Contacts:
    return contacts_among(
        np.flatnonzero(outline(grid, plate.reshape(grid.shape))), plate, rotation, grid
    )


def contacts_among(
    cells: Array, plate: Array, rotation: Array, grid: Grid = DRIFT_GRID
) -> Contacts:
    """The contacts at these cells only, given as flat indices."""
    plate, points = flat_input(plate, np.int32), grid.points.reshape(3, -1)
    across, towards = np.empty(cells.size, np.int64), np.empty((3, cells.size), np.float32)
    _find_other_plates(cells, plate, points, grid.neighbours, grid.n, across, towards)
    found = np.flatnonzero(across >= 0)
    cell, across = cells.take(found), across.take(found)
    place = points.take(cell, axis=1)
    normal = normalised(tangent_part(towards.take(found, axis=1), place))
    here, there = (rotation.take(plate.take(side), axis=1) for side in (cell, across))
    velocity = cross(here - there, place)
    return Contacts(grid, cell, across, place, normal, dot(velocity, normal), length(velocity))


def buoyancy(plate: Array, continent: Array, age: Array, count: int) -> Array:
    """Which crust stays on top: continents, and then the plate of the higher rank."""
    return plate_ranks(plate, continent, age, count).take(plate) + np.int32(count) * continent


def plate_ranks(plate: Array, continent: Array, age: Array, count: int) -> Array:
    """From 0 for the plate that sinks most readily: old floor, with no continent to float it.

    Comparing single cells instead would flip the trench's polarity all along its length.
    """
    plates, ages, is_land = (part.ravel()[::AGE_STRIDE] for part in (plate, age, continent))
    weight = totals(plates, ages * ~is_land, count)
    weight /= np.maximum(np.bincount(plates, minlength=count), 1)
    return np.argsort(np.argsort(-weight, kind="stable")).astype(np.int32)


@exact_kernel
def _find_other_plates(
    cells: Array,
    plate: Array,
    points: Array,
    neighbours: Array,
    n: int,
    across: Array,
    towards: Array,
) -> None:
    """For each of the `cells`, fill `across` with a side neighbour on another plate, or -1.

    Where there is one, `towards` `(3, cells)` points towards the other plates, at any length.
    """
    for i in range(cells.size):
        cell, found = np.uint32(cells[i]), -1
        own, inner = plate[cell], is_inner(n, cell, 2)
        for side in range(4):
            other = neighbour(neighbours, n, cell, side, inner)
            found = other if plate[other] != own else found
        across[i] = found
        if found < 0:
            continue
        # Two rings of cells see the boundary's trend, where one sees only its stair steps.
        x = y = z = np.float32(0)
        for side in range(4):
            near = neighbour(neighbours, n, cell, side, inner)
            for way in range(8):
                far = neighbour(neighbours, n, near, way, inner)
                far = cell if far == near else far
                foreign = np.float32(plate[far] != own)
                x += foreign * (points[0, far] - points[0, cell])
                y += foreign * (points[1, far] - points[1, cell])
                z += foreign * (points[2, far] - points[2, cell])
        towards[0, i], towards[1, i], towards[2, i] = x, y, z
