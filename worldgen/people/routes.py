"""The quickest way between two places, by land and water."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import Any

import numpy as np

from worldgen.compute.arrays import Indices, Points
from worldgen.core.errors import WorldgenError
from worldgen.gazetteer import Feature, Gazetteer
from worldgen.gazetteer.listing import coordinates
from worldgen.gazetteer.places_file import read_position
from worldgen.gazetteer.renaming import renamed
from worldgen.people.lines import length_km, runs_of, smoothed
from worldgen.people.society import PEOPLES_KINDS, People
from worldgen.people.towns import cells_of
from worldgen.people.travel import ROWING_KM_DAY, Graph, Search
from worldgen.sphere.geometry import length

End = str | Sequence[float]  # a name, "LAT,LON", or the two numbers
MODES = ("road", "cross-country", "river", "sea", "lake")
_ROAD, _CROSS_COUNTRY, _RIVER, _SEA, _LAKE = range(5)
_IN_TOWN_KM = 1.0


def route(people: People, start: End, end: End, *, overland: bool = False) -> dict[str, Any]:
    """As `World.route` describes it."""
    (first, a, start_cell), (last, b, end_cell) = (_located(people, each) for each in (start, end))
    graph = people.network.graph._replace(by_water=not overland, by_river=not overland)
    cells = (search := Search(graph)).path(start_cell, end_cell)
    if not cells.size or (overland and not graph.is_dry[cells].all()):
        raise WorldgenError("No way by land joins these places. Leave out --overland.")
    if cells.size == 1:
        cells = cells.repeat(2)
    towns = dict(zip(people.cells[::-1].tolist(), people.towns[::-1], strict=True))
    modes, legs, path = _modes(people, graph, cells), list[dict[str, Any]](), [a]
    for run in runs_of(modes):
        way, mode = cells[run.start : run.stop + 1], modes[run.start]
        line = smoothed(people.land, [way], on_land=mode < _SEA)[0]
        line[:, 0], line[:, -1] = path[-1], b if run.stop == modes.size else line[:, -1]
        km = length_km(line, graph.radius_km)
        days = _days(people, search, way, km)
        via = [towns[cell].name for cell in way[1:].tolist() if cell in towns and cell != end_cell]
        legs.append(
            {"by": MODES[mode], "length_km": round(km, 1), "days": round(days, 2), "via": via}
        )
        path += list(line.T[1:])
    return {
        "from": {"name": first, **coordinates(a)},
        "to": {"name": last, **coordinates(b)},
        "length_km": round(sum(leg["length_km"] for leg in legs), 1),
        "days": round(sum(leg["days"] for leg in legs), 2),
        "legs": legs,
        "path": [list(coordinates(point).values()) for point in path],
    }


def _modes(people: People, graph: Graph, cells: Indices) -> Indices:
    here, there = cells[:-1], cells[1:]
    way = (graph.neighbours[here] == there[:, None]).argmax(axis=1)
    is_sea = people.land.is_sea[here] | people.land.is_sea[there]
    is_wet = ~(graph.is_dry[here] & graph.is_dry[there])
    is_river = (graph.boat[here] == there) & graph.by_river
    is_road = (graph.roads[here] >> way & 1 > 0) & (here != there)
    return np.select(
        [is_sea, is_wet, is_river, is_road], [_SEA, _LAKE, _RIVER, _ROAD], _CROSS_COUNTRY
    )


def _days(people: People, search: Search, way: Indices, km: float) -> float:
    """The search's time, for a line of this length in place of its steps from cell to cell."""
    graph, here, there = search.graph, way[:-1], way[1:]
    if way[0] == way[-1]:
        return km * float(graph.pace[way[0]] if graph.is_dry[way[0]] else 1 / ROWING_KM_DAY)
    shores = np.where(graph.is_dry[here], here, there)[graph.is_dry[here] != graph.is_dry[there]]
    waiting = float(graph.landing[shores].sum())
    moving = float(search.days[way[-1]] - search.days[way[0]]) - waiting
    return waiting + moving * km / length_km(people.land.centres(way), graph.radius_km)


def _located(people: People, end: End) -> tuple[str | None, Points, int]:
    """A place's name if it was given one, its point and its cell."""
    text = end if isinstance(end, str) else ",".join(map(str, end))
    if (point := read_position(text)) is not None:
        return None, point, _cell_at(people, point, people.land.grid.cells_of(point[:, None]))
    names = []
    for feature in named_places(people):
        if feature.name.casefold() == " ".join(text.split()).casefold():
            point = feature.point.astype(float)
            cell = _cell_at(people, point, cells_of(people.land, point[:, None]))
            return feature.name, point, cell
        names.append(feature.name)
    close = get_close_matches(text.title(), names, n=1)
    cure = (
        f"Did you mean {close[0]!r}?"
        if close
        else "Give a name that `info --csv` lists, or LAT,LON."
    )
    raise WorldgenError(f"This world has no place called {text[:80]!r}. {cure}")


def _cell_at(people: People, point: Points, otherwise: Indices) -> int:
    """A town's position stands for the town, whose roads may start in the next cell."""
    km = length(people.points - point[:, None]) * people.world.radius_km
    return int(people.cells[km.argmin()] if (km < _IN_TOWN_KM).any() else otherwise[0])


def named_places(people: People) -> Iterator[Feature]:
    """Towns, then realms at their capitals, then natural features, as the user has named them."""
    yield from people.towns
    for realm in people.realms.all:
        yield Feature("realm", realm.capital.point, name=realm.name)
    yield from natural_features(people)


def natural_features(people: People) -> list[Feature]:
    rows = [place for place in people.places if place.kind not in PEOPLES_KINDS]
    features = list(Gazetteer(people.world))
    return renamed(features, rows, people.land.grid.spacing, keep_others=True)
