"""The relief within each cell, and the summits that it implies.

A cell's `elevation` is a mean, so its peaks stand above it. Their places and heights follow from
`elevation` alone. The gazetteer lists them, and the zoom builds its ground up to them.
"""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import CellValues, Indices, Mask, Points, PointValues
from worldgen.compute.curves import within
from worldgen.sphere.calculus import blurred
from worldgen.sphere.geometry import normalised
from worldgen.sphere.grid import STEPS, Grid, ringed

# Ruggedness is how far cells of this width stand out from their neighbours. It grows with the
# width by this power.
_RUGGED_KM, _RUGGED_EXPONENT = 39.0, 0.7
_RELIEF_PER_RUGGEDNESS, _RELIEF_PER_HEIGHT = 5.9, 0.02
_RELIEF_M = 8.0, 1300.0  # the least and the most
_STEEPEST = 0.2  # relief as a share of a cell's width
_CREST = 2.2  # how far the highest ground stands above a cell's mean, in units of its relief


class Summits(NamedTuple):
    """The highest first. Each lies at the centre of its cell."""

    cells: Indices  # flat
    points: Points
    height_m: PointValues


def mean_around(values: CellValues, where: Mask) -> CellValues:
    """Each cell's mean over those of itself and its neighbours that are `where`, or else 0."""
    return blurred(values * where) / np.maximum(blurred(where.astype(np.float32)), 1e-3)


def local_relief(elevation: CellValues, radius_km: float) -> CellValues:
    """How far the main valleys lie below the mean height of the land, in m."""
    land, cell_km = np.maximum(elevation, 0), radius_km * Grid(elevation.shape[-1]).spacing
    rugged = mean_around(abs(land - blurred(land)), elevation > 0)
    relief = rugged * (_RELIEF_PER_RUGGEDNESS * (_RUGGED_KM / cell_km) ** _RUGGED_EXPONENT)
    relief += _RELIEF_PER_HEIGHT * land + _RELIEF_M[0]
    return within(relief, min(_RELIEF_M[1], _STEEPEST * 1000 * cell_km))


def crest_heights(elevation: CellValues, radius_km: float) -> CellValues:
    """The height that each land cell's ground can reach, in whole metres, and 0 at sea."""
    return crests_over(elevation, local_relief(elevation, radius_km))


def crests_over(elevation: CellValues, relief: CellValues) -> CellValues:
    """The same, from the `local_relief`."""
    rise = _CREST * np.minimum(relief, elevation + _RELIEF_M[0])
    return np.ceil(elevation + rise) * (elevation > 0)


def summits(elevation: CellValues, radius_km: float) -> Summits:
    """One for each land cell whose crest is higher than its neighbours'."""
    crest = crest_heights(elevation, radius_km)
    cells = highest_cells(crest, crest > 0)
    cells = cells[np.argsort(-crest.take(cells), kind="stable")]
    return Summits(cells, cell_centres(Grid(elevation.shape[-1]), cells), crest.take(cells))


def highest_cells(values: CellValues, where: Mask) -> Indices:
    """Of the cells `where`, those above their neighbours. Of two that are level, the first."""
    grid = Grid(values.shape[-1])
    cells = np.flatnonzero(where & (values == highest_around(values)))
    others = neighbours_of(grid, cells)
    is_second = (values.take(others) == values.take(cells)) & (others < cells)
    return cells[~is_second.any(axis=0)]


def neighbours_of(grid: Grid, cells: Indices) -> Indices:
    """`(8, cells)`, with no table of all the cells'. Past a corner, a cell is its own."""
    face, y, x = np.unravel_index(cells, grid.shape)
    others = np.array(
        [grid.ringed_indices[face, y + 1 + down, x + 1 + right] for down, right in STEPS]
    )
    return np.where(others < 0, cells, others)


def highest_around(values: CellValues) -> CellValues:
    """The highest of each cell and its neighbours."""
    around = ringed(values, values.min())
    rows = np.maximum(np.maximum(around[:, :-2], around[:, 1:-1]), around[:, 2:])
    return np.maximum(np.maximum(rows[..., :-2], rows[..., 1:-1]), rows[..., 2:])


def cell_centres(grid: Grid, cells: Indices) -> Points:
    """As float64 unit vectors."""
    return normalised(grid.points.reshape(3, -1)[:, cells].astype(float))
