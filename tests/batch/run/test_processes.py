"""Real workers, which are killed, and real runs, which are cut off."""

import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace

import psutil
import pytest

import worldgen
from tests.batch.helpers import QUICK, SMALL, index, wait_for
from tests.batch.run.sweep import KEY, VALUES, assert_complete, is_building
from worldgen.batch.run import local, runner


def finished(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("worlds/*/world.h5")}


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_two_workers_give_the_worlds_of_generate_though_one_is_killed(tmp_path):
    others = set(psutil.Process().children())

    def kill_a_worker():
        wait_for(lambda: is_building(tmp_path))
        first, _ = set(psutil.Process().children()) - others
        first.kill()

    with ThreadPoolExecutor(1) as thread:
        killing = thread.submit(kill_a_worker)
        small = {"resolution": 16, "settings": QUICK, "images": False}
        worldgen.run_batch(seeds=5, vary={KEY: VALUES}, workers=2, output=tmp_path, **small)
    killing.result()
    assert_complete(tmp_path)


class Poison:
    """Kills the worker that unpickles it."""

    def __reduce__(self):
        return signal.raise_signal, (signal.SIGKILL,)


def test_a_world_that_kills_every_worker_fails_alone(cli, monkeypatch, tmp_path):
    def meddled(run, number, usual=runner._Run._task):
        task = usual(run, number)
        return replace(task, settings={"seed": -1} if number else Poison())

    monkeypatch.setattr(runner._Run, "_task", meddled)
    assert cli("batch", "--seeds", "1-2", "--workers", 1, "-o", tmp_path).status == 1
    killer, answered = index(tmp_path)
    assert "worker died twice (signal 9)" in killer["error"]
    assert "seed is -1" in answered["error"]


def test_no_thread_of_a_worker_waits_on_standard_input(tmp_path):
    """On Windows that would stall the loading of SciPy's DLLs for good."""

    @worldgen.stage(writes=[worldgen.Field("probe")])
    def probe(grid):
        assert os.path.samestat(os.fstat(0), os.stat(os.devnull))  # noqa: PTH116
        return grid.points[0]

    small = {"resolution": 16, "settings": QUICK, "images": False, "stages": [probe]}
    table = worldgen.run_batch(seeds=1, workers=1, output=tmp_path, **small)
    assert list(table["status"]) == ["ok"], table["error"]


def test_a_run_that_is_interrupted_and_then_killed_resumes(cli, inline, launch, tmp_path):
    command, kept = ("batch", "--seeds", "1-99", *SMALL, "--workers", 1, "-o", tmp_path), {}
    for blow, status in ((signal.SIGINT, 130), (signal.SIGKILL, -9)):
        run = launch("worldgen", *command, stderr=subprocess.PIPE, start_new_session=True)
        next(line for line in run.stderr if line.endswith(" ok\n"))
        workers = psutil.Process(run.pid).children()
        os.killpg(run.pid, blow)  # as a terminal does
        assert run.wait(60) == status
        wait_for(lambda workers=workers: all(map(is_gone, workers)), 30)
        assert "Traceback" not in run.stderr.read()
        assert len(finished(tmp_path)) > len(kept)
        kept = finished(tmp_path) | kept
    assert cli(*command, "--stop-after", len(kept) + 1).status == 0
    assert len(inline.tasks) == 1
    assert kept.items() <= finished(tmp_path).items()
    stored = [worldgen.load(tmp_path / row["path"]).seed for row in index(tmp_path)]
    assert stored == list(range(1, len(kept) + 2))
    assert not list(tmp_path.rglob(".partial*"))


def test_on_windows_a_worker_is_out_of_reach_of_ctrl_c(monkeypatch):
    def started(_command, creationflags=0, **_):
        raise OSError(creationflags)

    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 512, raising=False)
    monkeypatch.setattr(subprocess, "Popen", started)
    with closing(local.LocalPool(1)) as pool, pytest.raises(OSError, match="512"):
        pool.submit(None).result()


@pytest.mark.parametrize(("free_gb", "workers"), [(100, 8), (2.5, 3), (0.7, 1)])
def test_no_more_workers_start_than_fit_in_memory(monkeypatch, free_gb, workers):
    room = psutil.virtual_memory()._replace(available=int(free_gb * 1e9))
    monkeypatch.setattr(psutil, "virtual_memory", lambda: room)
    monkeypatch.setattr("worldgen.core.memory._left_in_cgroups", list)
    monkeypatch.setattr(local, "thread_count", lambda: 8)
    assert local.worker_count(None, worlds=50, resolution=384) == workers
