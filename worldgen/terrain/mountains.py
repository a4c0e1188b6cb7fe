"""Ranges: thick crust floats high, and is folded into ridges along the belt's strike."""

import numpy as np

from worldgen.core.fields import terrain as fields
from worldgen.core.stage import stage
from worldgen.sphere.geometry import Array
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise import Noise
from worldgen.terrain.crust import (
    CONTINENTAL_KM,
    DRIFT_GRID,
    METRES_PER_KM_OF_CRUST,
    bump,
    landform_noise,
    ramp,
)
from worldgen.terrain.detail import cell_by_cell, depth_inside, finest_km, softened

COAST_RANGE_M, COLLISION_RANGE_M = 2400.0, 3500.0
FOLD_STRETCH = 5.0  # a fold is this many times as long as it is wide


@stage(
    reads=[
        fields.CONTINENT,
        fields.THICKNESS,
        fields.BELT_AGE,
        fields.TRENCH_OFFSET,
        fields.SUBDUCTION,
        fields.SUTURE_DISTANCE,
        fields.COLLISION,
    ],
    writes=[fields.MOUNTAIN_HEIGHT],
)
def mountains(
    grid: Grid,
    noise: Noise,
    continent: Array,
    thickness: Array,
    belt_age: Array,
    trench_offset: Array,
    subduction: Array,
    suture_distance: Array,
    collision: Array,
) -> Array:
    noise = landform_noise(noise)
    finest = finest_km(grid, noise)
    root = np.maximum(thickness - CONTINENTAL_KM, 0) * continent
    floating = softened(root, 0.6) * METRES_PER_KM_OF_CRUST
    # Today's boundaries hold up more than floats: the range at the front, and a plateau behind.
    front = COAST_RANGE_M * subduction**2 * bump(trench_offset - 230, 120) * softened(continent)
    front += COLLISION_RANGE_M * collision * bump(suture_distance, 170)
    behind = 1500 * collision**2 * bump(suture_distance, 520)
    uplift = np.sqrt(floating**2 + front**2 + behind**2)
    uplift *= 1 + 0.14 * noise.fbm("massifs", DRIFT_GRID.points, 1400, 600)

    # The squeeze reaches far inland, where it tilts the plains and raises ranges between basins.
    squeeze = softened(np.maximum(uplift - 700, 0), 8.5) * softened(continent)
    axis_km = depth_inside(uplift > max(0.4 * uplift.max(), 1), noise.radius_km)
    in_line = DRIFT_GRID.points * (1 + softened(axis_km, 4) * (3 / noise.radius_km))
    foreland = ramp(noise.fbm("foreland", in_line, 2600, 1300, 0.6), 0.1, 1.7)
    uplift = np.hypot(uplift, 2600 * np.tanh(squeeze / 420) * foreland)
    tilt = 0.9 * squeeze

    # Rims and narrow belts are rugged; a plateau's heart is not.
    standing = np.maximum(uplift - 0.8 * softened(uplift, 2.5), 0)
    youth = softened(np.exp(-belt_age / 250))
    relief = (0.09 * uplift + 0.19 * standing) * (1 + 0.2 * youth) + 2 * np.sqrt(uplift.clip(0))
    crest_km = depth_inside(uplift > softened(uplift, 4) + 40, noise.radius_km)
    across = softened(crest_km, 1.8) * (FOLD_STRETCH / noise.radius_km)

    def height(points: Array, uplift: Array, relief: Array, across: Array, tilt: Array) -> Array:
        high = np.flatnonzero(uplift > 1)
        points, total = points.take(high, axis=1), np.zeros_like(uplift)
        # The noise's third dimension stands in for distance across the belt.
        folded = points * (1 + across[high] + 0.005 * noise.fbm("kinks", points, 500, 250))
        folds = noise.ridged("folds", folded, 1300, FOLD_STRETCH * finest, 0.8)
        peaks = noise.ridged("peaks", points, 220, finest, 0.85)
        total[high] = uplift[high] + relief[high] * (0.7 * folds + 0.42 * peaks)
        return np.maximum(total, 0.2 * uplift) + tilt * ramp(uplift, 5000, 0)

    return cell_by_cell(grid, height, uplift, relief, across, tilt)
