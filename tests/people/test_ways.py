"""Roads, sea lanes and routes."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import coo_array, csgraph

import worldgen
from tests.support import make_world
from worldgen.gazetteer.feature import points_of
from worldgen.people.lines import resampled
from worldgen.people.roads import SEA_LANE
from worldgen.people.society import people_of
from worldgen.people.travel import Search
from worldgen.sphere.geometry import from_lat_lon, great_circle_distance, to_lat_lon


@pytest.fixture(scope="module", params=[(1, 48), (2, 256)], ids=["coarse", "default"])
def any_people(request):
    return people_of(make_world(*request.param))


def is_dry(world, points):
    at = to_lat_lon(points)
    return (world.sample("elevation", *at) > 0) & (world.sample("lake_depth", *at) < 0.05)


def test_no_town_or_road_is_under_water(any_people):
    world, step = any_people.world, any_people.land.grid.spacing / 5
    roads = [resampled(way.points, step) for way in any_people.network.ways if way.kind != SEA_LANE]
    assert is_dry(world, points_of(any_people.towns)).all()
    assert any_people.land.is_dry[any_people.land.grid.cells_of(np.hstack(roads))].all()
    # Only on the cube's edges does interpolation reach from a road to a cell beside it.
    assert is_dry(world, np.hstack(roads)).mean() > 0.998


def test_sea_lanes_keep_to_the_water(any_people):
    lanes = [way.points[:, 1:-1] for way in any_people.network.ways if way.kind == SEA_LANE]
    assert not any_people.land.is_dry[any_people.land.grid.cells_of(np.hstack(lanes))].any()


def test_every_town_can_be_reached_along_the_lines(any_people):
    ends = [way.points[:, end] for way in any_people.network.ways for end in (0, -1)]
    points = np.vstack([ends, points_of(any_people.towns).T]).round(9) + 0.0
    nodes, number = np.unique(points, axis=0, return_inverse=True)
    links = number[: len(ends)].reshape(-1, 2).T
    graph = coo_array((np.ones(links.shape[1]), tuple(links)), shape=(len(nodes),) * 2)
    assert csgraph.connected_components(graph, directed=False)[0] == 1


def test_roads_share_their_trunks_and_keep_to_low_ground():
    people = people_of(make_world(2, 256))
    roads = [way.cells for way in people.network.ways if way.kind != SEA_LANE]
    junctions = {int(road[end]) for road in roads for end in (0, -1)} - set(people.cells.tolist())
    assert len(junctions) > len(people.towns) / 4
    cells = np.concatenate([road[1:-1] for road in roads])
    is_inland = people.land.is_dry[people.land.around(cells)].all(axis=1)
    cells = cells[is_inland & (people.land.relief_m[cells] > 500)]
    height = people.land["elevation"]
    assert np.mean(height[cells] - height[people.land.around(cells)].mean(axis=1)) < -15


@given(st.data())
def test_a_star_finds_what_dijkstra_finds(world, data):
    graph = people_of(world).network.graph._replace(by_river=True)
    start, goal = (data.draw(st.integers(0, graph.is_dry.size - 1)) for _ in "ab")
    guided, blind = Search(graph), Search(graph)
    guided.path(start, goal)
    blind.spread(np.array([start]))
    assert guided.days[goal] == pytest.approx(blind.days[goal], rel=1e-4)


def test_speeds_are_those_of_the_age_of_sail():
    world = make_world(2, 256)
    towns, speeds = people_of(world).towns, {}
    for a, b in zip(towns[:12], towns[12:24], strict=True):
        found = world.route(a.name, b.name)
        assert found["length_km"] >= great_circle_distance(a.point, b.point) * world.radius_km
        path = from_lat_lon(*np.transpose(found["path"]))
        along = great_circle_distance(path[:, :-1], path[:, 1:]).sum() * world.radius_km
        assert found["length_km"] == pytest.approx(along, rel=0.001)
        for leg in found["legs"]:
            speeds.setdefault(leg["by"], []).append((leg["length_km"], leg["days"]))
    km_a_day = {by: np.divide(*np.sum(legs, axis=0)) for by, legs in speeds.items()}
    assert 17 < km_a_day["road"] <= 30
    assert km_a_day["river"] == pytest.approx(65, rel=0.02)
    assert 110 < km_a_day["sea"] < 190


def test_the_trade_winds_make_the_way_west_quicker():
    ocean = worldgen.generate(seed=1, resolution=16, settings={"sea.water_fraction": 1})
    west, east = ocean.route((15, 30), (15, 0)), ocean.route((15, 0), (15, 30))
    assert west["days"] < 0.7 * east["days"]
    with pytest.raises(worldgen.WorldgenError, match="No way by land"):
        ocean.route((15, 30), (15, 0), overland=True)


def test_the_command_takes_names_and_southern_latitudes(cli, world, world_file, people):
    town = people.towns[0]
    result = cli("route", world_file, "-33.5,18.25", town.name.upper(), "--json", "--miles")
    found = json.loads(result.out)
    assert (found["from"]["lat"], found["to"]["name"]) == (-33.5, town.name)
    assert found["length_miles"] == pytest.approx(found["length_km"] / 1.609344, abs=0.06)
    assert found["days"] == world.route((-33.5, 18.25), town.name)["days"]
    assert f"{found['length_km']:,.0f} km" in cli("route", world_file, "-33.5,18.25", town.name).out
    assert f"Did you mean '{town.name}'" in cli("route", world_file, "0,0", f"{town.name}x").err
    assert "lat is '95'" in cli("route", world_file, "0,0", "95,0").err


def test_a_short_way_is_a_straight_line(world):
    assert world.route((10, 20), (10, 20))["days"] == 0
    assert world.route((10, 20), (10.01, 20))["length_km"] == 1.1


def test_one_place_agrees_with_sample_and_with_the_sun(cli, world, world_file, people):
    lat, lon = map(float, to_lat_lon((town := people.towns[0]).point))
    place = json.loads(cli("info", world_file, "--lat", lat, "--lon", lon, "--json").out)
    assert place == world.place(lat, lon)
    assert (place["nearest_town"]["name"], place["nearest_town"]["distance_km"]) == (town.name, 0)
    assert place["elevation_m"] == pytest.approx(world.sample("elevation", lat, lon), abs=0.06)
    assert place["koppen"] == world.classes("koppen")[world.sample("koppen", lat, lon)]
    march = place["months"][2]
    assert march["mean_c"] == pytest.approx(world.sample("temperature", lat, lon, 3), abs=0.06)
    assert town.name in cli("info", world_file, "--lat", lat, "--lon", lon, "--miles").out
    # At 50 degrees north, June's days have about 16.1 hours and December's 7.9.
    hours = [month["daylight_h"] for month in world.place(50, 0)["months"]]
    assert (hours[5], hours[11]) == pytest.approx((16.05, 7.95), abs=0.1)
    assert cli("info", world_file, "--lat", 3).status == 2
