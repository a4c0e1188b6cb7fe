"""Ranges: thick crust floats high, and is folded into ridges along the belt's strike."""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.core.fields import terrain as fields
from worldgen.core.stage import stage
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise
from worldgen.terrain.crust import (
    CONTINENTAL_KM,
    DRIFT_GRID,
    METRES_PER_KM_OF_CRUST,
    bump,
    landform_noise,
)
from worldgen.terrain.detail import cell_by_cell, finest_km, softened, where_chosen

CORDILLERA_M, COLLISION_M = 3700.0, 5100.0
PLANED_ROOT_KM = 1.2  # a belt with no more root than this has been worn flat
FORELAND_RANGE_M = 2600.0
FOLD_STRETCH = 6.0  # a fold is this many times as long as it is wide


class Belt(NamedTuple):
    """What the drift has left."""

    height: Array  # at which its thick crust floats
    summit: Array  # the height of the belt that a place lies in or beside
    youth: Array
    across_km: Array


class Front(NamedTuple):
    """What converging plates hold up today."""

    height: Array
    inward_km: Array  # from the range's foot
    width_km: Array
    squeeze: Array  # behind a wide range, where it raises others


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
    finest = finest_km(grid, noise)
    belt = _inherited_belts(continent, thickness, belt_age, fold)
    front = _living_fronts(noise, continent, front_offset, subduction, collision, front_bulk)

    def ranges(points: Array, *values: Array) -> Array:
        count = len(Belt._fields)
        return _ranges(noise, finest, points, Belt(*values[:count]), Front(*values[count:]))

    def height(points: Array, raised: Array, *values: Array) -> Array:
        return where_chosen(raised > 0, ranges, points, *values)

    standing = front.height * _inside(front.inward_km, front.width_km)
    raised = (belt.height > 10) | (front.squeeze > 0) | (standing > 0)
    foreland = smoothstep(softened(np.maximum(belt.height * belt.youth, standing), 4.5), 100, 800)
    return cell_by_cell(grid, height, raised, *belt, *front), foreland


def _inherited_belts(continent: Array, thickness: Array, belt_age: Array, fold: Array) -> Belt:
    root = np.maximum(thickness - CONTINENTAL_KM - PLANED_ROOT_KM, 0) * continent
    height = softened(root, 0.6) * METRES_PER_KM_OF_CRUST
    summit = softened(height**2, 2) / (softened(height, 2) + 20)
    return Belt(height, summit, softened(np.exp(-belt_age / 120), 1.2), softened(fold, 1.2))


def _living_fronts(
    noise: Noise, continent: Array, offset: Array, subduction: Array, collision: Array, bulk: Array
) -> Front:
    clash, coastal = smoothstep(collision, 0.1, 0.75), smoothstep(subduction, 0.1, 0.7)
    weak = noise.fbm("weakness", DRIFT_GRID.points, 5000, 1200)
    bulk = smoothstep(softened(bulk, 1.5), 0.35, 1.05)
    height = np.maximum(COLLISION_M * clash, CORDILLERA_M * coastal) * softened(continent, 0.6)
    height *= (0.82 + 0.3 * np.tanh(weak)) * (0.7 + 0.35 * bulk)
    # A cordillera stands back from its trench, and a collision spills over its suture.
    inward_km = offset - 100 + 190 * clash
    spread_km = 400 * coastal + 1150 * softened(clash, 2)
    width_km = 260 + spread_km * bulk * smoothstep(weak + clash, -0.4, 1.4)
    behind_km = inward_km - width_km
    squeeze = (
        height / COLLISION_M * smoothstep(behind_km, -200, 50) * smoothstep(behind_km, 1200, 100)
    )
    return Front(height, inward_km, width_km, squeeze * smoothstep(width_km, 280, 700))


def _ranges(noise: Noise, finest_km: float, points: Array, belt: Belt, front: Front) -> Array:
    kink = noise.fbm("kinks", points, 600, 140, 0.6)
    inward = front.inward_km + 9 * kink
    along_front = _folded(points, inward, noise)
    along_belt = _folded(points, belt.across_km + 9 * kink, noise)

    width = front.width_km * (1 + 0.09 * noise.fbm("lobes", along_front, 1300, 300))
    inside = _inside(inward, width)
    rim = np.maximum(bump(inward - 120, 85), bump(inward - width + 90, 75))
    blocks = noise.fbm("blocks", along_front, 2300, 550, 0.55) + 1.5 * front.squeeze
    outliers = FORELAND_RANGE_M * smoothstep(blocks, 1.1, 2.6) * smoothstep(front.squeeze, 0, 0.4)
    today = np.maximum(front.height * inside * (0.85 + 0.15 * rim), outliers)

    # A young belt rises from the plain at a thrust, and an old one has slumped.
    share = belt.height / (belt.summit + 20) + 0.05 * kink
    thrust = belt.summit * smoothstep(share, 0.42, 0.8) * (0.62 + 0.3 * share)
    inherited = belt.height + (thrust - belt.height) * belt.youth
    uplift = np.maximum(np.maximum(today, inherited) + 0.15 * np.minimum(today, inherited), 0)

    shortest = FOLD_STRETCH * finest_km
    folds = noise.ridged("old folds", along_belt, 1300, shortest, 0.75) * (0.5 + 0.4 * belt.youth)
    new_folds = noise.ridged("folds", along_front, 1300, shortest, 0.75)
    folds += (new_folds - folds) * smoothstep(today / (uplift + 1), 0.2, 0.7)
    texture = 1.1 * folds + 0.5 * noise.ridged("peaks", points, 160, finest_km, 0.74)
    # Rims and narrow belts are rugged; a plateau's heart is not.
    heart = inside * (1 - rim) * smoothstep(front.height, 1000, 2500)
    relief = (
        (0.155 * uplift + 4 * np.sqrt(uplift)) * (1 - 0.62 * heart) * smoothstep(uplift, 0, 250)
    )
    high_basins = 900 * front.squeeze * (1 - inside)
    return np.maximum(uplift + relief * texture, 0.2 * uplift) + high_basins


def _inside(inward_km: Array, width_km: Array) -> Array:
    return smoothstep(inward_km, 0, 130) * smoothstep(inward_km - width_km, 50, -80)


def _folded(points: Array, across_km: Array, noise: Noise) -> Array:
    """Places at which noise is drawn out along a belt: a step across it moves them much further."""
    return points * (0.7 + abs(across_km) * (FOLD_STRETCH / noise.radius_km))
