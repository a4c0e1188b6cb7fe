from pathlib import Path

import numpy as np
import pytest

from worldgen.gazetteer.places_file import read_places
from worldgen.people.society import people_of
from worldgen.serve.studio.document import Row
from worldgen.serve.studio.places import places_csv, places_in
from worldgen.sphere.geometry import from_lat_lon, to_lat_lon


@pytest.mark.filterwarnings("ignore:.*has no names")
@pytest.mark.parametrize(
    "changes",
    [
        {"name": "Orvenna"},
        {"name": ""},
        {"lat": 89},
        {"name": "Orvenna", "lat": 89},
        {"kind": "ruin"},
    ],
)
def test_a_changed_town_leaves_no_copy_and_takes_no_other_with_it(world, changes):
    town, *others = people_of(world).towns
    lat, lon = (round(float(angle), 4) for angle in to_lat_lon(town.point))
    given = {"name": town.name, "lat": lat, "lon": lon, "kind": "city", "origin": (lat, lon)}
    row = Row(**given | changes)
    Path("places.csv").write_text(places_csv([row]), encoding="utf-8")
    towns = people_of(world, read_places("places.csv")).towns
    expected = [each.name for each in (*others, row) if each.name]
    assert sorted(each.name for each in towns) == sorted(expected)
    for each in (each for each in towns if each.name == row.name):
        np.testing.assert_allclose(each.point, from_lat_lon(row.lat, row.lon), atol=1e-5)


def test_a_users_list_becomes_rows_that_the_document_takes():
    Path("mine.csv").write_text("Burg;Latitude;Longitude\nŁódź;12.5 S;40\n", encoding="utf-8")
    (row,) = (Row(**each) for each in places_in(Path("mine.csv"))["rows"])
    assert (row.name, row.kind) == ("Łódź", "town")
    assert (row.lat, row.lon) == pytest.approx((-12.5, 40), abs=1e-4)
