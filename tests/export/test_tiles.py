import json
from itertools import product
from math import asinh, floor, pi, radians, tan
from urllib.parse import urlsplit

import pytest

import worldgen


def promised(listing):
    """The addresses that a client may ask for, as TileJSON 3.0 defines them."""
    west, south, east, north = listing["bounds"]
    assert -180 <= west < east <= 180
    for z in range(listing["minzoom"], listing["maxzoom"] + 1):
        x = [min(floor((lon / 360 + 0.5) * 2**z), 2**z - 1) for lon in (west, east)]
        y = [floor((0.5 - asinh(tan(radians(lat))) / 2 / pi) * 2**z) for lat in (north, south)]
        for column, row in product(range(x[0], x[1] + 1), range(y[0], y[1] + 1)):
            yield urlsplit(listing["tiles"][0].format(z=z, x=column, y=row))


def test_a_listing_has_whole_addresses_and_promises_only_tiles_that_are_there(export, tmp_path):
    runs = [(-100, "0-2", 1), (179, "4", 2), (60, "3", 1), (-100, "4", 1), (-100, "3", 1)]
    for lon, zooms, count in runs:
        place = {"lat": 20, "lon": lon, "size_km": 500}
        export("tiles", ".", layer="koppen", zooms=zooms, url="https://example.org/", **place)
        listings = [json.loads(path.read_text()) for path in tmp_path.glob("*.json")]
        assert len(listings) == count
        for address in (address for listing in listings for address in promised(listing)):
            assert address[:2] == ("https", "example.org")
            assert (tmp_path / address.path[1:]).is_file()
    assert (listings[0]["minzoom"], listings[0]["maxzoom"]) == (0, 4)


def test_a_relative_address_is_refused(export):
    with pytest.raises(worldgen.WorldgenError, match="whole address"):
        export("tiles", zooms=0, url="tiles/")
