"""Run each command and format once, on a tiny world, on any system.

Arguments name packages that the tour must use.
"""

import contextlib
import json
import os
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from importlib.metadata import packages_distributions
from importlib.util import find_spec
from pathlib import Path

import distributed
import numpy as np
from PIL import Image

import worldgen
from worldgen.cli import run
from worldgen.compute import jit_cache
from worldgen.export.formats import FORMATS
from worldgen.serve import listen, make_server, server_for
from worldgen.serve.studio import open_studio

SMALL = "--resolution 16 --set drift.duration_myr=10"
SKETCH = shlex.quote(str(Path(__file__).resolve().parents[1] / "configs/sketch.png"))
WORLD = "world/world.h5"
ABROAD = "Łódź 東京"  # no code page of Windows holds all of this
MAPS = "netcdf.nc", "geotiff.tif", "heightmap.png", "heights.exr"
COMMANDS = [
    "--help",
    "map --help",
    "config desert",
    "generate config.toml -o configured --no-images",
    f"generate pangaea --seed 1 {SMALL} --set noise.kind=opensimplex -o world",
    f"generate {WORLD} --set planet.axial_tilt_deg=30 --no-images --force -o configured",
    f"generate --sketch {SKETCH} --seed 1 {SMALL} --no-images -o '{ABROAD}'",
    f"info {WORLD}",
    f"info {WORLD} --lat 10 --lon -20",
    f"route {WORLD} 10,20 -30,40",
    f"map {WORLD} --width 400 --layer political --towns -o realms.png",
    f"export {WORLD} --format heightmap --size-km 500 --width 64 --detail -o close",
    f"view {WORLD}",
    f"atlas {WORLD} --width 400",
    f"globe {WORLD} --size 64 --animate spin --frames 2 -o globe.webp",
    f"map {WORLD} --width 400 --projection robinson --legend --title Map -o map.jpg",
    f"map {WORLD} --width 400 --labels --scale-bar -o map.svg",
    f"map {WORLD} --width 400 --labels -o map.pdf",
    *(
        f"export {WORLD} --format {name} {size} -o {name}"
        for name in FORMATS
        for size in [{"tiles": "--zooms 0-0", "hexes": "--hex-km 2000"}.get(name, "--width 64")]
    ),
    f"export {WORLD} --format heightmap --width 64 -o heights.exr",
    *(
        f"export {WORLD} --format {name} --width 64 -o '{ABROAD}/{file}'"
        for name, file in zip(("netcdf", "geotiff", "heightmap", "heightmap"), MAPS, strict=True)
    ),
]


def command(line: str) -> None:
    print(f"worldgen {line!a}", flush=True)
    try:
        run(shlex.split(line))
    except SystemExit as stop:
        if stop.code:
            raise


def piped(line: str, stream: str = "stdout") -> str:
    """What a command prints, as a program of its own with pipes for all its streams."""
    print(f"worldgen {line!a} |", flush=True)
    program = [sys.executable, "-m", "worldgen", *shlex.split(line)]
    done = subprocess.run(program, input=b"", capture_output=True, timeout=1200)
    assert done.returncode == 0, done.stderr
    return getattr(done, stream).decode()


def commands() -> None:
    config = "# Planète\nseed = 1\nresolution = 16\n[drift]\nduration_myr = 10\n"
    Path("config.toml").write_text(config, encoding="cp1252")
    for line in COMMANDS:
        command(line)
    assert json.loads(piped(f"info '{ABROAD}/world.h5' --json"))
    assert ABROAD in piped(f"map {WORLD} --width 64 -o '{ABROAD}/map.png'", "stderr")


def imports() -> None:
    world = worldgen.load(WORLD)
    assert world.to_xarray()["elevation"].shape == world["elevation"].shape
    for file in MAPS:
        again = worldgen.generate(heightmap=Path(ABROAD, file), resolution=16)["elevation"]
        assert np.corrcoef(world["elevation"].ravel(), again.ravel())[0, 1] > 0.9, file

    slope = np.linspace(-4000, 4000, 32 * 64, dtype=np.float32).reshape(32, 64)
    Image.fromarray(slope).save("lzw.tif", compression="tiff_lzw")
    assert worldgen.generate(heightmap="lzw.tif", resolution=16)["elevation"].max() > 3000
    if find_spec("netCDF4"):  # macOS 13 has no wheel
        import netCDF4

        with netCDF4.Dataset("cdf5.nc", "w", format="NETCDF3_64BIT_DATA") as file:
            dimensions = file.createDimension("y", 32), file.createDimension("x", 64)
            file.createVariable("z", "f4", dimensions)[:] = slope
        assert worldgen.generate(heightmap="cdf5.nc", resolution=16)["elevation"].max() > 3000


def server() -> None:
    with listen(0) as socket, ThreadPoolExecutor(1) as thread:
        server = make_server(worldgen.load(WORLD))
        thread.submit(server.run, [socket])
        try:
            connection = HTTPConnection(*socket.getsockname(), timeout=600)
            connection.request("GET", "/tiles/relief/0/0/0.png")
            assert connection.getresponse().read().startswith(b"\x89PNG")
        finally:
            server.should_exit = True


def studio() -> None:
    with open_studio(WORLD) as opened, listen(0) as socket, ThreadPoolExecutor(1) as thread:
        server = server_for(opened.app)
        thread.submit(server.run, [socket])
        try:
            connection = HTTPConnection(*socket.getsockname(), timeout=600)
            origin = {"Origin": "http://{}:{}".format(*socket.getsockname())}
            order = json.dumps({"kind": "heightmap", "options": {"width": 64}})
            connection.request("POST", f"/{opened.token}/download/make", order, origin)
            assert json.loads(connection.getresponse().read())["bytes"]
        finally:
            server.should_exit = True


@worldgen.stage(reads=["elevation"], writes=[worldgen.Field("twice")])
def twice(elevation):
    return 2 * elevation


def batches() -> None:
    for _ in range(2):  # the second resumes the first
        piped(f"batch --sketch {SKETCH} --seeds 1-2 --resolution 16 -o '{ABROAD}/batch'")
    assert list(worldgen.load_batch(Path(ABROAD, "batch"))["status"]) == ["ok", "ok"]

    sweep = {"vary": {"water.incision": [0, 1]}, "stages": [twice], "images": False}
    table = worldgen.run_batch(WORLD, workers=1, output="here", **sweep)
    assert list(table["status"]) == ["ok", "ok"], table["error"]
    if "WINEPREFIX" in os.environ:  # Dask's own clock never starts under Wine
        return
    loopback = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **loopback) as cluster:
        table = worldgen.run_batch(
            WORLD, scheduler=cluster.scheduler_address, output="dask", **sweep
        )
    assert list(table["status"]) == ["ok", "ok"], table["error"]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for part in (commands, imports, server, studio, batches):
            part()
    assert all(folder.is_absolute() for folder in jit_cache._cache_candidates())
    providers = packages_distributions()
    used = {name.lower() for module in list(sys.modules) for name in providers.get(module, ())}
    if unused := [name for name in sys.argv[1:] if name.lower() not in used]:
        sys.exit(f"The tour never used {', '.join(unused)}. Add a step to {__file__}.")
    print("The tour passed.")
