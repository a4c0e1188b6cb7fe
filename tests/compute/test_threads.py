import os
import subprocess
import sys

from tests.support import ROOT

LATE = """
import sys, threading, worldgen

def render():
    threading.main_thread().join()
    world = worldgen.load(sys.argv[1])
    worldgen.render_map(world, width=600).save(sys.argv[2])

threading.Thread(target=render).start()
"""


def test_a_thread_can_render_after_the_main_script_has_ended(tmp_path):
    command = sys.executable, "-c", LATE, ROOT / "tests/store/formats/2.h5", tmp_path / "map.png"
    environment = os.environ | {"NUMBA_NUM_THREADS": "2"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (tmp_path / "map.png").exists(), done.stderr
