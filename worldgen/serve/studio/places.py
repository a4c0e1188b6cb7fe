"""Between a document's places and a places file."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from worldgen.gazetteer.feature import SETTLEMENTS
from worldgen.gazetteer.places_file import Place, places_text, read_places
from worldgen.serve.studio.building import collecting_notices
from worldgen.serve.studio.document import Row
from worldgen.sphere.geometry import from_lat_lon, to_lat_lon

_BESIDE_TOWNS = ("village", "castle", "ruin")  # a row of these kinds replaces no town


def places_csv(rows: Iterable[Row]) -> str:
    return places_text(place for row in rows for place in _places(row))


def places_in(file: Path) -> dict[str, Any]:
    """The rows of the user's own file, and its warnings."""
    with collecting_notices() as notices:
        places = read_places(file)
    angles = (map(float, to_lat_lon(place.point.astype(float))) for place in places)
    rows = [
        {"name": place.name, "lat": lat, "lon": lon, "kind": place.kind or "town"}
        for place, (lat, lon) in zip(places, angles, strict=True)
    ]
    return {"rows": rows, "notes": notices}


def _places(row: Row) -> Iterator[Place]:
    """A row with no name removes the world's town from where the user's row no longer covers it."""
    yield Place(row.name, from_lat_lon(row.lat, row.lon), row.kind)
    covers_origin = row.origin == (row.lat, row.lon) and row.kind not in _BESIDE_TOWNS
    if row.origin and row.kind in SETTLEMENTS and not covers_origin:
        yield Place("", from_lat_lon(*row.origin), "town")
