import os
from types import SimpleNamespace

import matplotlib.font_manager  # noqa: F401 (it writes as it loads, which some tests forbid)
import pytest
from hypothesis import HealthCheck, settings

import worldgen
from tests.batch.helpers import InlinePool
from tests.recalled_stages import pytest_configure, pytest_runtest_protocol  # noqa: F401
from tests.support import ROOT, make_world
from worldgen.batch.run import runner
from worldgen.cli import run as run_command
from worldgen.core.process import tune_process

tune_process()  # for speed, as the command does

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _compile_apart():
    """From an empty cache, all workers would begin by compiling the same kernels: the stages'.

    So the second begins with the pictures' and the zoom's, and then finds those in the cache.
    """
    if os.environ.get("PYTEST_XDIST_WORKER") == "gw1":
        stored = worldgen.load(ROOT / "tests/store/formats/2.h5")
        worldgen.render_globe(stored, size=32)
        worldgen.render_map(stored, size_km=1000, width=32)


@pytest.fixture(scope="session")
def world():
    return make_world()


@pytest.fixture(scope="session")
def world_file(world, tmp_path_factory):
    path = tmp_path_factory.mktemp("world") / "world.h5"
    worldgen.save(world, path)
    return path


@pytest.fixture
def inline(monkeypatch):
    """Batches build their worlds in this process, which spares them their workers' start-up."""
    pool = InlinePool()
    monkeypatch.setattr(runner, "make_pool", lambda *_: pool)
    return pool


@pytest.fixture
def cli(capsys):
    """Run the command in this process, and return its status, output and error text."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            run_command([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code or 0, out=out, err=err)

    return run
