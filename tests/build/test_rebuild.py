"""A stored world is the authority on its own ground."""

import numpy as np
import pytest

import worldgen
from tests.support import ROOT
from worldgen import World, WorldgenError, WorldgenWarning
from worldgen.build.pipeline import idle_keys
from worldgen.build.recipe import read_recipe
from worldgen.config.settings import Setting
from worldgen.dataset import stored_fields

pytestmark = pytest.mark.filterwarnings("error:.*(ground|planet|effect):worldgen.WorldgenWarning")

FORMAT_1 = ROOT / "tests/store/formats/1.h5"
QUICK = {"drift.duration_myr": 5}


@pytest.fixture(scope="module")
def native(tmp_path_factory):
    path = tmp_path_factory.mktemp("native") / "world.h5"
    worldgen.save(worldgen.generate(seed=2, resolution=16, settings=QUICK), path)
    return path


@pytest.fixture(scope="module")
def foreign(native):
    """As another release might have made it: the same config, and other ground."""
    world, path = worldgen.load(native), native.with_name("foreign.h5")
    fields = {**stored_fields(world), "elevation": np.roll(world["elevation"], 1, axis=0)}
    worldgen.save(World(world.config, fields), path)
    return path


def test_a_format_1_world_gets_a_new_tilt_on_the_same_ground():
    old = worldgen.load(FORMAT_1)
    new = worldgen.generate(FORMAT_1, settings={"planet.axial_tilt_deg": 40})
    for name in ("elevation", "plate", "crust", "crust_age", "boundary", "plate_rotation"):
        np.testing.assert_array_equal(new[name], old[name])
    swings = [np.ptp(world["temperature"], axis=0).mean() for world in (old, new)]
    assert swings[1] > swings[0] + 5


def test_foreign_ground_is_interpolated_or_averaged(foreign):
    old = worldgen.load(foreign)
    with pytest.warns(WorldgenWarning, match="interpolated"):
        finer = worldgen.generate(foreign, resolution=48)
    np.testing.assert_array_equal(finer["elevation"][:, 1::3, 1::3] > 0, old["elevation"] > 0)
    np.testing.assert_array_equal(finer["plate"][:, 1::3, 1::3], old["plate"])
    land = (old["elevation"] > 0).reshape(6, 8, 2, 8, 2).mean(axis=(2, 4))
    coarser = worldgen.generate(foreign, resolution=8)["elevation"] > 0
    np.testing.assert_array_equal(coarser[land != 0.5], land[land != 0.5] > 0.5)


def test_the_sea_rises_on_the_same_continents_which_can_still_gain_detail(native, tmp_path):
    old = worldgen.load(native)
    new = worldgen.generate(native, settings={"sea.water_fraction": 0.8})
    land = np.average(new["elevation"] > 0, weights=new["cell_area"])
    assert land == pytest.approx(0.2, abs=0.001)
    assert np.ptp(old["elevation"] - new["elevation"]) <= 0.5
    worldgen.save(new, tmp_path / "flooded.h5")
    (tmp_path / "flooded.toml").write_text(new.config, "utf-8")
    from_file, from_seed = (
        worldgen.generate(tmp_path / name, resolution=24) for name in ("flooded.h5", "flooded.toml")
    )
    np.testing.assert_array_equal(from_file["elevation"], from_seed["elevation"])


def test_a_key_of_the_terrain_makes_a_new_planet_and_says_so(foreign):
    settings = {"sea.water_fraction": 0.5}
    with pytest.warns(WorldgenWarning, match=r"new planet.*seed changed"):
        new = worldgen.generate(foreign, seed=3, settings=settings)
    fresh = worldgen.generate(seed=3, resolution=16, settings=QUICK | settings)
    np.testing.assert_array_equal(new["elevation"], fresh["elevation"])


def test_the_same_world_is_judged_from_the_arrays(native, foreign, tmp_path):
    world, path = worldgen.load(native), tmp_path / "world.h5"
    slim = World(world.config, {name: world[name] for name in ("elevation", "lat", "lon")})
    for same_or_more in (slim, world, world):
        worldgen.save(same_or_more, path)
    for other, message in ((slim, "which this world lacks"), (worldgen.load(foreign), "different")):
        with pytest.raises(WorldgenError, match=message):
            worldgen.save(other, path)
    assert list(worldgen.load(path)) == list(world)
    worldgen.save(slim, path, force=True)
    np.testing.assert_array_equal(worldgen.generate(path)["plate"], world["plate"])


def test_a_batch_keeps_the_files_ground(inline, foreign, tmp_path):
    vary = {"planet.axial_tilt_deg": [5]}
    (row,) = worldgen.run_batch(foreign, output=tmp_path, vary=vary, images=False)
    kept = worldgen.load(tmp_path / row["path"])["elevation"]
    np.testing.assert_array_equal(kept, worldgen.load(foreign)["elevation"])


def test_no_output_replaces_an_input_and_no_picture_outlives_its_world(native, cli, tmp_path):
    def generate(*arguments):
        return cli("generate", *arguments, "--force", "--no-images", "-o", tmp_path)

    (tmp_path / "map.png").write_text("mine")
    assert generate(native).status == generate(native).status == 0
    assert (tmp_path / "map.png").exists()
    assert "would be replaced" in generate(tmp_path / "world.h5").err
    assert generate(native, "--set", "planet.axial_tilt_deg=3").status == 0
    assert [path.name for path in tmp_path.iterdir()] == ["world.h5"]


def test_a_key_with_no_effect_gets_a_warning(cli, tmp_path):
    np.save(tmp_path / "map.npy", np.linspace(-900, 900, 128).reshape(8, 16))
    idle = "--set", "erosion.strength=0.5", "--set", "sea.water_fraction=0.5"
    small = "--resolution", 8, "--set", "planet.axial_tilt_deg=9", "--no-images"
    said = cli("generate", "--heightmap", tmp_path / "map.npy", *idle, *small, "-o", tmp_path).err
    assert "Warning: erosion.strength has no effect on this world" in said
    assert "Warning: sea.water_fraction has no effect" in said
    assert said.count("has no effect") == 2
    with pytest.raises(WorldgenWarning, match=r"heightmap\.flood has no effect"):
        worldgen.generate(settings={"heightmap.flood": True})


@pytest.mark.parametrize("preset", ["moon", "mars", "ice_moon"])
def test_a_dry_preset_with_plates_is_not_blamed_for_its_heightmap_key(preset):
    assert "heightmap.flood" not in idle_keys(
        read_recipe(preset, [Setting("plates.count", 8)]).config
    )
