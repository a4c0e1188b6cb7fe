"""Most tests only need a world, and many need the same drift and climate: work those out once.

The tests of these stages, and of what makes a build repeatable, always run them afresh.
"""

import hashlib

import numpy as np
import pytest
from cachetools import LRUCache

from tests.support import ROOT
from worldgen.core.stage import Stage

SLOW = "starting_crust", "starting_plates", "continental_drift", "seasons"
AFRESH = [ROOT / "tests" / name for name in ("terrain", "climate", "build/test_pipeline.py")]

_results = LRUCache(200)
_call = Stage.__call__


def _digest(value):
    if isinstance(value, np.ndarray):
        return hashlib.sha256(value.tobytes()).digest()
    return repr(value.bit_generator.state if isinstance(value, np.random.Generator) else value)


def _recalled(stage, *args, **arguments):
    if args or stage.name not in SLOW or not stage.function.__module__.startswith("worldgen."):
        return _call(stage, *args, **arguments)
    key = stage.name, *map(_digest, arguments.values())
    if (result := _results.get(key)) is None:
        result = _results[key] = _call(stage, **arguments)
    return result


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    with pytest.MonkeyPatch.context() as patch:
        if not any(map(item.path.is_relative_to, AFRESH)):
            patch.setattr(Stage, "__call__", _recalled)
        return (yield)
