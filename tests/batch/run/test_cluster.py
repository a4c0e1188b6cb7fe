"""A real Dask scheduler and workers, on loopback."""

import json
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import psutil
import pytest

import worldgen
from tests.batch.helpers import ENVIRONMENT, index, plan_of, wait_for
from tests.batch.run.sweep import SWEEP, assert_complete, is_building
from worldgen import WorldgenError
from worldgen.batch.run import cluster
from worldgen.batch.run.runner import run_plan
from worldgen.batch.run.task import Outcome, run_task

distributed = pytest.importorskip("distributed")

LOCAL = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
STAGE = """
import worldgen

@worldgen.stage(reads=["elevation"], writes=[worldgen.Field("half_height", unit="m")])
def half(elevation):
    return elevation / 2
"""


@pytest.fixture
def dask(launch, tmp_path_factory, monkeypatch):
    """A scheduler in a folder of its own, with its `address` and a way to `add_worker`."""
    monkeypatch.setattr(cluster, "_RECOUNT_S", 0.1)
    home = tmp_path_factory.mktemp("dask")
    quiet, file = {"cwd": home, "stderr": subprocess.DEVNULL}, home / "scheduler.json"
    scheduler = launch("dask", "scheduler", *LOCAL, "--port", 0, "--scheduler-file", file, **quiet)
    wait_for(lambda: file.exists() and file.read_text().endswith("}"))
    scheduler.address = json.loads(file.read_text())["address"]
    flags = (*LOCAL, "--no-nanny", "--nthreads", 1, "--local-directory", home)
    scheduler.add_worker = lambda **options: launch(
        "dask", "worker", scheduler.address, *flags, **quiet, **options
    )
    return scheduler


def test_dask_gives_the_same_worlds_though_a_worker_is_killed(dask, cli, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "on_dask.py").write_text(STAGE)
    first, ours = dask.add_worker(), set(psutil.Process().children())

    def replace_the_worker():
        wait_for(lambda: is_building(tmp_path / "here"))
        started = set(psutil.Process().children()) - ours
        first.kill()
        dask.add_worker()
        return started

    with ThreadPoolExecutor(1) as thread:
        local_workers = thread.submit(replace_the_worker)
        result = cli(*SWEEP, "--stage", "on_dask:half", "--scheduler", dask.address, "-o", "here")
    assert result.status == 0
    assert not local_workers.result()
    assert_complete(tmp_path / "here", "on_dask:half")
    world = worldgen.load(worldgen.load_batch("here")["path"][0])
    assert (world["half_height"] == world["elevation"] / 2).all()


def test_a_worker_of_another_release_and_a_lost_scheduler_each_stop_the_run(
    dask, caplog, monkeypatch, tmp_path
):
    (tmp_path / "worldgen.py").write_text("__version__ = '0.0.1'")
    worker = dask.add_worker(env=ENVIRONMENT | {"PYTHONPATH": str(tmp_path)})
    plan = plan_of("", tmp_path)
    with pytest.raises(WorldgenError, match=r"No module named 'worldgen\..*Install worldgen \d"):
        run_plan(plan, tmp_path / "out", scheduler=dask.address)
    assert worker.poll() is None
    worker.kill()

    def lose_the_scheduler(progress):
        if "Waiting for workers" in progress.latest:
            dask.kill()

    monkeypatch.setattr(cluster, "_CONNECT_S", 2)
    monkeypatch.setattr(cluster._CLIENT_LOG, "handlers", [caplog.handler])
    with pytest.raises(WorldgenError, match="scheduler was lost"):
        run_plan(plan, tmp_path / "out", scheduler=dask.address, tell=lose_the_scheduler)
    assert "Traceback" not in caplog.text


def test_a_worker_checks_the_release_before_it_unpickles():
    outcome = Outcome(*cluster.run_pickled("worldgen 0.0.1 on Python 3.99", b"no pickle"))
    assert outcome.status == "fatal"
    assert outcome.error.endswith("Install worldgen 0.0.1 on Python 3.99 on each.")


def test_workers_of_another_dask_that_die_are_not_waited_for(cli, monkeypatch, tmp_path):
    class Client:
        def __init__(self, *_, **__):
            self.nthreads = iter([{"a": 0}, {}]).__next__

        def get_versions(self):
            return {"workers": {"a": {"packages": {"distributed": "2020.1"}}}}

    monkeypatch.setattr(distributed, "Client", Client)
    monkeypatch.setattr(cluster, "_RECOUNT_S", -1)
    result = cli("batch", "--scheduler", "pretend", "-o", tmp_path)
    assert result.status == 2
    assert "some had Dask 2020.1" in result.err


def test_a_scheduler_that_does_not_answer_is_named(cli, monkeypatch, tmp_path):
    monkeypatch.setattr(cluster, "_CONNECT_S", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        result = cli("batch", "--scheduler", address, "-o", tmp_path / "out")
    assert result.status == 2
    assert f"Can't reach a Dask scheduler at {address}" in result.err
    assert not (tmp_path / "out").exists()


def test_a_worker_that_can_t_see_the_folder_stops_the_run(cli, inline, tmp_path):
    inline.run = lambda task: run_task(replace(task, scratch=tmp_path / "elsewhere" / "scratch"))
    result = cli("batch", "--seeds", "1-50", "-o", tmp_path)
    assert (result.status, len(inline.tasks), index(tmp_path)) == (2, 1, [])
    assert "all workers share" in result.err
