"""Where the continents end, at the world's resolution."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.core.fields import terrain as fields
from worldgen.core.stage import stage
from worldgen.sphere.distance import dijkstra_transform
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise
from worldgen.terrain.crust import DRIFT_GRID, bump
from worldgen.terrain.detail import cell_by_cell, depth_inside, softened
from worldgen.terrain.patterns import Pattern, finest_km, landform_noise

# A margin is active where a trench is this vigorous and this near.
ACTIVE_SUBDUCTION, ACTIVE_WITHIN_KM = (0.1, 0.5), (800, 400)
FOREARC_KM = 85.0  # a continent ends this far short of its trench
MOST_TRIMMED_KM = 1.3 * FOREARC_KM
UPPER_PLATE_KM = (-250, -100)  # from the trench; crust further out is not trimmed

# Some margins broke cleanly, and others into blocks and straits.
BREAKAGE, BROKEN = Pattern("broken", 6000, 1500), (-0.3, 1.4)
BLOCKS = Pattern("blocks", 1000, gain=0.55)
CLEAN_EDGE_KM, BROKEN_EDGE_KM = 16, 110  # how far blocks move the edge
BROKEN_ZONE_KM = 750
TRENCH_SMOOTHING = 0.85  # the share of the breakage that a trench has swept away


@stage(
    reads=[
        fields.CONTINENT,
        fields.DRIFTED_AGE,
        fields.FRONT_OFFSET,
        fields.FRONT_DISTANCE,
        fields.SUBDUCTION,
        fields.FLOOR_AGE,
        fields.PRESENT_PLACE,
    ],
    writes=[fields.INLAND, fields.ACTIVE_MARGIN, fields.CRUST, fields.CRUST_AGE],
    stream="margins",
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
    present_place: Array,
) -> dict[str, Array]:
    """Draw the edge of the continental crust: smooth beside a trench, and elsewhere ragged."""
    noise = landform_noise(noise)
    finest = finest_km(grid, noise)
    active = smoothstep(subduction, *ACTIVE_SUBDUCTION) * smoothstep(
        front_distance, *ACTIVE_WITHIN_KM
    )
    smooth_inland = depth_inside(continent, noise.radius_km)
    overhang = (smooth_inland - front_offset + FOREARC_KM).clip(0, MOST_TRIMMED_KM)
    smooth_inland -= overhang * active * smoothstep(front_offset, *UPPER_PLATE_KM)
    broken = smoothstep(BREAKAGE(noise, present_place), *BROKEN) * (1 - TRENCH_SMOOTHING * active)

    def ragged(points: Array, inland: Array, broken: Array) -> Array:
        shift_km = CLEAN_EDGE_KM + BROKEN_EDGE_KM * broken * bump(inland, BROKEN_ZONE_KM)
        return inland + shift_km * BLOCKS(noise, points, finest)

    def crust_age(_points: Array, inland: Array, continent_age: Array, floor_age: Array) -> Array:
        return np.where(inland > 0, continent_age, floor_age)

    inland = cell_by_cell(grid, ragged, smooth_inland, broken)
    continent_age = softened(drifted_age.ravel()[dijkstra_transform(DRIFT_GRID, continent).source])
    return {
        "inland": inland,
        "active_margin": active,
        "crust": inland > 0,
        "crust_age": cell_by_cell(grid, crust_age, inland, continent_age, floor_age),
    }
