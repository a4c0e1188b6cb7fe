import json

import numpy as np
import pyproj
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from shapely.geometry import shape

import worldgen
from tests.export.reading import on_land
from worldgen.core.fields import FIELDS
from worldgen.export.request import FEATURE_LAYERS
from worldgen.export.vectors.features import cut_at_date_line
from worldgen.export.vectors.outlines import Outlines
from worldgen.raster.frames import planet
from worldgen.surface.votes import voted_regions


def read(path):
    layers = {}
    for feature in json.loads(path.read_text())["features"]:
        properties = feature["properties"]
        layers.setdefault(properties["layer"], []).append((properties, shape(feature["geometry"])))
    return layers


@pytest.fixture(scope="module")
def layers(world, tmp_path_factory):
    return read(worldgen.export_world(world, tmp_path_factory.mktemp("gj") / "w", "geojson")[0])


@pytest.fixture(scope="module")
def places():
    rng = np.random.default_rng(0)
    return np.degrees(np.arcsin(rng.uniform(-1, 1, 20_000))), rng.uniform(-180, 180, 20_000)


def union(features):
    return shapely.union_all([geometry for _, geometry in features])


def test_shapes_are_valid_anticlockwise_and_cut_at_the_date_line(layers):
    assert set(FEATURE_LAYERS) - {"lakes"} <= set(layers) <= set(FEATURE_LAYERS)
    for features in layers.values():
        for _, geometry in features:
            assert geometry.is_valid
            assert shapely.box(-180, -90, 180, 90).covers(geometry)
            for part in geometry.geoms:
                line = getattr(part, "exterior", part)
                assert line is part or line.is_ccw
                assert abs(np.diff(line.xy[0])).max() <= 180


def test_coasts_hold_the_land(layers, world, places):
    inside = shapely.contains_xy(union(layers["coasts"]), *places[::-1])
    assert (inside == on_land(world, *places)).mean() > 0.97
    inside = shapely.contains_xy(union(layers["coasts"]), world["lon"], world["lat"])
    assert (inside == (world["elevation"] > 0)).mean() > 0.99
    land_km2 = world["cell_area"][world["elevation"] > 0].sum(dtype=float)
    assert sum(about["area_km2"] for about, _ in layers["coasts"]) == pytest.approx(land_km2, 0.01)


def test_climate_zones_are_named_rightly_and_tile_the_land(layers, world, places):
    zones, classes = layers["climate_zones"], world.sample("koppen", *places)
    found = np.zeros_like(classes)
    for about, geometry in zones:
        index = FIELDS["koppen"].classes.index(about["koppen"])
        found[shapely.contains_xy(geometry, *places[::-1])] = index
    both = (found > 0) & (classes > 0)
    assert (found == classes)[both].mean() > 0.93
    land = union(layers["coasts"])
    assert sum(geometry.area for _, geometry in zones) == pytest.approx(union(zones).area)
    assert union(zones).symmetric_difference(land).area < 0.02 * land.area


def test_lakes_hold_their_cells_and_level(export, tmp_path):
    lat, lon = np.mgrid[89:-90:-2, -179:180:2]
    crater = 3000 - 2500 * np.exp(-((abs(lon) - 180) ** 2 + lat**2) / 150)
    np.save(tmp_path / "map.npy", np.where(np.hypot(abs(lon) - 180, lat) < 30, crater, -2000))
    world = worldgen.generate(heightmap=tmp_path / "map.npy", resolution=32)
    lakes = read(export("geojson", of=world, layer="lakes")[0])["lakes"]
    about, lake = max(lakes, key=lambda feature: feature[0]["area_km2"])
    assert len(lake.geoms) == 2
    assert about["level_m"] == world.sample("water_level", 0, 180)
    inside = shapely.contains_xy(union(lakes), world["lon"], world["lat"])
    assert np.array_equal(inside, world["lake_depth"] > 0)


def test_rivers_follow_the_worlds_and_run_downstream(layers, world):
    about, largest = layers["rivers"][0]
    count = world["river_point_count"][0]
    line = np.column_stack([world["river_lon"][:count], world["river_lat"][:count]])
    assert shapely.get_coordinates(largest)[[0, -1]] == pytest.approx(line[[0, -1]], abs=1e-4)
    assert shapely.distance(largest, shapely.points(line)).max() < 1e-4
    assert about["discharge_m3_s"] == max(other["discharge_m3_s"] for other, _ in layers["rivers"])


def test_plate_boundaries_part_the_plates_that_they_name(layers, world):
    around = np.linspace(-1.5, 1.5, 7)
    hits = []
    for about, geometry in layers["plate_boundaries"]:
        lon, lat = shapely.get_coordinates(geometry).T[..., None, None]
        reach = np.maximum(np.cos(np.radians(lat)), 0.02)
        near = np.clip(lat + around[:, None], -90, 90), lon + around / reach
        kind = FIELDS["boundary"].classes.index(about["kind"])
        wanted = ("plate", about["plate_a"]), ("plate", about["plate_b"]), ("boundary", kind)
        hits += [(world.sample(name, *near) == value).any(axis=(1, 2)) for name, value in wanted]
    assert np.concatenate(hits).mean() > 0.995


def test_land_round_a_pole_is_one_valid_polygon(export, imported):
    coasts = read(export("geojson", of=imported["polar caps"])[0])["coasts"]
    assert [len(cap.geoms) for _, cap in coasts] == [1, 1]
    assert all(cap.is_valid and cap.bounds[::2] == (-180, 180) for _, cap in coasts)
    assert shapely.contains_xy(union(coasts), 0, [89.9, 0, -89.9]).tolist() == [True, False, True]


def test_planets_with_no_coast(export, imported):
    assert read(export("geojson", of=imported["all sea"])[0]) == {}
    [(_, land)] = read(export("geojson", of=imported["all land"])[0])["coasts"]
    assert land.equals(shapely.box(-180, -90, 180, 90))


@given(st.integers(0, 1000), st.integers(2, 6), st.integers(8, 24))
def test_any_classes_tile_the_map(seed, count, rows):
    classes = np.random.default_rng(seed).integers(count, size=(6, 8, 8))
    frame = planet(2 * rows + 1, on_bounds=True)
    outlines = Outlines(frame, voted_regions(frame, classes))
    areas = [geometry for _, geometry in outlines.areas()]
    assert shapely.is_valid(areas).all()
    assert shapely.area(areas).sum() == pytest.approx(360 * 180)
    assert shapely.union_all(areas).area == pytest.approx(360 * 180)


def test_a_line_is_cut_where_it_meets_the_date_line():
    pieces = cut_at_date_line(np.array([170.0, 179, -177, 178]), np.array([0.0, 0, 4, 9]))
    assert [piece.tolist() for piece in pieces] == [
        [[170, 0], [179, 0], [180, 1]],
        [[-180, 1], [-177, 4], [-180, 7]],
        [[180, 7], [178, 9]],
    ]


@pytest.mark.parametrize("centre", [{"lat": 20, "lon": 175}, {"lat": 80, "lon": 30}, {"lat": -90}])
def test_a_region_is_its_square_even_on_the_date_line_or_a_pole(export, imported, centre):
    world = imported["all land"]
    (path,) = export("geojson", of=world, size_km=4000, width=100, **centre)
    features = json.loads(path.read_text())["features"]
    proj = pyproj.Proj(
        proj="aeqd", lat_0=centre["lat"], lon_0=centre.get("lon", 0), R=world.radius_km
    )
    for feature in features:
        geometry = shapely.geometry.shape(feature["geometry"])
        lon, lat = shapely.get_coordinates(geometry).T
        assert geometry.is_valid
        assert abs(lon).max() <= 180
        assert np.abs(proj(lon, lat)).max() < 2010
    land = sum(
        f["properties"]["area_km2"] for f in features if f["properties"]["layer"] == "coasts"
    )
    assert land == pytest.approx(4000**2, rel=0.02)
