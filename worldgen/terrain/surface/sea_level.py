"""The sea level that floods a given share of the surface."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.fields.terrain import ELEVATION, SUBSIDED_HEIGHT
from worldgen.core.params import Params, param
from worldgen.core.stage import stage
from worldgen.sphere.grid import Grid
from worldgen.sphere.regions import area_of

SAMPLE_CELLS, SAMPLE_ERROR = 20_000, 0.015  # of a share of the surface: four deviations


class SeaParams(Params):
    """The oceans."""

    water_fraction: float = param(0.71, ge=0, le=1, help="Share of the surface under the sea.")
    original_fraction: float | None = param(
        None,
        ge=0,
        le=1,
        help="The sea's share when it shaped the continents and their shelves. Unset, it is "
        "water_fraction. Changing that on a stored world sets this.",
    )

    @property
    def shaping_fraction(self) -> float:
        return self.water_fraction if self.original_fraction is None else self.original_fraction


@stage(reads=[SUBSIDED_HEIGHT], writes=[ELEVATION])
def sea_level(grid: Grid, sea: SeaParams, subsided_height: Array) -> Array:
    """Shift heights so that the wanted share of the surface lies at or below zero."""
    return flood(grid, subsided_height, sea.water_fraction)


def shore(grid: Grid, height: Array, water_fraction: float) -> tuple[float, Array]:
    """The sea level and the mask of the sea, whose area is right to half a cell.

    Cells differ in size, so a plain quantile would flood the wrong share. Cells that tie at the
    level are flooded in index order, as far as is needed.
    """
    heights, area = height.reshape(-1), grid.cell_area.reshape(-1)
    wanted = water_fraction * 4 * np.pi
    low, high = _bracket(heights, area, water_fraction)
    sea = heights < low
    near_level, below = np.flatnonzero(~sea & (heights <= high)), area_of(grid, sea)
    if not below <= wanted <= below + area[near_level].sum():
        sea, near_level, below = np.zeros_like(sea), np.arange(grid.size), 0
    near_level = near_level[_stable_order(heights[near_level])]
    middles = below + np.cumsum(area[near_level]) - area[near_level] / 2
    flooded = int(np.searchsorted(middles, wanted))
    sea[near_level[:flooded]] = True
    return float(heights[near_level[max(flooded - 1, 0)]]), sea.reshape(height.shape)


def flood(grid: Grid, height: Array, water_fraction: float) -> Array:
    """Heights above the sea that covers `water_fraction` of the surface."""
    level, sea = shore(grid, height, water_fraction)
    return keep_shore(height - np.float32(level), sea)


def keep_shore(elevation: Array, sea: Array) -> Array:
    """Clamp sea to 0 m or below, and land to at least one step of the stored `elevation`."""
    return np.where(sea, np.minimum(elevation, 0), np.maximum(elevation, ELEVATION.step or 0))


def _stable_order(heights: Array) -> Array:
    """A stable argsort, by way of the vectorised plain sort, which is many times faster."""
    bits = (heights.astype(np.float32) + np.float32(0)).view(np.int32).astype(np.int64)
    rising = np.where(bits < 0, bits ^ 0x7FFFFFFF, bits)
    return np.sort(rising << 32 | np.arange(heights.size)) & 0xFFFFFFFF


def _bracket(heights: Array, area: Array, share: float) -> tuple[float, float]:
    """Heights that very likely lie either side of the level, so that few cells need sorting."""
    sample = np.random.default_rng(0).integers(heights.size, size=SAMPLE_CELLS)
    sample = sample[_stable_order(heights[sample])]
    below = np.cumsum(area[sample]) / area[sample].sum()
    first, last = np.searchsorted(below, [share - SAMPLE_ERROR, share + SAMPLE_ERROR])
    low = heights[sample[first]] if first else -np.inf
    return low, heights[sample[last]] if last < sample.size else np.inf
