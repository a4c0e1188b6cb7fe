"""Continents, islands, capes, mountains and the land between them."""

from collections.abc import Iterator
from itertools import islice
from math import pi, radians, sqrt

import numpy as np

from worldgen.compute.arrays import Array, Indices, Mask, Points
from worldgen.compute.jit import kernel
from worldgen.gazetteer.feature import Feature
from worldgen.gazetteer.search_grid import SearchGrid
from worldgen.sphere.geometry import random_points
from worldgen.surface.barren import is_barren
from worldgen.water.gazetteer import CONTINENT_SHARE

_CONTINENT_WIDTH = sqrt(4 * pi * CONTINENT_SHARE)  # the least, in radians
_GROUPED_DEG, _GAP_DEG = 4.5, 1.8  # an archipelago's widest island, and half its widest gap
_RANGE_RISE_M, _RANGE_ROUGH_M = 700, 110  # over the land around, and from one cell to the next
_BARREN_RANGES = 12
_PEAK_RISE_M = 60  # over the cells around
_GREAT_PEAK_M = 9000  # a lone peak of this height has the size of one radian
_DISTRICTS = 7000  # on the whole planet: on Earth, each is about 270 km across
_HILLY_M, _PLATEAU_M, _LOWLAND_M = 45, 1100, 450


def land_masses(search: SearchGrid) -> Iterator[Feature]:
    """Where the seas have dried, the continents still stand out, but nothing is an island."""
    highest = np.zeros(search.land_labels.max() + 1)
    np.maximum.at(highest, search.land_labels.flat[search.summits.cells], search.summits.height_m)
    for mass, label in search.bodies("island", search.land_labels, ~search.land):
        kind = "continent" if mass.size >= _CONTINENT_WIDTH else "island"
        if kind == "continent" or search.has_seas:
            top = highest[label]
            yield mass.changed(kind=kind, figures={"kind": kind, **mass.figures, "highest_m": top})


def archipelagos(search: SearchGrid) -> Iterator[Feature]:
    """Three or more islands that are nearer to each other than to greater land."""
    masses = search.subsampled(search.land_labels)
    is_small = search.land & (search.land_mass_deg < _GROUPED_DEG)
    distance = search.nearest(is_small, 2 * _GAP_DEG)[0]
    offshore = search.nearest(search.land & ~is_small, 2 * _GAP_DEG)[0]
    groups = search.components((distance < np.radians(_GAP_DEG)) & (2 * distance < offshore))
    members = np.unique(masses[is_small], return_index=True)[1]
    counts = np.bincount(groups[is_small][members] + 1, minlength=groups.max() + 2)[1:]
    is_group = np.append(counts >= 3, False)[groups]
    return search.features("archipelago", np.where(is_group, groups, -1))


def capes(search: SearchGrid) -> Iterator[Feature]:
    """The points of a coast that have most sea round them."""
    exposure = (search.smooth(~search.land, 0.7) + search.smooth(~search.land, 2)) / 2
    is_large = search.land_mass_deg > 3
    tips = search.local_maxima(np.where(search.land, exposure, 0), is_large & (exposure > 0.5))
    for rank, isolation in _isolated(search.points[:, tips], least_deg=0.8):
        # A blunt cape is not named on a small map, however far it is from the next.
        size = min(isolation, float(exposure[tips[rank]] - 0.45) ** 2)
        yield Feature("cape", search.points[:, tips[rank]].astype(float), size)


def peaks(search: SearchGrid) -> Iterator[Feature]:
    """The summits that stand out from the ground around, and always the highest."""
    cells, points, heights = search.summits
    around = search.mean_height[search.grid.cells_of(points)]
    is_steep = search.world["elevation"].flat[cells] - around > _PEAK_RISE_M
    is_steep[:1] = True
    points, heights = points[:, is_steep], heights[is_steep].tolist()
    for rank, isolation in _isolated(points, least_deg=0.5):
        # A low hill is not named on a small map, however far it is from a higher one.
        size, height = min(isolation, (heights[rank] / _GREAT_PEAK_M) ** 2), heights[rank]
        yield Feature(
            "peak", points[:, rank], size, height_m=height, figures={"elevation_m": height}
        )


def ranges(search: SearchGrid) -> Iterator[Feature]:
    rise = search.mean_height - search.smooth(np.maximum(search.height, 0), 4)
    ruggedness = rise / _RANGE_RISE_M + search.roughness / _RANGE_ROUGH_M
    labels = search.segmented(
        ruggedness, search.land & (ruggedness > 1.1), saddle=0.6, reach_deg=22
    )
    found = search.features("range", labels, least_deg=1.2)
    # Cratered ground is all rugged, so only its greatest massifs are ranges.
    return islice(found, _BARREN_RANGES if is_barren(search.world) else None)


def deserts(search: SearchGrid) -> Iterator[Feature]:
    is_dry = search.biomes("hot_desert", "cold_desert", "salt_flat")
    return _expanses(search, "desert", is_dry, least_deg=1.5)


def districts(search: SearchGrid) -> list[Feature]:
    """Great plains, and districts small enough for a regional map, named for what covers them."""
    height, roughness = search.mean_height, search.roughness
    is_flat = roughness < _HILLY_M
    is_open = search.land & ~search.biomes("lake", "ice_sheet", "desert", "salt_flat")
    covers = {
        "marsh": search.biomes("wetland"),
        "plateau": search.land & (height > _PLATEAU_M) & (roughness < _RANGE_ROUGH_M),
        "hills": search.land & ~is_flat & (roughness < _RANGE_ROUGH_M),
        "forest": search.biomes("forest") & is_flat,
        "plain": is_open & is_flat,
    }
    cover = np.select(list(covers.values()), list(range(len(covers))), -1)
    centres = np.zeros(search.grid.size, bool)
    rng = np.random.default_rng([search.world.seed, *b"districts"])
    centres[search.grid.cells_of(random_points(rng, _DISTRICTS))] = True
    district, kinds = np.cumsum(centres)[search.nearest(centres, 180)[1]], len(covers) + 1
    votes = np.bincount(district * kinds + cover % kinds, minlength=(district.max() + 1) * kinds)
    votes = votes.reshape(-1, kinds)
    votes[:, 0] *= 2  # marshes are rare, and worth a name
    commonest = votes[:, :-1].argmax(axis=1)[district]
    found = list(_expanses(search, "plain", is_open & is_flat & (height < _LOWLAND_M), 9))
    found += _expanses(search, "plateau", covers["plateau"], 6)
    for label, kind in enumerate(covers):
        is_commonest = (cover == label) & (commonest == label)
        found += search.features(kind, np.where(is_commonest, district, -1), least_deg=1)
    return found


def _expanses(search: SearchGrid, kind: str, mask: Mask, least_deg: float) -> Iterator[Feature]:
    """The broad parts of a ragged mask, split where it is narrow."""
    mask = search.land & (search.smooth(mask, 0.7) > 0.5)
    depth = search.distance_inside(mask, 1) + search.smooth(mask, 1) / 100
    labels = search.segmented(depth, mask, saddle=0.6, reach_deg=35)
    return search.features(kind, labels, least_deg)


def _isolated(points: Points, least_deg: float) -> Iterator[tuple[int, float]]:
    """Of points ranked from the best, those this far from any better one: rank, and distance."""
    ranks, chords = np.argsort(points[2]), np.empty(points.shape[1])
    _nearest_better(np.ascontiguousarray(points.T[ranks], float), ranks, chords)
    arcs = 2 * np.arcsin(chords / 2)
    kept = np.flatnonzero(arcs > radians(least_deg))
    return zip(kept.tolist(), arcs[kept].tolist(), strict=True)


@kernel
def _nearest_better(points: Array, ranks: Indices, chords: Array) -> None:
    """Fill `chords`, by rank. `points` is `(count, 3)`, from the south, and has these `ranks`."""
    for i in range(ranks.size):
        least = 4.0
        for way in (-1, 1):
            k = i + way
            while 0 <= k < ranks.size and (points[k, 2] - points[i, 2]) ** 2 < least:
                if ranks[k] < ranks[i]:
                    x, y = points[k, 0] - points[i, 0], points[k, 1] - points[i, 1]
                    least = min(least, x * x + y * y + (points[k, 2] - points[i, 2]) ** 2)
                k += way
        chords[ranks[i]] = sqrt(least)
