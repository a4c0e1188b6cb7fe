"""The runner's bookkeeping, mostly on pretend worlds."""

import errno
import shutil
import sqlite3
from concurrent.futures import Future
from contextlib import closing
from pathlib import Path
from threading import Timer

import numpy as np
import pytest
from PIL import Image

import worldgen
from tests.batch.helpers import QUICK, SLOPE, SMALL, index, plan_of
from tests.support import ROOT
from worldgen.batch.plan import outputs
from worldgen.batch.results import folder
from worldgen.batch.results.ledger import Ledger
from worldgen.batch.run.runner import run_plan


def seeds_of(tasks):
    return [task.settings["seed"] for task in tasks]


def test_a_failure_is_recorded_and_the_rest_go_on(cli, pretend, tmp_path):
    result = cli("batch", "--seeds", "12-14", "-o", tmp_path)
    assert (result.status, result.out) == (1, "")
    assert "2-seed-13 failed: =unlucky" in result.err
    assert [(row["seed"], row["status"], row["path"], row["error"]) for row in index(tmp_path)] == [
        ("12", "ok", "worlds/1-seed-12/world.h5", ""),
        ("13", "failed", "", "'=unlucky <b>"),
        ("14", "ok", "worlds/3-seed-14/world.h5", ""),
    ]
    table = worldgen.load_batch(tmp_path)
    assert np.array_equal(table["continents"], [12, np.nan, 14], equal_nan=True)
    assert list(table["error"]) == ["", "=unlucky <b>", ""]


def test_a_rerun_builds_only_what_failed_or_was_deleted(cli, pretend, tmp_path):
    cli("batch", "--seeds", "11-15", "-o", tmp_path)
    before = index(tmp_path)
    shutil.rmtree(tmp_path / "worlds/1-seed-11")
    (tmp_path / "worlds/5-seed-15/world.h5").rename(tmp_path / "worlds/5-seed-15/mine.txt")
    pretend.tasks.clear()
    with pytest.warns(UserWarning, match="1 of the worlds failed"):
        worldgen.run_batch(seeds=range(11, 16), output=tmp_path)
    assert seeds_of(pretend.tasks) == [11, 13, 15]
    assert index(tmp_path) == before
    assert {path.name for path in (tmp_path / "worlds/5-seed-15").iterdir()} == {
        "world.h5",
        "mine.txt",
    }


def test_a_search_stops_and_can_be_taken_further(cli, pretend, tmp_path):
    search = ("batch", "--seeds", "20-1000000", "--where", "continents >= 8", "-o", tmp_path)
    assert cli(*search, "--stop-after", 3).status == 0
    assert [row["seed"] for row in index(tmp_path)] == ["28", "29", "38"]
    assert cli(*search, "--stop-after", 4).status == 0
    assert seeds_of(pretend.tasks) == list(range(20, 40))
    assert len(list((tmp_path / "worlds").iterdir())) == 4


def test_a_search_keeps_the_first_matches_and_not_the_quickest(pretend, monkeypatch, tmp_path):
    def slow_at_first(task):
        future = Future()
        delay = 0.3 if task.settings["seed"] < 3 else 0
        Timer(delay, future.set_result, [pretend.run(task)]).start()
        return future

    monkeypatch.setattr(pretend, "slots", lambda: 4)
    monkeypatch.setattr(pretend, "submit", slow_at_first)
    table = worldgen.run_batch(seeds="1-9", where="continents > 1", stop_after=2, output=tmp_path)
    assert list(table["seed"]) == [2, 3]
    assert len(list((tmp_path / "worlds").iterdir())) == 2


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (("--seeds", "1-3"), "seed"),
        (("--set", "plates.count=9"), "plates.count"),
        (("--vary", "plates.count=9,10"), "plates.count"),
        (("--where", "islands > 3"), "batch.where"),
        (("--no-images",), "batch.images"),
    ],
)
def test_a_different_experiment_is_refused(cli, pretend, tmp_path, change, named):
    cli("batch", "--seeds", "1-2", "-o", tmp_path)
    before = index(tmp_path)
    result = cli("batch", "--seeds", "1-2", *change, "-o", tmp_path)
    assert result.status == 2
    assert f"different experiment, with another {named}." in result.err
    assert index(tmp_path) == before


def test_a_folder_in_use_is_refused(cli, pretend, tmp_path):
    plan = plan_of("", tmp_path)
    with folder.open_folder(tmp_path, plan) as held:
        result = cli("batch", "-o", tmp_path)
        assert held.scratch.is_dir()
    assert result.status == 2
    assert "Another run is writing" in result.err
    assert cli("batch", "-o", tmp_path).status == 0


@pytest.mark.parametrize("name", ["index.html", "world.h5", "batch.db"])
def test_someone_else_s_files_are_left_alone(cli, pretend, tmp_path, name):
    (tmp_path / name).write_text("my own notes, which are long enough to be no database")
    assert cli("batch", "-o", tmp_path).status == 2
    assert cli("batch", "-o", tmp_path / name).status == 2
    assert [path.name for path in tmp_path.iterdir()] == [name]
    assert (tmp_path / name).read_text().startswith("my own notes")


@pytest.mark.parametrize(
    "flags",
    [
        ("--vary", "plates.count"),
        ("--workers", 0),
        ("--vary", "plates.count=9", "--set", "plates.count=8"),
        ("--vary", "plates.count=9", "--vary", "Plates.Count=8"),
    ],
)
def test_bad_flags_write_nothing(cli, tmp_path, flags):
    result = cli("batch", *flags, "-o", tmp_path / "out")
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert not (tmp_path / "out").exists()


def test_a_full_disk_stops_the_run_and_loses_nothing(cli, inline, monkeypatch, tmp_path):
    command = ("batch", "--vary", "water.incision=1,2,3", *SMALL, "-o", tmp_path)

    def full_after_one(*_):
        if len(inline.tasks) > 1:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(outputs.Outputs, "draw_and_export", full_after_one)
        result = cli(*command)
    assert (result.status, len(inline.tasks), len(index(tmp_path))) == (2, 2, 1)
    assert "disk is full" in result.err
    assert [path.parent.name for path in tmp_path.rglob("*.h5")] == ["1-seed-1"]


def test_a_world_that_was_moved_into_place_but_not_recorded_is_kept(inline, monkeypatch, tmp_path):
    def cut_off(*_):
        raise KeyboardInterrupt

    plan = plan_of("resolution = 16\nbatch.images = false", tmp_path, **QUICK)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Ledger, "record", cut_off)
        run_plan(plan, tmp_path)
    assert index(tmp_path) == []
    run_plan(plan, tmp_path)
    assert len(inline.tasks) == 1
    assert float(index(tmp_path)[0]["land_percent"]) == pytest.approx(29, abs=0.1)


def test_a_newer_format_and_a_missing_batch_have_their_own_messages(pretend, tmp_path):
    with pytest.raises(worldgen.WorldgenError, match="holds no batch"):
        worldgen.load_batch(tmp_path)
    worldgen.run_batch(output=tmp_path)
    with closing(sqlite3.connect(tmp_path / "batch.db")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(worldgen.WorldgenError, match="newer format version 99"):
        worldgen.load_batch(tmp_path)


def test_an_index_that_a_spreadsheet_holds_does_not_stop_the_run(
    cli, pretend, monkeypatch, tmp_path
):
    def as_on_windows(file, target, usual=Path.replace):
        if target.name == "index.csv":
            raise PermissionError(errno.EACCES, "Access is denied", str(file), None, str(target))
        return usual(file, target)

    command = ("batch", "--seeds", "1-3", "-o", tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", as_on_windows)
        result = cli(*command)
    assert (result.status, len(worldgen.load_batch(tmp_path))) == (0, 3)
    assert result.err.count("index.csv: permission denied. Close any program") == 1
    assert (tmp_path / "index.html").exists()
    assert cli(*command).status == 0
    assert len(index(tmp_path)) == len(pretend.tasks) == 3


def test_a_batch_of_an_earlier_release_says_why_it_can_t_resume(cli, monkeypatch, tmp_path):
    monkeypatch.setattr(folder, "VERSION", "9.9")
    old = shutil.copytree(ROOT / "tests/batch/format_1", tmp_path / "old")
    before = {path: path.read_bytes() for path in old.rglob("*.*")}
    result = cli("batch", "--seeds", 7, "-o", old)
    assert result.status == 2
    assert "begun by worldgen 0.1.0, and 9.9 may make other worlds" in result.err
    assert {path: path.read_bytes() for path in old.rglob("*.*")} == before


@pytest.mark.parametrize("edited", ["map.npy", "skin.png"])
def test_an_input_that_is_edited_stops_the_run_and_mixes_nothing(cli, pretend, tmp_path, edited):
    np.save(tmp_path / "map.npy", SLOPE)
    Image.new("RGB", (32, 16)).save(tmp_path / "skin.png")
    (tmp_path / "batch.toml").write_text("batch.exports = [{format = 'glb', texture = 'skin.png'}]")
    file, build = tmp_path / edited, pretend.run
    original = file.read_bytes()

    def edit_during_the_second(task):
        if len(pretend.tasks) == 2:
            file.write_bytes(original + b" ")
        return build(task)

    pretend.run = edit_during_the_second
    flags = "--heightmap", tmp_path / "map.npy", "--seeds", "1-3", "-o", tmp_path / "out"
    result = cli("batch", tmp_path / "batch.toml", *flags)
    assert (result.status, len(index(tmp_path / "out"))) == (2, 1)
    assert f"{edited} changed during the batch" in result.err
    assert "another input file" in cli("batch", tmp_path / "batch.toml", *flags).err
    file.write_bytes(original)
    assert cli("batch", tmp_path / "batch.toml", *flags).status == 0
    assert seeds_of(pretend.tasks) == [1, 2, 2, 3]
    assert pretend.tasks[0].settings["heightmap.file"] == str(tmp_path / "map.npy")
