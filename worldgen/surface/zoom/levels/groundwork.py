"""What a level has to work with: its parents' ground, roughened, and where the water stands."""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.surface.zoom.levels.dice import white_noise
from worldgen.surface.zoom.levels.layers import Layers
from worldgen.surface.zoom.levels.patch import Patch
from worldgen.surface.zoom.levels.valleys import Valleys

_DISTRICT_M = 1500.0  # levels with wider cells make districts, by varying the relief and rounding
_RELIEF_SCATTER = 0.19
_HILL_SCATTER = 0.34  # more of it among rounded hills
_ROUNDING_SCATTER = 0.22
_MOST_RELIEF_M = 1500.0
# Bumps as a share of the relief: massifs wider than the grain, and knolls within it.
_MASSIFS, _KNOLLS = 0.22, 0.085
_PLAIN_RELIEF, _PLAIN_RELIEF_M = 0.12, 6.0  # a plain keeps this share of its relief, up to so much
_EDGE_CELLS = 0.45  # how far a level moves the edge of a plain
_SHORE_CELLS = 0.6  # and a rocky shore
_SOIL_SLOPE = 0.15  # gentler hills are rounded by their soil
_BEACH_M = 6000.0  # on a plain, waves smooth away narrower bays
# Creep smooths narrower bumps than the first, and than both where there is soil.
_CREEP_M, _SOIL_CREEP_M = 40.0, 220.0
# The grain is the way from a main valley to its divide: the first, plus shares of the others.
_PLATEAU_GRAIN_M, _RIDGE_GRAIN_M, _ICE_GRAIN_M = 700.0, 6000.0, 1200.0
_SEA_HILLS, _SEA_HILLS_M, _SEA_HILL_WIDTH_M = 0.04, 60.0, 4000.0  # of the depth; at most; across
_POOL_SLOPE = 0.08  # of a glacial lake's bed
_BANK_M = 0.25  # the least that a lake's rim stands above it
_PINNED_CELLS = 0.6  # a cell whose centre is this near a stream holds it
_MOUTH_CELLS = 0.8  # and one this near its mouth stays under water
_ONE_PASS, _TWO_PASSES = 4.6, 6.3  # these bring blurred dice back to a deviation of 1

_NOWHERE = np.float32(-1e9)


class Groundwork(NamedTuple):
    """Arrays over a patch."""

    ground: Layers  # the level must keep the mean of `height`; `lake` is any water's level
    dice: Array  # (2, cells) from -1 to 1
    hardness: Array  # smooth noise with a deviation of 1
    tilt: Array  # m over a cell
    rock: Array  # 1 in the hills and 0 on plains
    hilly: Array  # the share of the relief that the cell may have
    grain: Array  # m
    resolved: Array  # 0 while cells are far wider than the grain, and 1 once far narrower
    fresh: Array  # 1 while cells are too wide for creep to matter
    rim: Array  # m: the lowest that a cell beside a lake may be
    is_wet: Array
    is_pinned: Array  # holds a stream of the levels above


def set_out(patch: Patch, parents: Layers, near: Valleys, folds: Array | float) -> Groundwork:
    """`folds` adds to the bumps, whose own deviation is 1."""
    cell_m, dice = patch.cell_m, white_noise(patch.seed, patch.points)
    lumps, hardness = _ONE_PASS * patch.blur(dice[0]), _TWO_PASSES * patch.blur(dice[1], 2)
    grain = _RIDGE_GRAIN_M * np.square(1 - parents.rounding) + _ICE_GRAIN_M * parents.ice
    grain += _PLATEAU_GRAIN_M
    resolved = 1 / (1 + np.square(cell_m / grain))
    tilt = patch.tilt(parents.height)
    gentle = 0.5 / (1 + np.square(patch.blur(tilt, 2) / (_SOIL_SLOPE * cell_m)))
    soil = np.maximum(np.maximum(parents.rounding, parents.ice / 2), gentle)
    fresh = cell_m / (cell_m + _CREEP_M + _SOIL_CREEP_M * soil)
    bumps = (lumps + folds).clip(-3, 3)

    district = cell_m / (cell_m + _DISTRICT_M)
    # Wide cells leave the edge of a plain open to basins and outliers.
    upland = ((2 - district) * parents.upland).clip(-4, 4)
    upland = np.minimum(upland, near.upland) + _EDGE_CELLS * bumps
    rock = smoothstep(upland, -0.5, 0.5)
    scatter = (_RELIEF_SCATTER + _HILL_SCATTER * parents.rounding) * district
    relief = parents.relief * (1 + scatter * (bumps + hardness)).clip(0.2, 1.6)
    relief = np.minimum(relief, _MOST_RELIEF_M)
    plain = _PLAIN_RELIEF_M / (relief + _PLAIN_RELIEF_M / _PLAIN_RELIEF)
    hilly = plain + (1 - plain) * rock
    size = _MASSIFS + (_KNOLLS - _MASSIFS) * resolved
    sea_hills = np.minimum(_SEA_HILLS * parents.depth, _SEA_HILLS_M)
    sea_hills *= cell_m / (cell_m + _SEA_HILL_WIDTH_M)
    rounder = _ROUNDING_SCATTER * district * hardness * (0.3 + parents.rounding)
    ground = parents._replace(
        height=parents.height + bumps * relief * size * fresh * hilly,
        depth=parents.depth + sea_hills * lumps,
        relief=relief,
        riverside=np.maximum(parents.riverside, near.riverside),
        upland=upland,
        rounding=(parents.rounding + rounder).clip(0, 1),
    )

    ragged = np.maximum(rock, cell_m / (cell_m + _BEACH_M))
    ground, rim, is_wet = _flooded(patch, parents, ground, near, tilt, lumps * ragged)
    is_pinned = (near.distance < _PINNED_CELLS * cell_m) & ~is_wet
    return Groundwork(
        ground,
        dice[2:],
        hardness,
        tilt,
        rock,
        hilly,
        grain,
        resolved,
        fresh,
        rim,
        is_wet,
        is_pinned,
    )


def _flooded(
    patch: Patch, parents: Layers, ground: Layers, near: Valleys, tilt: Array, bays: Array
) -> tuple[Layers, Array, Array]:
    """The ground with its shores moved and its new lakes, the lakes' rim, and the wet cells."""
    level, may_flood = np.maximum(parents.lake, 0), parents.lake >= 0
    cell_m, over = patch.cell_m, parents.height - abs(parents.lake)
    # Only beside a shore may a bump make a bay or an islet.
    height = np.maximum(ground.height, parents.height - 0.6 * over)
    if (over <= 0).any():
        land = patch.blur((over > 0).astype(np.float32), 2)
        height = np.where(over > 0, height, parents.height)
        height += _SHORE_CELLS * bays * np.minimum(tilt, 2 * parents.offing) * 4 * land * (1 - land)
    height = np.where(near.level < 0, np.minimum(height, near.ceiling), height)
    # A stream above the water keeps its banks, a little way out from the shore.
    is_levee = (near.distance < _PINNED_CELLS * cell_m) & (near.level > level + 0.01)
    is_levee &= over > -tilt / 2
    is_wet = (height <= level) & may_flood & ~is_levee

    mouths = np.flatnonzero((near.mouth < _MOUTH_CELLS) & may_flood)
    height[mouths] = np.minimum(height[mouths], level[mouths] - 0.3 * tilt[mouths] - 1e-3)
    is_wet[mouths] = True

    pools = np.flatnonzero((near.pool > 0) & ~is_wet & (parents.height > 0))
    level[pools], is_wet[pools] = near.pool[pools], True
    ground.depth[pools] = ground.offing[pools] = _POOL_SLOPE * cell_m
    height[pools] = level[pools] - ground.offing[pools]

    rim = np.minimum(abs(parents.lake) + _BANK_M, near.ceiling)
    rim = np.where((parents.lake != 0) & ~is_wet, rim, _NOWHERE)
    return ground._replace(height=height, lake=level), rim, is_wet
