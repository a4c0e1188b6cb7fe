import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import KDTree

from worldgen.mesh import TESSELLATIONS, globe
from worldgen.mesh.cap import disc, plinth, rim_of
from worldgen.mesh.indexed import joined, weld_points, welded
from worldgen.mesh.section import band, slab, with_crossings
from worldgen.sphere.geometry import from_lat_lon

each_tessellation = pytest.mark.parametrize("name", TESSELLATIONS)


def solid(mesh):
    return trimesh.Trimesh(mesh.points.T, mesh.triangles, process=False)


def uv_areas(mesh):
    """Shoelace areas with v turned upward, so that unmirrored triangles are positive."""
    u, v = mesh.uv[0][mesh.triangles], -mesh.uv[1][mesh.triangles]
    return (u * np.roll(v, -1, 1) - np.roll(u, -1, 1) * v).sum(axis=1) / 2


@each_tessellation
def test_a_sphere_is_closed_and_faces_outward(name):
    sphere = solid(TESSELLATIONS[name](96))
    assert sphere.is_volume
    assert sphere.euler_number == 2
    assert sphere.volume == pytest.approx(4 / 3 * np.pi, rel=0.005)
    assert np.linalg.norm(sphere.vertices, axis=1) == pytest.approx(1)


@each_tessellation
def test_uvs_wind_one_way_and_cover_the_map_once(name):
    for segments in (*range(8, 50), 101, 256):
        mesh = globe(name, segments)
        assert uv_areas(mesh).min() > 0
        # What is missing is the wedges between the triangles at the poles.
        assert 1 - 4 / segments < uv_areas(mesh).sum() <= 1
        assert np.ptp(mesh.uv[0][mesh.triangles], axis=1).max() <= 0.3


@each_tessellation
def test_uvs_name_their_own_vertex_and_split_few(name):
    mesh, closed = globe(name, 64), TESSELLATIONS[name](64)
    u, v = mesh.uv
    assert from_lat_lon(90 - 180 * v, 360 * u - 180) == pytest.approx(mesh.points, abs=1e-7)
    copies = mesh.points[:, closed.points.shape[1] :]
    assert ((copies[0] < 1e-9) & (abs(copies[1]) < 0.15)).all()
    assert solid(welded(mesh)).is_volume


@each_tessellation
def test_each_triangle_at_a_pole_points_straight_at_it(name):
    mesh = globe(name, 40)
    at_pole = abs(mesh.points[2][mesh.triangles]) > 1 - 1e-12
    u = mesh.uv[0][mesh.triangles]
    assert u[at_pole] == pytest.approx(u[at_pole.any(axis=1)].mean(axis=1))


@given(st.integers(0, 1000))
def test_welding_finds_every_close_pair(seed):
    rng = np.random.default_rng(seed)
    distinct = rng.uniform(-1, 1, (3, 300))
    points = distinct[:, rng.integers(300, size=900)] + rng.uniform(-5e-8, 5e-8, (3, 900))
    kept, new_index = weld_points(points)
    assert not KDTree(points[:, kept].T).query_pairs(1e-6)
    assert points[:, kept][:, new_index] == pytest.approx(points, abs=2e-7)


@pytest.mark.parametrize("rings", [1, 2, 17])
def test_a_disc_is_round_and_its_plinth_closes_it(rings):
    flat = disc(rings)
    rim = rim_of(flat)
    assert len(rim) == 5 * rings
    assert solid(flat).area == pytest.approx(len(rim) / 2 * np.sin(2 * np.pi / len(rim)))
    assert uv_areas(flat).min() > 0
    bowl = flat.points + np.outer([0, 0, 1], (flat.points**2).sum(axis=0))
    assert solid(welded(joined([flat._replace(points=bowl), plinth(bowl, rim)]))).is_volume


def test_a_section_has_the_area_between_its_curves():
    x, y = with_crossings(np.arange(4.0), np.array([1.0, -1, -3, 1]))
    assert solid(band(x, 0 * y, np.minimum(y, 0))).area == pytest.approx(0.25 + 2 + 1.125)
    block = solid(slab(x, y, 0 * y - 4, 2))
    assert block.is_volume
    assert block.volume == pytest.approx(2 * np.trapezoid(y + 4, x))
