"""Wave-cut continental shelves, and the silting up of small basins cut off from the sea."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.core.fields.terrain import RAW_HEIGHT, SHELVED_HEIGHT
from worldgen.core.stage import stage
from worldgen.sphere.grid import Grid
from worldgen.sphere.regions import area_of, label_regions, region_areas
from worldgen.terrain.crust import landform_radius
from worldgen.terrain.detail import cell_by_cell
from worldgen.terrain.surface.sea_level import SeaParams, shore

SMALLEST_SEA_KM2 = 1.5e5
SILTED_M = 5.0  # the height to which a smaller one fills
SHELF_BREAK_M = 140.0  # where waves planed the margin at the lowest sea level
PLANED_M = 1.3 * SHELF_BREAK_M  # floor up to about this deep is drawn up onto the shelf
UNPLANED_M = (SHELF_BREAK_M, 5 * SHELF_BREAK_M)


@stage(reads=[RAW_HEIGHT], writes=[SHELVED_HEIGHT])
def shelves(grid: Grid, sea: SeaParams, radius_km: float, raw_height: Array) -> Array:
    """Find a provisional sea level, plane the shelves at it, and silt up pockets of sea."""
    smallest = SMALLEST_SEA_KM2 / landform_radius(radius_km) ** 2
    level, wet = shore(grid, raw_height, sea.shaping_fraction)
    # The water that the pockets would have held stands in the open sea instead.
    displaced = area_of(grid, _small_basins(grid, wet, smallest)) / (4 * np.pi)
    level, wet = shore(grid, raw_height, min(sea.shaping_fraction + displaced, 1))

    def shaped(_points: Array, raw: Array, is_small_basin: Array) -> Array:
        height = raw - level
        depth = planed(np.maximum(-height, 0))
        return np.where(height > 0, height, np.where(is_small_basin, SILTED_M, -depth))

    return cell_by_cell(grid, shaped, raw_height, _small_basins(grid, wet, smallest))


def planed(depth: Array) -> Array:
    """Depths in m, once waves have cut a shelf."""
    shelf = SHELF_BREAK_M * np.tanh(depth / PLANED_M)
    return shelf + (depth - shelf) * smoothstep(depth, *UNPLANED_M)


def _small_basins(grid: Grid, wet: Array, smallest: float) -> Array:
    """The bodies of water too small to be seas, except for the largest."""
    labels, count = label_regions(grid, wet)
    areas = region_areas(grid, labels, count)
    return np.append(areas < min(smallest, areas.max(initial=0)), False).take(labels)
