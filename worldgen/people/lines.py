"""Ways from cell to cell, as smooth lines that stay on land or on water."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

import numpy as np

from worldgen.compute.arrays import Array, Indices, Mask, Points
from worldgen.people.geography import Geography
from worldgen.sphere.geometry import length, normalised
from worldgen.sphere.grid import locate
from worldgen.sphere.interpolate import Interpolator

_PASSES = {True: 3, False: 14}  # of smoothing, on land and on water
_JUNCTION_CELLS = 0.45  # the farthest that a junction moves
# The least share of land or of water in the four cells round a point. Any sea among them could put
# the interpolated ground under water.
_LEAST_SHARE = {True: 0.9999, False: 0.62}


def smoothed(
    land: Geography, ways: Sequence[Indices], *, on_land: bool, stops: Mapping[int, Points] = {}
) -> list[Points]:
    """A point for each cell. No line crosses a shore.

    A way that ends in a cell of `stops` ends at its point. If there are any, other ends are
    junctions, and may move.
    """
    if not ways:
        return []
    cells, breaks = np.concatenate(ways), np.cumsum([0, *map(len, ways)])
    points, ends = land.centres(cells), np.append(breaks[:-1], breaks[1:] - 1)
    inner = np.delete(np.arange(cells.size), ends)
    if stops:
        _ease_junctions(land, cells, points, ends)
        is_stop = np.isin(cells[ends], list(stops))
        places = [stops[cell] for cell in cells[ends[is_stop]].tolist()]
        points[:, ends[is_stop]] = np.reshape(places, (-1, 3)).T
    is_clear = is_amid(land, on_land=on_land)
    for turn in range(2 * _PASSES[on_land]):
        moving = inner[inner % 2 == turn % 2]  # so that each one's neighbours stand still
        before, after = points[:, moving - 1], points[:, moving + 1]
        trial = normalised(before + after + (2 if on_land else 0.5) * points[:, moving])
        is_free = is_clear(trial)
        for neighbour in (before, after):
            for share in (0.3, 0.6) if on_land else (0.4,):
                is_free &= is_clear(trial + share * (neighbour - trial))
        points[:, moving[is_free]] = trial[:, is_free]
    return [points[:, first:last] for first, last in pairwise(breaks.tolist())]


def is_amid(land: Geography, *, on_land: bool) -> Callable[[Points], Mask]:
    """A test of whether points are on land, or on water, however the cells are read."""
    medium = Interpolator((land.is_dry == on_land).astype(np.float32).reshape(land.grid.shape))

    def is_clear(points: Points) -> Mask:
        sites = locate(points)
        return (medium.linear(sites) >= _LEAST_SHARE[on_land]) & (medium.nearest(sites) > 0)

    return is_clear


def _ease_junctions(land: Geography, cells: Indices, points: Points, ends: Indices) -> None:
    """Move each inland junction to where its roads' pulls balance, as at a Fermat point.

    `ends` are the places in `cells` and `points` of each way's start, and then of each one's end.
    """
    lead = np.minimum(np.diff(ends.reshape(2, -1), axis=0)[0], 3)
    pulls = normalised(points[:, ends + np.append(lead, -lead)] - points[:, ends])
    junctions, which = np.unique(cells[ends], return_inverse=True)
    pull = np.stack([np.bincount(which, part) for part in pulls])
    is_free = land.is_dry[land.around(junctions)].all(axis=1)
    shift = _JUNCTION_CELLS * land.grid.spacing * is_free * pull / np.maximum(length(pull), 1)
    points[:, ends] = normalised(points[:, ends] + shift[:, which])


def length_km(line: Points, radius_km: float) -> float:
    return float(distances_along(line)[-1] * radius_km)


def distances_along(line: Points) -> Array:
    """In radians, from its start."""
    return np.append(0, np.cumsum(2 * np.arcsin(length(np.diff(line)) / 2)))


def resampled(line: Points, step: float) -> Points:
    """Evenly spaced points along a line, at most `step` radians apart."""
    along = distances_along(line)
    places = np.linspace(0, along[-1], int(along[-1] / step) + 2)
    return normalised(np.stack([np.interp(places, along, axis) for axis in line]))


def runs_of(values: Indices) -> list[slice]:
    """The stretches over which an array keeps one value."""
    starts = [0, *(np.flatnonzero(values[1:] != values[:-1]) + 1).tolist(), len(values)]
    return [slice(start, stop) for start, stop in pairwise(starts)]
