"""The clocks that the benchmarks share."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

WORLDGEN = sys.executable, "-m", "worldgen"


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int


def cost(*command: object, status: int = 0, folder: str | None = None) -> Cost:
    """The wall time and peak memory of a whole process, which must end with `status`."""
    start, silent = time.perf_counter(), subprocess.DEVNULL
    process = subprocess.Popen(list(map(str, command)), cwd=folder, stdout=silent, stderr=silent)
    _, outcome, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(outcome) != status:
        sys.exit(f"Failed: {' '.join(map(str, command))}")
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return Cost(time.perf_counter() - start, usage.ru_maxrss * bytes_per_unit)


def time_w(worldengine: Path, folder: str | None = None) -> float:
    return cost(worldengine, "world", "-s", 1, "-x", 512, "-y", 512, folder=folder).seconds


def seconds(work: Callable[[], object]) -> float:
    """The least CPU time of several calls; the first may have to compile."""
    times = []
    for _ in range(7):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)
