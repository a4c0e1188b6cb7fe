"""Closed basins that are too young to have been drained or filled, where lakes will lie."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.core.fields import terrain as fields
from worldgen.core.stage import stage
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise
from worldgen.terrain.crust import ice_scour
from worldgen.terrain.detail import cell_by_cell, where_chosen
from worldgen.terrain.patterns import Pattern, finest_km, landform_noise
from worldgen.terrain.surface.sea_level import keep_shore

# Basins sink most readily between and beside ranges, and further on high ground.
BASINS, SAGGING, FORELAND_BIAS = Pattern("basins", 1400, gain=0.6), (1.6, 3.4), 0.3
SAG_M, LOWLAND_SAG = 750.0, 0.5  # the share of it at sea level
HEIGHT_PER_SAG_M, HIGHEST_SAG_M = 1000, 1500  # that share grows by 1 in this height, up to that
SCOURS, SCOURED, SCOUR_M = Pattern("gouges", 420, gain=0.66), (2.0, 3.2), 170.0
RIFT_SAG_M, RIFT_FLOOR_M = 500, (-100, -600)


@stage(
    reads=[fields.ERODED_HEIGHT, fields.RIFT_HEIGHT, fields.FORELAND],
    writes=[fields.SUBSIDED_HEIGHT],
    stream="subsidence",
)
def subsidence(
    grid: Grid, noise: Noise, eroded_height: Array, rift_height: Array, foreland: Array
) -> Array:
    """Sink young basins, rift floors and the hollows that ice has scoured."""
    noise = landform_noise(noise)
    finest = finest_km(grid, noise)

    def drop(points: Array, height: Array, rift: Array, foreland: Array) -> Array:
        basins = BASINS(noise, points, finest) + FORELAND_BIAS * foreland
        by_height = LOWLAND_SAG + np.minimum(height, HIGHEST_SAG_M) / HEIGHT_PER_SAG_M
        sag = SAG_M * smoothstep(basins, *SAGGING) * by_height
        sag += SCOUR_M * ice_scour(points) * smoothstep(SCOURS(noise, points, finest), *SCOURED)
        sag += RIFT_SAG_M * smoothstep(rift, *RIFT_FLOOR_M)
        # However far the floor sinks, it stays above the sea.
        return height * -np.expm1(-np.minimum(sag / height, 3))

    def subsided(points: Array, height: Array, *causes: Array) -> Array:
        return keep_shore(
            height - where_chosen(height > 0, drop, points, height, *causes), height <= 0
        )

    return cell_by_cell(grid, subsided, eroded_height, rift_height, foreland)
