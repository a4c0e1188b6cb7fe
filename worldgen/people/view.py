"""The towns, villages and ways in a circle of a surface, where that surface puts them."""

from collections import defaultdict
from collections.abc import Container
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np
import scipy  # which loads its slow parts only once a close-up needs them

from worldgen.compute.arrays import Indices, Mask, Points
from worldgen.compute.lazy import lazy
from worldgen.gazetteer.feature import Feature, points_of
from worldgen.gazetteer.naming import Namer
from worldgen.people.ground import (
    ANY,
    BANK,
    FIRST_REACH_CELLS,
    FIXED,
    NEAR,
    SHORE,
    Ground,
    Reader,
    Site,
    Stretch,
    Window,
    best_sites,
    lattice,
    level_of,
)
from worldgen.people.roads import SEA_LANE
from worldgen.people.scatter import jittered, lattice_side, uniform
from worldgen.people.society import People
from worldgen.sphere.geometry import length, normalised
from worldgen.sphere.grid import Grid
from worldgen.surface.base import Surface
from worldgen.surface.zoom.surface import DRY, LAKE, SEA

TRACK = "track"
_WANTS = {
    **dict.fromkeys(("river mouth", "harbour", "lake shore"), SHORE),
    **dict.fromkeys(("confluence", "bridge", "ford", "oasis"), BANK),
}


class Tier(NamedTuple):
    """Villages of one size. Each cell of a lattice may hold one."""

    spacing_km: float
    population: int  # a typical one's
    density_km2: float  # the people on the land at which most cells hold one


TIERS = Tier(55, 900, 3), Tier(19, 350, 8), Tier(6.5, 120, 16)
_MOST_FILLED = 0.85  # of a tier's cells
_SEARCH_STEPS, _SEARCH_SPAN = 6, 0.28  # a village's site is sought within this share of the spacing
_ROAM_KM = 1.0  # the most that an inland town moves to level ground, besides the way to its river
_SHOREWARD = 0.25  # cells: a port seeks its shore from this far towards the water
_LONGEST_TRACK = 1.7  # spacings
_MARGIN, _NAMESAKES = 2, 10  # spacings: beyond the circle, and between villages of one name
_CLEARANCE = 0.5  # of the spacing, from a larger place


class View:
    """`reach` is in radians. Villages are shown if their spacing is at least `village_pixels`.

    A `window` is the part of the circle that is shown. Ways outside it are not laid.
    """

    def __init__(
        self,
        people: People,
        surface: Surface,
        centre: Points,
        reach: float,
        village_pixels: float,
        drawn: Reader | None = None,
        window: Window | None = None,
    ) -> None:
        self._in_view = window or self._within
        self.people, self._ground = people, Ground(surface, drawn)
        self._centre, self._reach, self._cell = centre, reach, people.land.grid.spacing
        least_km = village_pixels * surface.pixel * people.world.radius_km
        self._tiers = [
            tier for tier in TIERS if tier.spacing_km >= least_km and self._ground.levels
        ]

    @lazy
    def towns(self) -> list[Feature]:
        """From the largest. One whose islet this surface lacks is left out."""
        near = np.flatnonzero(self._within(self.people.points, self._cell)).tolist()
        towns = [self.people.towns[k] for k in near]
        if not (self._ground.levels and towns):
            return towns
        points = self._ground.place([self._site(k) for k in near])
        towns = [replace(town, point=point) for town, point in zip(towns, points.T, strict=True)]
        water = self._ground.levels[-1].read(points)[1]
        return [
            town for town, kind in zip(towns, water, strict=True) if kind == DRY or town.is_users
        ]

    @lazy
    def villages(self) -> list[Feature]:
        """From the largest tier. They include some just beyond the circle."""
        world, found = self.people.world, []
        for tier, cells, sites in self._village_sites:
            points = self._ground.place(sites, self._search_step(tier))
            sizes = tier.population * (0.6 + uniform(world.seed, "village size", cells))
            for cell, point, size in zip(cells.tolist(), points.T, sizes.tolist(), strict=True):
                figures = {"population": int(round(size, -1)), "reason": "farmland"}
                name = self._village_names[tier, cell]
                found.append(
                    Feature("village", point, self._angle(tier), figures=figures, name=name)
                )
        return found

    @lazy
    def _village_names(self) -> dict[tuple[Tier, int], str]:
        """By tier and cell. Each yields its first choice to any earlier one near it."""
        namer, towns = Namer(self.people.world.seed), {town.name for town in self.people.towns}
        names, chosen_at = {}, defaultdict[str, list[Points]](list)

        def name_of(key: str, point: Points) -> str:
            name = namer.named_by(key, Feature("village", point), towns).name
            towns.discard(name)  # or a name would depend on the window
            return name

        for tier in self._tiers:
            cells, points = self._candidates(tier, _MARGIN + _NAMESAKES)
            near = np.cos(_NAMESAKES * self._angle(tier))
            for cell, point in zip(cells.tolist(), points.T, strict=True):
                first = name_of(key := f"village {tier.spacing_km} {cell}", point)
                is_taken = any(point @ other > near for other in chosen_at[first])
                names[tier, cell] = name_of(f"{key} again", point) if is_taken else first
                chosen_at[first].append(point)
        return names

    def tracks(self) -> list[Points]:
        """Two places are joined, on land, if no third is nearer to both (Toussaint 1980)."""
        if len(places := [*self.towns, *self.villages]) < 2 or not self._tiers:
            return []
        points, spacing = points_of(places), self._angle(self._tiers[-1])
        apart, near = scipy.spatial.KDTree(points.T).query(points.T, min(len(places), 9))
        between = length(points[:, near, None] - points[:, near[:, None]])
        has_rival = (np.maximum(between, apart[:, None]) < apart[..., None] - 1e-9).any(axis=2)
        is_village = np.arange(len(places)) >= len(self.towns)
        is_link = ~has_rival & (apart < _LONGEST_TRACK * spacing) & is_village[:, None]
        start, rank = np.nonzero(is_link & (near < np.arange(len(places))[:, None]))
        share = np.linspace(0, 1, 12)
        lines = normalised(
            points[:, start, None] * (1 - share) + points[:, near[start, rank], None] * share
        )
        water = self._ground.levels[-1].read(lines)[1]
        stretches = [
            Stretch(
                TRACK, line, (Site(tuple(line[:, 0]), FIXED), Site(tuple(line[:, -1]), FIXED)), True
            )
            for line in lines[:, ~np.isin(water, (SEA, LAKE)).any(axis=1)].swapaxes(0, 1)
        ]
        traced = self._ground.trace(stretches, self._in_view, spacing / 16)
        return [track.points for track in traced if track.kind == TRACK]

    def ways(self, kinds: Container[str]) -> list[Stretch]:
        """Roads of some kinds, and any ferries that they need."""
        if not (ways := [way for way in self.people.network.ways if way.kind in kinds]):
            return []
        starts = np.cumsum([0, *(way.cells.size for way in ways[:-1])])
        is_near = self._within(np.hstack([way.points for way in ways]), 2 * self._cell)
        ways = list(compress(ways, np.logical_or.reduceat(is_near, starts)))
        if not self._ground.levels:
            return [Stretch(way.kind, way.points) for way in ways]
        # Of the places that share a cell, the roads lead to the largest.
        town_at = {cell: k for k, cell in reversed(list(enumerate(self.people.cells.tolist())))}

        def site(cell: int, point: Points) -> Site:
            if cell in town_at:
                return self._site(town_at[cell])
            wants = NEAR if self.people.land.is_dry[cell] else FIXED
            return Site(tuple(point.tolist()), wants, 0, FIRST_REACH_CELLS * self._cell)

        stretches = []
        for kind, cells, points in ways:
            ends = site(cells[0], points[:, 0]), site(cells[-1], points[:, -1])
            stretches.append(Stretch(kind, points, ends, kind != SEA_LANE))
        return self._ground.trace(stretches, self._in_view)

    def _site(self, number: int) -> Site:
        """A town keeps its place, unless it must follow a shore, which the zoom moves."""
        town, land = self.people.towns[number], self.people.land
        if town.is_users:
            return Site(tuple(town.point.tolist()), FIXED)
        reason, (cell, to_stream) = town.figures["reason"], self.people.origins[town.name]
        wants = _WANTS.get(reason, ANY)
        flow = float(land["discharge"][cell]) * (wants == BANK or reason == "river mouth")
        roam = _ROAM_KM / land.world.radius_km + to_stream
        if wants == SHORE or (wants == BANK and not to_stream):
            roam = FIRST_REACH_CELLS * self._cell
        point = town.point
        if wants == SHORE:  # which may lie anywhere up to the centre of the next cell
            sides = land.grid.side_neighbours[cell]
            water = sides[np.lexsort((land["elevation"][sides], land.is_dry[sides]))[:1]]
            point = normalised(point + _SHOREWARD * (land.centres(water)[:, 0] - point))
        return Site(tuple(point.tolist()), wants, flow, roam)

    def _within(self, points: Points, margin: float) -> Mask:
        return self._centre @ points >= np.cos(min(self._reach + margin, np.pi))

    def _angle(self, tier: Tier) -> float:
        return tier.spacing_km / self.people.world.radius_km

    def _search_step(self, tier: Tier) -> float:
        return self._angle(tier) * _SEARCH_SPAN / _SEARCH_STEPS

    @lazy
    def _village_sites(self) -> list[tuple[Tier, Indices, list[Site]]]:
        """For each tier, the cells and the sites of its villages in view and a little beyond."""
        people, found = self.people, []
        if not self._tiers:
            return []
        # A village keeps clear of larger places, so those are needed farther out.
        margin = 3 * self._angle(TIERS[0])
        near = np.flatnonzero(self._within(people.points, margin)).tolist()
        larger = self._ground.place([self._site(k) for k in near], most_levels=1)
        for tier in self._tiers:
            cells, points = self._candidates(tier, _MARGIN)
            level = level_of(self._ground.surface, self._search_step(tier))
            trials = [Site(tuple(p), roam=_SEARCH_STEPS * level.step) for p in points.T.tolist()]
            sites = best_sites(level, trials, _SEARCH_STEPS)
            kept = [k for k, site in enumerate(sites) if site]
            points = points_of([site for site in sites if site])
            is_clear = scipy.spatial.KDTree(larger.T).query(points.T)[0] > _CLEARANCE * self._angle(
                tier
            )
            clear = np.array(kept, int)[is_clear]
            found.append((tier, cells[clear], [site for k in clear if (site := sites[k])]))
            larger = np.hstack([larger, points[:, is_clear]])
        return found

    def _candidates(self, tier: Tier, margin: float) -> tuple[Indices, Points]:
        """The lattice's cells that may hold a village, to `margin` spacings beyond the circle."""
        world, spacing = self.people.world, self._angle(tier)
        side, span = (
            lattice_side(world.radius_km, tier.spacing_km),
            self._reach + (margin + 0.5) * spacing,
        )
        offsets = np.tan(np.arange(-span, span, spacing / 3).clip(-1.4, 1.4))
        cells = np.unique(Grid(side).cells_of(lattice(self._centre, offsets)))
        points = jittered(world.seed, f"villages {tier.spacing_km}", side, cells, spread=0.6)
        density = self.people.density[self.people.land.grid.cells_of(points)]
        chance = _MOST_FILLED * np.tanh(density / tier.density_km2)
        is_lived_in = uniform(world.seed, f"village {tier.spacing_km}", cells) < chance
        is_lived_in &= self._within(points, margin * spacing)
        return cells[is_lived_in], points[:, is_lived_in]
