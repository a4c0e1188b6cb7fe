"""Where the world's great rivers meet the sea: a delta's arms, or an estuary."""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.sphere.geometry import cross, length, normalised
from worldgen.sphere.grid import Grid
from worldgen.surface.zoom.levels import reaches as reach
from worldgen.surface.zoom.levels.dice import white_noise
from worldgen.surface.zoom.levels.layers import Layers
from worldgen.surface.zoom.levels.patch import Patch

_DELTA_M3_S = 1500.0  # a river of this flow has an even chance of a delta
_DELTA_FALL_M = 60.0  # a steeper last reach builds none
_ARMS = (-1.3, -0.5, 0.55, 1.4)  # tangents of their angles to the river
_LOBE_AT, _LOBE_RADIUS = 0.42, 0.52  # as shares of the last reach
_LOBE_M = 3.0
_LOBE_CELLS = 2.0, 12.0  # levels with so many cells to its radius build it, and the rest fray it
_ARM_LENGTH = 1.1  # beside the last reach
_ARM_SHARE = 0.12  # of the flow
_ESTUARY_M = 40.0  # the deepest that the sea has drowned a valley


class Deltas(NamedTuple):
    """Round lobes of new land."""

    centres: Array  # (3, deltas)
    radii: Array  # radians

    def build_on(self, ground: Layers, patch: Patch, radius_m: float) -> None:
        cells, points = self.radii * (radius_m / patch.cell_m), patch.points
        is_built = (cells > _LOBE_CELLS[0]) & (cells < _LOBE_CELLS[1])
        for k in np.flatnonzero(is_built & patch.is_near(self.centres, 2 * self.radii)):
            out = length(points - self.centres[:, k, None]) / self.radii[k]
            lobe = _LOBE_M * (1 - out**2)
            raised = (out < 2) & (ground.height < lobe) & (ground.lake == 0)
            ground.height[raised], ground.upland[raised] = lobe[raised], -3
            ground.relief[raised] = ground.offing[raised] = _LOBE_M


def with_mouths(reaches: Array, elevation: Array, seed: int) -> tuple[Array, Deltas]:
    """The reaches with their mouths reshaped and the deltas' arms added, and the deltas."""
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
        tip = normalised(apex + heading * length(chord) * _ARM_LENGTH)
        is_at_sea = elevation.ravel()[grid.cells_of(tip)] <= 0
        arm = reaches[last]
        arm[:, reach.END : reach.END + 3] = tip.T
        arm[:, reach.END_HEADING : reach.END_HEADING + 3] = heading.T
        arm[:, reach.START_HEADING : reach.START_HEADING + 3] = heading.T
        arm[:, reach.DISCHARGE] *= _ARM_SHARE
        arms.append(arm[is_at_sea])
        taken += _ARM_SHARE * is_at_sea
    reaches[last, reach.DISCHARGE] *= 1 - taken
    return np.concatenate([reaches, *arms]), Deltas(
        normalised(apex + _LOBE_AT * chord), _LOBE_RADIUS * length(chord)
    )
