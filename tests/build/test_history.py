"""A world keeps its steps in order, and every rebuild replays the same ones."""

import tomllib
import warnings
from itertools import count

import h5py
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import worldgen
from tests.imports.sketch.drawings import drawing, edit, saved
from tests.support import ROOT
from worldgen import World, WorldgenError, WorldgenWarning, stage
from worldgen.build import pipeline
from worldgen.build.recipe import read_recipe
from worldgen.config.settings import as_list, flattened
from worldgen.dataset import stored_fields
from worldgen.sphere.grid import Grid

pytestmark = pytest.mark.filterwarnings("error:.*(ground|planet|effect):worldgen.WorldgenWarning")

QUICK = {"drift.duration_myr": 5}
SEA = "sea.water_fraction"


@stage(reads=["elevation"], writes=["elevation"])
def craters(elevation, grid, rng, count=6):
    for centre in rng.normal(size=(count, 3)):
        cosine = np.tensordot(centre / np.linalg.norm(centre), grid.points, 1)
        elevation -= 2000 * np.exp(30 * (cosine - 1))
    return elevation


@stage(reads=["elevation"], writes=[worldgen.Field("load")])
def weigh(elevation, density=0.25):
    return density * elevation.clip(0)


@stage(reads=["elevation", "load"], writes=["elevation", "crust_age"])
def sag(elevation, load):
    return {"elevation": elevation - load, "crust_age": load}


@pytest.fixture(scope="module", autouse=True)
def _no_climate():
    """Only the ground matters here, and the climate would take nine tenths of the time."""

    @stage(writes=["gazetteer"])
    def empty_gazetteer():
        return np.frombuffer(b'{"statistics": {}}', np.uint8)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pipeline, "_climate_and_water", lambda config: [empty_gazetteer])
        yield


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("private")


@pytest.fixture(scope="module")
def make(folder):
    """Generate a world and save it, and return its file."""
    numbers = count()

    def generate(source=None, quiet=False, **arguments):
        with warnings.catch_warnings():
            if quiet:
                warnings.simplefilter("ignore")
            world = worldgen.generate(source, **arguments)
        worldgen.save(world, path := folder / f"{next(numbers)}.h5")
        return path

    return generate


@pytest.fixture(scope="module")
def base(make):
    return make(seed=2, resolution=16, settings=QUICK)


@pytest.fixture(scope="module")
def edits(folder, base):
    world = worldgen.load(base)
    low = np.argmin(abs(world["lat"]) * 100 + world["elevation"])
    place = float(world["lat"].flat[low]), float(world["lon"].flat[low].clip(-160, 160))
    island = edit(folder / "island.png", ("green", *place, 12, 12))
    return {"island": island, "strait": edit(folder / "strait.png", ("blue", 0, 0, 60, 170))}, place


def ground(path):
    return worldgen.load(path)["elevation"]


def history(path):
    return tomllib.loads(worldgen.load(path).config)["history"]


def as_format_2(path):
    """The file as 0.2 stored it, with no record of its steps."""
    world, old = worldgen.load(path), path.with_suffix(".old.h5")
    config = "\n".join(x for x in world.config.split("\n") if not x.startswith("history ="))
    fields = {k: v for k, v in stored_fields(world).items() if k != "step_change"}
    worldgen.save(World(config, fields), old)
    return old


@pytest.mark.parametrize("convert", [lambda path: path, as_format_2], ids=["format 3", "format 2"])
def test_a_stage_digs_once_and_keeps_its_keys_through_a_rebuild_without_it(make, base, convert):
    dug = convert(make(base, stages=craters, settings={"craters.count": 9}))
    with pytest.warns(WorldgenWarning, match="changes to the ground are kept"):
        tilted = make(dug, settings={"planet.axial_tilt_deg": 5})
    again = make(tilted, stages=craters)
    np.testing.assert_array_equal(ground(again), ground(dug))
    direct = make(seed=2, resolution=20, stages=craters, settings=QUICK | {"craters.count": 9})
    np.testing.assert_array_equal(
        ground(make(again, resolution=20, stages=craters)), ground(direct)
    )
    with pytest.raises(WorldgenError, match=r"craters\.count needs the stage"):
        make(tilted, settings={"craters.count": 3})


def test_without_its_code_a_stages_change_is_added_to_finer_ground(make, base):
    dug = make(base, stages=craters)
    with pytest.warns(WorldgenWarning) as said:
        finer = make(dug, resolution=32)
    assert "no new detail" in str(said[-1].message)
    error = ground(finer) - ground(make(dug, resolution=32, stages=craters))
    assert 0 < abs(error).max() < 300
    with pytest.warns(WorldgenWarning):
        other = make(dug, seed=3)
    assert history(other) == []
    np.testing.assert_array_equal(ground(other), ground(make(base, quiet=True, seed=3)))


@pytest.mark.parametrize("convert", [lambda path: path, as_format_2], ids=["format 3", "format 2"])
@pytest.mark.parametrize("drowns", [True, False])
def test_an_island_and_a_flood_keep_their_order_at_another_resolution(
    make, base, edits, convert, drowns
):
    (files, place), path = edits, base
    steps = [{"sketch": files["island"]}, {"settings": {SEA: 0.97}}]
    for step in steps if drowns else steps[::-1]:
        path = make(path, **step)
    for each in (path, make(convert(path), resolution=33)):
        assert (worldgen.load(each).sample("elevation", *place) < 0) == drowns


STEPS = st.sampled_from(["island", "strait", "craters", "sag", 0.5, 0.71, 0.9, 12, 16, 20])
STAGES = {"craters": [craters], "sag": [weigh, sag]}


@settings(max_examples=5)
@example(["craters", "island", 0.9, 12, "sag", 0.5, 0.71, "strait"], 20)
@given(st.lists(STEPS, min_size=2, max_size=5), st.sampled_from([12, 16, 20]))
def test_any_sequence_of_steps_gives_the_same_ground_at_any_resolution(
    make, base, edits, folder, sequence, resolution
):
    def replay(path, sequence):
        stages = {}
        for step in sequence:
            stages = {step: STAGES[step], **stages} if step in STAGES else stages  # newest first
            given = [each for listed in stages.values() for each in listed]
            change = {"sketch": edits[0][step]} if step in edits[0] else {}
            change |= {"settings": {SEA: step}} if isinstance(step, float) else {}
            change |= {"resolution": step} if isinstance(step, int) else {}
            path = make(path, stages=given, **change)
        return path, given

    warnings.filterwarnings("ignore", "The edit .* changes nothing")
    last, stages = replay(base, [*sequence, resolution])
    first, _ = replay(base, [resolution, *(s for s in sequence if not isinstance(s, int))])
    (folder / "same.toml").write_text(worldgen.load(last).config, "utf-8")
    from_config = make(folder / "same.toml", quiet=True, stages=stages)
    assert history(last) == history(first)
    expected = worldgen.load(last)
    for other in (first, from_config):
        for name, values in stored_fields(worldgen.load(other)).items():
            np.testing.assert_array_equal(expected[name], values, name)


def test_steps_are_undone_exactly_and_with_no_stage_run_again(make, base, edits):
    worlds = [base]
    for step in ({"settings": {SEA: 0.8}}, *({"sketch": file} for file in edits[0].values())):
        worlds.append(make(worlds[-1], **step))
    assert history(worlds[-1]) == ["sea 0.8", "edit 1", "edit 2"]
    for kept, expected in enumerate(worlds):
        undo = {"history": history(worlds[-1])[:kept]}
        recipe = read_recipe(worlds[-1], flattened(undo))
        assert [each.name for each in recipe.stages] == ["coordinates", "empty_gazetteer"]
        undone = worldgen.load(make(worlds[-1], settings=undo))
        np.testing.assert_array_equal(undone["elevation"], ground(expected))
        assert undone.config == worldgen.load(expected).config
    only_second = make(worlds[-1], settings={"sketch.edits": "[strait.png]"})
    expected = make(worlds[1], sketch=edits[0]["strait"])
    np.testing.assert_array_equal(ground(only_second), ground(expected))


def test_an_edit_is_undone_on_ground_that_no_seed_gives(make, edits):
    old = ROOT / "tests/store/formats/1.h5"
    edited = make(old, sketch=edits[0]["strait"])
    assert (ground(edited) != ground(old)).any()
    np.testing.assert_array_equal(
        ground(make(edited, settings={"sketch.edits": "[]"})), ground(old)
    )
    with pytest.raises(WorldgenError, match=r"'edit 1' .* can't be changed or undone"):
        make(as_format_2(edited), settings={"sketch.edits": "[]"})


def test_a_repainted_file_of_the_same_name_is_read_again(make, base, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first = make(base, sketch=edit("paint.png", ("green", 0, 0, 40, 90)))
    edit("paint.png", ("blue", 0, 0, 40, 90))
    second = make(first, sketch="paint.png", settings={"sketch.edits": []})
    np.testing.assert_array_equal(ground(second), ground(make(base, sketch="paint.png")))


def test_the_sea_may_rise_and_fall_without_the_history_growing(make, base):
    path = base
    for fraction, expected in ((0.8, ["sea 0.8"]), (0.6, ["sea 0.6"]), (0.71, [])):
        path = make(path, settings={SEA: fraction})
        assert history(path) == expected
        share = np.average(ground(path) <= 0, weights=Grid(16).cell_area)
        assert share == pytest.approx(fraction, abs=1e-3)
    np.testing.assert_array_equal(ground(path), ground(base))


def test_no_file_names_a_folder(make, edits, folder):
    np.save(folder / "map.npy", np.linspace(-900, 900, 128).reshape(8, 16))
    for source in (
        {"sketch": saved(drawing(), folder / "map.png")},
        {"heightmap": folder / "map.npy"},
    ):
        path = make(make(seed=1, resolution=8, **source), sketch=edits[0]["strait"])
        assert folder.name.encode() not in path.read_bytes()
    with h5py.File(path, "r+") as file:  # as 0.2 wrote it, on Windows
        config = file.attrs["config"].decode()
        file.attrs["config"] = config.replace('"map.npy"', r'"C:\\Users\\me\\map.npy"')
    assert worldgen.load(path).config == config
    with pytest.raises(WorldgenError, match=r"heightmap\.invert needs that file"):
        make(path, settings={"heightmap.invert": True})


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("[]", []),
        ("", []),
        (" [ ] ", []),
        ("a, b.png", ["a, b.png"]),
        ("[a.png,b.png]", ["a.png", "b.png"]),
        (r"""["C:\new\a, b.png", 'c.png', ]""", [r"C:\new\a, b.png", "c.png"]),
    ],
)
def test_a_list_on_the_command_line(text, items):
    assert as_list(text) == items


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        (["flood"], "List steps such as"),
        (["sea 1.5"], "List steps such as"),
        (["edit 2"], "in order from 1"),
        (["edit 1"], "sketch.edits does not list"),
        (["stage craters"], "needs the stage craters"),
    ],
)
def test_a_history_that_cannot_be_replayed_is_refused(base, steps, message):
    for source in (None, base):
        with pytest.raises(WorldgenError, match=message):
            worldgen.generate(source, settings={"history": steps})
