"""The public functions, given the wrong kind of thing."""

import inspect
import pickle
from pathlib import Path

import numpy as np
import pytest

import worldgen
from worldgen.api.validation import public
from worldgen.batch.run import runner
from worldgen.core.files import PathLike
from worldgen.core.stage import Stage

WRONG = "text", 2.5, [object()], {1: 2}, object(), b"bytes", None


class Accepted(BaseException):
    """The call got as far as the work, which is not the matter here."""


def stop(*_, **__):
    raise Accepted


@pytest.fixture
def usual(world, world_file, tmp_path, monkeypatch):
    """For each function, arguments that are right."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Stage, "__call__", stop)
    monkeypatch.setattr(Path, "mkdir", stop)
    monkeypatch.setattr(runner, "make_pool", stop)
    return {
        "generate": {"resolution": 8},
        "load": {"path": world_file},
        "save": {"world": world, "path": "saved.h5"},
        "render_map": {"world": world, "width": 32},
        "render_globe": {"world": world, "size": 32, "layer": "relief"},
        "export_world": {"world": world, "path": "out", "format": "heightmap", "width": 16},
        "run_batch": {"output": "batch", "resolution": 8},
        "load_batch": {"folder": "batch"},
        "stage": {"writes": ["elevation"]},
    }


@pytest.mark.parametrize("name", [name for name in worldgen.__all__ if name.islower()])
def test_a_wrong_type_is_our_error_and_no_other(usual, name):
    function, faults = getattr(worldgen, name), []
    for argument in inspect.signature(function).parameters:
        for value in WRONG:
            try:
                function(**usual[name] | {argument: value})
            except (worldgen.WorldgenError, Accepted):
                continue
            except Exception as error:
                faults.append(f"{argument}={value!r}: {error!r}")
    assert not faults


@pytest.mark.parametrize("value", WRONG[1:], ids=lambda value: type(value).__name__)
def test_so_it_is_for_a_world_s_methods(world, value):
    calls = (
        lambda: world[value],
        lambda: world.field(value),
        lambda: world.field("temperature", [value]),
        lambda: world.sample(value, 0, 0),
        lambda: world.sample("elevation", [value, "north"], 0),
    )
    for call in calls:
        with pytest.raises(worldgen.WorldgenError):
            call()


def test_the_message_names_the_argument_and_its_type(world_file):
    with pytest.raises(worldgen.WorldgenError, match=r"settings is \['a=1'\].* takes Mapping\[str"):
        worldgen.generate(seed="7", resolution=np.int64(8), settings=["a=1"])
    with pytest.raises(worldgen.WorldgenError, match=r"world is 'w\.h5'\. save takes World"):
        worldgen.save("w.h5", world_file)
    with pytest.raises(TypeError, match="unexpected keyword argument 'sead'"):
        worldgen.generate(sead=7)


def test_a_public_function_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(worldgen.generate)) is worldgen.generate


def test_arguments_are_checked_before_the_work_and_arrive_converted():
    @public
    def scaled(count: int, path: PathLike = "", *, flag: bool = False):
        return count, path, flag

    assert scaled("7", Path("a"), flag=np.True_) == (7, Path("a"), True)
    assert scaled(np.int64(2**63 - 1))[0] == 2**63 - 1
    for wrong in ((True,), (2.5,), (1, b"a")):
        with pytest.raises(worldgen.WorldgenError, match="scaled takes"):
            scaled(*wrong)
