"""Run each command and format once, on a tiny world. Arguments name packages that it must use."""

import contextlib
import shlex
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from importlib.metadata import packages_distributions
from pathlib import Path

import distributed
import numpy as np

import worldgen
from worldgen.cli import run
from worldgen.compute import jit_cache
from worldgen.export.formats import FORMATS
from worldgen.serve import listen, make_server

SMALL = "--resolution 16 --set drift.duration_myr=10"
SKETCH = Path(__file__).resolve().parents[1] / "configs/sketch.png"
WORLD = "world/world.h5"
MAPS = "netcdf.nc", "geotiff.tif", "heightmap.png", "heights.exr"
WITH_A_WIDTH = [name for name in FORMATS if name != "tiles"]
COMMANDS = [
    "--help",
    "map --help",
    "config desert",
    f"generate pangaea --seed 1 {SMALL} --set noise.kind=opensimplex -o world",
    f"generate --sketch {shlex.quote(str(SKETCH))} --seed 1 {SMALL} --no-images -o drawn",
    f"info {WORLD}",
    f"export {WORLD} --format heightmap --size-km 500 --width 64 --detail -o close",
    f"view {WORLD}",
    f"atlas {WORLD} --width 400",
    f"globe {WORLD} --size 64 --animate spin --frames 2 -o globe.webp",
    f"map {WORLD} --width 400 --projection robinson --legend --title Map -o map.jpg",
    f"map {WORLD} --width 400 --labels --scale-bar -o map.svg",
    f"map {WORLD} --width 400 --labels -o map.pdf",
    *(f"export {WORLD} --format {name} --width 64 -o {name}" for name in WITH_A_WIDTH),
    f"export {WORLD} --format tiles --zooms 0-0 -o tiles",
    f"export {WORLD} --format heightmap --width 64 -o heights.exr",
]


def command(line: str) -> None:
    print(f"worldgen {line}", flush=True)
    try:
        run(shlex.split(line))
    except SystemExit as stop:
        if stop.code:
            raise


@worldgen.stage(reads=["elevation"], writes=[worldgen.Field("twice")])
def twice(elevation):
    return 2 * elevation


def tour() -> None:
    for line in COMMANDS:
        command(line)
    heights = worldgen.load(WORLD)["elevation"]
    for file in MAPS:
        again = worldgen.generate(heightmap=file, resolution=16)["elevation"]
        assert np.corrcoef(heights.ravel(), again.ravel())[0, 1] > 0.9, file

    with listen(0) as socket, ThreadPoolExecutor(1) as thread:
        server = make_server(worldgen.load(WORLD))
        thread.submit(server.run, [socket])
        try:
            connection = HTTPConnection(*socket.getsockname(), timeout=600)
            connection.request("GET", "/tiles/relief/0/0/0.png")
            assert connection.getresponse().read().startswith(b"\x89PNG")
        finally:
            server.should_exit = True

    sweep = {"vary": {"water.incision": [0, 1]}, "stages": [twice], "images": False}
    table = worldgen.run_batch(WORLD, workers=1, output="here", **sweep)
    assert list(table["status"]) == ["ok", "ok"], table["error"]
    loopback = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **loopback) as cluster:
        table = worldgen.run_batch(
            WORLD, scheduler=cluster.scheduler_address, output="dask", **sweep
        )
    assert list(table["status"]) == ["ok", "ok"], table["error"]
    assert all(folder.is_absolute() for folder in jit_cache._cache_candidates())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        tour()
    providers = packages_distributions()
    used = {name.lower() for module in list(sys.modules) for name in providers.get(module, ())}
    if unused := [name for name in sys.argv[1:] if name.lower() not in used]:
        sys.exit(f"The tour never used {', '.join(unused)}. Add a step to {__file__}.")
    print("The tour passed.")
