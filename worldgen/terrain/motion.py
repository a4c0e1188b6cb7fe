"""Plate motions, as one Euler vector for each plate: `(3, plates)`, in radians per Myr."""

import numpy as np

from worldgen.sphere.geometry import Array, dot
from worldgen.sphere.regions import totals
from worldgen.terrain.crust import DRIFT_GRID

FASTEST = 2.4  # times the typical speed


def sum_by_plate(plate: Array, rows: Array, count: int) -> Array:
    """Each row's total over each plate."""
    return np.stack([totals(plate, row, count) for row in rows])


def plate_areas(plate: Array, count: int) -> Array:
    """Each plate's share of the sphere."""
    return totals(plate, DRIFT_GRID.cell_area, count) / (4 * np.pi)


def at_speed(rotation: Array, plate: Array, speed: float) -> Array:
    """Motions with no net turn, scaled to the pace that the mantle's heat can keep up."""
    share = plate_areas(plate, rotation.shape[1])
    rotation = rotation - (rotation * share).sum(axis=1, keepdims=True)
    rate = np.sqrt(dot(rotation, rotation))
    typical = max(np.sqrt((share * rate**2).sum()), 1e-12)
    return rotation * speed / np.maximum(typical, rate / FASTEST)
