import numpy as np
import pytest
from PIL import Image

from tests.render.worlds import changed, island, land_in, middle_of, pixels, world_of
from worldgen import render_globe, render_map
from worldgen.render.cartography.view import best_view
from worldgen.render.globes import RADIUS

ISLAND = world_of(96, elevation=island(30, 40, 6))


def from_middle(size):
    """In the planet's radii."""
    y, x = np.mgrid[:size, :size] + 0.5 - size / 2
    return np.hypot(y, x) / (RADIUS * size)


@pytest.fixture
def plain(tmp_path):
    Image.new("RGB", (8, 4), "#a0a0a0").save(tmp_path / "plain.png")
    return tmp_path / "plain.png"


def test_east_is_to_the_right_and_north_is_up():
    picture = render_globe(ISLAND, "relief", lat=0, lon=10, size=200)
    up, right = np.sin(np.radians(30)), np.cos(np.radians(30)) * np.sin(np.radians(30))
    expected = 100 - 200 * RADIUS * up, 100 + 200 * RADIUS * right
    assert middle_of(land_in(picture)) == pytest.approx(expected, abs=0.8)


def test_a_map_wrapped_as_a_texture_puts_the_land_back(tmp_path):
    render_map(ISLAND, width=720).save(tmp_path / "map.png")
    view = {"lat": 50, "lon": 20, "size": 200}
    own = render_globe(ISLAND, "relief", **view)
    wrapped = render_globe(None, texture=tmp_path / "map.png", **view)
    assert middle_of(land_in(wrapped)) == pytest.approx(middle_of(land_in(own)), abs=1.5)


def test_the_usual_view_faces_the_land():
    assert best_view(world_of(32, elevation=island(20, -110, 30))) == pytest.approx(
        (20, -110), abs=9
    )


@pytest.mark.parametrize(("lat", "lon"), [(90, 0), (-90, 77), (0, 180), (35.26, 45)])
def test_no_seam_at_a_pole_the_date_line_or_a_corner_of_the_cube(lat, lon):
    world = world_of(32, elevation=lambda p: -4000 + 1200 * (p[0] + 0.5 * p[1] + 0.8 * p[2]))
    picture = pixels(render_globe(world, "relief", lat=lat, lon=lon, size=200))[55:145, 55:145]
    assert max(abs(np.diff(picture, 2, axis=axis)).max() for axis in (0, 1)) <= 3


def test_the_sun_lights_its_own_side_and_the_rest_is_night(plain):
    picture = pixels(render_globe(None, texture=plain, lat=0, lon=30, sun=(0, 120), size=100))
    assert picture[50, 85].min() > 120
    assert picture[50, 20].max() < 35


def test_the_sea_glints_halfway_to_the_sun(world):
    depth = np.full_like(world["elevation"], -4000)
    sea = changed(world, elevation=depth, coarse_sea_ice=0 * world["coarse_sea_ice"])
    red = pixels(render_globe(sea, lat=0, lon=0, sun=(0, 60), size=200))[..., 0]
    red *= from_middle(200) < 0.85
    assert red.max() > red[100, 100] + 40
    expected = 100, 100 + 200 * RADIUS * np.sin(np.radians(30))
    assert middle_of(red >= red.max() - 3) == pytest.approx(expected, abs=3)


def test_the_limb_is_smooth_and_a_blue_rim_fades_into_clear_space(plain):
    picture = render_globe(None, texture=plain, size=300, sun=(0, 0), transparent=True)
    values, out = pixels(picture), from_middle(300)
    opacity = values[..., 3]
    assert picture.mode == "RGBA"
    assert (opacity[out < 0.995] == 255).all() and (opacity[out > 1.065] == 0).all()
    # Opacity depends on the distance alone, which it would not on a staircase.
    order = np.argsort(out, axis=None)
    assert abs(np.diff(opacity.flat[order])).max() < 40
    rim = values[(out > 1.004) & (out < 1.012)]
    assert rim[:, 3].min() > 0 and (rim[:, 2] > rim[:, 0] + 60).all()


def test_relief_is_lit_from_the_sun():
    world = world_of(200, elevation=lambda p: 100 + 6000 * np.exp(300 * (p[0] - 1)))
    for side in (-1, 1):
        view = {"lat": 0, "lon": 0, "size": 200, "sun": (0, 50 * side)}
        lit, flat = (pixels(render_globe(world, "relief", hillshade=on, **view)) for on in (1, 0))
        shade = (lit - flat).sum(axis=2)
        assert shade[100, 100 + 6 * side] > 0 > shade[100, 100 - 6 * side]
