"""Plate motions, as one Euler vector for each plate: `(3, plates)`, in radians per Myr."""

from functools import cache

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.sphere.calculus import gradient, smooth
from worldgen.sphere.geometry import cross, dot
from worldgen.sphere.grid import Grid
from worldgen.sphere.regions import totals
from worldgen.sphere.resample import resample
from worldgen.terrain.crust import DRIFT_GRID

FLOW_GRID = Grid(12)
FASTEST = 2.4  # times the typical speed
SMALL_KEEL = 0.1  # steradians; a smaller continent hardly steers its plate


def sum_by_plate(plate: Array, rows: Array, count: int) -> Array:
    """Each row's total over each plate."""
    return np.stack([totals(plate, row, count) for row in rows])


def plate_areas(plate: Array, count: int) -> Array:
    """Each plate's share of the sphere."""
    return totals(plate, DRIFT_GRID.cell_area, count) / (4 * np.pi)


def towards_continents(plate: Array, continent: Array, count: int) -> Array:
    """The motion of each plate on a mantle that flows towards the continents."""
    nearness = smooth(resample(continent.reshape(DRIFT_GRID.shape), FLOW_GRID.n), 0.5)
    flow = cross(FLOW_GRID.points, gradient(nearness)).reshape(3, -1)
    # Only a continent's keel is deep enough to feel it.
    keels = np.flatnonzero(continent)
    under, area = _flow_cells().take(keels), DRIFT_GRID.cell_area.take(keels)
    carriers = plate.ravel()[keels]
    return sum_by_plate(carriers, flow.take(under, axis=1) * area, count) / (
        totals(carriers, area, count) + SMALL_KEEL
    )


@cache
def _flow_cells() -> Array:
    return FLOW_GRID.cells_of(DRIFT_GRID.points)


def at_speed(rotation: Array, plate: Array, speed: float) -> Array:
    """Motions in the no-net-rotation frame, scaled so that their root mean square is `speed`."""
    share = plate_areas(plate, rotation.shape[1])
    rotation = rotation - (rotation * share).sum(axis=1, keepdims=True)
    rate = np.sqrt(dot(rotation, rotation))
    typical = max(np.sqrt((share * rate**2).sum()), 1e-12)
    return rotation * speed / np.maximum(typical, rate / FASTEST)
