"""Rift valleys: along the boundaries that part a continent today, and along some that failed."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.core.fields import terrain as fields
from worldgen.core.stage import stage
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise
from worldgen.terrain.crust import DRIFT_GRID, landform_noise
from worldgen.terrain.detail import cell_by_cell, finest_km, softened, where_chosen

DOME_M, SHOULDER_M, DEPTH_M = 520.0, 330.0, 950.0


@stage(reads=[fields.INLAND, fields.SPREADING, fields.PLATE_INTERIOR], writes=[fields.RIFT_HEIGHT])
def rifts(
    grid: Grid, noise: Noise, inland: Array, spreading: Array, plate_interior: Array
) -> Array:
    noise = landform_noise(noise)
    finest = finest_km(grid, noise)
    # Failed rifts follow parts of the lines where a smooth field is zero.
    beside_failed = noise.fbm("failed", DRIFT_GRID.points, 11000, 1300, 0.3)
    failed = 0.7 * smoothstep(noise.fbm("rifted", DRIFT_GRID.points, 4200, 2100), 0.7, 1.4)
    # Hot mantle lifts a wide dome, whose crest then falls in.
    dome = softened(np.maximum(spreading, failed * smoothstep(abs(beside_failed), 0.3, 0)), 1.6)

    def valley(
        points: Array,
        inland: Array,
        dome: Array,
        beside: Array,
        failed: Array,
        spreading: Array,
        interior: Array,
    ) -> Array:
        # Faults break a rift into basins and blocks.
        faults = noise.fbm("faults", points, 800, finest, 0.55)
        blocks = noise.fbm("blocks", points, 600, finest, 0.62)
        height = DOME_M * dome * (1 + 0.15 * blocks) * smoothstep(inland, 60, 500)
        shoulder = SHOULDER_M * np.maximum(0.7 + 0.55 * blocks, 0) * smoothstep(inland, 60, 400)
        for vigour, off_axis in ((failed, abs(beside + 0.02 * faults) * 4), (spreading, interior)):
            floor = smoothstep(off_axis + 0.13 * faults, 0.45, 0.1) * smoothstep(off_axis, 0.9, 0.6)
            height += vigour * (
                shoulder * smoothstep(off_axis, 1, 0.4) * (1 - floor) - DEPTH_M * floor
            )
        return height

    def height(points: Array, inland: Array, dome: Array, *values: Array) -> Array:
        return where_chosen((dome > 0.002) & (inland > -900), valley, points, inland, dome, *values)

    causes = beside_failed, failed, spreading, plate_interior
    return cell_by_cell(grid, height, inland, dome, *causes)
