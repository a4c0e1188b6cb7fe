"""Carry the drift's coarse fields to the world's grid, and add detail there block by block."""

from collections.abc import Callable

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.threads import BLOCK, over_blocks
from worldgen.sphere.calculus import smooth
from worldgen.sphere.distance import dijkstra_transform
from worldgen.sphere.grid import Grid
from worldgen.sphere.regions import outline
from worldgen.sphere.resample import Refiner
from worldgen.terrain.crust import DRIFT_GRID

STAIR_STEP_CELLS = 0.8  # a blur that just hides the coarse grid


def softened(coarse: Array, cells: float = STAIR_STEP_CELLS) -> Array:
    """A field on the drift's grid, blurred by a Gaussian whose deviation is `cells`."""
    blurred = smooth(coarse, cells * DRIFT_GRID.spacing)
    # Where cells are skewed, the blur can overshoot slightly.
    return blurred.clip(float(coarse.min()), float(coarse.max()), out=blurred)


def depth_inside(mask: Array, radius_km: float) -> Array:
    """Signed distance in km from a coarse mask's edge, positive inside it."""
    distance = dijkstra_transform(DRIFT_GRID, outline(DRIFT_GRID, mask)).distance
    distance = np.minimum(distance, np.pi) + DRIFT_GRID.spacing / 2
    return softened(np.where(mask, distance, -distance) * radius_km)


def cell_by_cell(grid: Grid, formula: Callable[..., Array], *fields: Array) -> Array:
    """Evaluate `formula(points, *values)` on the world's grid, from fields on either grid.

    It sees one block of cells at a time, so its temporaries stay in the cache.
    """
    n, points, result = grid.n, grid.points.reshape(3, -1), np.empty(grid.size, np.float32)
    sources = [f.reshape(-1) if f.shape == grid.shape else Refiner(f, n) for f in fields]

    def evaluate(top: int, bottom: int) -> None:
        cells = slice(top * n, bottom * n)
        values = (
            source.rows(top, bottom).ravel() if isinstance(source, Refiner) else source[cells]
            for source in sources
        )
        result[cells] = formula(points[:, cells], *values)

    over_blocks(evaluate, 6 * n, block=2 * BLOCK // n)
    return result.reshape(grid.shape)


def where_chosen(
    chosen: Array, formula: Callable[..., Array], points: Array, *values: Array
) -> Array:
    """A block's `formula` on the chosen cells, and zero on the rest, which then cost nothing."""
    cells, result = np.flatnonzero(chosen), np.zeros(chosen.size, np.float32)
    if cells.size:
        result[cells] = formula(points.take(cells, axis=1), *(part.take(cells) for part in values))
    return result
