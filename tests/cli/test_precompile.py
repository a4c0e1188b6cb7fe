import json
import os
import subprocess
import sys

import numba
import numpy as np
import pytest

from tests.support import ROOT
from worldgen.cli import precompile
from worldgen.compute.signatures import numba_type, spelled
from worldgen.sphere.grid import Sites, read_only


@pytest.mark.parametrize(
    "value",
    [
        True,
        None,
        np.zeros((2, 3)).T,
        np.float32(1),
        (1, 2.0),
        (1.0, 2.0),
        read_only(np.zeros((2, 3), bool)),
        np.zeros((4, 4), np.uint8)[:, ::2],
        Sites(np.zeros(2, np.int32), np.zeros(2), np.zeros(2)),
    ],
)
def test_a_type_comes_back_from_its_spelling(value):
    listed = json.loads(json.dumps(spelled(value), default=precompile.name_of))
    assert numba_type(precompile.parsed(listed)) == numba.typeof(value)


def test_the_list_holds_nearly_all_that_a_first_run_compiles():
    code = "import runpy; print(*runpy.run_path('tools/list_kernels.py')['lines'](), sep='\\n')"
    used = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).splitlines()
    missing = set(used) - set(precompile.LIST.read_text("utf-8").splitlines())
    assert len(missing) < 0.1 * len(used), "run python tools/list_kernels.py"


def test_a_helper_fills_the_cache_that_the_command_reads(tmp_path):
    """The helper's share is the list's last kernel, which a second process then only loads."""
    count = len(precompile.listed())
    code = f"""
import sys
from worldgen.cli.precompile import compile_share
compile_share("generate", {count}, 0)
print("numba" in sys.modules)
"""
    options = {"cwd": ROOT, "env": os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}, "text": True}
    helper = [sys.executable, "-m", precompile.__name__, "generate", str(count), "0"]
    subprocess.run(helper, check=True, **options)
    assert len(list(tmp_path.rglob("*.bin"))) == 1
    assert subprocess.check_output([sys.executable, "-c", code], **options) == "False\n"
