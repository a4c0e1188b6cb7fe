import asyncio
import io
import json
import re
import signal
import socket
import subprocess
import sys
import threading
from http.client import HTTPConnection

import numpy as np
import pyproj
import pytest
import rasterio
from PIL import Image
from starlette.exceptions import HTTPException

import worldgen
from tests.support import file_size_limit
from worldgen.raster import frames
from worldgen.raster.pixels import Pixels
from worldgen.render.layers import Look, make_layer
from worldgen.render.pyramid import MapTile, Pyramid
from worldgen.serve import listen, workers
from worldgen.surface.grid import GridSurface

HALF_MAP_M = np.pi * 6378137  # as GIS tools take Web Mercator, whatever the planet


def get(address, path, **headers):
    connection = HTTPConnection(address.removeprefix("http://"))
    connection.request("GET", path, headers=headers)
    answer = connection.getresponse()
    answer.body = answer.read()
    connection.close()
    return answer


def picture(address, layer, z, x, y):
    answer = get(address, f"/tiles/{layer}/{z}/{x}/{y}.png")
    assert (answer.status, answer.getheader("Content-Type")) == (200, "image/png")
    return np.asarray(Image.open(io.BytesIO(answer.body)), float)


def tile_at(lat, lon, z):
    x, y = pyproj.Proj("EPSG:3857")(lon, lat)
    return z, int((1 + x / HALF_MAP_M) / 2 * 2**z), int((1 - y / HALF_MAP_M) / 2 * 2**z)


def test_gdal_finds_the_worlds_heights_in_their_places(address, world):
    listing = json.loads(get(address, "/tiles/terrarium.json").body)
    assert (listing["tilejson"], listing["encoding"]) == ("3.0.0", "terrarium")
    url = listing["tiles"][0].replace("{", "${")
    service = f"""<GDAL_WMS>
        <Service name="TMS"><ServerUrl>{url}</ServerUrl></Service>
        <DataWindow>
            <UpperLeftX>{-HALF_MAP_M}</UpperLeftX><UpperLeftY>{HALF_MAP_M}</UpperLeftY>
            <LowerRightX>{HALF_MAP_M}</LowerRightX><LowerRightY>{-HALF_MAP_M}</LowerRightY>
            <TileLevel>1</TileLevel><TileCountX>1</TileCountX><TileCountY>1</TileCountY>
            <YOrigin>top</YOrigin>
        </DataWindow>
        <Projection>EPSG:3857</Projection><BlockSizeX>256</BlockSizeX><BlockSizeY>256</BlockSizeY>
    </GDAL_WMS>"""
    with rasterio.Env(GDAL_HTTP_PROXY=""), rasterio.open(service) as dataset:
        red, green, blue = dataset.read().astype(float)
        left, bottom, right, top = dataset.bounds
    x, y = np.meshgrid(*(np.linspace(*ends, 1025)[1::2] for ends in ((left, right), (top, bottom))))
    lon, lat = pyproj.Proj("EPSG:3857")(x, y, inverse=True)
    found, truth = red * 256 + green + blue / 256 - 32768, world.sample("elevation", lat, lon)
    assert ((found > 0) == (truth > 0)).mean() > 0.95
    zoomed = world.sample("elevation", lat, lon, detail_m=2000 * np.pi * world.radius_km / 512)
    assert np.quantile(abs(found - zoomed), 0.999) < 0.2


@pytest.mark.parametrize("layer", ["terrarium", "relief"])
def test_tiles_join_with_no_seam(address, peak, layer):
    z, x, y = tile_at(*peak, 7)
    here, east, south = (picture(address, layer, z, *at) for at in ((x, y), (x + 1, y), (x, y + 1)))
    for joined in (np.vstack([here, south]), np.hstack([here, east]).swapaxes(0, 1)):
        values = joined @ [256, 1, 1 / 256] if layer == "terrarium" else joined.sum(axis=2)
        steps = abs(np.diff(values, axis=0)).mean(axis=1)
        assert 0 < steps[255] < 1.5 * max(steps[253], steps[254], steps[256], steps[257])


@pytest.mark.parametrize("layer", ["winds", "plates"])
def test_arrows_fill_every_tile_and_run_on_across_their_edges(world, layer):
    lat, lon = 52, 20  # past the first of the latitudes at which a zoom draws the next level
    for z in (4, 7):
        frame = frames.web_map(z).tile(*(256 * k for k in tile_at(lat, lon, z)[:0:-1]), 256, 256)
        look = Look(frame.pixel / 2, reach=0)
        draw = make_layer(GridSurface(world, look.pixel), layer, look).srgb
        whole, half = (draw(Pixels(frame.grid()[..., :width])) for width in (256, 128))
        assert abs(whole[:, :126] - half[:, :126].astype(int)).max() <= 1
        tile = Image.open(io.BytesIO(Pyramid(world).png(layer, MapTile(*tile_at(lat, lon, z)))))
        is_ink = np.asarray(tile.convert("L")) < 130
        assert is_ink.reshape(2, 128, 2, 128).any(axis=(1, 3)).all()


def test_a_month_has_its_own_tiles(address):
    listing = json.loads(get(address, "/tiles/temperature.json?month=7").body)
    july = listing["tiles"][0].format(z=0, x=0, y=0).removeprefix(address)
    assert get(address, july).body != get(address, "/tiles/temperature/0/0/0.png").body
    assert listing["name"].endswith("July")


@pytest.mark.parametrize(
    "path",
    [
        *(f"/tiles/relief/{at}.png" for at in ("1/2/0", "1/0/-1", "-1/0/0", "99/0/0", "a/0/0")),
        *(f"/tiles/relief/0/0/0.png?month={month}" for month in (7, 13, "may", "")),
        "/tiles/terrarium/0/0/0.png?month=1",
        "/tiles/dragons/0/0/0.png",
        "/tiles/river_lat/0/0/0.png",
        "/tiles/dragons.json",
        "/tiles/relief/0/0/0.jpg",
        *(f"GLOBE/pictures/relief/{at}" for at in ("0/6/0/0", "1/0/2/0", "40/0/0/0", "-1/0/0/0")),
        *(f"GLOBE/cells?{ask}" for ask in ("at=nan,0&level=3", "at=0&level=3", "at=0,0&level=40")),
        "GLOBE/pictures/dragons/0/0/0/0",
        "GLOBE/legends/relief?month=7",
        "GLOBE/heights/0/0/0/x",
        "GLOBE/flows/lava",
        "/globe/code/index.html",
        "/world.h5",
        "/tiles/../pyproject.toml",
    ],
)
def test_a_bad_address_gets_a_4xx_in_plain_text(address, path):
    answer = get(address, path.replace("GLOBE", globe_path(address)))
    assert answer.status in (400, 404)
    assert answer.getheader("Content-Type").startswith("text/plain")


def test_only_this_machines_names_and_pages_are_answered(address):
    path = "/tiles/terrarium.json"
    assert get(address, path, Host="planet.example").status == 400
    assert get(address, path, Host="localhost:8000").status == 200
    for origin in ("http://localhost:5173", "https://planet.example", "null"):
        allowed = get(address, path, Origin=origin).getheader("Access-Control-Allow-Origin")
        assert allowed == (origin if "localhost" in origin else None)


def test_the_command_names_a_busy_port_and_a_missing_extra(cli, world_file, address, monkeypatch):
    result = cli("serve", world_file, "--port", address.rpartition(":")[2])
    assert (result.status, "in use" in result.err, "--port" in result.err) == (2, True, True)
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert "worldgen[serve]" in cli("serve", world_file).err


def test_small_answers_are_not_held_back_by_nagles_algorithm():
    async def accept():
        accepted = asyncio.Queue()
        async with await asyncio.start_server(lambda _, w: accepted.put_nowait(w), sock=listener):
            with socket.create_connection(listener.getsockname()):
                writer = await accepted.get()
                ours = writer.get_extra_info("socket")
                sends_at_once = ours.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
                writer.close()
        return sends_at_once

    with listen(0) as listener:
        assert asyncio.run(accept())


def globe_path(address):
    return "/globe/" + re.search(rb'"id":"(\w+)"', get(address, "/").body)[1].decode()


def test_a_page_from_an_earlier_server_gets_nothing_of_this_world(address):
    for part in ("pictures/relief/0/0/0/0", "cells?at=0,0&level=1"):
        assert get(address, f"{globe_path(address)}/{part}").status == 200
        assert get(address, f"/globe/earlier/{part}").status == 409


def test_the_command_prints_the_climates_warning(cli, world_file, monkeypatch):
    monkeypatch.setattr("worldgen.core.statistics.climate_warning", lambda _: "It runs away.")
    monkeypatch.setattr("worldgen.cli.serve.run_server", lambda *_: None)
    assert "It runs away." in cli("serve", world_file).err


ENDLESS_TILES = """
import threading
from worldgen.cli import main
from worldgen.serve.workers import Workers

def forever():
    print("drawing", flush=True)
    threading.Event().wait()

answer = Workers.answer
Workers.answer = lambda self, request, key, _: answer(self, request, key, forever)
main()
"""


def test_ctrl_c_waits_for_no_tile_and_prints_nothing(world_file):
    command = sys.executable, "-c", ENDLESS_TILES, "serve", world_file, "--port", "0"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as server:
        try:
            host = re.search(r"//(.+)/", server.stderr.readline())[1]
            server.stderr.readline()
            clients = [HTTPConnection(host) for _ in range(8)]
            for x, client in enumerate(clients):
                client.request("GET", f"/tiles/relief/3/{x}/0.png")
            server.stdout.readline()
            server.send_signal(signal.SIGINT)
            server.send_signal(signal.SIGINT)
            assert (server.wait(60), server.stderr.read()) == (0, "")
        finally:
            server.kill()


class Client:
    def __init__(self, has_left=False):
        self.has_left = has_left

    async def is_disconnected(self):
        return self.has_left


def test_the_queue_and_the_cache_are_bounded_and_no_work_is_wasted(monkeypatch):
    monkeypatch.setattr(workers, "MAX_WAITING", 5)
    monkeypatch.setattr(workers, "CACHE_BYTES", 25_000)
    made, gate = [], threading.Event()

    async def scenario():
        pool = workers.Workers()

        async def ask(key, has_left=False):
            def make():
                gate.wait()
                made.append(key)
                return bytes(10_000)

            try:
                return len(await pool.answer(Client(has_left), key, make))
            except HTTPException as error:
                return error.status_code

        asked = asyncio.gather(*map(ask, "aaabbc"))
        await asyncio.sleep(0)
        gate.set()
        assert await asked == [10_000] * 5 + [503]
        assert await ask("gone", has_left=True) == 408
        assert sorted(made) == ["a", "b"]
        for key in "bacab":
            await ask(key)
        assert made[2:] == ["c", "b"]

    asyncio.run(scenario())


def test_an_export_writes_the_servers_tiles_and_resumes(cli, address, world_file, peak, tmp_path):
    lat, lon = peak
    region = f"--lat={lat}", f"--lon={lon}", "--size-km", 100, "--layer", "terrarium"
    command = "export", world_file, "--format", "tiles", *region, "-o", tmp_path
    first = cli(*command, "--zooms", "5-7")
    files = {path: path.stat().st_ino for path in tmp_path.rglob("*.png")}
    assert first.err.startswith(f"Tiles to draw: {len(files)}, about ")
    assert {path.parts[-3] for path in files} == {"5", "6", "7"}
    name = "terrarium/{}/{}/{}.png".format(*tile_at(*peak, 7))
    assert (tmp_path / name).read_bytes() == get(address, f"/tiles/{name}").body

    (tmp_path / name).unlink()
    del files[tmp_path / name]
    assert cli(*command, "--zooms", "7").err.startswith("Tiles to draw: 1,")
    assert (tmp_path / name).exists()
    assert all(path.stat().st_ino == inode for path, inode in files.items())
    listing = json.loads((tmp_path / "terrarium.json").read_text())
    assert (listing["minzoom"], listing["maxzoom"]) == (5, 7)
    assert listing["bounds"][1::2] == pytest.approx([lat - 0.45, lat + 0.45], abs=0.01)


def test_an_export_on_a_full_disk_leaves_no_cut_off_tile(world, tmp_path):
    with file_size_limit(5000), pytest.raises(worldgen.WorldgenError, match="Can't write"):
        worldgen.export_world(world, tmp_path, "tiles", layer="terrarium", zooms="0")
    assert [path.name for path in tmp_path.rglob("*.*")] == ["terrarium.json"]


def test_an_export_crosses_the_date_line_and_never_mixes_pyramids(world, tmp_path):
    options = {"layer": "temperature", "zooms": (2, 2), "lat": 20, "lon": 180, "size_km": 500}
    paths = worldgen.export_world(world, tmp_path, "tiles", **options)
    assert [path.parts[-3:] for path in paths[2:]] == [("2", "3", "1.png"), ("2", "0", "1.png")]
    with pytest.raises(worldgen.WorldgenError, match="would be mixed"):
        worldgen.export_world(world, tmp_path, "tiles", month=1, **options)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"zooms": "0-13"}, "limit"),
        ({"zooms": "8-3"}, "range such as"),
        ({"zooms": "30"}, "from 0 to 20"),
        ({"width": 512, "zooms": 3}, "either"),
        ({"lat": 10}, "--size-km"),
        ({"lat": 89, "size_km": 50}, "Mercator ends"),
        ({"layer": "../up"}, "Unknown layer"),
    ],
)
def test_a_bad_export_writes_nothing(world, tmp_path, options, words):
    with pytest.raises(worldgen.WorldgenError, match=words):
        worldgen.export_world(world, tmp_path, "tiles", **options)
    assert not list(tmp_path.iterdir())
