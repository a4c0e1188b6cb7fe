"""Users' own stages, from declaring them to a stored world."""

import sys
import tomllib
from typing import Annotated

import h5py
import numpy as np
import pydantic
import pytest
import xarray

import worldgen
from worldgen import Field, WorldgenError, WorldgenWarning, stage
from worldgen.build.pipeline import run_stage, stages_for
from worldgen.build.recipe import read_recipe, schema_for
from worldgen.plugins.digest import code_digest
from worldgen.sphere.grid import Grid

SMALL = {"seed": 1, "resolution": 12, "settings": {"drift.duration_myr": 5}}
FROST = Field("frost_depth", unit="m", description="Depth of frozen ground")
SOIL = Field("soil", classes=["rock", "sand"])
MODULE = """
import worldgen
from scale import SCALE

@worldgen.stage(reads=["annual_temperature"], writes=[worldgen.Field("warmth", unit="K")])
def warm(annual_temperature, offset=0.0):
    return SCALE * annual_temperature + offset
"""


@stage(reads=["annual_temperature", "temperature"], writes=[FROST, SOIL])
def frost(annual_temperature, temperature):
    return {"frost_depth": (-40 * annual_temperature).clip(0), "soil": temperature[6] > 20}


@stage(reads=["elevation", "lat"], writes=["elevation"])
def plateau(elevation, lat, height_m: Annotated[float, pydantic.Field(ge=0, le=9000)] = 3000):
    elevation[abs(lat) < 30] += height_m
    return elevation


@stage(writes=[Field("speckle")])
def speckle(grid, rng, noise, radius_km):
    return rng.random(grid.shape) + noise.fbm("mine", grid.points, radius_km, 500) * grid.cell_area


@pytest.fixture(scope="module")
def plain():
    return worldgen.generate(**SMALL)


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    path = tmp_path_factory.mktemp("stages") / "world.h5"
    worldgen.save(worldgen.generate(**SMALL, stages=[frost, plateau, speckle]), path)
    return path


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "experiment.py").write_text(MODULE)
    (tmp_path / "scale.py").write_text("SCALE = 2")
    monkeypatch.chdir(tmp_path)
    yield tmp_path
    for name in ("experiment", "scale"):
        sys.modules.pop(name, None)


def test_later_stages_see_a_changed_field_and_new_fields_are_stored(plain, stored):
    world = worldgen.load(stored)
    raised = abs(plain["lat"]) < 30
    np.testing.assert_array_equal(world["elevation"], plain["elevation"] + 3000 * raised)
    high = raised & (plain["elevation"] > 0)
    assert (plain["annual_temperature"] - world["annual_temperature"])[high].mean() > 5
    assert (world["basin"] >= 0).sum() == (world["elevation"] > 0).sum()
    np.testing.assert_array_equal(world["frost_depth"], (-40 * world["annual_temperature"]).clip(0))
    np.testing.assert_array_equal(world["soil"], world.field("temperature", 7) > 20)
    assert world.sample("soil", 1.3, 2.1) in (0, 1)
    with xarray.open_dataset(stored, engine="netcdf4") as file:
        assert (file.frost_depth.units, file.soil.flag_meanings) == ("m", "rock sand")


def test_its_fields_are_drawn_exported_and_saved_without_the_stage(stored, cli, tmp_path):
    for layer in ("frost_depth", "soil"):
        drawing = "--layer", layer, "--legend", "--width", 200, "-o", tmp_path / "map.png"
        assert cli("map", stored, *drawing).status == 0
    world = worldgen.load(stored)
    for name in ("frost_depth", "soil"):
        worldgen.export_world(world, tmp_path / "one.tif", "geotiff", field=name, width=32)
    worldgen.export_world(world, tmp_path / "all.nc", "netcdf", width=32)
    with h5py.File(tmp_path / "all.nc") as file:
        assert 0 < file["frost_depth"][:].max() <= world["frost_depth"].max()
    worldgen.save(world, tmp_path / "copy.h5")
    np.testing.assert_array_equal(worldgen.load(tmp_path / "copy.h5")["soil"], world["soil"])


def test_users_stages_are_pure_and_have_streams_of_their_own(stored):
    world, grid = worldgen.load(stored), Grid(12)
    config = read_recipe(stored, [], schema_for([speckle, frost, plateau])).config
    fields = {name: world[name] for name in world}
    for own in (each for each in stages_for(config) if each.name in ("speckle", "frost")):
        for name, values in run_stage(own, config, grid, fields).items():
            np.testing.assert_array_equal(values, world[name])
            assert not values.flags.writeable
    assert 0.4 < world["speckle"].mean() < 0.6


def test_a_stored_world_gets_a_change_of_ground_once(plain, stored):
    ground, every = worldgen.load(stored)["elevation"], [frost, plateau, speckle]
    np.testing.assert_array_equal(worldgen.generate(stored, stages=every)["elevation"], ground)
    with pytest.warns(WorldgenWarning, match="which will not run"):
        without = worldgen.generate(stored)
    np.testing.assert_array_equal(without["elevation"], ground)
    assert "frost_depth" not in without
    with pytest.warns(WorldgenWarning, match=r"built again.*plateau\.height_m"):
        level = worldgen.generate(stored, stages=every, settings={"plateau.height_m": "0"})
    np.testing.assert_array_equal(level["elevation"], plain["elevation"])


def test_a_stage_may_prepare_a_field_for_one_that_changes_the_ground():
    @stage(reads=["elevation"], writes=[Field("load")])
    def weigh(elevation):
        return elevation

    @stage(reads=["load"], writes=["elevation"])
    def sag(load):
        return load

    config = read_recipe(None, [], schema_for([frost, weigh, sag, plateau])).config
    names = [each.name for each in stages_for(config)]
    wanted = ["sea_level", "weigh", "sag", "plateau", "runoff", "frost"]
    assert [name for name in names if name in wanted] == wanted


def faulty(function, reads=(), writes=(FROST,)):
    function.__name__ = "mine"
    return stage(reads=reads, writes=writes)(function)


@pytest.mark.parametrize(
    ("own", "message"),
    [
        (faulty(lambda: np.zeros((6, 3, 3))), r"shape \(6, 3, 3\) for frost_depth, not \(6, 12"),
        (faulty(lambda grid: np.full(grid.shape, np.nan)), "NaN or infinity in 864 cells"),
        (faulty(lambda grid: np.full(grid.shape, 1e300)), "NaN or infinity"),
        (faulty(lambda grid: np.ma.masked_all(grid.shape)), "NaN or infinity"),
        (faulty(lambda: None), "returned NoneType"),
        (faulty(lambda: 1 / 0), r"test_stages.py, line \d+: ZeroDivisionError"),
        (faulty(lambda: (), writes=[FROST, SOIL]), "a dict with just these keys"),
        (faulty(lambda grid: np.full(grid.shape, 2), writes=[SOIL]), "whole numbers from 0 to 1"),
        (faulty(lambda: 0, reads=["elevaton"]), "Did you mean 'elevation'"),
        (faulty(lambda: 0, reads=["raw_height"]), "reads what no stage makes"),
        (faulty(lambda: 0, reads=[FROST]), "needs frost_depth"),
        (faulty(lambda elevation: 0), r"List it in reads"),
        (faulty(lambda gird: 0), "Did you mean 'grid'"),
        (faulty(lambda: 0, writes=["frost"]), "Declare a new one"),
        (faulty(lambda: 0, writes=[]), "writes nothing"),
        (faulty(lambda: 0, writes=[Field("elevation", unit="ft")]), "another stage has declared"),
        (faulty(lambda: 0, writes=[Field("../x")]), "Choose another name"),
        (faulty(lambda: 0, writes=["downstream"]), "can't change downstream"),
        (faulty(lambda: 0, writes=["temperature"]), "Write coarse_temperature"),
        (faulty(lambda: 0, ["annual_temperature"], ["elevation"]), "needs the result of"),
        (faulty(lambda sizes=(1, 2): 0), "default must be a number"),
    ],
)
def test_a_fault_is_refused_by_the_stages_name(own, message):
    with pytest.raises(WorldgenError, match=f"^Stage mine .*{message}"):
        config = read_recipe(None, [], schema_for(own)).config
        (adopted,) = (each for each in stages_for(config) if each.name == "mine")
        run_stage(adopted, config, Grid(12), {})


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ("experiment", "not MODULE:NAME"),
        ("absent:warm", "No module named 'absent'"),
        ("experiment:worm", "Did you mean 'warm'"),
        ("experiment:SCALE", "not a stage"),
        (["experiment:warm", "experiment:warm"], "warm is taken"),
    ],
)
def test_a_stage_that_is_not_found_is_explained(folder, asked, message):
    with pytest.raises(WorldgenError, match=message):
        worldgen.generate(stages=asked)


def test_keys_are_checked_like_ours():
    with pytest.raises(WorldgenError, match=r"height_m is 9001\. Choose a value from 0 to 9000"):
        worldgen.generate(stages=plateau, settings={"plateau.height_m": 9001})


def test_a_config_names_its_stages_and_never_imports_them(folder, cli):
    text = cli("config", "--stage", "experiment:warm", "--set", "warm.offset=1,5").out
    assert tomllib.loads(text)["warm"] == {"offset": 1.5}
    (folder / "mine.toml").write_text(text)
    del sys.modules["experiment"]
    assert "needs the stage warm" in cli("generate", "mine.toml").err
    assert "experiment" not in sys.modules
    assert cli("config", "mine.toml", "--stage", "experiment:warm").out == text


def test_a_batch_varies_a_stages_key_and_notices_an_edit(folder):
    def run():
        return worldgen.run_batch(
            output="sweep",
            stages=["experiment:warm"],
            vary={"warm.offset": [0, 7]},
            resolution=8,
            settings={"drift.duration_myr": 5, "batch.fields": ["warmth", "annual_temperature"]},
            images=False,
            workers=1,
        )

    for path, offset in zip(run()["path"], (0, 7), strict=True):
        world = worldgen.load(path)
        np.testing.assert_array_equal(world["warmth"], 2 * world["annual_temperature"] + offset)
    assert len(run()) == 2
    sys.modules["experiment"].SCALE = 3
    with pytest.raises(WorldgenError, match=r"another stages\.warm"):
        run()


def test_a_digest_follows_the_code_and_what_it_uses():
    def digest(text):
        scope = {}
        exec(compile(text, "/elsewhere/mine.py", "exec"), scope)
        return code_digest(scope["f"])

    text = "K = {'a': [1]}\ndef g(): return K['a'][0] + 2\ndef f(): return g() + f.n"
    assert digest(text) == digest(f"# a comment\nunused = 1\n{text}")
    edits = [text.replace("[1]", "[3]"), text.replace("+ 2", "- 2"), text.replace("f.n", "f.m")]
    assert len({digest(each) for each in (text, *edits)}) == 4


def test_a_batch_gives_stages_the_months_and_tabulates_their_fields(inline, tmp_path):
    maps = [tmp_path / "private" / name / "map.npy" for name in ("warm", "cold")]
    for file, top in zip(maps, (100, 6000), strict=True):
        file.parent.mkdir(parents=True)
        np.save(file, np.linspace(-900, top, 128).reshape(8, 16))
    table = worldgen.run_batch(
        output=tmp_path / "batch",
        stages=frost,
        vary={"heightmap.file": maps, "water.incision": [0, 1]},
        where="frost_depth > 0",
        resolution=8,
        images=False,
    )
    assert list(table["status"]) == 4 * ["ok"]
    assert set(table["heightmap.file"]) == {"warm/map.npy", "cold/map.npy"}
    for row in table:
        world = worldgen.load(row["path"])
        mean = np.average(world["frost_depth"], weights=world["cell_area"])
        assert row["frost_depth_mean"] == world.statistics["frost_depth_mean"]
        assert row["frost_depth_mean"] == pytest.approx(mean, rel=1e-4)
        assert row["soil_rock_percent"] + row["soil_sand_percent"] == pytest.approx(100)
    assert "frost_depth_mean" in (tmp_path / "batch/plots/water.incision.svg").read_text()
    files = [file for file in (tmp_path / "batch").rglob("*") if file.is_file()]
    assert [file.name for file in files if b"private" in file.read_bytes()] == []


def test_a_users_field_wins_over_a_newer_one_of_ours_with_its_name(tmp_path):
    names = "temperature_high", "temperature_low", "rock", "soil", "population_density"

    @stage(reads=["lat"], writes=map(Field, names))
    def own(lat):
        return dict.fromkeys(names, lat)

    @stage(reads=["temperature_high"], writes=[Field("doubled")])
    def double(temperature_high):
        return 2 * temperature_high

    worldgen.save(worldgen.generate(**SMALL, stages=[own, double]), tmp_path / "world.h5")
    world = worldgen.load(tmp_path / "world.h5")
    np.testing.assert_array_equal(world["doubled"], 2 * world["lat"])
    for name in names:
        for values in (world[name], world.field(name), world.to_xarray()[name]):
            np.testing.assert_array_equal(values, world["lat"])
