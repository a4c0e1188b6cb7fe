"""What a batch builds: reuse, screening, outputs and estimates."""

import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import worldgen
from tests.batch.helpers import QUICK, assert_same_world, index, plan_of
from worldgen.batch.run import task
from worldgen.batch.run.reuse import Reuse
from worldgen.build.pipeline import stages_for
from worldgen.build.recipe import read_recipe
from worldgen.build.stage_keys import StageKeys
from worldgen.config.settings import Setting
from worldgen.core.coordinates import coordinates
from worldgen.core.stage import Stage
from worldgen.core.statistics import STATISTICS, read_gazetteer
from worldgen.sphere.grid import Grid

TILT = "planet.axial_tilt_deg"


@pytest.fixture(scope="module")
def world():
    return worldgen.generate(seed=1, resolution=48, settings=QUICK)


@pytest.fixture
def built(monkeypatch):
    """How often each stage has really run."""
    counts, call = Counter(), Stage.__call__

    def counting(stage, **arguments):
        counts[stage.name] += 1
        return call(stage, **arguments)

    monkeypatch.setattr(Stage, "__call__", counting)
    return counts


def statistics(world):
    return read_gazetteer(world["gazetteer"])["statistics"]


def test_a_sweep_builds_each_terrain_and_each_climate_once(inline, world, built, tmp_path):
    vary, fixed = {"water.incision": [0, 1], TILT: [40, 0]}, QUICK.copy()
    del fixed[TILT]
    options = {"resolution": 48, "images": False, "output": tmp_path}
    table = worldgen.run_batch(seeds=1, vary=vary, settings=fixed, **options)
    assert (built["sea_level"], built["seasons"], built["rivers_and_lakes"]) == (1, 2, 4)
    assert table.dtype.names == ("seed", *vary, "path", "status", *STATISTICS, "warning", "error")
    assert (table[-1]["water.incision"], table[-1][TILT]) == (1, 0)
    assert_same_world(table[-1]["path"], world)
    assert {name: table[-1][name] for name in STATISTICS} == statistics(world)
    assert not list(tmp_path.rglob("*.npz"))
    for key in vary:
        assert all(name in (tmp_path / f"plots/{key}.svg").read_text() for name in STATISTICS)


def keys(*changes):
    config, keys = read_recipe(None, [Setting("seed", 1), *changes]).config, StageKeys()
    return {stage.name: keys.key(stage, config, {}) for stage in stages_for(config)}


@pytest.mark.parametrize(
    ("key", "value", "same", "other"),
    [
        (TILT, 5, "sea_level", "seasons"),
        ("water.incision", 2, "climate_zones", "biomes"),
        ("planet.radius_km", 5000, None, "sea_level"),
        ("seed", 2, "coordinates", "gazetteer"),
        ("resolution", 64, None, "seasons"),
    ],
)
def test_a_key_changes_with_what_reaches_its_stage_and_nothing_else(key, value, same, other):
    before, after = keys(), keys(Setting(key, value))
    assert before.get(same) == after.get(same)
    assert before[other] != after[other]


def test_a_key_changes_with_the_version(monkeypatch):
    before = keys()
    monkeypatch.setattr("worldgen.build.stage_keys.VERSION", "99")
    assert not set(before.values()) & set(keys().values())


def test_workers_that_need_one_stage_at_once_build_it_once(built, tmp_path):
    config = read_recipe(None, [Setting("resolution", 400)]).config
    arguments = coordinates, config, Grid(400), {}
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda _: Reuse({"coordinates": tmp_path})(*arguments), range(3)))
    assert built["coordinates"] == 1
    assert all(np.array_equal(each["lat"], results[0]["lat"]) for each in results)


def test_a_damaged_result_is_built_again(built, world, tmp_path):
    config = read_recipe(None, [Setting("resolution", 48)]).config
    arguments = coordinates, config, Grid(48), {}
    Reuse({"coordinates": tmp_path})(*arguments)
    (stored,) = tmp_path.glob("*.npz")
    data = stored.read_bytes()
    for damaged in (b"", data[:5000], data[:5000] + bytes(9) + data[5009:], data):
        stored.write_bytes(damaged)
        assert np.array_equal(Reuse({"coordinates": tmp_path})(*arguments)["lat"], world["lat"])
    assert built["coordinates"] == 4


def test_a_world_with_the_wrong_relief_is_rejected_before_its_climate(
    inline, built, world, tmp_path
):
    built.clear()
    peak = statistics(world)["highest_peak_m"]
    options = {"resolution": 48, "settings": QUICK, "images": False, "output": tmp_path}
    table = worldgen.run_batch(seeds=[2, 1, 3], where=f"highest_peak_m = {peak}", **options)
    assert list(table["seed"]) == [1]
    assert (built["sea_level"], built["seasons"]) == (3, 1)


@pytest.mark.parametrize(
    ("warmer", "preview", "climates"), [(9, True, 1), (0.01, True, 2), (9, False, 1)]
)
def test_a_preview_rejects_only_a_clear_miss(
    inline, built, world, monkeypatch, tmp_path, warmer, preview, climates
):
    monkeypatch.setattr(task, "PREVIEW_FROM", 48)
    monkeypatch.setattr(task, "PREVIEW_RESOLUTION", 40)
    built.clear()
    where = f"mean_temperature_c > {statistics(world)['mean_temperature_c'] + warmer}"
    settings = {"batch.preview": preview, **QUICK}
    assert not len(
        worldgen.run_batch(resolution=48, where=where, settings=settings, output=tmp_path)
    )
    assert built["seasons"] == climates


def test_the_chosen_fields_pictures_and_exports_are_written(cli, inline, world, tmp_path):
    text = """resolution = 48
    [batch]
    fields = ["koppen", "temperature"]
    maps = ["biomes", "runoff"]
    image_width = 128
    exports = ["heightmap", {format = "netcdf", width = 120}, {format = "netcdf", width = 32}]
    """
    settings = "".join(f"{key} = {value}\n" for key, value in QUICK.items())
    plan_of(settings + text, tmp_path)
    dry = cli("batch", tmp_path / "batch.toml", "--dry-run", "-o", tmp_path / "out")
    assert not (tmp_path / "out").exists()
    assert cli("batch", tmp_path / "batch.toml", "-o", tmp_path / "out").status == 0
    path = tmp_path / "out" / index(tmp_path / "out")[0]["path"]
    files = {file.name: file for file in path.parent.iterdir()}
    pictures = {"map-biomes.png": (128, 64), "map-runoff.png": (128, 64), "globe.png": (64, 64)}
    exports = "heightmap.png", "heightmap.png.json", "world.nc", "world-2.nc"
    assert set(files) == {"world.h5", "thumbnail.jpg", *exports, *pictures}
    assert {name: Image.open(files[name]).size for name in pictures} == pictures

    kept = worldgen.load(path)
    assert "biome" not in kept
    assert np.array_equal(kept["koppen"], world["koppen"])
    assert np.array_equal(kept.field("temperature", 7), world.field("temperature", 7))
    assert cli("info", path).status == 0

    assert dry.out.startswith("1 world")
    megabytes = sum(file.stat().st_size for file in files.values()) / 1e6
    assert float(re.search(r"Disk: about (\S+) MB", dry.out)[1]) == pytest.approx(
        megabytes, abs=0.1
    )


def test_a_real_fault_is_recorded_with_its_cause(inline, monkeypatch, tmp_path):
    monkeypatch.setattr(Stage, "__call__", lambda *_, **__: 1 / 0)
    with pytest.warns(UserWarning, match="2 of the worlds failed"):
        table = worldgen.run_batch(seeds="1,2", output=tmp_path)
    assert set(table["error"]) == {"ZeroDivisionError: division by zero"}


def test_a_batch_of_format_1_still_opens():
    folder = Path(__file__).with_name("format_1")
    table = worldgen.load_batch(folder)
    assert table[["seed", TILT, "status"]].tolist() == [(7, 10.0, "ok"), (7, 22.5, "failed")]
    assert table[0]["path"] == str(folder / "worlds/1-seed-7/world.h5")
    assert table[0]["highest_peak_m"] == worldgen.load(table[0]["path"])["elevation"].max()
    assert np.isnan(table[1]["land_percent"])
