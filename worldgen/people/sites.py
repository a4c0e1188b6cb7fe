"""Where towns stand, and how large they grow.

A site is the best spot in its district for harbour, river, pass and ore. That is judged from the
ground alone, so a change of climate moves no town: it only makes it larger or smaller.
"""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, CellValues, Indices, Mask, Points
from worldgen.compute.curves import smoothstep
from worldgen.compute.jit import kernel
from worldgen.compute.threads import in_parallel
from worldgen.people.deposits import MINERALS, deposits_of
from worldgen.people.geography import Geography
from worldgen.people.scatter import uniform
from worldgen.sphere.distance import distance_transform

DISTRICT_KM = 75.0  # no two sites are nearer than about this
RIVER_KM2 = (6e3, 1e6)  # catchments from the least river that matters to a great one
RIVER_M3_S = 15.0  # a lesser flow is no reason for a town
FORDABLE_M3_S = 120.0
PASS_RELIEF_M = 450.0  # the least local relief round a pass
ROUGH_M = 600.0  # local relief that costs a site one point of advantage
LUCK = 0.9  # the points that history may add
ARID = 0.25  # rain over potential evaporation, below which a watered site is an oasis

# Central places (Christaller 1933): a district sends a share of its people to the towns within
# each of these ranges. A town that wins a range twice as long grows four times as large, and there
# are a quarter as many of them, which gives the rank-size law.
RANGES_KM = (60.0, 170.0, 330.0, 650.0)
URBAN_SHARES = (0.035, 0.02, 0.015, 0.025)
RIVALRY = 7.0  # how strongly the more attractive town wins a market (Huff 1964)
SITE_PULL = 1.0  # e-folds of attraction for each point of advantage
MINERS = 6000  # in the town by the richest mine
SMALLEST_TOWN = 1500
_ROUNDS, _MARKETS_AT_ONCE = 2, 1000


class Advantages(NamedTuple):
    """Points for each reason to build there, in every cell."""

    harbour: CellValues
    river: CellValues
    confluence: CellValues
    mountain_pass: CellValues
    mine: CellValues


class Sites(NamedTuple):
    cells: Indices
    population: Array
    reasons: list[str]


def town_sites(land: Geography, density: CellValues) -> Sites:
    """Those large enough to be towns, from the largest."""
    advantages = _advantages(land)
    luck = land.on_grid(LUCK * uniform(land.world.seed, "towns", land.dry_cells).astype(np.float32))
    merit = sum(advantages) + luck - land.relief_m / ROUGH_M
    cells = _best_in_district(land, np.where(land.is_dry, merit, -np.inf))
    if not cells.size:
        return Sites(cells, np.empty(0), [])
    population = _populations(land, density, cells, merit[cells])
    population *= min(
        DISTRICT_KM / land.cell_km, 1
    )  # a coarse cell has room for towns that it hides
    population += MINERS * advantages.mine[cells] * np.tanh(density[cells] / 0.5)
    order = np.argsort(-population, kind="stable")[: (population >= SMALLEST_TOWN).sum()]
    return Sites(cells[order], population[order], _reasons(land, advantages, cells[order]))


def _advantages(land: Geography) -> Advantages:
    cells, area, below = land.dry_cells, land["drainage_area"], land["downstream"]
    # A harbour is sheltered where land lies on most sides of the water.
    shelter = smoothstep(land.mean_within(~land.is_sea, 50), 0.45, 0.8)
    harbour = land.is_coast * (0.55 + 0.45 * shelter)

    def greatness(catchment_km2: Array) -> Array:
        least = max(RIVER_KM2[0], 2.5 * land.cell_km**2)
        return (
            np.log(np.maximum(catchment_km2, least) / least) / np.log(RIVER_KM2[1] / RIVER_KM2[0])
        ).clip(0, 1)

    around = land.around(cells)
    inflows = np.sort(np.where(below[around] == cells[:, None], area[around], 0), axis=1)
    confluence = 0.7 * np.sqrt(greatness(inflows[:, -2]))

    # At a saddle the ground rises and falls twice on the way round.
    is_higher = (
        land["elevation"][around[:, [0, 4, 1, 5, 2, 6, 3, 7]]] > land["elevation"][cells, None]
    )
    is_saddle = (is_higher != np.roll(is_higher, 1, axis=1)).sum(axis=1) >= 4
    is_pass = is_saddle & (land.relief_m[cells] > PASS_RELIEF_M) & (greatness(area[cells]) == 0)

    deposits, mine = deposits_of(land.world), np.zeros(land.grid.size, np.float32)
    worth = np.array([mineral.worth for mineral in MINERALS.values()])[deposits.minerals]
    np.maximum.at(mine, deposits.cells, worth * np.sqrt(deposits.richness))
    river, mountain_pass = np.sqrt(greatness(area[cells])), np.float32(0.5) * is_pass
    river, confluence, mountain_pass = map(land.on_grid, (river, confluence, mountain_pass))
    return Advantages(harbour, river, confluence, mountain_pass, mine)


def _best_in_district(land: Geography, merit: CellValues) -> Indices:
    """The local maxima of merit, and then those of the land that is not yet near one."""
    cells, chosen = land.dry_cells, np.zeros(land.grid.size, bool)
    around = land.around(cells).T.astype(np.intp, order="C")

    def most_in_district(values: CellValues) -> Array:
        values = values.copy()
        # Taking the corners every other step reaches over an octagon, which is nearly round.
        for step in range(max(round(DISTRICT_KM / land.cell_km), 1)):
            most = values.take(cells)
            for beside in around[: 4 if step % 2 else 8]:
                np.maximum(most, values.take(beside), out=most)
            values[cells] = most
        return values[cells]

    for _ in range(_ROUNDS):
        chosen[cells] |= (merit[cells] >= most_in_district(merit)) & np.isfinite(merit[cells])
        merit = merit.copy()
        merit[cells[most_in_district(chosen)]] = -np.inf
    return np.flatnonzero(chosen)


def _populations(land: Geography, density: CellValues, cells: Indices, merit: Array) -> Array:
    radius_km = land.world.radius_km
    nearest = distance_transform(land.grid, np.bincount(cells, None, land.grid.size) > 0)
    district = np.searchsorted(cells, nearest.source.ravel()[land.dry_cells])
    people = density * land.grid.cell_area.ravel() * radius_km**2
    rural = np.bincount(district, people[land.dry_cells], cells.size)

    # Nobody builds where the site itself is barren, whatever grows nearby.
    food = land.mean_within(density, 60)[cells].clip(0) * np.tanh(density[cells] / 0.5)
    attraction = (np.sqrt(food.astype(float)) * np.exp(SITE_PULL * merit)) ** RIVALRY
    order = np.argsort((km := radius_km * land.centres(cells))[2], kind="stable")
    sites = km.take(order, axis=1), rural[order], attraction[order]
    firsts = range(0, cells.size, _MARKETS_AT_ONCE)
    shares = in_parallel(lambda first: _shared(first, *sites), firsts)
    return np.sum(shares, axis=0)[np.argsort(order)]


@kernel
def _shared(first: int, km: Points, rural: Array, attraction: Array) -> Array:
    """The people that some districts send to each site. They are in order from the south."""
    population, farthest = np.zeros(rural.size), 1.5 * RANGES_KM[-1]
    near, away, pull = np.empty(rural.size, np.uint64), np.empty(rural.size), np.empty(rural.size)
    southmost = 0
    for market in range(first, min(first + _MARKETS_AT_ONCE, rural.size)):
        x, y, z, count = km[0, market], km[1, market], km[2, market], 0
        while km[2, southmost] < z - farthest:
            southmost += 1
        for site in range(np.uint64(southmost), np.uint64(rural.size)):
            if km[2, site] > z + farthest:
                break
            square = (km[0, site] - x) ** 2 + (km[1, site] - y) ** 2 + (km[2, site] - z) ** 2
            if square < farthest**2:
                near[count], away[count] = site, np.sqrt(square)
                count += 1
        for tier in range(len(RANGES_KM)):
            total = 1e-30
            for k in range(count):
                fade = min(max(1.5 - away[k] / RANGES_KM[tier], 0.0), 1.0)
                pull[k] = attraction[near[k]] * fade * fade * (3 - 2 * fade)
                total += pull[k]
            for k in range(count):
                population[near[k]] += URBAN_SHARES[tier] * rural[market] * pull[k] / total
    return population


def _reasons(land: Geography, advantages: Advantages, cells: Indices) -> list[str]:
    harbour, river, confluence, mountain_pass, mine = (each[cells] > 0 for each in advantages)
    flow = land["discharge"][cells]
    river &= flow > RIVER_M3_S
    is_arid = land["annual_precipitation"][cells] < ARID * land["potential_evaporation"][cells]
    is_lakeside = land.beside(~land.is_dry & ~land.is_sea)[cells]
    reasons: dict[str, Mask] = {
        "river mouth": river
        & land.is_sea[land["downstream"][cells]]
        & (land["downstream"][cells] >= 0),
        "harbour": harbour,
        "mine": mine,
        "oasis": is_arid & (river | is_lakeside | (flow > 1)),
        "confluence": confluence & river,
        "lake shore": is_lakeside,
        "bridge": river & (flow > FORDABLE_M3_S),
        "ford": river,
        "pass": mountain_pass,
    }
    return np.select(list(reasons.values()), list(reasons), "market").tolist()
