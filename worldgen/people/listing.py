"""The figures that sum up a world's people, and its greatest towns and realms."""

from typing import Any

from worldgen.gazetteer.listing import coordinates, listing
from worldgen.people.society import People

_LISTED = 10


def people_statistics(people: People) -> dict[str, float]:
    """The figures that `PEOPLE_STATISTICS` describes."""
    area_km2 = people.land.grid.cell_area.ravel() * people.world.radius_km**2
    return {
        "population_millions": round(float((people.density * area_km2).sum()) / 1e6, 2),
        "towns": len(people.towns),
        "largest_town": max((town.figures["population"] for town in people.towns), default=0),
        "realms": sum(town.kind == "capital" for town in people.towns),
    }


def listing_with_people(people: People) -> dict[str, Any]:
    report = listing(people.world)
    realms = sorted(people.realms.all, key=lambda realm: -realm.population)[:_LISTED]
    return report | {
        "statistics": report["statistics"] | people_statistics(people),
        "towns": [
            {"name": town.name, "kind": town.kind, **town.figures, **coordinates(town.point)}
            for town in people.towns[:_LISTED]
        ],
        "realms": [
            {"name": name, "capital": capital.name, "population": count, "area_km2": area}
            for name, capital, count, area, *_ in realms
        ],
    }
