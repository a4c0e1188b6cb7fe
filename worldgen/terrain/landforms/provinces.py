"""The regions of a continent: each has its own shelf, height and roughness."""

import numpy as np

from worldgen.compute import exact
from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.core.fields import terrain as fields
from worldgen.core.stage import stage
from worldgen.sphere.distance import dijkstra_transform
from worldgen.sphere.geometry import dot, random_points, tangent_part
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise
from worldgen.terrain.crust import DRIFT_GRID
from worldgen.terrain.detail import cell_by_cell, softened
from worldgen.terrain.patterns import Pattern, Warp, landform_noise

OUTLINES = Warp("provinces", 3000, 700, shift_km=170)
# Spreads are the deviations of logarithms.
SHELVES, SHELF_SPREAD = Pattern("shelves", 4500, 1100), 0.95
SHELF_KM, WIDEST_SHELF_KM = 110.0, 750.0
ROUGHNESS, ROUGHNESS_SPREAD = Pattern("roughness", 2200, 500), 0.3
# The mantle lifts some provinces into tablelands, and lets others sag into basins.
LIFT, MANTLE_LIFT = Pattern("lift", 8000, 900, gain=0.4), 0.75
# Old faults part the crust into blocks. Each tilts as a whole, so a tableland has a long scarp on
# one side and a ramp on the other. Some have rough basement on top, and others smooth strata.
BLOCK_KM2, BLOCK_LIFT, TILT_PER_KM, BLOCK_ROUGHNESS = 5e6, 0.25, 6e-4, 0.45  # deviations
FORELAND_SAG = 0.8  # the share of that lift that the weight of a range close by cancels
# A margin that rifted keeps a raised shoulder, behind an escarpment.
SHOULDERS, SHOULDERED = Pattern("shoulders", 3800, 1800), (0.4, 1.8)


@stage(
    reads=[fields.INLAND, fields.ACTIVE_MARGIN, fields.FORELAND, fields.PRESENT_PLACE],
    writes=[fields.ASHORE, fields.LIFT, fields.SHOULDER, fields.ROUGHNESS],
    stream="plains",
)
def provinces(
    grid: Grid,
    noise: Noise,
    inland: Array,
    active_margin: Array,
    foreland: Array,
    present_place: Array | None = None,
) -> dict[str, Array]:
    """Choose where shelves are wide, and where the land is lifted, shouldered or rough."""
    noise = landform_noise(noise)
    # Read where the crust ends up, so that in the past a continent has the same provinces.
    places, passive = OUTLINES(noise, present_place), 1 - active_margin
    shelf_km = shelf_width(noise, places) * passive
    block_lift, block_roughness = _blocks(places, noise)
    lift = MANTLE_LIFT * LIFT(noise, places) + block_lift
    return {
        "ashore": cell_by_cell(grid, lambda _, inland, shelf: inland - shelf, inland, shelf_km),
        "lift": lift - FORELAND_SAG * foreland * np.maximum(lift, 0),
        "shoulder": smoothstep(SHOULDERS(noise, places), *SHOULDERED) * (passive * (1 - foreland)),
        "roughness": np.exp(ROUGHNESS_SPREAD * ROUGHNESS(noise, places) + block_roughness),
    }


def _blocks(places: Array, noise: Noise) -> tuple[Array, Array]:
    """The lift of the block at each place, and the logarithm of its roughness."""
    radius_km, rng = noise.radius_km, np.random.default_rng(noise.seed)
    count = round(4 * np.pi * radius_km**2 / BLOCK_KM2)
    centres, number = random_points(rng, count), np.full(DRIFT_GRID.shape, -1)
    number.flat[DRIFT_GRID.cells_of(centres)] = np.arange(count)
    nearest = dijkstra_transform(DRIFT_GRID, number >= 0).source
    block = number.take(nearest.take(DRIFT_GRID.cells_of(places)))
    level, roughness, *tilt = exact.normal(rng, 5, count)
    slope = TILT_PER_KM * radius_km * tangent_part(np.array(tilt), centres)
    lift = BLOCK_LIFT * level.take(block) + dot(slope.take(block, axis=1), places)
    return softened(lift, 0.45), softened(BLOCK_ROUGHNESS * roughness.take(block), 1.5)


def shelf_width(noise: Noise, places: Array) -> Array:
    """In km, where no trench has narrowed it."""
    return np.minimum(SHELF_KM * np.exp(SHELF_SPREAD * SHELVES(noise, places)), WIDEST_SHELF_KM)
