"""Where the world's rivers end on the zoom's ground."""

import numpy as np

from worldgen.compute.arrays import Indices, Points
from worldgen.core.summits import cell_centres
from worldgen.dataset import Dataset
from worldgen.sphere.geometry import cross, length, normalised
from worldgen.sphere.grid import Grid
from worldgen.surface.zoom import reaches as reach
from worldgen.surface.zoom.noise import Scale, white_noise

_DELTA_KM2 = 1e5  # a river that drains so much has an even chance of a delta
_DELTA_M = 14_000.0  # the longest arm
_ARMS = -1.5, -0.6, 0.5, 1.3  # tangents of their angles to the river
_TIP = -0.3  # the level at which an arm ends, as a share of the mouth's
_ARM_SHARE = 0.12  # of the flow


def river_mouths(world: Dataset, cells: Indices) -> Points:
    """The mouths of the rivers whose last land cells these are.

    A mouth lies halfway to the next cell downstream. A closed basin ends at its cell's centre.
    """
    grid, below = Grid(world.resolution), world["downstream"].ravel()[cells]
    ends = cell_centres(grid, np.where(below < 0, cells, below))
    return normalised(cell_centres(grid, cells) + ends)


def with_deltas(last: reach.Reaches, scale: Scale) -> reach.Reaches:
    """The reaches that run from the mouths into the sea, and the arms of the deltas among them.

    The arms keep just above the sea, so the finer levels build land under them.
    """
    apex, area = reach.nodes(last, reach.START).astype(float, order="C"), last[:, reach.AREA]
    chance = white_noise(scale.seed, apex)
    is_delta = (abs(chance[0]) < area / (area + _DELTA_KM2)) & (last[:, reach.LEVEL] > 0)
    apex, trunks = apex[:, is_delta], last[is_delta]
    chord = reach.nodes(trunks, reach.END) - apex
    chord *= np.minimum(0.6, _DELTA_M / scale.radius_m / length(chord))
    trunks[:, reach.KIND] = reach.MEANDERED  # or the arms would wind across one another
    level = reach.ends(trunks, reach.LEVEL)
    level[1], reach.ends(trunks, reach.GORGE)[1] = _TIP * abs(level[0]), 0
    arms = []
    for tangent, own in zip(_ARMS, chance[:, is_delta], strict=True):
        heading, arm = normalised(chord + (tangent + 0.2 * own) * cross(apex, chord)), trunks.copy()
        tip = apex + heading * length(chord) * (0.8 + 0.2 * own)
        reach.nodes(arm, reach.END)[:] = normalised(tip)
        reach.nodes(arm, reach.END_HEADING)[:] = heading
        arm[:, [reach.DISCHARGE, reach.AREA]] *= _ARM_SHARE
        arms.append(arm)
    trunks[:, reach.DISCHARGE] *= 1 - _ARM_SHARE * len(_ARMS)
    reach.nodes(trunks, reach.END)[:] = normalised(apex + 1.2 * chord)
    return np.concatenate([last[~is_delta], trunks, *arms])
