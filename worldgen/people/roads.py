"""Roads and sea lanes: the quickest ways between neighbouring towns.

The cities are joined first. A later road is quicker along an earlier one, so they share trunks.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from worldgen.compute.arrays import Array, Indices, Mask, Points
from worldgen.people.geography import Geography
from worldgen.people.lines import runs_of, smoothed
from worldgen.people.travel import HARBOUR_DAYS, Graph, Search, add_road, graph_of

HIGHWAY, ROAD, SEA_LANE = "highway", "road", "sea lane"
LONGEST_DAYS = {HIGHWAY: 130.0, ROAD: 36.0, SEA_LANE: 40.0}  # unless a town has no other way out
DETOUR = 1.3  # two towns have no link of their own if the way through a third is within this ratio

Link = tuple[float, int, int]  # days, and two towns by their numbers


class Way(NamedTuple):
    """A line between two towns or junctions."""

    kind: str
    cells: Indices
    points: Points


class Network(NamedTuple):
    graph: Graph  # with its roads and harbours
    ways: list[Way]


def network_of(land: Geography, towns: Indices, is_city: Mask) -> Network:
    """`towns` are cells, from the largest."""
    graph = graph_of(land)
    graph.landing[towns] = HARBOUR_DAYS
    by_land, joined = Search(graph._replace(by_water=False)), DisjointSet(towns.tolist())

    def build(search: Search, ends: Indices, links: list[Link]) -> Iterator[Indices]:
        for _, a, b in links:
            if (way := search.path(ends[a], ends[b])).size:
                add_road(graph, way)
                joined.merge(int(ends[a]), int(ends[b]))
                yield way

    def neighbourly(search: Search, ends: Indices, kind: str) -> list[Indices]:
        links = _without_detours(_adjacent(search, ends, LONGEST_DAYS[kind]))
        return list(build(search, ends, sorted(links, key=lambda link: link[1] + link[2])))

    neighbourly(by_land, towns[is_city], HIGHWAY)
    highways = graph.roads.copy()
    neighbourly(by_land, towns, ROAD)
    ports = towns[is_city & land.beside(~land.is_dry)[towns]]
    by_sea = Search(graph._replace(by_land=False, landing=_only_at(graph, ports)))
    voyages = neighbourly(by_sea, ports, SEA_LANE)
    # Kruskal's algorithm then joins what is still apart, by the shortest links of any kind.
    anyhow = Search(graph)
    for link in sorted(_adjacent(anyhow, towns, np.inf)):
        if not joined.connected(int(towns[link[1]]), int(towns[link[2]])):
            voyages += build(anyhow, towns, [link])

    lanes = [lane for voyage in voyages for lane in _on_water(land, voyage)]
    stops = {*towns.tolist(), *(int(lane[end]) for lane in lanes for end in (0, -1))}
    kinds, roads = _stretches(graph, highways, stops)
    ways = [*map(Way, kinds, roads, smoothed(land, roads, on_land=True, fixed=stops))]
    ways += map(Way, [SEA_LANE] * len(lanes), lanes, smoothed(land, lanes, on_land=False))
    return Network(graph, ways)


def _only_at(graph: Graph, ports: Indices) -> Array:
    landing = np.full_like(graph.landing, np.inf)
    landing[ports] = HARBOUR_DAYS
    return landing


def _adjacent(search: Search, towns: Indices, most_days: float) -> list[Link]:
    """The pairs of towns whose nearest cells meet, with about the days between them."""
    search.spread(towns, most_days / 2)
    cells = np.flatnonzero(search.source >= 0)
    sides = search.graph.neighbours[cells, :4]
    row, way = np.nonzero(search.source[sides] > search.source[cells, None])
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
        legs = ((days[a][via], days[b][via]) for via in days[a].keys() & days[b].keys())
        return not any(max(leg) < time and sum(leg) < DETOUR * time for leg in legs)

    return [link for link in links if is_needed(*link)]


def _on_water(land: Geography, way: Indices) -> Iterator[Indices]:
    """Each stretch of water, with the shore at either end."""
    for run in runs_of(land.is_dry[way]):
        if not land.is_dry[way[run.start]]:
            yield way[max(run.start - 1, 0) : run.stop + 1]


def _stretches(graph: Graph, highways: Array, stops: set[int]) -> tuple[list[str], list[Indices]]:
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
