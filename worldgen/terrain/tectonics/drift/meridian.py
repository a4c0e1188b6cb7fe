"""The prime meridian, chosen so that the edge of a map crosses the least land."""

import numpy as np

from worldgen.compute import exact
from worldgen.compute.arrays import Array
from worldgen.sphere.geometry import rotate
from worldgen.terrain.crust import DRIFT_GRID

NORTH = np.array([0.0, 0.0, 1.0])
SEAM_WIDTH = 0.15  # radians
MERIDIANS = 90  # that are tried


def rotation_to_open_sea(continent: Array) -> float:
    """The turn about the axis that brings the least land to the date line, in radians."""
    x, y, _ = DRIFT_GRID.points.reshape(3, -1)[:, continent.ravel()]
    land, edges = np.histogram(exact.arctan2(y, x), MERIDIANS, (-np.pi, np.pi))
    meridians = (edges[1:] + edges[:-1]) / 2
    nearness = exact.exp((exact.cos(meridians[:, None] - meridians) - 1) / np.square(SEAM_WIDTH))
    return float(np.pi - meridians[(nearness * land).sum(axis=1).argmin()])


def turned(values: Array, angle: float) -> Array:
    """Fields on the drift's grid, `(..., 6, n, n)`, after that turn."""
    origins = DRIFT_GRID.cells_of(rotate(DRIFT_GRID.points, NORTH, -angle))
    return values.reshape(*values.shape[:-3], -1).take(origins, axis=-1)
