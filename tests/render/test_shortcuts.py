"""Each way of doing less work gives what the long way does."""

import numpy as np
import pytest

from tests.render.worlds import pixels
from worldgen import render_map
from worldgen.gazetteer import Gazetteer
from worldgen.raster.frame import Block
from worldgen.raster.frames import region
from worldgen.raster.lattice import pixels_of
from worldgen.raster.pixels import Pixels
from worldgen.raster.sparse import sparsely
from worldgen.render.cartography.contents import Contents
from worldgen.render.cartography.framing import map_frame
from worldgen.render.colour import to_bytes, to_pixels
from worldgen.render.composing import compose_together
from worldgen.render.layers import Look, make_layer, pen_for
from worldgen.render.layers.waters import CHARTED, NATURAL, styled_rivers
from worldgen.render.viewer.pictures import draw_pictures
from worldgen.render.viewer.quadtree import CubeTile, lit_pixels, tile_pixel
from worldgen.sphere.geometry import length, to_lat_lon
from worldgen.surface.grid import GridSurface
from worldgen.surface.zoom.ground import zoom_of
from worldgen.surface.zoom.surface import river_width_m
from worldgen.surface.zoomed import ZoomSurface


@pytest.mark.parametrize("projection", ["robinson", "orthographic", "cube", "+proj=igh"])
def test_a_lattice_puts_every_pixel_nearly_where_the_projection_does(projection):
    frame = map_frame(projection, 600, 6371)
    block = pixels_of(Block(frame, *frame.shown, 0))
    points, exact = block.points, frame.grid()
    on_map = np.isfinite(exact[0])
    assert block.on_ground[on_map].all()
    assert length(points - exact)[on_map].max() < 0.25 * frame.pixel


def test_maps_painted_together_are_those_painted_apart(world):
    layers = "relief", "satellite", "plates", "basins"
    maps = [Contents(layer, graticule=True) for layer in layers]
    together = compose_together(world, map_frame("mollweide", 120, world.radius_km), maps)
    for layer, drawing in zip(layers, together, strict=True):
        apart = render_map(world, layer, projection="mollweide", width=120, graticule=True)
        assert np.array_equal(drawing.picture, apart)


def test_the_viewers_months_are_the_maps_of_those_months(world):
    pictures = draw_pictures(world, world.field, {"satellite 1": 128, "satellite 7": 128})
    block, pixel = Block(CubeTile(0, 2).frame(128), range(128), range(128), 1), tile_pixel(0, 128)
    for month in (1, 7):
        look = Look(pixel, pen_for(512), month=month)
        apart = make_layer(GridSurface(world, pixel), "satellite", look).srgb(lit_pixels(block))
        assert (
            abs(pixels(pictures[f"satellite {month}/2"])[..., :3] - block.inner(apart)).mean()
            < 0.05
        )


def test_a_block_of_light_takes_the_bytes_that_single_colours_do():
    light = np.random.default_rng(0).uniform(-0.1, 1.1, (3, 9, 40)).astype(np.float32)
    assert np.array_equal(to_pixels(light, 1)[..., :3].T, to_bytes(light[:, 1:-1, 1:-1]).mT)


def test_the_large_features_keep_their_names_without_the_small(world):
    names = Gazetteer(world)
    large = {(each.kind, each.name) for each in names.where(lambda each: each.size > 0.2)}
    every = list(names)
    assert {(each.kind, each.name) for each in every if each.size > 0.2} <= large
    assert large < {(each.kind, each.name) for each in every}


def test_a_block_finds_all_its_streams_and_satellite_draws_them_no_wider_than_they_are(world):
    river, pixel_m = next(Gazetteer(world).of("river")).course, 400
    centre = river[:3, river.shape[1] // 2].astype(float)
    centre /= length(centre)
    surface = ZoomSurface(world, pixel_m / (1000 * world.radius_km))
    block = Pixels(region(*map(float, to_lat_lon(centre)), 100 * surface.pixel, 100).grid())
    charted = styled_rivers(surface, 1, CHARTED, lambda lines: lines)(block, block.on_ground)
    within = zoom_of(world).streams(centre, 48 * pixel_m, pixel_m, charted.flow.min())
    assert set() < set(map(tuple, within.start.T)) <= set(map(tuple, charted.starts.T))
    natural = styled_rivers(surface, 1, NATURAL, lambda lines: lines)(block, block.on_ground)
    assert (
        natural.flow.size
        and (natural.widths * pixel_m <= 1.001 * river_width_m(natural.flow)).all()
    )


@pytest.mark.parametrize("centre", [(10, 20), (0, 45), (35.264, 135), (90, 0)])
def test_a_sparse_lattice_gives_a_smooth_value_from_few_places_in_any_window(centre):
    points, asked = region(*centre, 1e-3, 120).grid(), []

    def wave(at):
        asked.append(at[0].size)
        return np.sin(np.tensordot([9000, 5000, -7000], at, 1))

    found = sparsely(wave, points, 2.5e-5)
    assert sum(asked) < points[0].size / 5
    np.testing.assert_allclose(found, wave(points), atol=2e-3)
    np.testing.assert_allclose(
        sparsely(wave, points[:, 7:, :50], 2.5e-5), found[7:, :50], atol=1e-6
    )
