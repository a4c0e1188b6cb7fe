import shutil
import subprocess
import sys
from typing import NamedTuple

import numpy as np
import pytest

from tests.support import ROOT
from worldgen.compute import jit_cache
from worldgen.compute.jit import kernel

CALLEE = """
from enum import IntEnum
from typing import NamedTuple
import numpy as np
from worldgen.compute.jit import inlined
OFFSET, TABLE, WORD, REAL = 1, np.arange(3), "a", np.float32
class Kind(IntEnum):
    LAND = 1
class Pair(NamedTuple):
    low: int
    high: int
@inlined
def scaled(x, by=2):
    return x * by
"""
CALLER = """
import reach
from reach import *
from worldgen.compute.jit import kernel
@kernel
def answer(x):
    return {}
"""


def digest(monkeypatch, callee, expression):
    module = type(sys)("reach")
    exec(callee, vars(module))
    monkeypatch.setitem(sys.modules, "reach", module)
    exec(CALLER.format(expression), scope := {"__name__": "caller"})
    return scope["answer"].digest


@pytest.mark.parametrize("prefix", ["", "reach."])
@pytest.mark.parametrize(
    ("expression", "old", "new"),
    [
        ("scaled(x)", "x * by", "x + by"),
        ("scaled(x)", "by=2", "by=3"),
        ("OFFSET", "= 1,", "= 2,"),
        ("TABLE[x]", "arange(3)", "ones(3, int)"),
        ("WORD", '"a"', '"b"'),
        ("REAL(x)", "float32", "float64"),
        ("Kind.LAND", "LAND = 1", "LAND = 2"),
        ("Pair(1, 2).low", "low: int\n    high", "high: int\n    low"),
    ],
)
def test_the_digest_covers_all_that_is_compiled_in(monkeypatch, prefix, expression, old, new):
    before = digest(monkeypatch, CALLEE, prefix + expression)
    assert digest(monkeypatch, "\n\n" + CALLEE, prefix + expression) == before
    assert digest(monkeypatch, CALLEE.replace(old, new), prefix + expression) != before


@pytest.fixture
def cache(monkeypatch, tmp_path):
    monkeypatch.setattr(jit_cache, "cache_root", lambda: tmp_path)
    return tmp_path


def first(values):
    return values[0]


def run_afresh(function, *arguments):
    """A new kernel's result, and whether it came from the cache."""
    result = (fresh := kernel(function))(*arguments)
    return result, "_dispatcher" not in vars(fresh) or bool(fresh._dispatcher.stats.cache_hits)


def test_a_failed_save_leaves_nothing_that_is_loaded_later(cache, monkeypatch):
    def full_disk(*_):
        raise OSError("No space left on device")

    assert run_afresh(first, (1, 2)) == (1, False)
    with monkeypatch.context() as patch:
        patch.setattr("os.replace", full_disk)
        assert run_afresh(first, np.array([2.5])) == (2.5, False)
    assert len(list(cache.iterdir())) == 1
    assert run_afresh(first, np.array([2.5])) == (2.5, False)
    assert run_afresh(first, np.array([2.5])) == (2.5, True)
    assert run_afresh(first, (1, 2)) == (1, True)


def test_a_damaged_file_is_compiled_again(cache):
    run_afresh(first, (1, 2))
    (file,) = cache.iterdir()
    whole = file.read_bytes()
    for damaged in (b"", whole[:-9], whole[:499] + bytes(99) + whole[598:]):
        file.write_bytes(damaged)
        assert run_afresh(first, (1, 2)) == (1, False)
    assert run_afresh(first, (1, 2)) == (1, True)


def test_an_argument_whose_fields_were_reordered_gets_new_code(cache):
    def low(pair):
        return pair.low

    for fields in (("low", "high"), ("high", "low")):
        pair = NamedTuple("Pair", [(name, int) for name in fields])(low=1, high=2)
        assert run_afresh(low, pair) == (1, False)


def test_an_untested_numba_gets_its_own_cache(cache, monkeypatch):
    monkeypatch.setattr(jit_cache, "_NEWEST_TESTED_NUMBA", (0, 0))
    monkeypatch.setattr(jit_cache, "write", None)
    assert [run_afresh(first, (1, 2)) for _ in range(2)] == [(1, False), (1, True)]


def test_installs_share_a_cache_with_short_names(tmp_path):
    (tmp_path / "one").mkdir()
    (tmp_path / "one/reach.py").write_text(CALLEE)
    report = "import sys; print(answer(10), 'numba' in sys.modules)"
    (tmp_path / "one/caller.py").write_text(CALLER.format("reach.scaled(x)") + report)
    shutil.copytree(tmp_path / "one", tmp_path / "two")
    environment = {"PYTHONPATH": ROOT, "NUMBA_CACHE_DIR": tmp_path / "cache"}
    for install, printed in (("one", "20 True"), ("two", "20 False")):
        command = sys.executable, "-B", tmp_path / install / "caller.py"
        assert subprocess.check_output(command, env=environment, text=True).strip() == printed
    (file,) = (tmp_path / "cache").rglob("*.*")
    assert len(str(file.relative_to(tmp_path / "cache"))) < 40


NEEDS_THE_RUNTIME = """
import math, sys
import numpy as np
from worldgen.compute.jit import kernel
from worldgen.sphere.grid import Sites
@kernel
def sites(values, power=2.0):
    if power < 0:
        raise ValueError("negative")
    made, listed = np.empty(1), [values[0]]
    made[0] = math.atan2(listed.pop(), 0.0) ** power
    return Sites(values, made, made)
result = sites(np.ones(1, np.float32))
assert type(result) is Sites and result.y[0] == (math.pi / 2) ** 2
try:
    sites(np.ones(1, np.float32), power=-1.0)
except ValueError as error:
    print(error, "numba" in sys.modules)
import numba  # which must still work
assert numba.core.runtime._nrt_python and numba._helperlib and numba._dynfunc
"""


def test_a_cached_kernel_allocates_returns_and_raises_without_numba(tmp_path):
    environment = {"PYTHONPATH": ROOT, "NUMBA_CACHE_DIR": tmp_path}
    for printed in ("negative True", "negative False"):
        command = sys.executable, "-c", NEEDS_THE_RUNTIME
        assert subprocess.check_output(command, env=environment, text=True).strip() == printed


def test_min_max_and_int_are_as_pythons(cache):
    def of(a, b, c):
        return min(a, b, c), max(a, b, c), int(c)

    compiled = kernel(of)
    for numbers in [(1.0, 2.0, -3), (np.nan, 2.0, 3), (4.0, np.nan, 3), (0.0, -1.5, -2.5)]:
        np.testing.assert_array_equal(compiled(*numbers), of(*numbers))
