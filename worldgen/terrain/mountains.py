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
from worldgen.terrain.detail import cell_by_cell, finest_km, softened, where_chosen

CORDILLERA_M, COLLISION_M = 3700.0, 5100.0
FORELAND_RANGE_M = 2600.0
FOLD_STRETCH = 6.0  # a fold is this many times as long as it is wide


@stage(
    reads=[
        fields.CONTINENT,
        fields.THICKNESS,
        fields.BELT_AGE,
        fields.FOLD,
        fields.FRONT_OFFSET,
        fields.SUBDUCTION,
        fields.COLLISION,
        fields.FRONT_BULK,
    ],
    writes=[fields.MOUNTAIN_HEIGHT, fields.FORELAND],
)
def mountains(
    grid: Grid,
    noise: Noise,
    continent: Array,
    thickness: Array,
    belt_age: Array,
    fold: Array,
    front_offset: Array,
    subduction: Array,
    collision: Array,
    front_bulk: Array,
) -> tuple[Array, Array]:
    noise = landform_noise(noise)
    finest, coarse = finest_km(grid, noise), DRIFT_GRID.points
    root = np.maximum(thickness - CONTINENTAL_KM, 0) * continent
    floating = softened(root, 0.6) * METRES_PER_KM_OF_CRUST
    # The height of the belt that each place lies in or beside.
    summit = softened(floating**2, 2) / (softened(floating, 2) + 20)
    youth = softened(np.exp(-belt_age / 120), 1.2)

    # Today's fronts hold up more than floats.
    clash, coastal = ramp(collision, 0.1, 0.75), ramp(subduction, 0.1, 0.7)
    held = np.maximum(COLLISION_M * clash, CORDILLERA_M * coastal) * softened(continent, 0.6)
    weak = noise.fbm("weakness", coarse, 5000, 1200)
    held *= 0.82 + 0.3 * np.tanh(weak)
    bulk = ramp(softened(front_bulk, 1.5), 0.35, 1.05)
    held *= 0.7 + 0.35 * bulk
    toe_km = 100 - 190 * clash
    spread_km = 400 * coastal + 1150 * softened(clash, 2)
    width_km = 260 + spread_km * bulk * ramp(weak + clash, -0.4, 1.4)
    behind_km = front_offset - toe_km - width_km
    squeeze = held / COLLISION_M * ramp(behind_km, -200, 50) * ramp(behind_km, 1200, 100)
    squeeze *= ramp(width_km, 280, 700)

    def ranges(
        points: Array,
        floating: Array,
        summit: Array,
        youth: Array,
        fold: Array,
        held: Array,
        inward: Array,
        width: Array,
        squeeze: Array,
    ) -> Array:
        kink = noise.fbm("kinks", points, 600, 140, 0.6)
        inward, fold = inward + 9 * kink, fold + 9 * kink
        along_front, along_belt = _folded(points, inward, noise), _folded(points, fold, noise)
        width = width * (1 + 0.09 * noise.fbm("lobes", along_front, 1300, 300))
        in_belt = ramp(inward, 0, 130) * ramp(inward - width, 50, -80)
        rim = np.maximum(bump(inward - 120, 85), bump(inward - width + 90, 75))
        blocks = noise.fbm("blocks", along_front, 2300, 550, 0.55)
        active = held * in_belt * (0.85 + 0.15 * rim)
        outliers = FORELAND_RANGE_M * ramp(blocks + 1.5 * squeeze, 1.1, 2.6) * ramp(squeeze, 0, 0.4)

        # A young belt rises from the plain at a thrust, and an old one has slumped.
        share = floating / (summit + 20) + 0.05 * kink
        thrust = summit * ramp(share, 0.42, 0.8) * (0.62 + 0.3 * share)
        inherited = floating + (thrust - floating) * youth

        today = np.maximum(active, outliers)
        uplift = np.maximum(today, inherited) + 0.15 * np.minimum(today, inherited)
        shortest = FOLD_STRETCH * finest
        folds = noise.ridged("old folds", along_belt, 1300, shortest, 0.75)
        new_folds = noise.ridged("folds", along_front, 1300, shortest, 0.75)
        folds *= 0.5 + 0.4 * youth
        folds += (new_folds - folds) * ramp(today / (uplift + 1), 0.2, 0.7)
        peaks = noise.ridged("peaks", points, 160, finest, 0.74)
        # Rims and narrow belts are rugged; a plateau's heart is not.
        heart = in_belt * (1 - rim) * ramp(held, 1000, 2500)
        relief = (
            (0.155 * uplift + 4 * np.sqrt(uplift.clip(0)))
            * (1 - 0.62 * heart)
            * ramp(uplift, 0, 250)
        )
        basins = 900 * squeeze * (1 - in_belt)
        return np.maximum(uplift + relief * (1.1 * folds + 0.5 * peaks), 0.2 * uplift) + basins

    def height(points: Array, *values: Array) -> Array:
        floating, _, _, _, held, inward, _, squeeze = values
        raised = (floating > 15) | (squeeze > 0) | ((held > 0) & (inward > -50) & (inward < 1900))
        return where_chosen(raised, ranges, points, *values)

    inward = front_offset - toe_km
    belts = floating, summit, youth, softened(fold, 1.2), held, inward, width_km, squeeze
    load = np.maximum(floating * youth, held * ramp(inward, 0, 130) * ramp(behind_km, 50, -80))
    return cell_by_cell(grid, height, *belts), ramp(softened(load, 4.5), 100, 800)


def _folded(points: Array, across_km: Array, noise: Noise) -> Array:
    """Places at which noise is drawn out along a belt: a step across it moves them much further."""
    return points * (0.7 + abs(across_km) * (FOLD_STRETCH / noise.radius_km))
