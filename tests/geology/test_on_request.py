"""Fields that are worked out when asked for."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import h5py
import numpy as np
import pytest

import worldgen
from tests.support import ROOT
from worldgen.compute.lazy import once
from worldgen.core.errors import MissingField
from worldgen.dataset import Dataset, OnRequest, geology_of, stored_fields


@pytest.mark.parametrize("name", ["rock", "soil"])
def test_they_are_not_stored_and_come_back_the_same(world, world_file, name):
    with h5py.File(world_file) as file:
        assert name not in file
    assert name in list(world)
    for copy in (worldgen.load(world_file), pickle.loads(pickle.dumps(world))):
        np.testing.assert_array_equal(copy[name], world[name])
    np.testing.assert_array_equal(world.sample(name, world["lat"], world["lon"]), world[name])
    with pytest.raises(worldgen.WorldgenError, match="has no months"):
        world.field(name, 3)


@pytest.mark.parametrize("version", [1, 2])
def test_older_worlds_have_them(version):
    old = worldgen.load(ROOT / f"tests/store/formats/{version}.h5")
    assert all(len(np.unique(old[name])) > 5 for name in ("rock", "soil"))


@pytest.mark.parametrize("lacking", ["crust_age", "annual_precipitation"])
def test_a_world_stored_without_their_sources_says_so(world, lacking):
    slim = Dataset(world.config, {k: v for k, v in stored_fields(world).items() if k != lacking})
    assert "rock" not in slim
    with pytest.raises(MissingField, match="soil is not in this world"):
        slim["soil"]


def test_a_users_own_field_takes_the_place_of_ours(tmp_path):
    @worldgen.stage(reads=["elevation"], writes=[worldgen.Field("rock", unit="m")])
    def quarry(elevation):
        return elevation / 2

    own = worldgen.generate(seed=1, resolution=8, stages=[quarry])
    worldgen.save(own, tmp_path / "world.h5")
    for each in (own, worldgen.load(tmp_path / "world.h5")):
        np.testing.assert_array_equal(each["rock"], each["elevation"] / 2)
        assert list(each).count("rock") == 1
        np.testing.assert_array_equal(each["soil"], worldgen.generate(seed=1, resolution=8)["soil"])


def test_a_higher_layer_adds_one_and_threads_share_its_work(world):
    calls = []

    @once
    def fertile(dataset):
        calls.append(dataset)
        return dataset["soil"] == 9

    class Farmed(Dataset):
        farms = OnRequest(worldgen.Field("farms"), lambda each: "soil" in each, fertile)
        on_request = (*Dataset.on_request, farms)

    farmed = Farmed(world.config, stored_fields(world))
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: (farmed["farms"], fertile(farmed)), range(8)))
    assert calls == [farmed]
    assert all(np.array_equal(each, world["soil"] == 9) for pair in results for each in pair)


def test_equal_points_have_equal_geology_whichever_array_holds_them(world):
    geology = geology_of(world)
    points = geology.grid.points
    np.testing.assert_array_equal(geology.contacts(points.copy()), geology.contacts(points))
