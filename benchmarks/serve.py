"""Time a new tile against WorldEngine, and let eight clients pan about for a minute.

    python benchmarks/serve.py PATH/TO/worldengine

W is the wall time of `worldengine world -s 1 -x 512 -y 512`. The server is a process of its own, on
the loopback address, with a world of the default resolution.
"""

import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

import psutil
from timing import WORLDGEN, cost, time_w

import worldgen
from worldgen.render.pyramid import map_place

CLIENTS, SECONDS = 8, 60
LAYERS = "satellite", "relief", "terrarium"


def get(port: int, layer: str, z: int, x: int, y: int) -> tuple[int, float]:
    """The status, and the seconds that the answer took."""
    start, connection = time.perf_counter(), HTTPConnection("127.0.0.1", port)
    connection.request("GET", f"/tiles/{layer}/{z}/{x % 2**z}/{y}.png")
    answer = connection.getresponse()
    answer.read()
    connection.close()
    return answer.status, time.perf_counter() - start


def time_neighbours(port: int, peak: tuple[float, float], w: float) -> None:
    """Walk east from the highest peak, so that each tile lies beside the last."""
    for layer, z in zip(LAYERS * 2, (8, 9, 10, 11, 12, 13), strict=True):
        x, y = (int(share * 2**z) for share in peak)
        times = [get(port, layer, z, x + step, y)[1] for step in range(-4, 5)][1:]
        cached = get(port, layer, z, x, y)[1]
        print(
            f"{layer:10} zoom {z:2}: new {median(times):.3f} s = W/{w / median(times):.0f} "
            f"(at most W/100), slowest {max(times):.3f} s, cached {cached * 1000:.1f} ms"
        )


def pan(port: int, peak: tuple[float, float], seed: int, end: float) -> list[tuple[int, float]]:
    """A window of 3 by 2 tiles that wanders, and now and then zooms."""
    rng, z, (across, down), answers = random.Random(seed), 7 + seed % 5, peak, []
    while time.monotonic() < end:
        x, y = int(across * 2**z), int(down * 2**z)
        answers += [get(port, LAYERS[seed % 3], z, x + k % 3, y + k // 3) for k in range(6)]
        across, down = (share + rng.choice((-1, 0, 1)) / 2**z for share in (across, down))
        z = min(max(z + rng.choice((-1, 0, 0, 0, 1)), 6), 13)
    return answers


def crowd(port: int, peak: tuple[float, float], server: psutil.Process) -> None:
    end, megabytes = time.monotonic() + SECONDS, []
    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = [pool.submit(pan, port, peak, seed, end) for seed in range(CLIENTS)]
        for _ in range(6):
            time.sleep(SECONDS / 6)
            megabytes.append(round(server.memory_info().rss / 1e6))
    statuses = Counter(status for client in clients for status, _ in client.result())
    print(f"{CLIENTS} clients for {SECONDS} s: answers by status {dict(statuses)}")
    print(f"The server's memory, in MB, every {SECONDS // 6} s: {megabytes}")


def measure(world_file: Path, w: float) -> None:
    world = worldgen.load(world_file)
    cell = (world["elevation"] * (abs(world["lat"]) < 60)).argmax()
    peak = map_place(float(world["lat"].flat[cell]), float(world["lon"].flat[cell]))
    command = *WORLDGEN, "serve", world_file, "--port", "0"
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            port = int(re.search(r":(\d+)/", server.stderr.readline())[1])
            time_neighbours(port, peak, w)
            crowd(port, peak, psutil.Process(server.pid))
        finally:
            server.terminate()


def main(worldengine: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        w = time_w(Path(worldengine).absolute(), folder)
        print(f"W = {w:.1f} s")
        cost(*WORLDGEN, "generate", "--seed", 1, "--no-images", "-o", folder)
        measure(Path(folder, "world.h5"), w)


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
