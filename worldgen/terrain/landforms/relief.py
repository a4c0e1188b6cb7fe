"""Continents set into the sea floor, by way of slopes and trenches."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.core.fields import terrain as fields
from worldgen.core.stage import stage
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise
from worldgen.terrain.crust import DRIFT_GRID, bump, landform_noise
from worldgen.terrain.detail import cell_by_cell

TRENCH_DEPTH_M, TRENCH_WIDTH_KM = 3450.0, 42.0
SLOPE_KM, ACTIVE_SLOPE_KM = 120.0, 58.0


@stage(
    reads=[
        fields.INLAND,
        fields.ACTIVE_MARGIN,
        fields.PLAIN_HEIGHT,
        fields.RIFT_HEIGHT,
        fields.MOUNTAIN_HEIGHT,
        fields.FLOOR_HEIGHT,
        fields.VOLCANO_HEIGHT,
        fields.FRONT_OFFSET,
        fields.SUBDUCTION,
    ],
    writes=[fields.RAW_HEIGHT],
)
def relief(
    grid: Grid,
    noise: Noise,
    inland: Array,
    active_margin: Array,
    plain_height: Array,
    rift_height: Array,
    mountain_height: Array,
    floor_height: Array,
    volcano_height: Array,
    front_offset: Array,
    subduction: Array,
) -> Array:
    spread = landform_noise(noise).fbm("slopes", DRIFT_GRID.points, 2400, 600)
    slope_km = SLOPE_KM * np.exp(0.6 * spread.clip(-1.5, 1.2))
    slope_km += (ACTIVE_SLOPE_KM - slope_km) * active_margin

    def height(
        _points: Array,
        inland: Array,
        slope_km: Array,
        plains: Array,
        rifts: Array,
        ranges: Array,
        floor: Array,
        volcanoes: Array,
        offset: Array,
        subduction: Array,
    ) -> Array:
        land = plains + rifts + ranges * smoothstep(inland, -40, 110)
        # A steep slope below the shelf's edge, and then a long, gentle rise of sediment.
        offshore = np.maximum(25 - inland, 0) / slope_km
        sunk = 1 - bump(offshore, np.sqrt(0.15 + offshore)) * smoothstep(inland, -900, -500)
        surface = land + (floor - land) * sunk + volcanoes * smoothstep(floor, 0, -4000)
        trench = smoothstep(subduction, 0.2, 0.95) * bump(offset, TRENCH_WIDTH_KM)
        return surface - TRENCH_DEPTH_M * trench * sunk

    surfaces = plain_height, rift_height, mountain_height, floor_height, volcano_height
    return cell_by_cell(grid, height, inland, slope_km, *surfaces, front_offset, subduction)
