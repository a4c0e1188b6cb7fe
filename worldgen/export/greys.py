"""Heights as whole greys, on a scale that fits the export."""

from math import ceil, floor
from pathlib import Path
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import CellValues, PointValues, Raster
from worldgen.compute.threads import BLOCK, over_blocks
from worldgen.core.errors import WorldgenError
from worldgen.dataset import Dataset
from worldgen.export.output import Description
from worldgen.export.request import ForEngine, Heights
from worldgen.raster.frame import Frame
from worldgen.surface.base import Patch
from worldgen.surface.heights import ice_surface

# A grey is a whole number of steps, so that the scale's figures are round.
_STEPS_PER_M, _UNREAL_STEPS_PER_M = 10_000, 12_800
_WHITE = 65535


class Greys(NamedTuple):
    """The shore lies exactly on a grey, and rounding never moves a pixel across it.

    If the scale does not reach 0 m, then the shore's greys lie past one of its ends.
    """

    white: int
    sea_grey: int  # the lightest grey of the sea, which stands for 0 m
    land_grey: int  # the darkest grey of the land
    min_m: float  # black
    max_m: float  # white

    def of(self, heights: Raster) -> Raster:
        greys = np.empty(heights.shape, np.min_scalar_type(self.white))
        up_m = down_m = (self.max_m - self.min_m) / self.white
        if self.land_grey > self.sea_grey + 1:  # each side has its own scale
            up_m, down_m = (
                self.max_m / (self.white - self.land_grey + 1),
                -self.min_m / self.sea_grey,
            )

        def encode(top: int, bottom: int) -> None:
            part = heights[top:bottom].astype(float)
            land = self.land_grey - 1 + np.maximum(np.rint(part / up_m), 1)
            sea = self.sea_grey + np.rint(part / down_m)
            greys[top:bottom] = np.where(part > 0, land, sea).clip(0, self.white)

        over_blocks(encode, len(heights), block=max(BLOCK * len(heights) // heights.size, 1))
        return greys

    def described(self) -> Description:
        return {"bits": self.white.bit_length(), **self._asdict()}


def greys_between(low_m: float, high_m: float, preset: str | None = None) -> Greys:
    """A scale that holds these heights, with little to spare."""
    if preset == "azgaar":
        return Greys(255, 33, 51, min(low_m, -1), max(high_m, 1))
    step = ceil(max(high_m - low_m, 1) / (_WHITE - 1) * _STEPS_PER_M) / _STEPS_PER_M
    return _even(step, ceil(-low_m / step))


def planet_greys(elevation: CellValues, preset: str | None = None) -> Greys:
    """A scale for a whole planet's cells. Unreal's has the sea's level at its Z of 0."""
    depth, peak = max(-float(elevation.min()), 1), max(float(elevation.max()), 1)
    if preset == "unreal":
        steps = ceil(max(depth, peak) / 32767 * _UNREAL_STEPS_PER_M)
        return _even(steps / _UNREAL_STEPS_PER_M, 32768)
    return greys_between(-depth, peak, preset)


def _even(step_m: float, sea_grey: int) -> Greys:
    black, white = (round((grey - sea_grey) * step_m, 6) for grey in (0, _WHITE))
    return Greys(_WHITE, sea_grey, sea_grey + 1, black, white)


class HeightScale:
    """Finds the one scale of an export's tiles, which a heightmap and its textures share."""

    def __init__(self, world: Dataset, request: ForEngine) -> None:
        self._world, self._request = world, request
        self._extremes: list[float] = []

    def ground_and_water(self, patch: Patch) -> tuple[PointValues, PointValues]:
        """A block's heights, and those of the water on it. The scale will hold both."""
        ground, water = (patch.heights(ice=self._request.ice, water=wet) for wet in (False, True))
        self._extremes += [float(ground[1:-1, 1:-1].min()), float(water[1:-1, 1:-1].max())]
        return ground, water

    def greys(self) -> Greys:
        """Once every block, each with a margin of one pixel, has been seen."""
        request, low, high = self._request, min(self._extremes), max(self._extremes)
        if wanted := request.height_range:
            if low < wanted[0] or high > wanted[1]:
                raise WorldgenError(
                    f"This ground and its water run from {floor(low)} to {ceil(high)} m, which "
                    f"--height-range={wanted[0]:g},{wanted[1]:g} does not hold. Widen it."
                )
            return greys_between(*wanted, request.preset)
        if request.size_km or request.detail:
            return greys_between(low, high, request.preset)
        return planet_greys(cell_heights(self._world, request), request.preset)


def cell_heights(world: Dataset, request: Heights) -> CellValues:
    return ice_surface(world) if request.ice else world["elevation"]


def set_aside(path: Path, heights: Raster) -> None:
    """Keep a tile's heights in its unfinished file, until the scale is known."""
    path.write_bytes(heights.astype(np.float32, copy=False).data)


def taken_back(path: Path, frame: Frame) -> Raster:
    return np.fromfile(path, np.float32).reshape(frame.shape)
