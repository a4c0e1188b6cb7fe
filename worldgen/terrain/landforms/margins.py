"""Where the continents end, at the world's resolution."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.core.fields import terrain as fields
from worldgen.core.stage import stage
from worldgen.sphere.distance import distance_transform
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise
from worldgen.terrain.crust import DRIFT_GRID, bump, landform_noise
from worldgen.terrain.detail import cell_by_cell, depth_inside, finest_km, softened

FOREARC_KM = 85.0  # a continent ends this far short of its trench


@stage(
    reads=[
        fields.CONTINENT,
        fields.DRIFTED_AGE,
        fields.FRONT_OFFSET,
        fields.FRONT_DISTANCE,
        fields.SUBDUCTION,
        fields.FLOOR_AGE,
    ],
    writes=[fields.INLAND, fields.ACTIVE_MARGIN, fields.CRUST, fields.CRUST_AGE],
)
def margins(
    grid: Grid,
    noise: Noise,
    continent: Array,
    drifted_age: Array,
    front_offset: Array,
    front_distance: Array,
    subduction: Array,
    floor_age: Array,
) -> tuple[Array, ...]:
    noise = landform_noise(noise)
    finest = finest_km(grid, noise)
    active = smoothstep(subduction, 0.1, 0.5) * smoothstep(front_distance, 800, 400)
    smooth_inland = depth_inside(continent, noise.radius_km)
    overhang = (smooth_inland - front_offset + FOREARC_KM).clip(0, 1.3 * FOREARC_KM)
    smooth_inland -= overhang * active * smoothstep(front_offset, -250, -100)
    # Some margins broke cleanly, and others into blocks and straits.
    broken = smoothstep(noise.fbm("broken", DRIFT_GRID.points, 6000, 1500), -0.3, 1.4)

    def ragged(points: Array, inland: Array, broken: Array) -> Array:
        blocks = noise.fbm("blocks", points, 1000, finest, 0.55)
        return inland + (20 + 145 * broken * bump(inland, 750)) * blocks

    def crust_age(_points: Array, inland: Array, continent_age: Array, floor_age: Array) -> Array:
        return np.where(inland > 0, continent_age, floor_age)

    inland = cell_by_cell(grid, ragged, smooth_inland, broken * (1 - 0.85 * active))
    continent_age = softened(drifted_age.ravel()[distance_transform(DRIFT_GRID, continent).source])
    return (
        inland,
        active,
        inland > 0,
        cell_by_cell(grid, crust_age, inland, continent_age, floor_age),
    )
