"""Time and weigh the zoom's heightmaps of a mountain range, as whole processes.

    python benchmarks/zoom.py PATH/TO/worldengine

W is the wall time of `worldengine world -s 1 -x 512 -y 512`. Nothing is cached but the kernels.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from timing import WORLDGEN, cost, time_w

import worldgen
from worldgen.sphere.calculus import smooth

PIXELS_M = 50, 4
PLACES = 20


def seconds_a_place(world: worldgen.World) -> float:
    """For `sample` at 30 m, at places scattered over the land, once the zoom has started."""
    cells = np.random.default_rng(1).choice(np.flatnonzero(world["elevation"] > 0), PLACES + 1)
    lat, lon = (world[part].flat[cells] for part in ("lat", "lon"))
    world.sample("elevation", lat[0], lon[0], detail_m=30)
    start = time.perf_counter()
    world.sample("elevation", lat[1:], lon[1:], detail_m=30)
    return (time.perf_counter() - start) / PLACES


def main(worldengine: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        w = time_w(Path(worldengine).absolute(), folder)
        print(f"W = {w:.1f} s, on {os.cpu_count()} cores")
        cost(*WORLDGEN, "generate", "--seed", 1, "--no-images", "-o", folder)
        world = worldgen.load(f"{folder}/world.h5")
        range_top = smooth(world["elevation"], 100 / world.radius_km).argmax()
        place = [f"--{part}={world[part].flat[range_top]}" for part in ("lat", "lon")]

        def export(width: int, pixel_m: float) -> tuple[float, int]:
            window = *place, "--size-km", width * pixel_m / 1000, "--width", width
            command = "export", f"{folder}/world.h5", "--format", "heightmap", "--detail"
            return cost(*WORLDGEN, *command, *window, "-o", f"{folder}/{width}.png")

        for pixel_m in reversed(PIXELS_M):
            small, small_bytes = min(export(2048, pixel_m) for _ in range(3))
            took = f"{small:.1f} s = W/{w / small:.1f} (W/4), {small_bytes / 1e9:.2f} GB (1)"
            print(f"2048 by 2048 at {pixel_m} m: {took}")
        large, large_bytes = export(8192, PIXELS_M[0])
        print(f"8192 by 8192: {large / small:.1f} times that (20), {large_bytes / 1e9:.2f} GB (2)")
        print(f"sample at 30 m: W/{w / seconds_a_place(world):.0f} a place (W/100)")


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
