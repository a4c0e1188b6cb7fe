import subprocess
import sys

from tests.support import ROOT

CALLEE = """
from worldgen.compute.jit import inlined
OFFSET = {offset}
@inlined
def scaled(x):
    return x * {factor}
"""
CALLER = """
from callee import OFFSET, scaled
from worldgen.compute.jit import kernel
@kernel
def answer(x):
    return scaled(x) + OFFSET
print(answer(10))
"""


def test_a_cached_kernel_notices_changes_in_other_files(tmp_path):
    (tmp_path / "caller.py").write_text(CALLER)
    environment = {"PYTHONPATH": ROOT, "NUMBA_CACHE_DIR": tmp_path}
    for factor, offset in ((2, 1), (3, 1), (3, 5)):
        (tmp_path / "callee.py").write_text(CALLEE.format(factor=factor, offset=offset))
        printed = subprocess.check_output(
            [sys.executable, "-B", "caller.py"], cwd=tmp_path, env=environment
        )
        assert int(printed) == 10 * factor + offset
