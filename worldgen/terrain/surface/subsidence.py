"""Hollows too young for rivers to have drained or filled: the beds of lakes and salt flats."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.core.fields import terrain as fields
from worldgen.core.stage import stage
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise
from worldgen.terrain.crust import ice_scour, landform_noise
from worldgen.terrain.detail import cell_by_cell, finest_km, where_chosen
from worldgen.terrain.surface.sea_level import keep_shore

SAG_M, SCOUR_M = 750.0, 170.0


@stage(
    reads=[fields.ERODED_HEIGHT, fields.RIFT_HEIGHT, fields.FORELAND],
    writes=[fields.SUBSIDED_HEIGHT],
)
def subsidence(
    grid: Grid, noise: Noise, eroded_height: Array, rift_height: Array, foreland: Array
) -> Array:
    noise = landform_noise(noise)
    finest = finest_km(grid, noise)

    def drop(points: Array, height: Array, rift: Array, foreland: Array) -> Array:
        # Basins sink most readily between and beside ranges.
        basins = noise.fbm("basins", points, 1400, finest, 0.6) + 0.3 * foreland
        sag = SAG_M * smoothstep(basins, 1.6, 3.4) * (0.5 + np.minimum(height, 1500) / 1000)
        gouges = noise.fbm("gouges", points, 420, finest, 0.66)
        sag += SCOUR_M * ice_scour(points) * smoothstep(gouges, 2.0, 3.2)
        sag += 500 * smoothstep(rift, -100, -600)
        # However far the floor sinks, it stays above the sea.
        return height * -np.expm1(-np.minimum(sag / height, 3))

    def subsided(points: Array, height: Array, *causes: Array) -> Array:
        return keep_shore(
            height - where_chosen(height > 0, drop, points, height, *causes), height <= 0
        )

    return cell_by_cell(grid, subsided, eroded_height, rift_height, foreland)
