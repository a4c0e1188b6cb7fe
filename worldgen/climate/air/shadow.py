"""Orographic rain and rain shadows, by backward advection over the relief."""

import numpy as np

from worldgen.climate.downscaling import Downscaling
from worldgen.compute.arrays import Array
from worldgen.sphere.grid import locate
from worldgen.sphere.interpolate import Interpolator


def climb(
    height: Interpolator, points: Array, flow: Array, radius_km: float, rules: Downscaling
) -> Array:
    """How far the air at `points` has lately risen over `height`; below zero where it sinks.

    `flow` is Cartesian, `(3, months, points)`.
    """
    speed = np.sqrt((flow * flow).sum(axis=0) + rules.strong_wind**2)
    step = flow * (rules.upwind_step_km / radius_km / speed)

    def ground(steps: float) -> Array:
        return height.linear(locate(points[:, None] + steps * step))

    ahead = (1 - rules.look_ahead) * height.linear(locate(points)) + rules.look_ahead * ground(1)
    return ahead - sum(share * ground(-steps) for steps, share in enumerate(rules.upwind_memory, 1))
