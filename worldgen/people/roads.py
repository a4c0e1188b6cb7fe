"""Roads and sea lanes: the quickest ways between neighbouring towns.

The cities are joined first. A later road is quicker along an earlier one, so they share trunks.
"""

from collections import defaultdict
from collections.abc import Container, Iterator
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, Indices, Mask, Points
from worldgen.compute.threads import ahead_of_time
from worldgen.people.geography import Geography
from worldgen.people.lines import runs_of, smoothed
from worldgen.people.travel import HARBOUR_DAYS, Graph, Search, graph_of

HIGHWAY, ROAD, SEA_LANE = "highway", "road", "sea lane"
LONGEST_DAYS = {HIGHWAY: 130.0, ROAD: 36.0, SEA_LANE: 40.0}  # unless a town has no other way out
DETOUR = 1.3  # two towns have no link of their own if the way through a third is within this ratio
_SEARCH_DAYS = (*(4 * 1.6**k for k in range(12)), np.inf)  # for the nearest town not yet joined

Link = tuple[float, int, int]  # days, and two towns by their numbers


class Way(NamedTuple):
    """A line between two towns or junctions."""

    kind: str
    cells: Indices
    points: Points


class Network(NamedTuple):
    graph: Graph  # with its roads and harbours
    ways: list[Way]


def network_of(land: Geography, towns: Indices, points: Points, is_city: Mask) -> Network:
    """`towns` are cells, from the largest, and `points` are where they stand."""
    wild = graph_of(land)
    graph = wild._replace(landing=wild.landing.copy(), roads=wild.roads.copy())
    graph.landing[towns] = HARBOUR_DAYS

    def by_land() -> tuple[list[Indices], Array]:
        search = Search(graph._replace(by_water=False))
        built, highways = _neighbourly(search, towns[is_city], HIGHWAY), graph.roads.copy()
        return built + _neighbourly(search, towns, ROAD), highways

    def by_sea() -> list[Indices]:
        ports = towns[is_city & land.beside(~land.is_dry)[towns]]
        search = Search(wild._replace(by_land=False, landing=_only_at(wild, ports)))
        return _neighbourly(search, ports, SEA_LANE)

    sailed = ahead_of_time(by_sea)
    (built, highways), voyages = by_land(), sailed()
    search = Search(graph)
    voyages += search.build(*_missing_links(search, towns, [*built, *voyages]))

    lanes = [lane for voyage in voyages if voyage.size for lane in _on_water(land, voyage)]
    landings = np.array([lane[end] for lane in lanes for end in (0, -1)], int)
    stops = dict(zip(landings.tolist(), land.centres(landings).T, strict=True))
    stops.update(zip(towns.tolist(), points.T, strict=True))
    at_sea_lines = ahead_of_time(lambda: smoothed(land, lanes, on_land=False, stops=stops))
    kinds, roads = _stretches(graph, highways, stops)
    ways = [*map(Way, kinds, roads, smoothed(land, roads, on_land=True, stops=stops))]
    return Network(graph, [*ways, *map(Way, [SEA_LANE] * len(lanes), lanes, at_sea_lines())])


def _neighbourly(search: Search, towns: Indices, kind: str) -> list[Indices]:
    """Build the ways between neighbours, from those of the largest towns."""
    links = _without_detours(_adjacent(search, towns, LONGEST_DAYS[kind]))
    pairs = np.array(sorted((link[1:] for link in links), key=sum), int).reshape(-1, 2)
    return search.build(*towns[pairs.T])


def _missing_links(search: Search, towns: Indices, ways: list[Indices]) -> Indices:
    """The two ends of each link that is needed to join what is still apart, from the quickest.

    The smallest group of towns joins the nearest other, until one is left (Boruvka 1926).
    """
    groups, links = _groups(towns, ways), list[Link]()
    while (sizes := np.bincount(groups, minlength=1)).max() < towns.size:
        is_own = groups == np.where(sizes, sizes, towns.size).argmin()
        own = np.flatnonzero(is_own)
        for most_days in _SEARCH_DAYS:
            search.spread(towns[own], most_days)
            if (days := np.where(is_own, np.inf, search.days[towns])).min() < np.inf:
                break
        else:
            break  # only where the fields hold no numbers, since a boat can land anywhere
        other = int(days.argmin())
        nearest = int(own[search.source[towns[other]]])
        links.append((days[other], min(nearest, other), max(nearest, other)))
        groups[is_own] = groups[other]
    return towns[np.array([link[1:] for link in sorted(links)], int).reshape(-1, 2).T]


def _groups(towns: Indices, ways: list[Indices]) -> Indices:
    """A number for each town, which it shares with all that the ways join it to."""
    number = {cell: k for k, cell in enumerate(towns.tolist())}
    leader = list(range(towns.size))

    def root(k: int) -> int:
        while leader[k] != k:
            leader[k] = k = leader[leader[k]]
        return k

    for way in ways:
        if way.size:
            leader[root(number[way[0]])] = root(number[way[-1]])
    return np.array([root(k) for k in range(towns.size)], int)


def _only_at(graph: Graph, ports: Indices) -> Array:
    landing = np.full_like(graph.landing, np.inf)
    landing[ports] = HARBOUR_DAYS
    return landing


def _adjacent(search: Search, towns: Indices, most_days: float) -> list[Link]:
    """The pairs of towns whose nearest cells meet, with about the days between them."""
    search.spread(towns, most_days / 2)
    cells = np.flatnonzero(search.source >= 0)
    sides = search.graph.neighbours[:, :4].take(cells, axis=0)
    row, way = np.nonzero(search.source.take(sides) > search.source[cells, None])
    here, there = cells[row], sides[row, way]
    days = search.days[here] + search.days[there] + 1
    pairs = search.source[here].astype(np.int64) * towns.size + search.source[there]
    order = np.argsort(days, kind="stable")
    best = order[np.unique(pairs[order], return_index=True)[1]]
    ends = search.source[here[best]].tolist(), search.source[there[best]].tolist()
    return list(zip(days[best].tolist(), *ends, strict=True))


def _without_detours(links: list[Link]) -> list[Link]:
    """Drop a triangle's longest side if the other two nearly serve. No town is cut off by this."""
    days = defaultdict[int, dict[int, float]](dict)
    for time, a, b in links:
        days[a][b] = days[b][a] = time

    def is_needed(time: float, a: int, b: int) -> bool:
        for via, first in days[a].items():
            if first < time and days[b].get(via, time) < min(time, DETOUR * time - first):
                return False
        return True

    return [link for link in links if is_needed(*link)]


def _on_water(land: Geography, way: Indices) -> Iterator[Indices]:
    """Each stretch of water, with the shore at either end."""
    for run in runs_of(land.is_dry[way]):
        if not land.is_dry[way[run.start]]:
            yield way[max(run.start - 1, 0) : run.stop + 1]


def _stretches(
    graph: Graph, highways: Array, stops: Container[int]
) -> tuple[list[str], list[Indices]]:
    """Cut the roads at towns and junctions, so that no step is in two lines."""
    cells = np.flatnonzero(graph.roads)
    row, way = np.nonzero(graph.roads[cells, None] >> np.arange(8) & 1)
    here, there = cells[row], graph.neighbours[cells[row], way]
    is_highway = defaultdict[int, dict[int, bool]](dict)  # for each step
    for a, b, bit in zip(
        here.tolist(), there.tolist(), (highways[here] >> way & 1).tolist(), strict=True
    ):
        is_highway[a][b] = bool(bit)
    nodes = {cell for cell, steps in is_highway.items() if len(steps) != 2 or cell in stops}
    kinds, roads = [], []
    for node in sorted(nodes):
        while is_highway[node]:
            onward, is_main = is_highway[node].popitem()
            road = [node, onward]
            del is_highway[onward][node]
            while road[-1] not in nodes:
                road.append(is_highway[road[-1]].popitem()[0])
                del is_highway[road[-1]][road[-2]]
            kinds.append(HIGHWAY if is_main else ROAD)
            roads.append(np.array(road))
    return kinds, roads
