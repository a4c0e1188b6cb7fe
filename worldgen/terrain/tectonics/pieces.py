"""Keep every plate in one piece."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.sphere.grid import Grid
from worldgen.sphere.regions import label_regions, region_areas
from worldgen.terrain.crust import DRIFT_GRID


def in_one_piece(plate: Array, grid: Grid = DRIFT_GRID) -> Array:
    """Each plate keeps its largest piece. Its neighbours take the rest, and cells marked -1."""
    pieces, count = label_regions(grid, plate)
    sizes, owner = region_areas(grid, pieces, count), np.empty(count + 1, np.int32)
    starts = np.flatnonzero(np.append(True, pieces.ravel()[1:] != pieces.ravel()[:-1]))
    runs = pieces.take(starts)
    owner[runs] = plate.take(starts)
    by_size = np.argsort(-sizes, kind="stable")
    largest = by_size[np.unique(owner[by_size], return_index=True)[1]]
    kept = np.full(count + 1, -1, np.int32)
    kept[largest] = owner[largest]
    grown = np.repeat(kept.take(runs), np.diff(starts, append=grid.size))
    gaps = np.flatnonzero(grown < 0)
    while gaps.size:
        grown[gaps] = grown.take(grid.neighbours.take(gaps, axis=0).T[:4]).max(axis=0)
        gaps = gaps[grown.take(gaps) < 0]
    return grown.reshape(plate.shape)
