"""Cut river beds into a raster, so that no river has to climb."""

from collections.abc import Callable
from math import ceil, floor, sqrt

import numpy as np

from worldgen.compute.arrays import Array, Raster
from worldgen.compute.jit import kernel
from worldgen.core.fields.terrain import ELEVATION
from worldgen.dataset import Dataset
from worldgen.raster.frame import Block, Frame
from worldgen.sphere.geometry import from_lat_lon, length, normalised
from worldgen.sphere.grid import Grid
from worldgen.sphere.interpolate import interpolate

_FLOOR_PIXELS = 0.75  # half the narrowest bed whose pixels still join up
_FLOOR_CELLS, _BANK_CELLS = 0.05, 0.6


class Gorges:
    """A bed follows its river's line, at the lowest that the ground or the water has yet been.

    It is worked out for the whole frame, so that tiles agree along their edges.
    """

    def __init__(self, world: Dataset, frame: Frame, ground: Callable[[Array, Array], Array]):
        grid = Grid(world.resolution)
        points, river = _traced(world, frame, grid)
        places = np.nan_to_num(frame.places(points)) - (0.5 + 0.5j)  # from the first pixel's centre
        y, x = places.imag, places.real
        water, depth = (interpolate(world[name], points) for name in ("water_level", "lake_depth"))
        # A river crosses a lake on its surface, and a bed below the sea would move the coast.
        bed = np.minimum(ground(y.round() + 0.5, x.round() + 0.5) + depth, water)
        bed = np.maximum(bed, ELEVATION.step or 0).astype(float)
        _never_rise(np.argsort(bed), _following(points, river, grid.spacing), bed)

        cell = grid.spacing / frame.pixel
        self._floor = max(_FLOOR_PIXELS, _FLOOR_CELLS * cell)
        self._reach = self._floor + max(_BANK_CELLS * cell, 0.5)
        start = np.flatnonzero(river[:-1] == river[1:])
        reaches = np.stack([part[at] for at in (start, start + 1) for part in (y, x, bed)], axis=1)
        self._reaches = _wrapped(reaches, frame.steps[1]) if frame.wraps else reaches

    def cut(self, heights: Raster, block: Block) -> Raster:
        top, left = (span.start - block.margin for span in (block.rows, block.columns))
        cut = heights.copy()
        _carve(self._reaches, self._floor, self._reach, top, left, heights, cut)
        return cut


def _traced(world: Dataset, frame: Frame, grid: Grid) -> tuple[Array, Array]:
    """Points along the rivers, closer together than pixels, and the river that each is on."""
    counts = world["river_point_count"]
    river = np.repeat(np.arange(counts.size), counts)
    points = from_lat_lon(world["river_lat"].astype(float), world["river_lon"].astype(float))
    ahead = np.where(river == np.roll(river, -1), np.roll(points, -1, axis=1) - points, 0)
    in_view = frame.holds(frame.places(points), -2 * grid.spacing / frame.pixel)
    step = max(frame.pixel / 2, grid.spacing / 16)
    pieces = np.maximum(np.ceil(length(ahead) / step).astype(int) * in_view, 1)
    source = np.repeat(np.arange(river.size), pieces)
    along = (np.arange(source.size) - (np.cumsum(pieces) - pieces)[source]) / pieces[source]
    return normalised(points[:, source] + ahead[:, source] * along), river[source]


def _following(points: Array, river: Array, spacing: float) -> Array:
    """The next point downstream, on the main river after a tributary's last; -1 at the end."""
    from scipy.spatial import KDTree

    following, is_last = np.arange(1, river.size + 1), np.diff(river, append=-1) != 0
    following[is_last] = -1
    others = np.flatnonzero(~is_last)
    if others.size:
        ends = np.flatnonzero(is_last)
        gap, found = KDTree(points[:, others].T).query(points[:, ends].T, k=4)
        found = others[np.minimum(found, others.size - 1)]
        joins = (gap < spacing / 2) & (river[found] != river[ends, None])
        first = found[np.arange(ends.size), joins.argmax(axis=1)]
        following[ends] = np.where(joins.any(axis=1), first, -1)
    return following


def _wrapped(reaches: Array, period: int) -> Array:
    """Each reach the short way round, and again beyond either end of the map."""
    reaches[:, 4] -= np.round((reaches[:, 4] - reaches[:, 1]) / period) * period
    turn = np.array([0, period, 0, 0, period, 0])
    return np.vstack([reaches - turn, reaches, reaches + turn])


@kernel
def _never_rise(lowest_first: Array, following: Array, bed: Array) -> None:
    """Lower `bed` (m) downstream of each point. All are `(points,)`; the others hold indices."""
    for point in lowest_first:
        ahead = following[point]
        while ahead >= 0 and bed[ahead] > bed[point]:
            bed[ahead], ahead = bed[point], following[ahead]


@kernel
def _carve(
    reaches: Array, flat: float, reach: float, top: int, left: int, ground: Array, cut: Array
) -> None:
    """Lower `cut`, a copy of `ground`, `(rows, columns)` in m, whose corner is at `top`, `left`.

    A row of `reaches` is y, x and bed (m) at either end. A bed is level for `flat` pixels from its
    line, and its banks end at `reach`.
    """
    rows, columns = ground.shape
    for k in range(len(reaches)):
        y0, x0, bed0 = reaches[k, 0], reaches[k, 1], reaches[k, 2]
        dy, dx, fall = reaches[k, 3] - y0, reaches[k, 4] - x0, reaches[k, 5] - bed0
        first_y, last_y = ceil(y0 + min(dy, 0) - reach), floor(y0 + max(dy, 0) + reach)
        first_x, last_x = ceil(x0 + min(dx, 0) - reach), floor(x0 + max(dx, 0) + reach)
        for y in range(max(first_y, top), min(last_y + 1, top + rows)):
            for x in range(max(first_x, left), min(last_x + 1, left + columns)):
                along = ((y - y0) * dy + (x - x0) * dx) / (dy * dy + dx * dx + 1e-12)
                along = min(max(along, 0.0), 1.0)
                away = sqrt((y - y0 - along * dy) ** 2 + (x - x0 - along * dx) ** 2)
                bank = min(max((away - flat) / (reach - flat), 0.0), 1.0)
                here = ground[y - top, x - left]
                height = here - (here - bed0 - along * fall) * (1 - bank) ** 2
                if here > bed0 + along * fall and height < cut[y - top, x - left]:
                    cut[y - top, x - left] = height
