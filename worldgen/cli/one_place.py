"""What `info --lat --lon` prints."""

import json
from calendar import month_abbr
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from worldgen.cli.places import distance, plain_position, with_miles, with_people
from worldgen.core.limits import check_range

_COMPASS = "north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"
_ROWS = {
    "high_c": "High, C",
    "mean_c": "Mean, C",
    "low_c": "Low, C",
    "precipitation_mm": "Rain, mm",
    "daylight_h": "Daylight, h",
}


def place_report(
    world: Path, lat: float, lon: float, places: Path | None, *, miles: bool, as_json: bool
) -> str:
    check_range("--lat", lat, -90, 90)
    check_range("--lon", lon, -360, 360)
    from worldgen.people.place import describe_place
    from worldgen.sphere.geometry import from_lat_lon

    found = with_people(
        world, places, lambda people: describe_place(people, from_lat_lon(lat, lon))
    )
    if as_json:
        return json.dumps(with_miles(found) if miles else found, indent=2)
    facts = (f"  {name:<14}{fact}" for name, fact in _facts(found, miles) if fact)
    return "\n".join([plain_position(found), *facts, "", *_months(found["months"])])


def _facts(place: dict[str, Any], miles: bool) -> Iterator[tuple[str, str | None]]:
    yield "Ground", f"{place['surface']}, at {place['elevation_m']:,.0f} m"
    if place["surface"] != "sea":
        for key, name in (
            ("koppen", "Climate"),
            ("biome", "Biome"),
            ("rock", "Rock"),
            ("soil", "Soil"),
        ):
            yield name, (place.get(key) or "").replace("_", " ")
        if place["nearest_town"] or place["population_density"]:
            yield "People", f"{place['population_density']:.1f} in a km2"
    yield "Names", ", ".join(f"{each['name']} ({each['kind']})" for each in place["names"])
    yield "Realm", place["realm"]
    yield "Province", place["province"]
    if town := place["nearest_town"]:
        bearing = _COMPASS[round(town["bearing_deg"] / 45) % 8]
        way = f"{distance(town['distance_km'], miles)} {bearing}"
        if way.startswith("0 "):
            way = "here"
        what = ", ".join(
            filter(None, [town["kind"], town["reason"], f"{town['population']:,} people"])
        )
        yield "Nearest town", f"{town['name']} ({what}), {way}"


def _months(months: list[dict[str, Any]]) -> Iterator[str]:
    yield " " * 14 + "".join(f"{month_abbr[month['month']]:>5}" for month in months)
    for key, name in _ROWS.items():
        if months[0][key] is not None:
            digits = int(key == "daylight_h" and max(month[key] for month in months) < 100)
            yield f"  {name:<12}" + "".join(f" {month[key]:z4.{digits}f}" for month in months)
