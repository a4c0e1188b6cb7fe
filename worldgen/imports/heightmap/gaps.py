"""What a map leaves out: pixels with no data, and the depth of a flat sea."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.imports.heightmap.layout import Raster
from worldgen.sphere.distance import distance_transform
from worldgen.sphere.grid import Grid

_SMALLEST_SEA = 0.01  # share of the planet
_POLDERS = 0.05  # less of a map than this below sea level is low land, not a charted sea floor

# A plain shelf, slope and abyss, by degrees of arc from the coast.
_FLOOR_DEGREES, _FLOOR_M = (0, 0.8, 1.4, 3, 6, 12), (-10, -150, -1200, -3200, -4000, -4400)


def fill_gaps(raster: Raster) -> Array:
    """No-data is sea if it outweighs the map's own sea, and is otherwise filled from its rim."""
    missing = np.isnan(raster.values)
    if not missing.any():
        return raster.values
    weights = np.cos(np.radians(raster.lat))
    gaps, sea = (np.average(m.mean(axis=1), weights=weights) for m in (missing, raster.values <= 0))
    if gaps <= max(sea, _SMALLEST_SEA):
        return _inpainted(raster.values)
    if sea < _POLDERS * (1 - gaps):
        return np.fmax(raster.values, 0)
    depths = _inpainted(np.where(raster.values > 0, np.nan, raster.values))
    return np.where(missing, depths, raster.values)


def with_sea_floor(grid: Grid, height: Array) -> Array:
    """Give depth to a sea that has none, as on a map of land alone."""
    sea = height <= 0
    if height.min() < 0 or not sea.any():
        return height
    degrees = np.degrees(distance_transform(grid, ~sea).distance)
    return np.where(sea, np.interp(degrees, _FLOOR_DEGREES, _FLOOR_M).astype(np.float32), height)


def _inpainted(values: Array) -> Array:
    """Fill each gap from a copy of half the size, itself filled likewise (pull-push)."""
    row, column = np.nonzero(np.isnan(values))
    if not row.size:
        return values
    rows, columns = values.shape
    padded = np.pad(values, ((0, rows % 2), (0, columns % 2)), constant_values=np.nan)
    quarters = [padded[y::2, x::2] for y in (0, 1) for x in (0, 1)]
    known = sum((~np.isnan(quarter)).astype(np.float32) for quarter in quarters)
    with np.errstate(invalid="ignore"):
        half = _inpainted(np.asarray(sum(map(np.nan_to_num, quarters)) / known))
    near_y, far_y = row // 2, np.clip(row // 2 + row % 2 * 2 - 1, 0, len(half) - 1)
    near_x, far_x = column // 2, (column // 2 + column % 2 * 2 - 1) % half.shape[1]
    near, far = (0.75 * half[y, near_x] + 0.25 * half[y, far_x] for y in (near_y, far_y))
    values[row, column] = 0.75 * near + 0.25 * far
    return values
