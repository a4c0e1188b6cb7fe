import os
import subprocess
import sys
import threading
import weakref

from tests.support import ROOT
from worldgen.compute.threads import ahead_of_time, in_parallel, thread_limit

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


def test_work_that_a_busy_pool_never_saw_is_freed_at_once():
    class Work:
        def __call__(self, item):
            return item

    released, work = threading.Event(), Work()
    kept = weakref.ref(work)
    with thread_limit(2):
        finish = ahead_of_time(released.wait)
        assert in_parallel(work, [1, 2]) == [1, 2]
        del work
        is_freed = kept() is None
        released.set()
        finish()
    assert is_freed
