import csv
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import Future
from functools import partial

import numpy as np

import worldgen
from tests.support import ROOT
from worldgen.batch.plan.experiment import read_experiment
from worldgen.batch.run.task import run_task
from worldgen.config.settings import flattened

ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT)}
SLOPE = np.linspace(-3000, 2000, 512).reshape(16, 32)  # a heightmap
# A short drift and a year with no seasons make a world several times cheaper.
QUICK = {"drift.duration_myr": 10, "planet.axial_tilt_deg": 0, "planet.eccentricity": 0}
SMALL = ("--resolution", 16, "--no-images", *(f"--set={key}={QUICK[key]}" for key in QUICK))


def plan_of(text, folder, **flags):
    (folder / "batch.toml").write_text(text, "utf-8")
    return read_experiment(folder / "batch.toml", flattened(flags))


def index(folder):
    with (folder / "index.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def assert_same_world(path, expected):
    world = worldgen.load(path)
    assert (world.config, list(world)) == (expected.config, list(expected))
    for name in worldgen.dataset.stored_fields(expected):
        assert np.array_equal(world[name], expected[name]), name


def start(*arguments, env=ENVIRONMENT, **options):
    command = [sys.executable, "-m", *map(str, arguments)]
    # A shell's background job ignores Ctrl-C, and its children would too.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    return subprocess.Popen(command, env=env, text=True, preexec_fn=heed, **options)


def wait_for(happened, seconds=300):
    deadline = time.monotonic() + seconds
    while not (result := happened()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


class InlinePool:
    """Runs each task at once in this process, where a test can see it and meddle with it."""

    threads = 1

    def __init__(self):
        self.tasks, self.run = [], run_task

    def slots(self):
        return 1

    def submit(self, task):
        self.tasks.append(task)
        future = Future()
        future.set_result(self.run(task))
        return future

    def close(self):
        pass
