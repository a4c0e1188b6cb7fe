"""Continents and plates from noise."""

import numpy as np

from worldgen.core.fields import terrain as fields
from worldgen.core.stage import stage
from worldgen.sphere.geometry import Array, random_points
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise import Noise
from worldgen.sphere.regions import outline


@stage(
    writes=[
        fields.ERODED_HEIGHT,
        fields.PLATE,
        fields.PLATE_ROTATION,
        fields.BOUNDARY,
        fields.CRUST,
        fields.CRUST_AGE,
    ]
)
def continents(grid: Grid, noise: Noise, rng: np.random.Generator) -> tuple[Array, ...]:
    finest_km = 2 * grid.spacing * noise.radius_km
    warped = noise.warp("outline", grid.points, 5000, 200, 400)
    land = noise.fbm("land", warped, 12000, finest_km, 0.55)
    height = np.interp(land, [-3, 0, 0.5, 0.7, 1.6, 4], [-6000, -4000, -200, 0, 700, 5000])
    plate = np.tensordot(random_points(rng, 12).T, warped, 1).argmax(axis=0)
    boundary = outline(grid, plate) * (1 + plate % 3)
    return height, plate, random_points(rng, 12) * 0.007, boundary, land > 0.4, abs(land) * 60
