"""The sea level that floods a given share of the surface."""

import numpy as np

from worldgen.core.fields.terrain import ELEVATION, SUBSIDED_HEIGHT
from worldgen.core.params import Params, param
from worldgen.core.stage import stage
from worldgen.sphere.geometry import Array
from worldgen.sphere.grid import Grid


class SeaParams(Params):
    """The oceans."""

    water_fraction: float = param(0.71, ge=0, le=1, help="Share of the surface under the sea.")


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
    if not area.sum(where=sea) <= wanted <= area.sum(where=heights <= high):
        high, sea = np.inf, np.zeros_like(sea)
    doubtful = np.flatnonzero(~sea & (heights <= high))
    doubtful = doubtful[np.argsort(heights[doubtful], kind="stable")]
    middles = area.sum(where=sea) + np.cumsum(area[doubtful]) - area[doubtful] / 2
    flooded = int(np.searchsorted(middles, wanted))
    sea[doubtful[:flooded]] = True
    return float(heights[doubtful[max(flooded - 1, 0)]]), sea.reshape(height.shape)


def flood(grid: Grid, height: Array, water_fraction: float) -> Array:
    """Heights above the sea that covers `water_fraction` of the surface."""
    level, sea = shore(grid, height, water_fraction)
    return keep_shore(height - np.float32(level), sea)


def keep_shore(elevation: Array, sea: Array) -> Array:
    """Hold each cell on its side of the shore, so firmly that rounding can't move it across."""
    return np.where(sea, np.minimum(elevation, 0), np.maximum(elevation, ELEVATION.step or 0))


def _bracket(heights: Array, area: Array, share: float) -> tuple[float, float]:
    """Heights that very likely lie either side of the level, so that few cells need sorting."""
    sample = np.random.default_rng(0).integers(heights.size, size=20_000)
    sample = sample[np.argsort(heights[sample])]
    below = np.cumsum(area[sample]) / area[sample].sum()
    low, high = np.interp([share - 0.015, share + 0.015], below, heights[sample], -np.inf, np.inf)
    return low, high
