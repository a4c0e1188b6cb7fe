from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from worldgen import WorldgenError, WorldgenWarning
from worldgen.gazetteer import Feature, Gazetteer
from worldgen.gazetteer.places_file import Place, places_text, read_places
from worldgen.gazetteer.renaming import renamed
from worldgen.sphere.geometry import from_lat_lon, to_lat_lon


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("places") / "places.csv"

    def read(text, encoding="utf-8"):
        path.write_bytes(text.encode(encoding))
        return read_places(path)

    return read


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("name,lat,lon\nSão Brás,-12.5,30.25\n", "utf-8"),
        ("name,lat,lon\r\nSão Brás,-12.5,30.25\r\n,,\r\n", "utf-8-sig"),
        ("sep=;\nName;Lat;Lon\nSão Brás;-12,5;30,25", "cp1252"),
        ("name\tlat\tlon\rSão Brás\t\N{MINUS SIGN}12.5\t+30.25\r", "utf-16"),
        (
            'My towns\n\nLongitude (°), Latitude (°), note, NAME\n30.25, -12.5, "a, b", São Brás',
            "utf-8",
        ),
        ("name,lat,lon\n Sa\u0303o  Brás ,12.5° S,30°15'E\nname,lat,lon\n", "utf-8"),
        ('name,lat,lon\n"São\nBrás","-12,5",3.025E+01\n', "utf-8"),
    ],
)
def test_a_file_is_read_as_spreadsheets_save_it(read, text, encoding):
    (place,) = read(text, encoding)
    assert place.name == "São Brás"
    assert to_lat_lon(place.point) == pytest.approx((-12.5, 30.25))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Ur,1,2\n", "no header"),
        ("name,lat,lon\nUr,1,2\nUruk,120,45\n", "line 3: lat is '120'.*swapped"),
        ("name,lat,lon\nUr,1\n", "line 2: lon is ''"),
        ("name,lat,lon\nUr,nan,2\n", "lat is 'nan'"),
        ("name,lat,lon\nUr,10 E,2\n", "lat is '10 E'"),
        ("name,lat,lon\nUr,-10 S,2\n", "lat is '-10 S'"),
        ("name,lat,lon\nUr,1,5,2,5\n", "more cells than the header"),
        ("name,lat,lon,latitude\nUr,1,2,3\n", "two columns for lat"),
        (f"name,lat,lon\n{'Ur' * 50},1,2\n", "over 80 letters"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_cause(read, text, message):
    with pytest.raises(WorldgenError, match=message):
        read(text)


def test_a_row_of_sums_is_no_town(read):
    with pytest.warns(WorldgenWarning, match="'Total'"):
        assert len(read("name,lat,lon\nUr,1,2\nUruk,2°30\u203200\u2033,3\nTotal,3.5,5\n")) == 2


def test_an_unknown_kind_is_a_town_and_a_warning(read):
    with pytest.warns(WorldgenWarning, match="'inn'"):
        assert read("name,lat,lon,kind\nUr,1,2,Inn\n")[0].kind == "town"


@given(st.text('ab=+-@,;"<&é', min_size=1), st.floats(-90, 90), st.floats(-180, 180))
def test_what_is_written_is_read_back_and_is_no_formula(read, name, lat, lon):
    text = places_text([Feature("town", from_lat_lon(lat, lon), name=name)])
    (place,) = read(text)
    assert (place.name, place.kind) == (name, "town")
    assert np.allclose(place.point, from_lat_lon(lat, lon), atol=2e-6)
    assert text.splitlines()[1].lstrip('"')[0] not in "=+-@"


def test_rows_rename_their_own_features_and_add_the_rest(read, world):
    features = list(Gazetteer(world))
    river, continent = (next(f for f in features if f.kind == k) for k in ("river", "continent"))
    edited = [replace(f, name="Anduin") if f is river else f for f in features]
    places = read(places_text(edited) + "Bree,10,20,\n")
    merged = renamed(features, places, 0.03, keep_others=True)
    assert [f.name for f in merged] == [f.name for f in edited] + ["Bree"]
    anduin, bree = (f for f in merged if f.is_users)
    assert (anduin.course is river.course, bree.kind) == (True, "town")

    # Any place in a feature will do, and an empty name strikes it out.
    numbers, number = continent.area
    inside = from_lat_lon(*(world[axis][numbers == number][0] for axis in ("lat", "lon")))
    (arda,) = renamed(features, [Place("Arda", inside, "continent")], 0.03, keep_others=False)
    assert arda.area is continent.area
    rest = renamed(features, [Place("", inside, "continent")], 0.03, keep_others=True)
    assert rest == [f for f in features if f is not continent]


LISTS = Path(__file__).parent / "lists"
THREE = {"Orvenna": (12.5, -40.25), "Tal Brisk": (-33.75, 18.5), "Hollowmere": (48.25, 101.75)}


def are_the_three(places):
    return {place.name: pytest.approx(to_lat_lon(place.point)) for place in places} == THREE


@pytest.mark.parametrize("name", ["burgs", "gis", "minutes"])
def test_lists_from_other_programs_are_read(name):
    assert are_the_three(read_places(LISTS / f"{name}.csv"))


def test_a_list_of_burgs_gives_its_capital_and_populations():
    found = [(place.kind, place.population) for place in read_places(LISTS / "burgs.csv")]
    assert found == [("capital", 900), (None, 1800), (None, 2700)]


@pytest.mark.parametrize(
    "text",
    [
        "Burg,X,Y,Latitude,Longitude\nUr,812.5,40,-8.25,30.5",
        'WKT,name\n"POINT (30.5 -8.25)",Ur',
        "wkt_geom\tName\nMultiPoint Z ((30.5 -8.25 12))\tUr",
        "name,lat,lon\nUr,8:15:00S,30:30E",
        "name,lat,lon\nUr,S 8 15,30d30m",
    ],
)
def test_other_ways_to_write_a_position(read, text):
    assert to_lat_lon(read(text)[0].point) == pytest.approx((-8.25, 30.5))


@pytest.mark.parametrize("delimiter", "\t,;")
def test_the_advice_for_a_file_with_no_header_works_as_typed(read, delimiter):
    rows = (LISTS / "headless.csv").read_text().replace("\t", delimiter)
    with pytest.raises(WorldgenError, match="no header") as refusal:
        read(rows)
    assert are_the_three(read(f"{str(refusal.value).split()[-1]}\n{rows}"))
