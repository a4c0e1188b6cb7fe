"""Join the continents to the sea floor, with continental slopes and trenches."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.core.fields import terrain as fields
from worldgen.core.stage import stage
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise
from worldgen.terrain.crust import bump
from worldgen.terrain.detail import cell_by_cell
from worldgen.terrain.landforms.plains import FAR_OFFSHORE_KM
from worldgen.terrain.patterns import Pattern, landform_noise

TRENCH_DEPTH_M, TRENCH_WIDTH_KM, TRENCH_ACTIVITY = 3450.0, 42.0, (0.2, 0.95)

# A steep slope below the shelf's edge, and then a long, gentle rise of sediment.
SLOPE_KM, ACTIVE_SLOPE_KM = 120.0, 58.0
SLOPES, SLOPE_LIMITS, SLOPE_SPREAD = Pattern("slopes", 2400, 600), (-1.5, 1.2), 0.6  # of its log
SHELF_EDGE_KM = 25  # inland of the crust's edge
BRINK = 0.15  # the share of the slope over which its top is rounded
RISE_ENDS_KM = (-FAR_OFFSHORE_KM, -500)

RANGES_BEGIN_KM = (-40, 110)  # inland of the crust's edge
VOLCANO_BASE_M = (0, -4000)  # on shallower floor, volcanoes are lower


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
    stream="relief",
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
    """Join the land to the sea floor by a slope, and cut the trenches."""
    slope_km = SLOPE_KM * np.exp(SLOPE_SPREAD * SLOPES(landform_noise(noise)).clip(*SLOPE_LIMITS))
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
        land = plains + rifts + ranges * smoothstep(inland, *RANGES_BEGIN_KM)
        offshore = np.maximum(SHELF_EDGE_KM - inland, 0) / slope_km
        sunk = 1 - bump(offshore, np.sqrt(BRINK + offshore)) * smoothstep(inland, *RISE_ENDS_KM)
        surface = land + (floor - land) * sunk + volcanoes * smoothstep(floor, *VOLCANO_BASE_M)
        trench = smoothstep(subduction, *TRENCH_ACTIVITY) * bump(offset, TRENCH_WIDTH_KM)
        return surface - TRENCH_DEPTH_M * trench * sunk

    surfaces = plain_height, rift_height, mountain_height, floor_height, volcano_height
    return cell_by_cell(grid, height, inland, slope_km, *surfaces, front_offset, subduction)
