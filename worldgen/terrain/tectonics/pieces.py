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
    run_ends = np.append(np.flatnonzero(pieces.ravel()[1:] != pieces.ravel()[:-1]), grid.size - 1)
    owner[pieces.ravel()[run_ends]] = plate.ravel()[run_ends]
    by_size = np.argsort(-sizes, kind="stable")
    largest = by_size[np.unique(owner[by_size], return_index=True)[1]]
    kept = np.full(count + 1, -1, np.int32)
    kept[largest] = owner[largest]
    if count == largest.size and plate.min() >= 0:
        return plate.astype(np.int32)
    return _grown_over_gaps(grid, kept.take(pieces.ravel())).reshape(plate.shape)


def _grown_over_gaps(grid: Grid, plate: Array) -> Array:
    gaps = np.flatnonzero(plate < 0)
    while gaps.size:
        plate[gaps] = plate[grid.side_neighbours[gaps]].max(axis=1)
        gaps = gaps[plate[gaps] < 0]
    return plate
