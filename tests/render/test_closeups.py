"""Maps on the zoom's ground."""

import gc

import numpy as np
import pyproj
import pytest
from scipy import ndimage

from tests.export.reading import river_mouth
from tests.render.worlds import colour, island, land_in, pixels, world_of
from worldgen import WorldgenError, render_map
from worldgen.raster import frames
from worldgen.render.layers import layers_of
from worldgen.render.layers.relief import WATER_LINE
from worldgen.surface.closeup import Closeup
from worldgen.surface.zoom.surface import RIVER
from worldgen.surface.zoomed import ZoomSurface

SIZE_KM, WIDTH = 320, 160


@pytest.fixture(scope="module")
def window(world):
    return {"size_km": SIZE_KM, "width": WIDTH, **river_mouth(world)}


@pytest.mark.parametrize("projection", [None, "mercator", "orthographic"])
def test_a_size_in_km_is_that_size(projection):
    world = world_of(128, elevation=island(60, 179, 5))
    drawn = render_map(world, projection=projection, lat=60, lon=179, size_km=2000, width=200)
    radius_km = np.radians(5) * world.radius_km
    assert land_in(drawn).mean() == pytest.approx(np.pi * radius_km**2 / 2000**2, rel=0.05)


def test_a_close_map_has_the_zooms_shore_unless_a_filter_is_chosen(world, window):
    x = ((np.arange(WIDTH) + 0.5) / WIDTH - 0.5) * SIZE_KM
    proj = pyproj.Proj(proj="aeqd", lat_0=window["lat"], lon_0=window["lon"], R=world.radius_km)
    lon, lat = proj(*np.meshgrid(x, -x), inverse=True)
    sea = world.sample("elevation", lat, lon, detail_m=1000 * SIZE_KM / WIDTH) <= 0
    clear = ndimage.binary_erosion(sea) | ndimage.binary_erosion(~sea)

    def wrong(**options):
        drawn = pixels(render_map(world, "koppen", hillshade=False, **window, **options))
        return ((abs(drawn - (221, 233, 241)).max(axis=2) < 25) != sea)[clear].mean()

    assert wrong() < 0.002 < wrong(filter="bilinear")


def test_every_layer_draws_a_close_up_in_which_no_block_shows(world, window, monkeypatch):
    whole = {layer: pixels(render_map(world, layer, **window)) for layer in layers_of(world)}
    monkeypatch.setattr(ZoomSurface, "block_shape", (256, 28))
    for layer, picture in whole.items():
        differs = abs(pixels(render_map(world, layer, **window)) - picture).max(axis=2) > 3
        assert differs.mean() < 0.001, layer
        assert picture.std(axis=(0, 1)).max() > 3, layer


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"size_km": 0}, "size in km"),
        ({"size_km": 30_000}, "size in km"),
        ({"size_km": "fifty"}, "size_km is"),
        ({"size_km": 50, "region": (0, 0, 5, 5)}, "Leave one out"),
        ({"size_km": 50, "projection": "cube"}, "cube"),
    ],
)
def test_a_wrong_size_is_named(world, options, words):
    with pytest.raises(WorldgenError, match=words):
        render_map(world, **options)


def test_a_broad_river_is_as_dark_as_the_lines_of_its_tributaries(world):
    high = world["discharge"] * (world["elevation"] > 50) * (world["lake_depth"] == 0)
    lat, lon = (float(world[name].flat[high.argmax()]) for name in ("lat", "lon"))
    frame = frames.region(lat, lon, 200 / world.radius_km, 500)
    water = ZoomSurface(world, frame.pixel).at(frame.grid()).water
    drawn = pixels(render_map(world, "relief", lat=lat, lon=lon, size_km=200, width=500))
    assert (water == RIVER).sum() > 100
    assert np.median(drawn[water == RIVER][:, :3], axis=0) == pytest.approx(
        colour(WATER_LINE), abs=30
    )


def test_a_blocks_arrays_are_freed_without_the_garbage_collector(world, window):
    gc.collect()
    gc.disable()
    try:
        before = sum(type(each) is Closeup for each in gc.get_objects())
        for layer in ("satellite", "soil"):
            render_map(world, layer, **window)
        assert sum(type(each) is Closeup for each in gc.get_objects()) == before
    finally:
        gc.enable()
