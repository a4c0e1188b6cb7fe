"""The regions of a continent: each has its own shelf, height and roughness."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.core.fields import terrain as fields
from worldgen.core.stage import stage
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise
from worldgen.terrain.detail import cell_by_cell
from worldgen.terrain.patterns import Pattern, Warp, landform_noise

OUTLINES = Warp("provinces", 3000, 700, shift_km=170)
# Spreads are the deviations of logarithms.
SHELVES, SHELF_SPREAD = Pattern("shelves", 4500, 1100), 0.95
SHELF_KM, WIDEST_SHELF_KM = 110.0, 750.0
ROUGHNESS, ROUGHNESS_SPREAD = Pattern("roughness", 2200, 500), 0.45
# The mantle lifts some provinces into tablelands, and lets others sag into basins.
LIFT = Pattern("lift", 6000, 700)
FORELAND_SAG = 0.8  # the share of that lift that the weight of a range close by cancels
# A margin that rifted keeps a raised shoulder, behind an escarpment.
SHOULDERS, SHOULDERED = Pattern("shoulders", 3800, 1800), (0.4, 1.8)


@stage(
    reads=[fields.INLAND, fields.ACTIVE_MARGIN, fields.FORELAND],
    writes=[fields.ASHORE, fields.LIFT, fields.SHOULDER, fields.ROUGHNESS],
    stream="plains",
)
def provinces(
    grid: Grid, noise: Noise, inland: Array, active_margin: Array, foreland: Array
) -> dict[str, Array]:
    """Choose where shelves are wide, and where the land is lifted, shouldered or rough."""
    noise = landform_noise(noise)
    places, passive = OUTLINES(noise), 1 - active_margin
    shelf_km = shelf_width(noise, places) * passive
    lift = LIFT(noise, places)
    return {
        "ashore": cell_by_cell(grid, lambda _, inland, shelf: inland - shelf, inland, shelf_km),
        "lift": lift - FORELAND_SAG * foreland * np.maximum(lift, 0),
        "shoulder": smoothstep(SHOULDERS(noise, places), *SHOULDERED) * (passive * (1 - foreland)),
        "roughness": np.exp(ROUGHNESS_SPREAD * ROUGHNESS(noise, places)),
    }


def shelf_width(noise: Noise, places: Array) -> Array:
    """In km, where no trench has narrowed it."""
    return np.minimum(SHELF_KM * np.exp(SHELF_SPREAD * SHELVES(noise, places)), WIDEST_SHELF_KM)
