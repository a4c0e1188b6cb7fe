"""Rift valleys: along the boundaries that part a continent today, and along some that failed."""

import numpy as np

from worldgen.core.fields import terrain as fields
from worldgen.core.stage import stage
from worldgen.sphere.geometry import Array
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise import Noise
from worldgen.terrain.crust import DRIFT_GRID, landform_noise, ramp
from worldgen.terrain.detail import cell_by_cell, finest_km, where_chosen

RIFT_DEPTH_M = 800.0


@stage(reads=[fields.INLAND, fields.SPREADING, fields.PLATE_INTERIOR], writes=[fields.RIFT_HEIGHT])
def rifts(
    grid: Grid, noise: Noise, inland: Array, spreading: Array, plate_interior: Array
) -> Array:
    noise = landform_noise(noise)
    finest = finest_km(grid, noise)
    # Failed rifts follow parts of the lines where a smooth field is zero.
    beside_failed = noise.fbm("failed", DRIFT_GRID.points, 11000, 1300, 0.3)
    failed = ramp(noise.fbm("rifted", DRIFT_GRID.points, 4200, 2100), 0.7, 1.4)

    def valley(
        points: Array, beside: Array, failed: Array, spreading: Array, interior: Array
    ) -> Array:
        faults = noise.fbm("faults", points, 700, finest, 0.6)
        depth = 0.7 * failed * _profile(abs(beside + 0.014 * faults) * 10)
        depth += spreading * _profile(3 * interior**2)
        # Faults break a rift into basins and blocks.
        blocks = noise.fbm("blocks", points, 600, finest, 0.62)
        return RIFT_DEPTH_M * depth * np.maximum(0.8 + 0.38 * blocks, 0)

    def height(points: Array, inland: Array, *values: Array) -> Array:
        beside, failed, spreading, interior = values
        rifted = ((failed > 0) & (abs(beside) < 0.36)) | ((spreading > 0) & (interior < 1))
        return where_chosen(rifted & (inland > -900), valley, points, *values)

    return cell_by_cell(grid, height, inland, beside_failed, failed, spreading, plate_interior)


def _profile(off_axis: Array) -> Array:
    """A sunken floor between raised shoulders, which end at an `off_axis` of 3."""
    return 0.75 * ramp(off_axis, 3, 0.5) - 1.35 * ramp(off_axis, 0.55, 0.15)
