"""Where the world's great rivers meet the sea: a delta's arms, or an estuary."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.sphere.geometry import cross, length, normalised
from worldgen.sphere.grid import Grid
from worldgen.zoom.levels import reaches as reach
from worldgen.zoom.levels.dice import white_noise

_DELTA_M3_S = 1500.0  # a river of this flow has an even chance of a delta
_DELTA_FALL_M = 60.0  # a steeper last reach builds none
_ARMS = (-1.0, -0.45, 0.5, 1.1)  # tangents of their angles to the river
_ARM_SHARE = 0.12  # of the flow
_ESTUARY_M = 40.0  # the deepest that the sea has drowned a valley


def with_mouths(reaches: Array, elevation: Array, seed: int) -> tuple[Array, Array]:
    """The reaches with their mouths reshaped and the deltas' arms added, and the deltas' cells."""
    grid = Grid(elevation.shape[-1])
    last = np.flatnonzero((reaches[:, reach.IS_MOUTH] > 0) & (reaches[:, reach.END_LEVEL] <= 0))
    apex, end = (reaches[last, at : at + 3].T.copy() for at in (reach.START, reach.END))
    level, flow = reaches[last, reach.START_LEVEL], reaches[last, reach.DISCHARGE]
    is_delta = abs(white_noise(seed, apex)[0]) < flow**2 / (flow**2 + _DELTA_M3_S**2) * 0.8
    is_delta &= (level > 0) & (level < _DELTA_FALL_M)
    # A stream above the sea's level keeps its banks dry, and one below it floods its valley.
    drowned = np.minimum(reaches[last, reach.END_LEVEL], -level.clip(0, _ESTUARY_M))
    reaches[last, reach.END_LEVEL] = np.where(is_delta, 0, drowned)

    last, apex, chord = last[is_delta], apex[:, is_delta], (end - apex)[:, is_delta]
    arms, taken = [], np.zeros(last.size, np.float32)
    for tangent in _ARMS:
        heading = normalised(chord + tangent * cross(apex, chord))
        tip = normalised(apex + heading * length(chord))
        is_at_sea = elevation.ravel()[grid.cells_of(tip)] <= 0
        arm = reaches[last]
        arm[:, reach.END : reach.END + 3] = tip.T
        arm[:, reach.END_HEADING : reach.END_HEADING + 3] = heading.T
        arm[:, reach.DISCHARGE] *= _ARM_SHARE
        arms.append(arm[is_at_sea])
        taken += _ARM_SHARE * is_at_sea
    reaches[last, reach.DISCHARGE] *= 1 - taken
    return np.concatenate([reaches, *arms]), grid.cells_of(apex + chord)
