import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyproj import Geod
from scipy.spatial import KDTree

from worldgen.sphere import geometry
from worldgen.sphere.grid import Grid, face_points, is_inner, locate, neighbour

UNIT_SPHERE = Geod(a=1, b=1)
latitudes, longitudes = st.floats(-89, 89), st.floats(-180, 180)


@given(st.integers(2, 40))
def test_neighbours_are_mutual_and_only_corner_cells_have_seven(n):
    table = Grid(n).neighbours
    for ways in (4, 8):
        pairs = {(a, b) for a, row in enumerate(table[:, :ways].tolist()) for b in row if b >= 0}
        assert pairs == {(b, a) for a, b in pairs}
        assert len(pairs) == (table[:, :ways] >= 0).sum()
    assert (table[:, :4] >= 0).all()
    assert np.bincount((table >= 0).sum(axis=1), minlength=9)[7:].tolist() == [24, 6 * n * n - 24]


def test_neighbours_are_the_cells_that_share_a_vertex():
    grid = Grid(7)
    edges = np.tan(np.linspace(-np.pi / 4, np.pi / 4, 8))
    vertices = face_points(np.arange(6)[:, None, None], edges[:, None], edges).round(6)
    corners = [
        {tuple(vertices[:, face, y + dy, x + dx]) for dy in (0, 1) for dx in (0, 1)}
        for face, y, x in np.ndindex(grid.shape)
    ]
    for cell, row in enumerate(grid.neighbours):
        shared = np.array([len(corners[cell] & other) for other in corners])
        assert set(row[:4]) == set(np.flatnonzero(shared == 2))
        assert set(row[4:]) - {-1} == set(np.flatnonzero(shared == 1))


@given(st.integers(1, 300))
def test_areas_sum_to_the_sphere(n):
    assert Grid(n).cell_area.sum() == pytest.approx(4 * np.pi, rel=1e-12)


def test_each_area_is_that_of_its_geodesic_polygon():
    edges = np.tan(np.linspace(-np.pi / 4, np.pi / 4, 6))
    for y, x in np.ndindex(5, 5):
        corners = face_points(0, edges[[y, y + 1, y + 1, y]], edges[[x, x, x + 1, x + 1]])
        lat, lon = geometry.to_lat_lon(corners)
        area = abs(UNIT_SPHERE.polygon_area_perimeter(lon, lat)[0])
        assert Grid(5).cell_area[0, y, x] == pytest.approx(area, rel=1e-9)


def test_each_centre_lies_in_its_own_cell():
    grid = Grid(33)
    np.testing.assert_array_equal(grid.cells_of(grid.points).ravel(), np.arange(grid.size))


def test_a_point_falls_in_one_of_its_nearest_cells():
    grid, points = Grid(20), geometry.random_points(np.random.default_rng(1), 5000)
    nearest = KDTree(grid.points.reshape(3, -1).T).query(points.T, 3)[1]
    assert (nearest == grid.cells_of(points)[:, None]).any(axis=1).all()


def test_points_that_are_not_numbers_stay_on_the_grid():
    sites = locate(np.array([[np.nan, 0, np.inf], [0, 0, np.inf], [1, 0, 0]]))
    cells = Grid(8).cells_at(sites)
    assert ((cells >= 0) & (cells < 384)).all()


@given(latitudes, longitudes, latitudes, longitudes)
def test_distance_is_the_geodesic(lat, lon, other_lat, other_lon):
    ends = geometry.from_lat_lon(lat, lon), geometry.from_lat_lon(other_lat, other_lon)
    expected = UNIT_SPHERE.inv(lon, lat, other_lon, other_lat)[2]
    assert geometry.great_circle_distance(*ends) == pytest.approx(expected, abs=1e-9)


@given(latitudes, longitudes, st.floats(1, 359), st.floats(0.01, 3))
def test_a_bearing_leads_where_the_geodesic_does(lat, lon, bearing, distance):
    start = geometry.from_lat_lon(lat, lon)
    vector = geometry.from_speed_bearing(start, distance, bearing)
    assert geometry.length(vector) == pytest.approx(distance)
    pole = geometry.normalised(geometry.cross(start, vector))
    end_lon, end_lat, _ = UNIT_SPHERE.fwd(lon, lat, bearing, distance)
    expected = geometry.from_lat_lon(end_lat, end_lon)
    np.testing.assert_allclose(geometry.rotate(start, pole, distance), expected, atol=1e-9)


@pytest.mark.parametrize("n", [2, 3, 7])
def test_a_neighbour_by_a_sum_is_the_one_in_the_table(n):
    table = Grid(n).neighbours
    for cell, way in np.ndindex(table.shape):
        inner = is_inner.function(n, cell, 1)
        assert inner == (table[cell] // n**2 == cell // n**2).all()
        found = neighbour.function(table, n, cell, way, inner)
        assert found == (table[cell, way] if table[cell, way] >= 0 else cell)
