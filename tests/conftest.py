from types import SimpleNamespace

import matplotlib.font_manager  # noqa: F401 (it writes as it loads, which some tests forbid)
import pytest
from hypothesis import HealthCheck, settings

import worldgen
from tests.support import make_world
from worldgen.cli import run as run_command

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def world():
    return make_world()


@pytest.fixture(scope="session")
def world_file(world, tmp_path_factory):
    path = tmp_path_factory.mktemp("world") / "world.h5"
    worldgen.save(world, path)
    return path


@pytest.fixture
def cli(capsys):
    """Run the command in this process, and return its status, output and error text."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            run_command([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code or 0, out=out, err=err)

    return run
