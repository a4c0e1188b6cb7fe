"""The sea floor: it sinks as it cools, silts up near land, and is scarred by faults and arcs."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.core.fields import terrain as fields
from worldgen.core.stage import stage
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise
from worldgen.terrain.crust import (
    DRIFT_GRID,
    METRES_PER_KM_OF_CRUST,
    OCEANIC_KM,
    bump,
    floor_depth,
    landform_noise,
)
from worldgen.terrain.detail import cell_by_cell, depth_inside, finest_km, softened

ARC_OFFSET_KM, ARC_WIDTH_KM, ARC_CREST_M = 190.0, 100.0, -80.0
FRACTURE_DEPTH_M = 800.0


@stage(
    reads=[
        fields.CONTINENT,
        fields.THICKNESS,
        fields.FRONT_OFFSET,
        fields.SUBDUCTION,
        fields.FLOOR_AGE,
        fields.FRACTURE,
    ],
    writes=[fields.FLOOR_HEIGHT],
)
def sea_floor(
    grid: Grid,
    noise: Noise,
    continent: Array,
    thickness: Array,
    front_offset: Array,
    subduction: Array,
    floor_age: Array,
    fracture: Array,
) -> Array:
    noise = landform_noise(noise)
    finest, coarse = finest_km(grid, noise), DRIFT_GRID.points
    offshore_km = -depth_inside(continent, noise.radius_km)
    # A trench traps the sediment that would have spread over the floor.
    silt = np.exp(-offshore_km.clip(0) / 520) * (1 - subduction * bump(front_offset, 500))
    old_arcs = softened(np.where(continent, 0, thickness - OCEANIC_KM)) * METRES_PER_KM_OF_CRUST
    swells = 270 * noise.fbm("swells", coarse, 4200, 900, 0.55)
    plateaus = noise.fbm("plateaus", noise.warp("lobes", coarse, 2000, 500, 150), 4400, 500, 0.5)

    def height(
        points: Array,
        age: Array,
        fracture: Array,
        silt: Array,
        old_arcs: Array,
        swells: Array,
        plateaus: Array,
        offset: Array,
        subduction: Array,
    ) -> Array:
        hills = noise.fbm("hills", points, 420, finest, 0.78)
        crags = noise.ridged("crags", points, 520, finest, 0.62)
        buried = np.minimum(silt * smoothstep(age, 0, 45) * 1.25 + age / 900, 0.95)
        raised = old_arcs * 0.8 + 3000 * smoothstep(
            plateaus + 0.05 * hills + 0.13 * crags, 1.5, 3.5
        ) * smoothstep(age, 5, 40)
        floor = swells - floor_depth(age) + 1150 * buried * buried + 250
        # Hills are fresh and steep on a ridge's flanks, and draped in ooze further out.
        fresh = 0.55 + 1.1 * np.exp(-age / 22)
        floor += (76 * hills + FRACTURE_DEPTH_M * fracture) * fresh * (1 - buried)
        floor += 350 * np.exp(-age / 5)
        floor += np.minimum(raised, -700 - floor) * (0.93 + 0.04 * crags)

        vigour = smoothstep(subduction, 0.15, 0.65)
        floor += vigour * (300 * bump(offset + 190, 110) + 900 * bump(offset - 260, 220))
        arc = vigour * bump(offset - ARC_OFFSET_KM + 10 * hills, ARC_WIDTH_KM)
        return floor + arc * (ARC_CREST_M + 520 * crags + 2.2 * swells - floor)

    coarse_fields = silt, old_arcs, swells, plateaus, front_offset, subduction
    return cell_by_cell(grid, height, floor_age, fracture, *coarse_fields)
