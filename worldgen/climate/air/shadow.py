"""Wet slopes and rain shadows, found by following the wind backwards over the relief."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.sphere.grid import locate
from worldgen.sphere.interpolate import Interpolator

_STEP_KM = 120  # in a strong wind
_STRONG_WIND = 6  # m/s
# How much the air remembers of the ground one, two and three steps upwind.
_MEMORY = (0.45, 0.33, 0.22)
_LOOK_AHEAD = 0.4  # air begins to rise before it reaches a slope


def climb(height: Interpolator, points: Array, flow: Array, radius_km: float) -> Array:
    """How far the air at `points` has lately risen over `height`; below zero where it sinks.

    `flow` is Cartesian, `(3, months, points)`.
    """
    speed = np.sqrt((flow * flow).sum(axis=0) + _STRONG_WIND**2)
    step = flow * (_STEP_KM / radius_km / speed)

    def ground(steps: float) -> Array:
        return height.linear(locate(points[:, None] + steps * step))

    ahead = (1 - _LOOK_AHEAD) * height.linear(locate(points)) + _LOOK_AHEAD * ground(1)
    return ahead - sum(share * ground(-steps) for steps, share in enumerate(_MEMORY, 1))
