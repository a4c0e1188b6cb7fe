"""A drawn lake gets a bed and a level rim."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.core.fields import terrain as fields
from worldgen.core.stage import stage
from worldgen.sphere.distance import distance_transform
from worldgen.sphere.grid import Grid
from worldgen.sphere.regions import label_regions, totals
from worldgen.terrain.crust import landform_radius
from worldgen.terrain.surface.sea_level import keep_shore

LEVEL_SHARE = 0.72  # of the mean height of the ground that it covers
LOWEST_LEVEL_M = 60  # leaves room for a bed above the sea
DEEPEST_M, DEEPEST_SHARE, SHORE_SLOPE_KM = 420, 0.95, 18  # the share is of its level
# Ground round it is raised to hold it, so widely that its river can't cut through.
RIM_M, RIM_KM = 20, (420, 110)
RIM_RELIEF = 0.12  # the share of the old hills that still shows on that rim
BANK_KM = (90, 0)  # higher ground comes down to it


@stage(reads=[fields.SUBSIDED_HEIGHT, fields.DRAWN_LAKE], writes=[fields.ELEVATION])
def drawn_lakes(grid: Grid, radius_km: float, subsided_height: Array, drawn_lake: Array) -> Array:
    """Dig each drawn lake's bed, and close the valleys that would drain it."""
    height, radius_km = subsided_height, landform_radius(radius_km)
    in_lake = (drawn_lake > 0) & (height > 0)
    if not in_lake.any():
        return height
    lakes, count = label_regions(grid, in_lake, diagonal=True)
    levels = LEVEL_SHARE * totals(lakes, height, count) / totals(lakes, in_lake, count)
    distance, source = distance_transform(grid, in_lake, RIM_KM[0] / radius_km + grid.spacing)
    near = (source >= 0) & (height > 0)
    level = np.maximum(levels, LOWEST_LEVEL_M)[lakes.take(source[near])]
    ground, away_km = height[near], (distance[near] - grid.spacing).clip(0) * radius_km

    rim = level + RIM_M + RIM_RELIEF * ground
    raised = np.maximum(rim - ground, 0) * smoothstep(away_km, *RIM_KM)
    lowered = np.maximum(ground - rim, 0) * smoothstep(away_km, *BANK_KM) / 2
    depth = np.minimum(DEEPEST_M, DEEPEST_SHARE * level)
    bed = level - depth * np.tanh(drawn_lake[near] / SHORE_SLOPE_KM)
    dug = height.copy()
    dug[near] = np.where(in_lake[near], bed, ground + raised - lowered)
    return keep_shore(dug, height <= 0)
