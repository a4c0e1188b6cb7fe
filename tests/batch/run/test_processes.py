"""Real workers, which are killed, and real runs, which are cut off."""

import json
import signal
import socket
import subprocess
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import cache

import psutil
import pytest

import worldgen
from tests.batch.helpers import assert_same_world, index, start, wait_for
from worldgen.batch.run import cluster
from worldgen.batch.run.task import run_task

TILT, TILTS = "planet.axial_tilt_deg", (10, 30, 50)
SWEEP = ("batch", "--seeds", 5, "--vary", f"{TILT}=10,30,50", "--resolution", 32, "--no-images")


@cache
def generated(tilt):
    return worldgen.generate(seed=5, resolution=32, settings={TILT: tilt})


def assert_complete(folder):
    rows = index(folder)
    assert [(row[TILT], row["status"]) for row in rows] == [(str(tilt), "ok") for tilt in TILTS]
    for row, tilt in zip(rows, TILTS, strict=True):
        assert_same_world(folder / row["path"], generated(tilt))
    assert not list(folder.rglob(".partial*"))


def finished(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("worlds/*/world.h5")}


def is_building(folder):
    return list(folder.glob(".partial-*/shelf-*/*.npz"))


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.fixture
def launch():
    """Start programs that are stopped when the test ends."""
    with ExitStack() as stack:

        def run(*arguments, **options):
            process = stack.enter_context(start(*arguments, **options))
            stack.callback(process.kill)
            return process

        yield run


def test_one_worker_gives_the_worlds_of_generate(tmp_path):
    vary = {TILT: TILTS}
    worldgen.run_batch(seeds=5, vary=vary, resolution=32, images=False, workers=1, output=tmp_path)
    assert_complete(tmp_path)


def test_so_do_two_workers_of_which_one_is_killed(launch, tmp_path):
    run = launch("worldgen", *SWEEP, "--workers", 2, "-o", tmp_path)
    wait_for(lambda: is_building(tmp_path))
    first, _ = psutil.Process(run.pid).children()
    first.kill()
    assert run.wait(300) == 0
    assert_complete(tmp_path)


def test_a_world_that_kills_every_worker_fails_alone(launch, tmp_path):
    run = launch("worldgen", "batch", "--seeds", "1-2", *SWEEP[5:], "--workers", 1, "-o", tmp_path)
    for _ in range(2):
        (worker,) = wait_for(psutil.Process(run.pid).children)
        worker.kill()
        wait_for(lambda worker=worker: not worker.is_running())
    assert run.wait(300) == 1
    failed, good = index(tmp_path)
    assert (failed["status"], good["status"]) == ("failed", "ok")
    assert "worker died" in failed["error"]


def test_a_run_that_is_interrupted_and_then_killed_resumes_to_the_same_results(
    cli, launch, tmp_path
):
    command, kept = (*SWEEP, "--workers", 1, "-o", tmp_path), {}
    for blow, status in ((signal.SIGINT, 130), (signal.SIGKILL, -9)):
        run = launch("worldgen", *command, stderr=subprocess.PIPE)
        next(line for line in run.stderr if line.endswith(" ok\n"))
        workers = psutil.Process(run.pid).children()
        run.send_signal(blow)
        assert run.wait(60) == status
        wait_for(lambda workers=workers: all(map(is_gone, workers)), 30)
        assert "Traceback" not in run.stderr.read()
        assert len(finished(tmp_path)) > len(kept)
        kept = finished(tmp_path) | kept
    assert cli(*command).status == 0
    assert kept.items() <= finished(tmp_path).items()
    assert_complete(tmp_path)


@pytest.fixture
def dask(launch, tmp_path_factory):
    """Start a scheduler and some workers on loopback, in a folder of their own."""
    distributed = pytest.importorskip("distributed")
    home = tmp_path_factory.mktemp("dask")
    local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    quiet = {"cwd": home, "stderr": subprocess.DEVNULL}

    def up(workers):
        file = home / "scheduler.json"
        scheduler = launch(
            "dask", "scheduler", *local, "--port", 0, "--scheduler-file", file, **quiet
        )
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        flags = ("--no-nanny", "--nthreads", 1, "--local-directory", home)
        started = [
            launch("dask", "worker", address, *local, *flags, **quiet) for _ in range(workers)
        ]
        if workers:
            with distributed.Client(address, set_as_default=False) as client:
                client.wait_for_workers(workers, 120)
        return address, scheduler, started

    return up


def test_dask_gives_the_same_worlds_though_a_worker_is_killed(dask, launch, tmp_path):
    address, _, workers = dask(2)
    run = launch("worldgen", *SWEEP, "--scheduler", address, "-o", "here", cwd=tmp_path)
    wait_for(lambda: is_building(tmp_path / "here"))
    assert not psutil.Process(run.pid).children()
    workers[0].kill()
    assert run.wait(300) == 0
    assert_complete(tmp_path / "here")


def test_a_run_waits_for_workers_and_stops_if_its_scheduler_is_lost(dask, launch, tmp_path):
    address, scheduler, _ = dask(0)
    run = launch("worldgen", *SWEEP, "--scheduler", address, "-o", tmp_path, stderr=subprocess.PIPE)
    next(line for line in run.stderr if "Waiting for workers" in line)
    scheduler.kill()
    assert run.wait(120) == 2
    assert "scheduler was lost" in run.stderr.read()


def test_a_scheduler_that_does_not_answer_is_named(cli, monkeypatch, tmp_path):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "_CONNECT_S", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        result = cli("batch", "--scheduler", address, "-o", tmp_path / "out")
    assert result.status == 2
    assert f"Can't reach a Dask scheduler at {address}" in result.err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("change", "words"), [("version", "Install 0.0.0"), ("scratch", "all workers share")]
)
def test_a_worker_that_shares_too_little_stops_the_run(cli, inline, tmp_path, change, words):
    wrong = {"version": "0.0.0", "scratch": tmp_path / "elsewhere" / "scratch"}
    inline.run = lambda task: run_task(replace(task, **{change: wrong[change]}))
    result = cli("batch", "--seeds", "1-50", "-o", tmp_path)
    assert (result.status, len(inline.tasks), index(tmp_path)) == (2, 1, [])
    assert words in result.err
