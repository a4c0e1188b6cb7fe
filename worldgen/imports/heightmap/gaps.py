"""Fill what a map leaves out: pixels with no data, and the depth of a flat sea."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.sphere.distance import distance_transform
from worldgen.sphere.grid import Grid

_SMALLEST_SEA = 0.01  # share of the planet
# Less of a map than this below sea level is low land, not a charted sea floor.
_LOW_LAND_SHARE = 0.05
FLAT_SEA_M = 0.5  # a sea that is no deeper than this has no depth
_FLAT_SHARE = 0.75  # of the sea; the rest may be a Dead Sea or a Caspian

# A plain shelf, slope and abyss, by degrees of arc from the coast.
_FLOOR_DEGREES, _FLOOR_M = (0, 0.8, 1.4, 3, 6, 12), (-10, -150, -1200, -3200, -4000, -4400)


def fill_gaps(values: Array, lat: Array) -> None:
    """No-data is sea if it outweighs the map's own sea, and is otherwise filled from its rim."""
    gaps = _share(np.isnan(values), lat)
    if gaps > max(_share(values <= 0, lat), _SMALLEST_SEA):
        fill_with_sea(values, lat)
    elif gaps:
        _inpaint(values)


def fill_with_sea(values: Array, lat: Array) -> None:
    """Carry the map's sea floor on into its gaps or, if it has none, leave a flat sea there."""
    missing = np.isnan(values)
    if _share(values <= 0, lat) <= _LOW_LAND_SHARE * (1 - _share(missing, lat)):
        np.fmax(values, 0, out=values)
        return
    depths = np.where(values > 0, np.float32(np.nan), values)
    _inpaint(depths)
    np.copyto(values, depths, where=missing)


def with_sea_floor(grid: Grid, height: Array, flat_sea_m: float = FLAT_SEA_M) -> Array:
    """Give depth to a sea that has none, as on a map of land alone."""
    sea = height <= 0
    if not sea.any() or (height[sea] >= -flat_sea_m).mean() < _FLAT_SHARE:
        return height
    degrees = np.degrees(distance_transform(grid, ~sea).distance)
    floor = np.interp(degrees, _FLOOR_DEGREES, _FLOOR_M).astype(np.float32)
    return np.where(sea, np.minimum(floor, height), height)


def _share(chosen: Array, lat: Array) -> float:
    return float(np.average(chosen.mean(axis=1), weights=np.cos(np.radians(lat))))


def _inpaint(values: Array) -> None:
    """Fill each gap from a copy of half the size, itself filled likewise (pull-push).

    It goes row by row, so that it needs little memory beyond those copies.
    """
    gapped = np.flatnonzero(np.isnan(values).any(axis=1)).tolist()
    if not gapped:
        return
    rows, columns = values.shape
    pairs = np.arange(0, columns, 2)
    half = np.empty(((rows + 1) // 2, pairs.size), np.float32)
    with np.errstate(invalid="ignore"):
        for y, row in enumerate(half):
            two = values[2 * y : 2 * y + 2]
            known = np.add.reduceat((~np.isnan(two)).sum(axis=0), pairs)
            row[:] = np.add.reduceat(np.nansum(two, axis=0), pairs) / known
    _inpaint(half)
    for y in gapped:
        x = np.flatnonzero(np.isnan(values[y]))
        line = 0.75 * half[y // 2] + 0.25 * half[min(max(y // 2 + y % 2 * 2 - 1, 0), len(half) - 1)]
        values[y, x] = 0.75 * line[x // 2] + 0.25 * line[(x // 2 + x % 2 * 2 - 1) % pairs.size]
