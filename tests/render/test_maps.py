import numpy as np
import pyproj
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.render.worlds import island, land_in, middle_of, pixels, world_of
from worldgen import render_map
from worldgen.compute.threads import thread_limit
from worldgen.raster.pixels import Pixels
from worldgen.raster.projections import PROJECTIONS
from worldgen.render.cartography.framing import map_frame
from worldgen.render.cartography.graticule import graticule_labels
from worldgen.render.colour import LIGHT_OF_BYTE, palette
from worldgen.render.layers import Look, make_layer
from worldgen.render.layers.palettes import CLASS_COLOURS
from worldgen.sphere.geometry import from_lat_lon, great_circle_distance
from worldgen.surface.grid import GridSurface

ISLAND = world_of(96, elevation=island(30, 40, 5))


def test_equirectangular_is_all_map_with_north_up_and_east_to_the_right():
    picture = render_map(ISLAND, width=360)
    assert (picture.size, picture.mode) == ((360, 180), "RGB")
    assert middle_of(land_in(picture)) == pytest.approx([90 - 30, 180 + 40], abs=0.3)


@pytest.mark.parametrize(
    ("name", "definition", "edge_lon"),
    [
        ("equal_earth", "+proj=eqearth", 180),
        ("Mollweide", "+proj=moll", 180),
        ("robinson", "+proj=robin", 180),
        ("mercator", "+proj=merc", 180),
        ("orthographic", "+proj=ortho +lat_0=0", 90),
        ("polar-stereographic", "+proj=stere +lat_0=90", 90),
    ],
)
def test_an_island_lies_where_proj_puts_it(name, definition, edge_lon):
    proj = pyproj.Proj(f"{definition} +R=1 +lon_0=10")
    picture = render_map(ISLAND, projection=name, width=300, lon=10)
    x, y = np.array(proj(40, 30)) * 150 / abs(proj(10 + edge_lon - 1e-6, 0)[0])
    expected = picture.height / 2 - y, 150 + x
    assert middle_of(land_in(picture)) == pytest.approx(expected, abs=0.6)


@pytest.mark.parametrize("projection", ["equal_earth", "mollweide", "+proj=sinu", "+proj=igh"])
@pytest.mark.parametrize("centre", [(0, 0), (50, 120)])
def test_equal_area_projections_keep_the_land_share(world, projection, centre):
    # The land as a class, since a coastline's ink would hide some of it.
    bare = world_of(world.resolution, crust=lambda _: (world["elevation"] > 0).astype("u1"))
    options = {"lat": centre[0], "lon": centre[1], "transparent": True, "hillshade": False}
    picture = pixels(render_map(bare, "crust", projection=projection, width=400, **options))
    sea, land = palette(*CLASS_COLOURS["crust"].values())[0]
    red = np.average(LIGHT_OF_BYTE[picture[..., 0]], weights=picture[..., 3])
    truth = np.average(world["elevation"] > 0, weights=world["cell_area"])
    assert (red - sea) / (land - sea) == pytest.approx(truth, abs=0.004)


def test_the_unfolded_cube_shows_the_faces_as_they_are_stored():
    land = np.random.default_rng(0).random((6, 16, 16)) < 0.5
    world = world_of(16, elevation=lambda _: np.where(land, 900, -900).astype("f4"))
    picture = render_map(world, projection="cube", width=64 * 15, hillshade=False, transparent=True)
    shown = land_in(picture)[7::15, 7::15]
    for face, (row, column) in enumerate([(1, 1), (1, 2), (1, 3), (1, 0), (0, 1), (2, 1)]):
        assert (shown[16 * row :, 16 * column :][:16, :16] == land[face]).all()
    assert pixels(picture)[..., 3].mean() == pytest.approx(255 / 2, abs=0.5)


@pytest.mark.parametrize("layer", ["relief", "satellite", "koppen", "plates", "winds"])
def test_the_date_line_and_the_tiles_leave_no_seam(world, layer):
    usual, turned = (pixels(render_map(world, layer, width=400, lon=lon)) for lon in (0, 180))
    difference = abs(usual - np.roll(turned, 200, axis=1))
    assert (difference.max(axis=2) > 6).sum() <= 2  # a seam would be a line
    assert difference.mean() < 0.02


def test_pictures_depend_on_neither_threads_nor_tiles(world, monkeypatch):
    def draw():
        return pixels(render_map(world, "satellite", width=400, clouds=True, graticule=True))

    usual = draw()
    with thread_limit(3):
        assert (draw() == usual).all()
    monkeypatch.setattr(GridSurface, "block_shape", (56, 104))
    assert abs(draw() - usual).max() <= 8  # the lattice of exact points moves with the tiles


@pytest.mark.parametrize("lat", [0, 45, -70])
def test_a_slope_is_lit_alike_at_every_latitude(lat):
    def shade_of_hill(lat):
        def hill(points):
            away = great_circle_distance(points, from_lat_lon(lat, 0)[:, None, None, None])
            return (100 + 6000 * np.exp(-((away / 0.1) ** 2))).astype("f4")

        world = world_of(200, elevation=hill)
        lit, flat = (pixels(render_map(world, width=720, hillshade=on)) for on in (True, False))
        # Due west and due east of the top, on the steepest ring.
        row, step = 180 - 2 * lat, round(2 * 4.05 / np.cos(np.radians(lat)))
        return (lit - flat).sum(axis=2)[row - 1 : row + 1, [359 - step, 360 + step]].mean(axis=0)

    west, east = shade_of_hill(lat)
    assert west > 10 and east < -30
    assert [west, east] == pytest.approx(shade_of_hill(10), rel=0.25)


def test_coasts_are_smooth_and_sharp_when_enlarged():
    picture = render_map(ISLAND, projection="orthographic", region=(33, 23, 47, 37), width=400)
    land = land_in(picture)
    edge = np.argwhere(land[:, 1:] != land[:, :-1])
    radius, cell = np.hypot(*(edge - middle_of(land)).T), 400 / 13 * 90 / 96
    assert radius.std() < 0.2 * cell


def test_a_region_may_cross_the_date_line():
    world = world_of(96, elevation=island(-10, -175, 4))
    picture = render_map(world, region=(160, -30, -160, 0), width=400)
    assert picture.size == (400, 300)
    assert middle_of(land_in(picture)) == pytest.approx([100, 250], abs=2)


@given(st.sampled_from(PROJECTIONS), st.floats(-90, 90), st.floats(-360, 360), st.integers(16, 90))
def test_any_centre_is_in_the_middle(projection, lat, lon, width):
    frame = map_frame(projection, width, 6371, lat, lon)
    x = width * (3 / 8 if projection == "cube" else 1 / 2)
    middle = frame.points(np.array([frame.height / 2]), np.array([x]))[:, 0]
    assert middle == pytest.approx(from_lat_lon(lat, lon), abs=1e-6)
    picture = render_map(ISLAND, projection=projection, width=width, lat=lat, lon=lon)
    assert picture.size == (width, frame.height)


def test_the_graticule_and_its_labels_lie_on_round_degrees():
    plain, ruled = (pixels(render_map(ISLAND, width=720, graticule=on)) for on in (False, True))
    changed = np.flatnonzero(abs(ruled - plain)[150, 60:].sum(axis=1) > 8) + 60.5
    assert set(np.round(changed / 60)) >= set(range(1, 12))
    assert abs(changed - 60 * np.round(changed / 60)).max() <= 1
    labels = graticule_labels(map_frame("equirectangular", 720, 6371), Look(0.01))
    places = {text: (x, y) for x, y, text, _ in labels}
    assert places["60°E"][0] == pytest.approx(480, abs=7)
    assert places["30°S"][1] == pytest.approx(240, abs=7)


def test_a_title_and_a_legend_frame_the_same_map(world):
    bare = pixels(render_map(world, "temperature", width=300))
    framed = pixels(render_map(world, "temperature", width=300, legend=True, title="Ærø\n" * 99))
    top = np.flatnonzero((framed[:, 20:320] == bare[0]).all(axis=(1, 2)))[0]
    assert (framed[top : top + 150, 20:320] == bare).all()
    assert framed[:top].min() < 200 and framed[top + 150 :].min() < 100
    assert framed[:, :15].min() == 255  # a long title shrinks to fit


def test_colours_at_points_are_the_maps(world):
    lat, lon = 90 - (np.arange(150) + 0.5) * 1.2, (np.arange(300) + 0.5) * 1.2 - 180
    points = from_lat_lon(lat[:, None], lon)
    look = Look(np.radians(1.2), pen=0.7)
    colours = make_layer(GridSurface(world, look.pixel), "koppen", look).srgb(Pixels(points))
    picture = render_map(world, "koppen", width=300, hillshade=False)
    assert abs(colours - pixels(picture))[1:-1, 1:-1].mean() < 0.1
