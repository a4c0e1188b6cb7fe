"""Many tests need the same drift, edit or climate: work each out once, for all of a run.

Mark a test `afresh` if it patches these stages, awaits their warnings or shows that they repeat.
"""

import hashlib
import os
import pickle
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory

import numpy as np
import pytest

from worldgen.core.stage import Stage

SLOW = (
    *("starting_crust", "starting_plates", "continental_drift", "seasons", "draft_seasons"),
    *("edit_1", "edit_2", "drawn_waters"),
)
_FOLDER = "WORLDGEN_RECALLED_STAGES"  # the variable by which the workers find the results

_call = Stage.__call__


def _digest(value):
    if isinstance(value, np.ndarray):
        return hashlib.sha256(value.tobytes()).digest()
    return repr(value.bit_generator.state if isinstance(value, np.random.Generator) else value)


def _recalled(stage, *args, **arguments):
    if args or stage.name not in SLOW or not stage.function.__module__.startswith("worldgen."):
        return _call(stage, *args, **arguments)
    key = repr([stage.name, *map(_digest, arguments.values())])
    file = Path(os.environ[_FOLDER], hashlib.sha256(key.encode()).hexdigest())
    if file.exists():
        return pickle.loads(file.read_bytes())
    result = _call(stage, **arguments)
    with suppress(OSError):  # some tests pretend that the disk is full
        with NamedTemporaryFile(dir=file.parent, delete=False) as partial:
            pickle.dump(result, partial)
        Path(partial.name).replace(file)
    return result


def pytest_configure(config):
    config.addinivalue_line("markers", "afresh: recall no stage's result from another test")
    if not hasattr(config, "workerinput"):
        folder = TemporaryDirectory(prefix="recalled-stages-")
        os.environ[_FOLDER] = folder.name
        config.add_cleanup(folder.cleanup)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    with pytest.MonkeyPatch.context() as patch:
        if not item.get_closest_marker("afresh"):
            patch.setattr(Stage, "__call__", _recalled)
        return (yield)
