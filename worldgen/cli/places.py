"""What `info` and `route` share: their options, and how they write a place or a distance."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from worldgen.cli.progress import compile_notice
from worldgen.cli.slim import with_world
from worldgen.core.limits import MILE_KM

if TYPE_CHECKING:
    from worldgen.people.society import People

Result = TypeVar("Result")

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]
Miles = Annotated[bool, typer.Option("--miles", help="Give distances in miles.")]
PlacesFile = Annotated[
    Path | None, typer.Option("--places", metavar="FILE.csv", help="Your own names and towns.")
]


def with_people(world: Path, places: Path | None, use: Callable[["People"], Result]) -> Result:
    from worldgen.gazetteer.places_file import read_places
    from worldgen.people.society import people_of

    rows = read_places(places) if places else ()
    with compile_notice():
        return with_world(world, lambda stored: use(people_of(stored, rows)))


def position(place: dict[str, Any]) -> str:
    """Padded, for a table's column."""
    lat, lon = place["lat"], place["lon"]
    return f"{abs(lat):4.1f} {'NS'[lat < 0]} {abs(lon):5.1f} {'EW'[lon < 0]}"


def plain_position(place: dict[str, Any]) -> str:
    return " ".join(position(place).split())


def distance(km: float, miles: bool) -> str:
    return f"{km / MILE_KM:,.0f} miles" if miles else f"{km:,.0f} km"


def with_miles(found: Any) -> Any:
    """Beside each figure in km, the same in miles."""
    if isinstance(found, list):
        return [*map(with_miles, found)]
    if not isinstance(found, dict):
        return found
    miles = {
        f"{key[:-2]}miles": round(found[key] / MILE_KM, 1) for key in found if key.endswith("_km")
    }
    return {key: with_miles(value) for key, value in found.items()} | miles
