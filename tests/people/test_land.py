"""Food, towns and deposits follow from the land."""

import numpy as np
import pytest

import worldgen
from tests.render.worlds import changed
from tests.support import ROOT, make_world
from worldgen.core.fields import Field
from worldgen.dataset import stored_fields
from worldgen.gazetteer.feature import points_of
from worldgen.people.deposits import MINERALS, deposits_of
from worldgen.people.society import people_of
from worldgen.sphere.geometry import to_lat_lon
from worldgen.sphere.grid import Grid


def configured(world, **people):
    config = world.config.partition("[people]")[0]
    keys = "".join(f"{key} = {value}\n" for key, value in people.items())
    return worldgen.World(f"{config}\n[people]\n{keys}", stored_fields(world))


def mean_where(world, *biomes):
    where = np.isin(world["biome"], [world.classes("biome").index(name) for name in biomes])
    return world["population_density"][where].mean()


def test_people_live_where_crops_grow(world):
    assert mean_where(world, "sea", "lake", "ice_sheet") == 0
    farmland = mean_where(world, "temperate_forest")
    assert farmland > 5 * mean_where(world, "hot_desert", "tundra") > 0


def test_a_river_feeds_people_in_a_desert(world):
    is_desert = world["biome"] == world.classes("biome").index("hot_desert")
    watered = changed(world, discharge=np.where(is_desert, np.float32(3000), world["discharge"]))
    assert watered["population_density"][is_desert].mean() > 3 * mean_where(world, "hot_desert")


def test_the_two_keys_set_how_crowded_and_how_many(world):
    other = configured(world, crowding=2, realms=7)
    assert other["population_density"] == pytest.approx(2 * world["population_density"], rel=1e-5)
    assert len(people_of(other).realms.all) == 7


@pytest.mark.parametrize("cause", ["frost", "nobody"])
def test_a_world_that_feeds_nobody_has_no_town(world, cause):
    frozen = {name: world[name] - 90 for name in ("coarse_temperature", "summer_temperature")}
    empty = changed(world, **frozen) if cause == "frost" else configured(world, crowding=0)
    people = people_of(empty)
    assert not empty["population_density"].any()
    assert (people.towns, people.network.ways, people.realms.all) == ([], [], [])
    plain, asked = (worldgen.render_map(empty, width=64, towns=each) for each in (False, True))
    assert plain == asked
    assert empty.place(10, 20)["nearest_town"] is None


def test_sizes_follow_the_rank_size_law():
    sizes = [town.figures["population"] for town in people_of(make_world(2, 256)).towns]
    slope = np.polyfit(np.log(np.arange(1, len(sizes) + 1)), np.log(sizes), 1)[0]
    assert -1.25 < slope < -0.75


def test_each_town_has_its_own_name_and_a_true_reason(world, people):
    assert len({town.name for town in people.towns}) == len(people.towns) > 200
    sides = Grid(world.resolution).side_neighbours[people.cells]
    by_sea = (world["elevation"].ravel()[sides] <= 0).any(axis=1)
    reasons = np.array([town.figures["reason"] for town in people.towns])
    assert {"harbour", "river mouth", "confluence", "mine", "market"} <= set(reasons)
    assert by_sea[reasons == "harbour"].all()
    assert (world["discharge"].flat[people.cells][reasons == "bridge"] > 100).all()
    assert np.isin(people.cells[reasons == "mine"], deposits_of(world).cells).all()


def test_a_far_edit_moves_no_town(world):
    @worldgen.stage(reads=["elevation"], writes=["elevation"])
    def island(grid, elevation):
        return np.where(np.tensordot(middle, grid.points, 1) > 0.99, 1500, elevation)

    middle = Grid(world.resolution).points.reshape(3, -1)[:, world["elevation"].argmin()]
    edited = worldgen.generate(seed=world.seed, resolution=world.resolution, stages=[island])
    assert (edited["annual_temperature"] != world["annual_temperature"]).mean() > 0.01
    before, after = (
        {town.name: town.point for town in people_of(each).towns if town.point @ middle < 0}
        for each in (world, edited)
    )
    assert len(before.keys() & after.keys()) > 0.97 * len(before)
    for name in before.keys() & after.keys():
        cell = people_of(world).origins[name].cell
        assert people_of(edited).origins[name].cell == cell
        # It keeps to its river's bank, and a river changes if a lake upstream stops overflowing.
        if world["drainage_area"].flat[cell] == edited["drainage_area"].flat[cell]:
            assert (before[name] == after[name]).all()


def test_ores_lie_in_their_own_rock():
    world = make_world(2, 256)
    deposits, names = deposits_of(world), np.array(world.classes("rock"))
    rock = names[world.sample("rock", *to_lat_lon(deposits.points))]
    assert set(deposits.minerals) == set(range(len(MINERALS)))
    for mineral, hosts in (("tin", ["granite"]), ("coal", ["shale", "sandstone", "folded_beds"])):
        own = rock[deposits.minerals == [*MINERALS].index(mineral)]
        assert np.isin(own, [*hosts, "sand"]).mean() > 0.6


def test_borders_fall_on_hard_ground():
    people = people_of(world := make_world(2, 256))
    labels, sides = people.realms.labels, Grid(256).side_neighbours
    is_held = (labels >= 0) & people.land.is_dry
    is_border = is_held & ((labels[sides] != labels[:, None]) & is_held[sides]).any(axis=1)
    height = people.land["elevation"].clip(0)
    for is_hard in (
        height > people.land.mean_within(height, 120) + 200,
        people.land["discharge"] > 1000,
    ):
        assert is_hard[is_border].mean() > 1.3 * is_hard[is_held].mean()
    assert (labels[(world["ice_sheet"].ravel() == 1) & people.land.is_dry] < 0).mean() > 0.99


def test_no_speck_of_waste_lies_inside_a_realm():
    people = people_of(make_world(1, 128))
    land, labels = people.land, people.realms.labels
    sides = land.grid.side_neighbours
    is_hemmed_in = (land.is_dry[sides] & (labels[sides] >= 0)).all(axis=1)
    assert (land.is_dry & (labels < 0)).any()
    assert not (land.is_dry & (labels < 0) & is_hemmed_in).any()


def test_each_capital_and_province_lies_in_its_own_realm(people):
    realms = people.realms
    capitals = points_of([realm.capital for realm in realms.all])
    assert realms.at(capitals).tolist() == list(range(len(realms.all)))
    owners = np.array([province.realm for province in realms.provinces])
    held = realms.labels >= 0
    assert (owners[realms.province_labels[held]] == realms.labels[held]).all()


@pytest.mark.parametrize("version", [1, 2])
def test_a_world_stored_by_a_release_has_people(version):
    old = worldgen.load(ROOT / f"tests/store/formats/{version}.h5")
    assert old.route(*(town.name for town in people_of(old).towns[:2]))["days"] > 0
    assert len(old.place(10, 10)["months"]) == 12


def test_a_user_s_own_field_of_the_same_name_is_theirs(world, people):
    fields = {**stored_fields(world), "population_density": world["lat"]}
    mine = worldgen.World(world.config, fields, user_fields=[Field("population_density")])
    assert mine["population_density"] is fields["population_density"]
    assert people_of(mine).towns[0].point == pytest.approx(people.towns[0].point)


def test_generate_works_out_no_people(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("worldgen.people.food.seasons_of", None)
    assert cli("generate", "--seed", 1, "--resolution", 8, "-o", tmp_path / "w").status == 0
    with pytest.raises(TypeError):
        worldgen.load(tmp_path / "w/world.h5")["population_density"]
