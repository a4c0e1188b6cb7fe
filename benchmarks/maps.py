"""Time whole picture commands against WorldEngine, and weigh the widest map.

    python benchmarks/maps.py PATH/TO/worldengine

W is the wall time of `worldengine world -s 1 -x 512 -y 512`. Install WorldEngine 0.20 in an
environment of its own. Our world has the resolution 512, and our kernels are cached first.
"""

import os
import sys
import tempfile
from pathlib import Path

from timing import WORLDGEN, cost, time_w

# Each command, how often it is run, and its target.
CASES = (
    ("map --layer satellite --width 4096", 3, "at most W/4"),
    ("map --layer relief --width 4096 --projection equal_earth", 3, ""),
    ("globe --clouds --size 2048", 3, ""),
    ("map --layer satellite --width 16384", 1, "under 2 GB"),
    ("map --layer relief --width 16384 --projection mercator", 1, "under 2 GB"),
)


def main(worldengine: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        w = time_w(Path(worldengine).absolute(), folder)
        print(f"W = {w:.1f} s, on {os.cpu_count()} cores")
        cost(*WORLDGEN, "generate", "--seed", 1, "--resolution", 512, "-o", folder)
        for case, repeats, target in CASES:
            name, *options = case.split()
            command = [*WORLDGEN, name, f"{folder}/world.h5", *options, "-o", f"{folder}/out.png"]
            seconds, peak_bytes = min(cost(*command) for _ in range(repeats))
            gigabytes = peak_bytes / 1e9
            print(
                f"{case:58} {seconds:5.1f} s = W/{w / seconds:<4.1f} {gigabytes:.2f} GB  {target}"
            )


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
