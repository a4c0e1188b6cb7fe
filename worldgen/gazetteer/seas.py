"""Oceans, seas, gulfs, bays and straits.

Each is the largest disc that fits in some stretch of water. Its kind comes from the disc's size,
and from what lies round it: rays from a gulf meet land on all sides but one.
"""

from collections.abc import Iterator
from math import radians
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.gazetteer.feature import Area, Feature
from worldgen.gazetteer.search_grid import SearchGrid
from worldgen.sphere.geometry import dot, east_north, length

_ISLET_DEG, _ISLAND_DEG = 0.9, 6  # land narrower than this bounds no sea, or no ocean
_OCEAN_DEG = 10, 35  # the least radius of an ocean, and the most that counts
_OCEAN_GAP_DEG = 16  # between two oceans' discs
_MOST_OCEANS = 7
_SEA_DEG = 2.4, 14  # the least and most radius of a sea
_GULF_DEG = 0.9  # its least radius; what is smaller is a bay
_SEA_MARGIN_DEG = 5  # the farthest that a sea reaches past its disc
_RAYS = 16
_RAY_STEPS = np.linspace(1.1, 3.2, 8)  # in radii
_SEA_ENCLOSED, _GULF_ENCLOSED = 0.55, 0.68  # shares of the rays that meet land
_TRENCH_M, _TRENCH_BELOW_M = -6000, 700  # its depth, and how far under the floor around


class _Disc(NamedTuple):
    kind: str
    cell: int
    radius: float


def waters(search: SearchGrid) -> list[Feature]:
    """Every body of salt water, from the largest."""
    widths = search.land_mass_deg
    oceans = list(_oceans(search, widths > _ISLAND_DEG))
    discs = oceans + sorted(_seas(search, widths > _ISLET_DEG, oceans), key=lambda d: -d.radius)
    if not discs:
        return []
    labels = np.full(search.grid.size, -1, np.int32)
    centres = search.points[:, [disc.cell for disc in discs]]
    labels[[disc.cell for disc in discs]] = range(len(discs))
    # Seas and bays grow a little past their discs first, and then oceans fill the rest.
    is_ocean = np.arange(len(discs)) < len(oceans)
    radii = np.array([disc.radius for disc in discs])
    steps = 1 + (radii + np.minimum(radii, radians(_SEA_MARGIN_DEG))) / search.grid.spacing
    labels = search.dilated(labels, ~search.land, np.where(is_ocean, 0, steps))
    labels = search.dilated(labels, ~search.land, np.where(is_ocean, np.inf, 0))
    areas_km2 = search.widths(labels) ** 2 * search.world.radius_km**2
    labels = labels.reshape(search.grid.shape)
    return [
        Feature(
            kind, centres[:, k], 2 * radius, Area(labels, k), figures={"area_km2": areas_km2[k]}
        )
        for k, (kind, _, radius) in enumerate(discs)
    ]


def trenches(search: SearchGrid) -> Iterator[Feature]:
    floor = search.smooth(np.minimum(search.height, -4000), 2.5)
    deep = (search.height < _TRENCH_M) & (search.height < floor - _TRENCH_BELOW_M)
    labels = search.components(search.smooth(deep, 0.6) > 0.15)
    return search.features("trench", labels, least_deg=2.5)


def _oceans(search: SearchGrid, land: Array) -> Iterator[_Disc]:
    cells = np.flatnonzero(~search.land)
    # Broad means are steadier than the farthest point from land, which any islet moves.
    clearance = search.distance_inside(~land, 2)[cells]
    least, most = np.radians(_OCEAN_DEG)
    cells, clearance = cells[clearance > least], clearance[clearance > least]
    for _ in range(_MOST_OCEANS):
        if not cells.size:
            return
        cell, radii = cells[clearance.argmax()], np.minimum(clearance, most)
        yield _Disc("ocean", cell, float(radii.max()))
        apart = radii + radii.max() + radians(_OCEAN_GAP_DEG)
        is_clear = dot(search.points.take(cells, 1), search.points[:, cell]) < np.cos(apart)
        cells, clearance = cells[is_clear], clearance[is_clear]


def _seas(search: SearchGrid, land: Array, oceans: list[_Disc]) -> Iterator[_Disc]:
    if not land.any():
        return
    clearance, shore = search.nearest(land, _SEA_DEG[1] + 1)
    cells = _medial_axis(search, clearance, shore)
    radius, points = clearance[cells], search.points[:, cells]
    kinds, enclosed = _kinds(search, land, clearance, cells)
    is_free = kinds != ""
    for ocean in oceans:
        is_free &= dot(points, search.points[:, ocean.cell]) < np.cos(ocean.radius + radius / 2)
    body = search.components(~search.land)[cells]
    left = np.argsort(-radius * enclosed**2, kind="stable")
    left = left[is_free[left]]
    while left.size:
        best, left = left[0], left[1:]
        yield _Disc(str(kinds[best]), cells[best], float(radius[best]))
        # A much smaller water may open off this one, but one of its own size is part of it.
        radii = radius[left]
        alike = np.minimum(radii, radius[best]) / np.maximum(radii, radius[best])
        apart = (1 + 1.6 * alike) * (radii + radius[best])
        is_apart = dot(points.take(left, 1), points[:, best]) < np.cos(apart)
        left = left[is_apart | (body[left] != body[best])]


def _medial_axis(search: SearchGrid, clearance: Array, shore: Array) -> Array:
    """The cells whose neighbours are nearest to another shore than they are."""
    cells = np.flatnonzero(~search.land & (clearance < radians(_SEA_DEG[1])))
    own, beside = search.points.take(shore[cells], 1), search.neighbours[cells, :2].T
    across = (length(search.points.take(shore[each], 1) - own) for each in beside)
    return cells[np.maximum(*across) > np.maximum(clearance[cells], 1.5 * search.grid.spacing)]


def _kinds(search: SearchGrid, land: Array, clearance: Array, cells: Array) -> tuple[Array, Array]:
    """What each cell's disc would be, if anything, and the share of its rays that meet land."""
    points, radius = search.points[:, cells], clearance[cells]
    east, north = east_north(points)
    turn = np.arange(_RAYS, dtype=np.float32)[:, None, None] * np.float32(2 * np.pi / _RAYS)
    rays = (east * np.cos(turn) + north * np.sin(turn)).swapaxes(0, 1) * radius
    is_open = np.ones((_RAYS, cells.size), bool)
    for step in _RAY_STEPS.tolist():
        ends = search.grid.cells_of(points[:, None] + step * rays)
        is_open &= ~land[ends]
    enclosed, degrees = 1 - is_open.mean(axis=0), np.degrees(radius)
    mouths = (is_open & ~np.roll(is_open, 1, axis=0)).sum(axis=0)
    widens = is_open & (clearance[ends] > 1.5 * radius)
    is_strait = (mouths == 2) & (widens & np.roll(widens, _RAYS // 2, axis=0)).any(axis=0)
    is_inlet = (enclosed >= _GULF_ENCLOSED) & (mouths == 1)
    is_landlocked = (mouths == 0) | (enclosed > 0.85)
    kinds = {
        "strait": is_strait & (degrees < _SEA_DEG[0]) & (enclosed > 0.4),
        "gulf": is_inlet & (degrees >= _GULF_DEG) & (degrees < 1.5 * _SEA_DEG[0]),
        "sea": np.where(degrees >= _SEA_DEG[0], enclosed >= _SEA_ENCLOSED, False)
        | (is_landlocked & (degrees >= 1.5 * _GULF_DEG)),
        "bay": (is_inlet | is_landlocked) & (degrees < 1.5 * _GULF_DEG),
    }
    return np.select(list(kinds.values()), list(kinds), ""), enclosed
