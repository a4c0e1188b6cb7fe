"""What our kernel cache saves a command, against numba's own loading of cached kernels."""

import sys
import tempfile
from statistics import median

from timing import cost

RUN = """
import os, sys
os.environ["NUMBA_CACHE_DIR"] = os.path.abspath(sys.argv[1])  # each way has its own files
from worldgen.cli import main
from worldgen.compute import jit_cache
if sys.argv.pop(1) == "plain":
    jit_cache._NEWEST_TESTED_NUMBA = (0, 0)
main()
"""
COMMANDS = (
    "generate --seed 1 --force -o .",
    "map world.h5 --width 1024 -o map.png",
    "export world.h5 --format heightmap -o heights.png",
)

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for command in COMMANDS:
            # In pairs, so that a change in the machine's own speed slows both alike.
            pairs = [
                [
                    cost(sys.executable, "-c", RUN, way, *command.split(), folder=folder).seconds
                    for way in ("ours", "plain")
                ]
                for _ in range(5)
            ]
            ours, plain = map(median, zip(*pairs, strict=True))
            print(f"{command:<52}{ours:5.2f} s, against {plain:.2f} s: {plain / ours:.2f} times")
