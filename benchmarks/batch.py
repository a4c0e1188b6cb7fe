"""Two workers against one, and a batch's memory from its first worlds to its last.

    python benchmarks/batch.py [WORLDS_TIMED [WORLDS_WATCHED]]

Each run is a whole `worldgen batch` process with single-threaded workers.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

import psutil


def batch(worlds: int, workers: int, *flags: str) -> Iterator[psutil.Process]:
    """Run a batch, and yield its process each time that a world is finished."""
    with tempfile.TemporaryDirectory() as folder:
        options = ["--seeds", f"1-{worlds}", "--workers", str(workers), "-o", folder, *flags]
        with psutil.Popen(
            [sys.executable, "-m", "worldgen", "batch", *options],
            env=os.environ | {"NUMBA_NUM_THREADS": "1"},
            stderr=subprocess.PIPE,
            text=True,
        ) as run:
            yield from (run for line in run.stderr if line.endswith(" ok\n"))
        if run.returncode:
            sys.exit(f"The batch ended with status {run.returncode}.")


def seconds(worlds: int, workers: int) -> float:
    start = time.perf_counter()
    list(batch(worlds, workers))
    return time.perf_counter() - start


def megabytes(worlds: int) -> list[tuple[float, float]]:
    """The runner's and the workers' resident memory after each world, while both are busy."""
    small = "--resolution", "64", "--set", "batch.image_width=512"
    return [
        (run.memory_info().rss / 1e6, sum(w.memory_info().rss for w in run.children()) / 1e6)
        for done, run in enumerate(batch(worlds, 2, *small), 1)
        if done < worlds - 2
    ]


def main(timed: int = 32, watched: int = 200) -> None:
    seconds(1, 1)  # compiles the kernels, if they are not cached
    one, two = seconds(timed, 1), seconds(timed, 2)
    print(f"{timed} worlds: {one:.0f} s on 1 worker; {one / two:.2f} times as fast on 2")
    readings, tenth = megabytes(watched), watched // 10
    for name, values in zip(("runner", "2 workers"), zip(*readings, strict=True), strict=True):
        early, late = max(values[tenth : 2 * tenth]), max(values[-tenth:])
        print(
            f"{name}: {early:.0f} MB in the second tenth of {watched} worlds, "
            f"{late:.0f} MB in the last: {late / early:.2f} times as much"
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
