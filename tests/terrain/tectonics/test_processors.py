"""A seed is one planet on every processor."""

import math
import os
import platform
import subprocess
import sys

import numpy as np
import pytest
from numpy._core._multiarray_umath import __cpu_dispatch__

from tests.support import ROOT
from tests.terrain.stages import terrain_fields
from tests.terrain.test_pins import assert_as_pinned, heights
from worldgen.sphere.grid import Grid
from worldgen.terrain import continental_drift

SEEDS = range(1, 9)
DRIFTED = [field.name for field in continental_drift.writes if "history" not in field.name]
GENERIC = {
    "NUMBA_CPU_NAME": "generic",
    "NPY_DISABLE_CPU_FEATURES": " ".join(__cpu_dispatch__),
    "OPENBLAS_CORETYPE": "PRESCOTT" if platform.machine() == "x86_64" else "ARMV8",
    "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4,-AVX",
}
BUILD = f"""
import sys, numpy
from tests.terrain.stages import terrain_fields
for seed in {SEEDS}:
    fields = terrain_fields.__wrapped__(seed)
    kept = {{name: fields[name] for name in {[*DRIFTED, "elevation"]}}}
    numpy.savez(f"{{sys.argv[1]}}/{{seed}}.npz", **kept)
"""


def test_a_generic_processor_builds_the_same_planets(tmp_path):
    command = [sys.executable, "-c", BUILD, tmp_path]
    subprocess.run(command, cwd=ROOT, env=os.environ | GENERIC, check=True)
    area = Grid(128).cell_area
    for seed in SEEDS:
        native = terrain_fields(seed)
        with np.load(tmp_path / f"{seed}.npz") as generic:
            for name in DRIFTED:
                np.testing.assert_array_equal(generic[name], native[name], f"{name}, seed {seed}")
            ours, theirs = native["elevation"] > 0, generic["elevation"] > 0
            assert_as_pinned(f"seed {seed}", heights(generic["elevation"]))
        assert area[ours & theirs].sum() > 0.995 * area[ours | theirs].sum()


@pytest.mark.afresh
def test_the_drift_calls_no_function_that_rounds_by_the_processor(monkeypatch):
    """The test above sees only the differences that this machine can show."""
    expected = terrain_fields(1)
    names = "exp expm1 log log1p sin cos tan tanh arcsin arccos arctan arctan2 hypot power interp"
    for name in [*names.split(), "dot", "matmul", "einsum", "linalg"]:
        for module in (np, math):
            monkeypatch.setattr(
                module, name, lambda *_, name=name: pytest.fail(name), raising=False
            )
    fields = terrain_fields.__wrapped__(1, until=continental_drift)
    np.testing.assert_array_equal(fields["thickness"], expected["thickness"])
