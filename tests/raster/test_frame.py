import numpy as np
import pyproj
import pytest
from hypothesis import given
from hypothesis import strategies as st

from worldgen.raster import frames
from worldgen.sphere.geometry import from_lat_lon
from worldgen.sphere.grid import Grid


def waves(points):
    return (np.sin(3 * points[0]) * points[1] + points[2] ** 2).astype(np.float32)


@pytest.mark.parametrize("width", [100, 720])
def test_rasters_run_from_north_and_from_180_west(width):
    lat, lon = frames.pixel_centres(width)
    assert (lat[0], lon[0]) == pytest.approx((90 - 180 / width, 180 / width - 180))
    expected = waves(from_lat_lon(lat[:, None], lon))
    np.testing.assert_allclose(
        frames.planet(width).sample(waves(Grid(64).points)), expected, atol=0.02
    )


def test_an_averaged_raster_keeps_the_fields_mean():
    grid = Grid(64)
    values = abs(grid.points[2]).astype(np.float32)  # its mean over the sphere is a half
    edges = np.sin(np.radians(np.linspace(90, -90, 9)))
    assert frames.planet(16).sample(values).mean(axis=1) @ -np.diff(edges) == pytest.approx(1, 1e-3)


@given(st.floats(-90, 90), st.floats(-180, 180), st.sampled_from(["aeqd", "gnom", "ortho"]))
def test_frames_put_places_where_proj_does(lat, lon, name):
    frame = {
        "aeqd": frames.region(lat, lon, 1.5, 9, on_bounds=True),
        "gnom": frames.cube_face(lat, lon, 9),
        "ortho": frames.globe(lat, lon, 9, radius=8),
    }[name]
    y, x = np.indices((9, 9)) + 0.5
    inverse = pyproj.Proj(proj=name, lat_0=lat, lon_0=lon, R=1)
    expected = from_lat_lon(*inverse(*frame.plane(y, x), inverse=True)[::-1])
    np.testing.assert_allclose(frame.grid(), expected, atol=1e-6)
    np.testing.assert_allclose(frame.places(expected), x + 1j * y, atol=1e-4)


@given(st.integers(1, 40), st.integers(1, 40), st.integers(0, 2))
def test_blocks_of_any_shape_make_up_a_tile(rows, columns, margin):
    tile = frames.web_map(1).tile(200, 500, 30, 37)  # it runs off the map's edge
    images = tile.images(lambda block: {"z": block.points[1]}, margin, (rows, columns))
    assert np.array_equal(images["z"], tile.grid()[1])
