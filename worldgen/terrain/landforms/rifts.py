"""Rift valleys: along the boundaries that part a continent today, and along some that failed."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.core.fields import terrain as fields
from worldgen.core.stage import stage
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise
from worldgen.terrain.detail import cell_by_cell, softened, where_chosen
from worldgen.terrain.landforms.plains import FAR_OFFSHORE_KM
from worldgen.terrain.patterns import Pattern, finest_km, landform_noise

# Failed rifts follow parts of the lines where a smooth field is zero. Widths are in its units.
FAILED_LINES = Pattern("failed", 11000, 1300, gain=0.3)
FAILED_PARTS, FAILED_WHERE = Pattern("rifted", 4200, 2100), (0.7, 1.4)
FAILED_ACTIVITY, FAILED_DOME_WIDTH, FAILED_WIDTH, FAILED_SWAY = 0.7, 0.3, 0.25, 0.02

# Hot mantle lifts a wide dome, whose crest then falls in. Faults break it into basins and blocks.
FAULTS, BLOCKS = Pattern("faults", 800, gain=0.55), Pattern("blocks", 600, gain=0.62)
DOME_M, DOME_BLOCKS, DOME_INLAND_KM = 520.0, 0.15, (60, 500)
DOME_BLUR_CELLS, MIN_DOME = 1.6, 0.002
SHOULDER_M, SHOULDER_INLAND_KM = 330.0, (60, 400)
SHOULDER_MEAN, SHOULDER_BLOCKS = 0.7, 0.55
DEPTH_M = 950.0
# Across a rift, from 0 on its axis to 1 where its shoulders end.
WALLS, WALL_SWAY, WIDEST_FLOOR, SHOULDERS = (0.45, 0.1), 0.13, (0.9, 0.6), (1, 0.4)


@stage(
    reads=[fields.INLAND, fields.SPREADING, fields.PLATE_INTERIOR],
    writes=[fields.RIFT_HEIGHT],
    stream="rifts",
)
def rifts(
    grid: Grid, noise: Noise, inland: Array, spreading: Array, plate_interior: Array
) -> Array:
    """Lift a dome along each rift, and drop a valley between its shoulders."""
    noise = landform_noise(noise)
    finest = finest_km(grid, noise)
    beside_failed = FAILED_LINES(noise)
    failed = FAILED_ACTIVITY * smoothstep(FAILED_PARTS(noise), *FAILED_WHERE)
    failed_dome = failed * smoothstep(abs(beside_failed), FAILED_DOME_WIDTH, 0)
    dome = softened(np.maximum(spreading, failed_dome), DOME_BLUR_CELLS)

    def rifted(
        points: Array,
        inland: Array,
        dome: Array,
        beside: Array,
        failed: Array,
        spreading: Array,
        interior: Array,
    ) -> Array:
        faults, blocks = FAULTS(noise, points, finest), BLOCKS(noise, points, finest)
        height = DOME_M * dome * (1 + DOME_BLOCKS * blocks) * smoothstep(inland, *DOME_INLAND_KM)
        shoulder_m = SHOULDER_M * np.maximum(SHOULDER_MEAN + SHOULDER_BLOCKS * blocks, 0)
        shoulder_m *= smoothstep(inland, *SHOULDER_INLAND_KM)
        off_failed = abs(beside + FAILED_SWAY * faults) / FAILED_WIDTH
        height += failed * _graben(off_failed, faults, shoulder_m)
        return height + spreading * _graben(interior, faults, shoulder_m)

    def height(points: Array, inland: Array, dome: Array, *values: Array) -> Array:
        domed = (dome > MIN_DOME) & (inland > -FAR_OFFSHORE_KM)
        return where_chosen(domed, rifted, points, inland, dome, *values)

    causes = beside_failed, failed, spreading, plate_interior
    return cell_by_cell(grid, height, inland, dome, *causes)


def _graben(off_axis: Array, faults: Array, shoulder_m: Array) -> Array:
    """A sunken floor between two shoulders."""
    floor = smoothstep(off_axis + WALL_SWAY * faults, *WALLS) * smoothstep(off_axis, *WIDEST_FLOOR)
    return shoulder_m * smoothstep(off_axis, *SHOULDERS) * (1 - floor) - DEPTH_M * floor
