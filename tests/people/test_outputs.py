"""The user's places, and people on maps, in exports and in batches."""

import csv
import json
from collections import Counter
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from pyproj import Geod

import worldgen
from tests.batch.helpers import QUICK
from worldgen.batch.plan.outputs import Outputs
from worldgen.dataset import Dataset, stored_fields
from worldgen.export.formats import check_export
from worldgen.gazetteer.places_file import Place, places_text
from worldgen.people.hex_grids import planet_hexes, region_hexes
from worldgen.people.society import people_of
from worldgen.sphere.geometry import from_lat_lon, great_circle_distance, length, to_lat_lon

SVG = "{http://www.w3.org/2000/svg}"


def exported(world, path, format="geojson", **options):
    worldgen.export_world(world, path, format, **options)
    found = json.loads(path.read_text("utf-8"))["features"]
    return [each["properties"] for each in found], [
        shapely.geometry.shape(f["geometry"]) for f in found
    ]


def empty_land(people):
    """The dry cell with people that is farthest from any town."""
    cells = np.flatnonzero(people.density > 1)
    points = people.land.centres(cells)
    return points[:, (people.land.centres(people.cells).T @ points).max(axis=0).argmin()]


def test_a_places_file_adds_moves_renames_and_removes_towns(world, people):
    first, second, third = people.towns[:3]
    home = empty_land(people)
    rows = [
        Place("Orvenna", first.point, None),
        Place("", second.point, "town"),
        Place(third.name, home, "capital"),
        Place("Keep", first.point, "castle"),
        Place("Vessia", home, "realm"),
    ]
    edited = people_of(world, rows)
    towns = {town.name: town for town in edited.towns}
    assert towns.keys() ^ {town.name for town in people.towns} == {
        "Orvenna",
        "Keep",
        first.name,
        second.name,
    }
    assert towns["Orvenna"].figures == first.figures
    assert towns[third.name].point is home
    # Roads and realms follow.
    cell = people.land.grid.cells_of(home[:, None])[0]
    assert any(cell in way.cells[[0, -1]] for way in edited.network.ways)
    realm = edited.realms.all[edited.realms.at(home[:, None])[0]]
    assert (realm.name, realm.capital.name) == ("Vessia", third.name)
    assert people_of(world) is people


def test_the_listed_towns_given_back_change_nothing(cli, world_file, tmp_path):
    listed = cli("info", world_file, "--csv", "--towns").out
    (tmp_path / "all.csv").write_text(listed)
    again = cli("info", world_file, "--csv", "--towns", "--places", tmp_path / "all.csv").out
    assert sorted(again.splitlines()) == sorted(listed.splitlines())


@pytest.mark.parametrize("layer", ["relief", "antique", "political"])
def test_a_map_has_towns_only_when_asked(cli, world_file, people, tmp_path, layer):
    lat, lon = to_lat_lon((capital := people.realms.all[0].capital).point)
    kinds = "castle", "ruin", "port"
    own = [Place(k.title(), from_lat_lon(lat + 3 * n - 3, lon + 5), k) for n, k in enumerate(kinds)]
    (tmp_path / "own.csv").write_text(places_text(own))

    def drawn(*options):
        window = (
            "--lat",
            lat,
            "--lon",
            lon,
            "--size-km",
            2500,
            "--width",
            400,
            "--filter",
            "bilinear",
        )
        file = tmp_path / "map.svg"
        assert cli("map", world_file, "--layer", layer, *window, *options, "-o", file).status == 0
        return {
            g.get("id"): "".join(g.itertext()) for g in ElementTree.parse(file).findall(f"{SVG}g")
        }

    without, asked = drawn("--labels"), drawn("--towns", "--places", tmp_path / "own.csv")
    assert ("roads" in without, "roads" in asked) == (False, True)
    assert capital.name.upper() not in without["names"].upper()
    assert all(name.upper() in asked["names"].upper() for name in (capital.name, *kinds))


def test_fields_lie_round_a_town_on_dry_ground(world, people, cli, world_file, tmp_path):
    near = tmp_path / "near.geojson"
    lat, lon = map(float, to_lat_lon(people.towns[0].point))
    towns, points = exported(
        world, near, layer="towns", lat=lat, lon=lon, size_km=350, width=64, detail=True
    )
    assert towns[0]["name"] == people.towns[0].name
    window = "--lat", points[0].y, "--lon", points[0].x, "--size-km", 20, "--width", 200
    assert cli("map", world_file, "--towns", *window, "-o", tmp_path / "a.svg").status == 0
    fields = next(
        g for g in ElementTree.parse(tmp_path / "a.svg").iter() if g.get("id") == "fields"
    )
    assert sum(path.get("d").count("M") for path in fields) > 30


def test_geojson_puts_each_town_in_its_realm(world, tmp_path):
    towns, points = exported(world, tmp_path / "a.geojson", layer="towns")
    realms, areas = exported(world, tmp_path / "a.geojson", layer="realms", width=720)
    assert all(area.is_valid for area in areas)
    names = np.array([realm["name"] for realm in realms])
    town, holder = shapely.STRtree(areas).query(points, "within")
    assert town.size > 0.9 * len(towns)
    assert [towns[k]["realm"] for k in town] == names[holder].tolist()
    assert {each["layer"] for each in exported(world, tmp_path / "a.geojson")[0]}.isdisjoint(
        {"towns", "roads"}
    )
    roads, lines = exported(world, tmp_path / "a.geojson", layer="roads")
    km = Geod(a=world.radius_km, f=0).geometry_length(lines[0])
    assert roads[0]["length_km"] == pytest.approx(km, abs=1)
    assert "iron" in {
        each["mineral"] for each in exported(world, tmp_path / "a.geojson", layer="deposits")[0]
    }


@given(st.floats(-90, 90), st.floats(-180, 180), st.floats(0.004, 0.05))
def test_a_region_s_hexes_share_their_edges_and_are_evenly_spaced(lat, lon, width):
    hexes = region_hexes(from_lat_lon(lat, lon), (0.1, 0.06), width)
    here, edge = np.nonzero(hexes.neighbours >= 0)
    there = hexes.neighbours[here, edge]
    assert (hexes.neighbours[there, (edge + 3) % 6] == here).all()
    assert (
        length(hexes.corners[:, here, edge] - hexes.corners[:, there, (edge + 4) % 6]).max() < 1e-9
    )
    apart = great_circle_distance(hexes.centres[:, here], hexes.centres[:, there])
    assert apart == pytest.approx(width, rel=0.005)


def test_hexes_tile_the_planet_with_twelve_pentagons(world, tmp_path):
    hexes, shapes = exported(world, tmp_path / "a.geojson", "hexes", hex_km=700)
    assert Counter(len(each["neighbours"]) for each in hexes) == {6: len(hexes) - 12, 5: 12}
    assert all(shape.is_valid for shape in shapes)
    assert sum(shape.area for shape in shapes) == pytest.approx(360 * 180, rel=1e-6)
    assert shapely.union_all(shapes).area == pytest.approx(360 * 180, rel=1e-6)
    assert np.mean([each["terrain"] == "sea" for each in hexes]) == pytest.approx(0.68, abs=0.1)
    by_name = {each["hex"]: each for each in hexes}
    for line in ("rivers", "roads"):
        crossings = {
            (each["hex"], each["neighbours"][edge]) for each in hexes for edge in each[line]
        }
        assert crossings == {pair[::-1] for pair in crossings} != set()
    assert all(
        each["hex"] in by_name[n]["neighbours"] for each in hexes for n in each["neighbours"]
    )
    with pytest.raises(worldgen.WorldgenError, match="Choose larger hexes"):
        planet_hexes(1e-5)


def test_a_map_and_an_export_number_their_hexes_alike(cli, world_file, people, tmp_path):
    lat, lon = to_lat_lon(people.towns[0].point)
    window = "--lat", lat, "--lon", lon, "--size-km", 1200, "--hex-km", 200
    assert (
        cli("export", world_file, "--format", "hexes", *window, "-o", tmp_path / "a.csv").status
        == 0
    )
    assert cli("map", world_file, *window, "--width", 300, "-o", tmp_path / "a.svg").status == 0
    rows = {
        row["hex"]: row for row in csv.DictReader((tmp_path / "a.csv").read_text().splitlines())
    }
    assert people.towns[0].name in {row["town"] for row in rows.values()}
    geod, numbers = (
        Geod(a=6371, f=0),
        list(ElementTree.parse(tmp_path / "a.svg").iter(f"{SVG}text")),
    )
    assert len(numbers) > 20
    for number in numbers:
        row = rows[number.text]
        bearing, _, km = geod.inv(lon, lat, float(row["lon"]), float(row["lat"]))
        place = 150 + 150j + km / 4 * np.exp(1j * np.radians(bearing - 90))
        assert abs(complex(float(number.get("x")), float(number.get("y"))) - place) < 25


def test_the_scale_bar_can_be_in_miles(cli, world_file, tmp_path):
    options = (
        "--size-km",
        1609.344,
        "--width",
        500,
        "--filter",
        "bilinear",
        "--scale-bar",
        "--miles",
    )
    assert cli("map", world_file, *options, "-o", tmp_path / "a.svg").status == 0
    texts = {
        text.text: float(text.get("x"))
        for text in ElementTree.parse(tmp_path / "a.svg").iter(f"{SVG}text")
    }
    assert "200 mi" in texts
    assert texts["100"] - texts["0"] == pytest.approx(50, abs=0.2)


def test_a_batch_counts_people_only_when_asked(inline, tmp_path):
    options = {"seeds": [1], "resolution": 16, "settings": QUICK, "images": False}
    assert "towns" not in worldgen.run_batch(output=tmp_path / "a", **options).dtype.names
    (row,) = worldgen.run_batch(output=tmp_path / "b", where="towns > 0", **options)
    assert row["towns"] == len(people_of(worldgen.load(row["path"])).towns)


def test_a_batch_exports_the_people_that_a_world_has(world, tmp_path):
    request = check_export("geotiff", {"field": "population_density", "width": 32})
    plain = Dataset(world.config, stored_fields(world))
    Outputs(images=False, exports=(request,)).draw_and_export(plain, tmp_path)
    worldgen.export_world(world, tmp_path / "a.tif", "geotiff", field=request.field, width=32)
    assert (tmp_path / request.path).read_bytes() == (tmp_path / "a.tif").read_bytes()
