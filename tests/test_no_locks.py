"""A file system that has no locks, as some clusters mount theirs."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT

# Stands in for the C library's calls, so that HDF5 and SQLite meet the fault too.
NO_LOCKS = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
enum { GETLK = 5, SETLKW = 7 };
static int refuse(void) { errno = atoi(getenv("LOCK_ERROR")); return -1; }
int flock(int file, int how) { return refuse(); }
int fcntl(int file, int command, void *argument) {
    if (command >= GETLK && command <= SETLKW) return refuse();
    return ((int (*)(int, int, void *))dlsym(RTLD_NEXT, "fcntl"))(file, command, argument);
}
int fcntl64(int file, int command, void *argument) { return fcntl(file, command, argument); }
"""
SCRIPT = """
import errno, os, shutil, sys
import worldgen
from tests.batch.helpers import InlinePool
from worldgen.batch.run import runner
from worldgen.batch.run.locks import locked
from worldgen.batch.run.task import Outcome

def copy_a_world(task):
    with locked(task.scratch / "stage.lock", 60) as may_proceed:
        assert may_proceed
    (task.scratch / "draft").mkdir()
    shutil.copy(sys.argv[1], task.scratch / "draft")
    assert len(worldgen.load_batch(name)) == task.settings["seed"] - 1
    return Outcome("ok", "", {}, "draft")

pool = InlinePool()
pool.run, runner.make_pool = copy_a_world, lambda *_: pool
for name in "ENOLCK", "ENOSYS", "EOPNOTSUPP":
    os.environ["LOCK_ERROR"] = str(getattr(errno, name))
    name += " #1?"
    for count in 1, 2:
        table = worldgen.run_batch(seeds="1-2", stop_after=count, output=name)
    print(*table["status"], worldgen.load(table["path"][1]).resolution)
"""


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("cc"), reason="needs cc on Linux")
def test_worlds_open_and_batches_run_and_resume(world_file, tmp_path):
    compile_it = "cc", "-shared", "-fPIC", "-x", "c", "-", "-o", tmp_path / "no_locks.so", "-ldl"
    subprocess.run(compile_it, input=NO_LOCKS, text=True, check=True)
    added = {"LD_PRELOAD": str(compile_it[-2]), "LOCK_ERROR": "37", "PYTHONPATH": str(ROOT)}
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT, world_file],
        cwd=tmp_path,
        env=os.environ | added,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert (done.stdout, done.stderr) == ("ok ok 48\n" * 3, "")
