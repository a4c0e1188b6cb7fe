"""Limits and smooth steps in float32, written so that they vectorise."""

import numpy as np
from numpy import float32

from worldgen.compute.arrays import PointValues
from worldgen.compute.jit import exact_kernel
from worldgen.compute.pointwise import unit_range


def smoothstep(values: PointValues, start: float, end: float) -> PointValues:
    """As `curves.smoothstep`, in one pass and not seven. The zoom takes dozens at every point."""
    flat = values.astype(float32, copy=False).ravel()
    return _smoothstep(flat, float(start), float(end)).reshape(values.shape)


def near_scale(cell_m: float, best_m: float) -> float:
    """A level's part in a landform that cells of `best_m` build: half as much an octave off."""
    return 2 / ((cell_m / best_m) ** 2 + (best_m / cell_m) ** 2)


@exact_kernel
def _smoothstep(values: PointValues, start: float, end: float) -> PointValues:
    found, origin, scale = np.empty_like(values), float32(start), float32(1 / (end - start))
    for i in range(values.size):
        share = unit_range((values[i] - origin) * scale)
        found[i] = share * share * (float32(3) - share - share)
    return found
