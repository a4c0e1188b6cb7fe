"""Continents, islands, capes, mountains and the tracts between them."""

from collections.abc import Iterator
from dataclasses import replace
from math import pi, sqrt

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.gazetteer.chart import Chart
from worldgen.gazetteer.feature import Feature
from worldgen.sphere.geometry import random_points
from worldgen.water.places import CONTINENT_SHARE

_CONTINENT = sqrt(4 * pi * CONTINENT_SHARE)  # its least width
_GROUPED_DEG, _SOUND_DEG = 4.5, 1.8  # an archipelago's widest island, and half its widest gap
_RANGE_RISE_M, _RANGE_ROUGH_M = 700, 110  # over the land around, and from one cell to the next
_PEAK_RISE_M = 60  # over the cells around
_DISTRICTS = 7000  # on the whole planet: on Earth, each is about 270 km across
_HILLY_M, _PLATEAU_M, _LOWLAND_M = 45, 1100, 450


def land_masses(chart: Chart) -> list[Feature]:
    cover = chart.spread(chart.land_masses, ~chart.land, 1)
    return [
        replace(mass, kind="continent") if mass.size >= _CONTINENT else mass
        for mass in chart.features("island", chart.land_masses, cover=cover)
    ]


def archipelagos(chart: Chart) -> Iterator[Feature]:
    """Three or more islands that are nearer to each other than to greater land."""
    masses = chart.land_masses
    is_small = chart.land & (np.degrees(chart.widths(masses))[masses] < _GROUPED_DEG)
    distance = chart.nearest(is_small, 2 * _SOUND_DEG)[0]
    offshore = chart.nearest(chart.land & ~is_small, 2 * _SOUND_DEG)[0]
    groups = chart.parts((distance < np.radians(_SOUND_DEG)) & (2 * distance < offshore))
    members = np.unique(masses[is_small], return_index=True)[1]
    counts = np.bincount(groups[is_small][members] + 1, minlength=groups.max() + 2)[1:]
    is_group = np.append(counts >= 3, False)[groups]
    return chart.features("archipelago", np.where(is_group, groups, -1))


def capes(chart: Chart) -> Iterator[Feature]:
    """The points of a coast that have most sea round them."""
    exposure = (chart.smooth(~chart.land, 0.7) + chart.smooth(~chart.land, 2)) / 2
    is_large = np.degrees(chart.widths(chart.land_masses))[chart.land_masses] > 3
    tips = chart.summits(np.where(chart.land, exposure, 0), is_large & (exposure > 0.5))
    for cell, cape in chart.spots("cape", tips, least_deg=0.8):
        # A blunt cape is not worth a small map's room, however far it is from the next.
        yield replace(cape, size=min(cape.size, float(exposure[cell] - 0.45) ** 2))


def peaks(chart: Chart) -> Iterator[Feature]:
    height = chart.world["elevation"]
    blocks = np.arange(chart.grid.n) * height.shape[-1] // chart.grid.n
    height = np.maximum.reduceat(np.maximum.reduceat(height, blocks, 1), blocks, 2).ravel()
    rise = height - chart.smooth(np.maximum(height, 0), 0.7)
    is_steep = (height > 0) & ((rise > _PEAK_RISE_M) | (height == height.max()))
    for cell, peak in chart.spots("peak", chart.summits(height, is_steep), least_deg=0.5):
        # Nor is a low hill, however far it is from a higher one.
        size = min(peak.size, (float(height[cell]) / 6000) ** 2)
        yield replace(peak, size=size, height_m=float(height[cell]))


def ranges(chart: Chart) -> Iterator[Feature]:
    height = np.maximum(chart.height, 0)
    rise = chart.smooth(height, 0.7) - chart.smooth(height, 4)
    might = rise / _RANGE_RISE_M + _roughness(chart) / _RANGE_ROUGH_M
    numbers = chart.massifs(might, chart.land & (might > 1.1), saddle=0.6, reach_deg=22)
    return chart.features("range", numbers, least_deg=1.2)


def deserts(chart: Chart) -> Iterator[Feature]:
    is_dry = chart.biomes("hot_desert", "cold_desert", "salt_flat")
    return _expanses(chart, "desert", is_dry, least_deg=1.5)


def tracts(chart: Chart) -> list[Feature]:
    """Great plains, and districts small enough for a regional map, named for what covers them."""
    height, roughness = chart.smooth(np.maximum(chart.height, 0), 0.7), _roughness(chart)
    is_flat = roughness < _HILLY_M
    is_open = chart.land & ~chart.biomes("lake", "ice_sheet", "desert", "salt_flat")
    covers = {
        "marsh": chart.biomes("wetland"),
        "plateau": chart.land & (height > _PLATEAU_M) & (roughness < _RANGE_ROUGH_M),
        "hills": chart.land & ~is_flat & (roughness < _RANGE_ROUGH_M),
        "forest": chart.biomes("forest") & is_flat,
        "plain": is_open & is_flat,
    }
    cover = np.select(list(covers.values()), list(range(len(covers))), -1)
    seats = np.zeros(chart.grid.size, bool)
    rng = np.random.default_rng([chart.world.seed, *b"districts"])
    seats[chart.grid.cells_of(random_points(rng, _DISTRICTS))] = True
    district, kinds = np.cumsum(seats)[chart.nearest(seats, 180)[1]], len(covers) + 1
    votes = np.bincount(district * kinds + cover % kinds, minlength=(district.max() + 1) * kinds)
    votes = votes.reshape(-1, kinds)
    votes[:, 0] *= 2  # marshes are rare, and worth a name
    chief = votes[:, :-1].argmax(axis=1)[district]
    found = list(_expanses(chart, "plain", is_open & is_flat & (height < _LOWLAND_M), 9))
    found += _expanses(chart, "plateau", covers["plateau"], 6)
    for number, kind in enumerate(covers):
        is_chief = (cover == number) & (chief == number)
        found += chart.features(kind, np.where(is_chief, district, -1), least_deg=1)
    return found


def _expanses(chart: Chart, kind: str, mask: Array, least_deg: float) -> Iterator[Feature]:
    """The broad parts of a ragged mask, parted at their waists."""
    mask = chart.land & (chart.smooth(mask, 0.7) > 0.5)
    depth = chart.depth_in(mask, 1) + chart.smooth(mask, 1) / 100
    numbers = chart.massifs(depth, mask, saddle=0.6, reach_deg=35)
    return chart.features(kind, numbers, least_deg)


def _roughness(chart: Chart) -> Array:
    """How far the land strays from its mean over a degree or so, in m."""
    height = np.maximum(chart.height, 0)
    return chart.smooth(abs(height - chart.smooth(height, 0.7)), 0.7)
