"""Heights as whole greys, on one scale for all that a world exports."""

from math import ceil
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.export.output import Description

# Room for the summits and trenches that a cell's mean height hides.
_HIGHER, _HIGHER_M, _DEEPER_M = 1.5, 2000, 1500


class Greys(NamedTuple):
    """The shore lies exactly on a grey, and rounding never moves a pixel across it."""

    white: int
    sea_grey: int  # the lightest grey of the sea, which stands for 0 m
    land_grey: int  # the darkest grey of the land
    min_m: float  # black
    max_m: float  # white

    def of(self, heights: Array) -> Array:
        land_steps = self.white - self.land_grey + 1
        above = np.clip(np.rint(heights * (land_steps / self.max_m)), 1, land_steps)
        below = np.clip(np.rint(heights * (self.sea_grey / self.min_m)), 0, self.sea_grey)
        greys = np.where(heights > 0, self.land_grey - 1 + above, self.sea_grey - below)
        return greys.astype(np.min_scalar_type(self.white))

    def described(self) -> Description:
        return {"bits": self.white.bit_length(), **self._asdict()}


def greys_for(elevation: Array, preset: str | None = None, detail: bool = False) -> Greys:
    depth, peak = max(-float(elevation.min()), 1), max(float(elevation.max()), 1)
    if detail:
        depth, peak = depth + _DEEPER_M, _HIGHER * peak + _HIGHER_M
    if preset == "azgaar":
        return Greys(255, 33, 51, -depth, peak)
    if preset == "unreal":
        # Grey 32768 is Z = 0 there, and a grey is 1/128 cm at a Z scale of 1.
        step, sea_grey = ceil(max(depth, peak) / 32767 * 12800) / 12800, 32768
    else:
        step = ceil((depth + peak) / 65534 * 10000) / 10000
        sea_grey = ceil(depth / step)
    black, white = (round((grey - sea_grey) * step, 6) for grey in (0, 65535))
    return Greys(65535, sea_grey, sea_grey + 1, black, white)
