import numpy as np
import pyproj
import pytest

import worldgen
from tests.export.reading import description, highest_place, metres, on_land, pixels, places
from worldgen.core.fields import FIELDS


@pytest.fixture(scope="module")
def maps(world, tmp_path_factory):
    paths = worldgen.export_world(world, tmp_path_factory.mktemp("maps"), "textures")
    return {path.stem: pixels(path) for path in paths[:-1]}, description(paths)


def test_water_is_masked_blue_and_smooth(maps, world):
    images, about = maps
    sea = ~on_land(world, *places(about))
    lake = world.sample("biome", *places(about))
    wet = sea | np.isin(lake, [1, 2])
    assert ((images["water"] == 255) == wet).mean() > 0.97
    warm = world.sample("winter_temperature", *places(about)) > 10
    red, _, blue = np.moveaxis(images["colour"], -1, 0)
    assert (blue > red)[sea & warm].mean() > 0.97
    assert (blue < red)[~wet & warm].mean() > 0.7
    assert np.median(images["roughness"][sea & warm]) < 100
    assert np.median(images["roughness"][~wet & warm]) > 200


def test_biome_weights_add_up_and_name_the_biome(maps, world):
    images, about = maps
    weights = np.stack([images[f"biome_{name}"] for name in FIELDS["biome"].classes])
    assert (weights.sum(axis=0) == 255).all()
    assert (weights.argmax(axis=0) == world.sample("biome", *places(about))).mean() > 0.93


@pytest.mark.parametrize("window", [{}, {"size_km": 3000}])
def test_normals_lean_away_from_the_heightmaps_slopes(export, world, window):
    window = {"width": 300} | (window and window | highest_place(world))
    about = description(paths := export("heightmap", **window))
    heights = np.maximum(metres(pixels(paths[0]), about), 0)
    up = pixels(export("textures", exaggeration=30, **window)[1]) / 127.5 - 1
    down = pixels(export("textures", exaggeration=30, normal_green="down", **window)[1]) / 127.5 - 1
    southward, eastward = np.gradient(30 * heights / about["pixel_size_m"][0])
    if about["coverage"] == "planet":
        eastward /= np.cos(np.radians(places(about)[0]))
    wanted = np.dstack([-eastward, southward, np.ones_like(heights)])
    wanted /= np.linalg.norm(wanted, axis=2, keepdims=True)
    steep = wanted[..., 2] < 0.995
    assert np.median(abs(up - wanted)[steep], axis=0).max() < 0.01
    assert down == pytest.approx(up * [1, -1, 1], abs=0.01)


def test_unreal_gets_green_down_and_its_heightmaps_size(export):
    about = description(paths := export("textures", preset="unreal", width=253, size_km=2000))
    assert about["normal_green"] == "down"
    assert pixels(paths[0]).shape == (253, 253, 3)


def test_a_users_texture_lands_in_its_place(export, compass):
    about = description(
        paths := export("textures", texture=compass, lat=80, size_km=5000, width=64)
    )
    lat, lon = places(about)
    vectors = pyproj.Transformer.from_pipeline("+proj=cart +R=1").transform(lon, lat, 0 * lat)
    assert pixels(paths[0]) / 127.5 - 1 == pytest.approx(np.dstack(vectors), abs=0.02)


@pytest.mark.parametrize("name", ["wind", "current"])
def test_a_flow_map_holds_the_worlds_vectors(maps, world, name):
    images, about = maps
    full = about["full_speed_m_s"][name]
    east, north = (world.sample(f"{name}_{way}", *places(about)) for way in ("east", "north"))
    red, green, blue = np.moveaxis(images[name].astype(float), -1, 0)
    found = np.stack([(red - 128) / 127, (green - 128) / 127, blue / 255])
    error = abs(found - np.stack([east, north, np.hypot(east, north)]) / full)
    assert error[:, 10:-10].max() < 0.01


def test_tiles_of_textures_share_their_edges(export, world):
    paths = export("textures", tiles=2, width=33, size_km=4000, **highest_place(world))
    tile = {path.stem: pixels(path).astype(int) for path in paths[:-1]}
    assert [each["suffix"] for each in description(paths)["tiles"]][:2] == ["_x0_y0", "_x1_y0"]
    for name in description(paths)["files"]:
        here, right, below = (tile[f"{name[:-4]}_{at}"] for at in ("x0_y0", "x1_y0", "x0_y1"))
        assert np.array_equal(here[:, -1], right[:, 0])
        assert np.array_equal(here[-1], below[0])
