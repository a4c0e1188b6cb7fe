"""Mountains: what is uplifted is folded into ridges along its strike, and broken into peaks."""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.core.fields import FIELDS
from worldgen.core.fields import terrain as fields
from worldgen.core.stage import stage
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise
from worldgen.terrain.crust import bump
from worldgen.terrain.detail import cell_by_cell, softened, where_chosen
from worldgen.terrain.landforms.uplift import LOW_HILL_M
from worldgen.terrain.patterns import Pattern, finest_km, landform_noise

LOWEST_BELT_M = 10  # a lower one is not drawn
FORELAND_CELLS, FORELAND_LOAD_M = 4.5, (100, 800)  # how far, and how much, a range weighs

# Noise is read on a shell whose radius grows across the strike, which draws it out along it.
FOLD_STRETCH = 6.0  # a fold is this many times as long as it is wide
FOOT_SHELL = 0.7  # that radius at a range's foot
KINKS, KINK_KM = Pattern("kinks", 600, 140, gain=0.6), 9

# An active range: a steep front, a plateau between two rims, and a lobed back.
FRONT_SLOPE_KM, BACK_SLOPE_KM = (0, 130), (50, -80)  # past its foot, and past its back
LOBES, LOBE_SHARE = Pattern("lobes", 1300, 300), 0.09  # of its width
FRONT_RIM_KM, FRONT_RIM_WIDTH_KM, BACK_RIM_KM, BACK_RIM_WIDTH_KM = 120, 85, 90, 75
PLATEAU_SHARE, RIM_SHARE = 0.85, 0.15  # of its height
# A high plateau's interior loses this much relief.
PLATEAU_M, PLATEAU_SMOOTHING = (1000, 2500), 0.62

# Squeezed crust behind it breaks into outlying ranges, with high basins between them.
BLOCKS, SQUEEZE_BIAS, RAISED_BLOCK = Pattern("blocks", 2300, 550, gain=0.55), 1.5, (1.1, 2.6)
OUTLIER_M, OUTLIER_SQUEEZE, HIGH_BASIN_M = 2600.0, (0, 0.4), 900

# A young belt rises from the plain at a thrust. These are shares of its summit's height.
THRUST_AT, THRUST_KINK, THRUST_STEP, THRUST_CLIMB = (0.42, 0.8), 0.05, 0.62, 0.3
STACKING = 0.15  # where a range and a belt overlap, this much of the lower adds to the higher

FOLDS = Pattern("folds", 1300, gain=0.75, ridged=True)
OLD_FOLDS = Pattern("old folds", 1300, gain=0.75, ridged=True)
PEAKS = Pattern("peaks", 160, gain=0.74, ridged=True)
FOLD_WEIGHT, PEAK_WEIGHT = 1.1, 0.5
WORN_FOLDS, YOUNG_FOLDS_EXTRA = 0.5, 0.4  # an old belt's folds, against an active range's
REFOLDED = (0.2, 0.7)  # the active share of the uplift at which new folds replace old
RELIEF_PER_M, RELIEF_PER_ROOT_M = 0.155, 4  # ridges' height, from the uplift and from its root
FOOTHILLS_M = (0, 250)  # the uplift over which ridges emerge
VALLEY_FLOOR = 0.2  # no valley is lower than this share of the uplift


class Uplift(NamedTuple):
    """The fields of `belts` and `active_ranges`."""

    belt_height: Array
    belt_summit: Array
    belt_youth: Array
    belt_across: Array
    range_height: Array
    range_inward: Array
    range_width: Array
    range_squeeze: Array


UPLIFT = [FIELDS[name] for name in Uplift._fields]


@stage(reads=UPLIFT, writes=[fields.MOUNTAIN_HEIGHT, fields.FORELAND], stream="mountains")
def mountains(grid: Grid, noise: Noise, **uplift: Array) -> dict[str, Array]:
    """Give belts and ranges their rims, outliers, folds and peaks."""
    noise = landform_noise(noise)
    finest = finest_km(grid, noise)

    def folded(points: Array, *values: Array) -> Array:
        return _mountain_height(noise, finest, points, Uplift(*values))

    def height(points: Array, raised: Array, *values: Array) -> Array:
        return where_chosen(raised > 0, folded, points, *values)

    coarse = Uplift(**uplift)
    standing = coarse.range_height * _inside(coarse.range_inward, coarse.range_width)
    raised = (coarse.belt_height > LOWEST_BELT_M) | (coarse.range_squeeze > 0) | (standing > 0)
    load = softened(np.maximum(coarse.belt_height * coarse.belt_youth, standing), FORELAND_CELLS)
    return {
        "mountain_height": cell_by_cell(grid, height, raised, *coarse),
        "foreland": smoothstep(load, *FORELAND_LOAD_M),
    }


def _mountain_height(noise: Noise, finest_km: float, points: Array, here: Uplift) -> Array:
    kink = KINKS(noise, points)
    inward_km = here.range_inward + KINK_KM * kink
    along_range = _along_strike(points, inward_km, noise)
    along_belt = _along_strike(points, here.belt_across + KINK_KM * kink, noise)

    width_km = here.range_width * (1 + LOBE_SHARE * LOBES(noise, along_range))
    inside, rim = _inside(inward_km, width_km), _rims(inward_km, width_km)
    plateau = here.range_height * inside * (PLATEAU_SHARE + RIM_SHARE * rim)
    active = np.maximum(plateau, _outliers(noise, along_range, here.range_squeeze))
    inherited = _thrust_belt(here, kink)
    uplift = np.maximum(np.maximum(active, inherited) + STACKING * np.minimum(active, inherited), 0)

    finest_fold_km = FOLD_STRETCH * finest_km
    folds = OLD_FOLDS(noise, along_belt, finest_fold_km)
    folds *= WORN_FOLDS + YOUNG_FOLDS_EXTRA * here.belt_youth
    refolded = smoothstep(active / (uplift + 1), *REFOLDED)
    folds += (FOLDS(noise, along_range, finest_fold_km) - folds) * refolded
    ridges = FOLD_WEIGHT * folds + PEAK_WEIGHT * PEAKS(noise, points, finest_km)

    interior = inside * (1 - rim) * smoothstep(here.range_height, *PLATEAU_M)
    rugged = uplift + _ridge_height(uplift, interior) * ridges
    high_basins = HIGH_BASIN_M * here.range_squeeze * (1 - inside)
    return np.maximum(rugged, VALLEY_FLOOR * uplift) + high_basins


def _inside(inward_km: Array, width_km: Array) -> Array:
    """1 on top of an active range, and 0 off it."""
    return smoothstep(inward_km, *FRONT_SLOPE_KM) * smoothstep(inward_km - width_km, *BACK_SLOPE_KM)


def _rims(inward_km: Array, width_km: Array) -> Array:
    front = bump(inward_km - FRONT_RIM_KM, FRONT_RIM_WIDTH_KM)
    return np.maximum(front, bump(inward_km - width_km + BACK_RIM_KM, BACK_RIM_WIDTH_KM))


def _outliers(noise: Noise, along_range: Array, squeeze: Array) -> Array:
    blocks = BLOCKS(noise, along_range) + SQUEEZE_BIAS * squeeze
    return OUTLIER_M * smoothstep(blocks, *RAISED_BLOCK) * smoothstep(squeeze, *OUTLIER_SQUEEZE)


def _thrust_belt(here: Uplift, kink: Array) -> Array:
    """A belt's height: steep-sided while it is young, and slumped when it is old."""
    share = here.belt_height / (here.belt_summit + LOW_HILL_M) + THRUST_KINK * kink
    thrust = here.belt_summit * smoothstep(share, *THRUST_AT) * (THRUST_STEP + THRUST_CLIMB * share)
    return here.belt_height + (thrust - here.belt_height) * here.belt_youth


def _ridge_height(uplift: Array, plateau_interior: Array) -> Array:
    full = RELIEF_PER_M * uplift + RELIEF_PER_ROOT_M * np.sqrt(uplift)
    return full * (1 - PLATEAU_SMOOTHING * plateau_interior) * smoothstep(uplift, *FOOTHILLS_M)


def _along_strike(points: Array, across_km: Array, noise: Noise) -> Array:
    """Where to read noise, so that a step across a belt changes it far more than one along it."""
    return points * (FOOT_SHELL + abs(across_km) * (FOLD_STRETCH / noise.radius_km))
