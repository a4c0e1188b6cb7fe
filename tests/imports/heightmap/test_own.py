"""A world's own heightmap, imported again."""

import numpy as np
import OpenEXR
import pytest
from PIL import Image

import worldgen
from tests.imports.heightmap.maps import read
from tests.support import file_size_limit
from worldgen.dataset import stored_fields
from worldgen.sphere.grid import Grid


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("h.png", {}),
        ("h.r16", {}),
        ("h.exr", {}),
        ("h.raw", {"preset": "unity", "width": 257}),
        ("h.png", {"preset": "unreal", "width": 253}),
    ],
)
def test_the_land_comes_back_exactly(world, tmp_path, name, options):
    path = worldgen.export_world(world, tmp_path / name, "heightmap", **options)[0]
    found = read(path, Grid(world.resolution))
    assert np.array_equal(found.clip(0), world["elevation"].clip(0))


def test_with_ice_it_is_the_ice_that_comes_back(world, tmp_path):
    ice = (world["elevation"] > 0) * np.float32(900)
    icy = worldgen.World(world.config, {**stored_fields(world), "ice_thickness": ice})
    path, _ = worldgen.export_world(icy, tmp_path / "h.png", "heightmap", ice=True)
    found = read(path, Grid(world.resolution))
    assert np.array_equal(found.clip(0), (world["elevation"] + ice).clip(0))


def test_a_cube_map_of_heights_is_refused(world, tmp_path):
    path, _ = worldgen.export_world(world, tmp_path / "c.png", "cubemap", layer="height", width=16)
    with pytest.raises(worldgen.WorldgenError, match="or a cube map"):
        read(path, Grid(8))


def test_the_peak_and_the_lakes_come_back(tmp_path):
    warm = {"climate.co2_ppm": 20_000}  # a heightmap grows no ice sheet to bury its lakes
    world = worldgen.generate(seed=1, resolution=64, settings=warm)
    path, beside = worldgen.export_world(world, tmp_path / "h.png", "heightmap")
    beside.unlink()
    again = worldgen.generate(heightmap=path, resolution=world.resolution, settings=warm)
    assert again["elevation"].max() == world["elevation"].max()
    lakes, lakes_again = world["lake_depth"] > 0, again["lake_depth"] > 0
    assert (lakes & lakes_again).sum() >= 0.9 * (lakes | lakes_again).sum() > 0


def test_what_was_painted_since_is_read_from_the_pixels(world, tmp_path):
    path, _ = worldgen.export_world(world, tmp_path / "h.png", "heightmap")
    pixels = np.array(Image.open(path))
    pixels[:, : pixels.shape[1] // 2] = 60_000
    Image.fromarray(pixels).save(path)
    found, lon = read(path, Grid(world.resolution)), world["lon"]
    assert np.ptp(found[(abs(lon + 90) < 70) & (abs(world["lat"]) < 80)]) < 1
    assert np.array_equal(found[lon > 1].clip(0), world["elevation"][lon > 1].clip(0))


def test_openexr_holds_metres_in_every_channel(world, tmp_path):
    path, _ = worldgen.export_world(
        world, tmp_path / "h.exr", "heightmap", preset="godot", width=192
    )
    pixels = OpenEXR.File(str(path)).channels()["RGB"].pixels
    assert pixels.dtype == np.float32
    assert not np.ptp(pixels, axis=2).any()
    lat, lon = np.mgrid[90 - 90 / 96 : -90 : -180 / 96, 180 / 192 - 180 : 180 : 360 / 192]
    assert np.median(abs(pixels[..., 0] - world.sample("elevation", lat, lon))) < 1


def test_openexr_on_a_full_disk_leaves_nothing(world, tmp_path):
    with file_size_limit(100_000), pytest.raises(worldgen.WorldgenError, match="Can't write"):
        worldgen.export_world(world, tmp_path / "h.exr", "heightmap")
    assert not list(tmp_path.iterdir())
