"""Stamp round shapes onto a field, at a cost that follows their size and not the grid's."""

from math import sin, sqrt

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import kernel
from worldgen.sphere.grid import Grid, flat_input, is_inner, neighbour


def splat(
    grid: Grid, field: Array, centres: Array, radii: Array, heights: Array, profile: Array
) -> None:
    """Raise `field`, in place, to at least each shape's height.

    `profile` is the share of that height at even steps of chord, from the centre to the rim.
    """
    _flood(
        grid.points.reshape(3, -1),
        grid.neighbours,
        grid.n,
        grid.cells_of(centres),
        np.array(centres, np.float64, order="C"),
        flat_input(radii),
        flat_input(heights),
        flat_input(profile),
        np.zeros(grid.size, np.int32),
        np.empty(grid.size, np.uint32),
        field.reshape(-1),
    )


@kernel
def _flood(
    points: Array,
    neighbours: Array,
    n: int,
    first_cells: Array,
    centres: Array,
    radii: Array,
    heights: Array,
    profile: Array,
    visited_by: Array,
    front: Array,
    field: Array,
) -> None:
    """Raise `field` `(cells,)` outwards from each shape's first cell.

    `centres` is `(3, shapes)`. `radii`, in radians, and `heights` are `(shapes,)`.
    `visited_by` and `front` are scratch.
    """
    for shape in range(first_cells.size):
        rim = 2 * sin(min(radii[shape], np.pi) / 2)
        x, y, z = centres[0, shape], centres[1, shape], centres[2, shape]
        front[0], waiting = first_cells[shape], 1
        visited_by[front[0]] = shape + 1
        while waiting:
            waiting -= 1
            cell = front[np.uint64(waiting)]
            squared = (
                (points[0, cell] - x) ** 2 + (points[1, cell] - y) ** 2 + (points[2, cell] - z) ** 2
            )
            chord = sqrt(squared)
            if chord < rim:
                place = chord / rim * (profile.size - 1)
                step = int(place)
                share = profile[step] + (profile[step + 1] - profile[step]) * (place - step)
                field[cell] = max(field[cell], heights[shape] * share)
            # The margin reaches cells inside the rim whose only link lies just outside it.
            if chord < rim + np.pi / 2 / n:
                inner = is_inner(n, cell, 1)
                for way in range(8):
                    other = neighbour(neighbours, n, cell, way, inner)
                    front[np.uint64(waiting)] = other
                    waiting += visited_by[other] != shape + 1
                    visited_by[other] = shape + 1
