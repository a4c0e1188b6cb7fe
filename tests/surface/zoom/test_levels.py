"""The parts of a level, each against a slower or a known answer."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import worldgen
from tests.support import ROOT
from worldgen.sphere.geometry import great_circle_distance, normalised
from worldgen.sphere.grid import Grid
from worldgen.surface.zoom import reaches as reach
from worldgen.surface.zoom.bins import sort_into_bins
from worldgen.surface.zoom.blocks import Block, blocks_near
from worldgen.surface.zoom.drainage import accumulate, route
from worldgen.surface.zoom.landforms.peaks import SUMMIT, Flank, raise_peaks
from worldgen.surface.zoom.layers import Layers
from worldgen.surface.zoom.noise import Scale, scattered_cones, waves
from worldgen.surface.zoom.stencil import interpolate, stencil_of
from worldgen.surface.zoom.valleys import carve

SCALE = Scale(1, 6.371e6, 100.0)
seeds = st.integers(0, 999)


def on_plane(east_m, north_m):
    """Points near 0 N, 0 E."""
    east, north = np.broadcast_arrays(east_m, north_m)
    return normalised(np.stack([np.full(east.size, SCALE.radius_m), east.ravel(), north.ravel()]))


def stream(length_m, area_km2=10.0, levels=(0.0, 0.0)):
    """One straight reach that runs east through 0 N, 0 E."""
    rows = np.zeros((1, reach.COLUMNS), np.float32)
    rows[0, :6] = on_plane([-length_m / 2, length_m / 2], 0.0).T.ravel()
    rows[0, [reach.START_HEADING + 1, reach.END_HEADING + 1]] = 1
    rows[0, reach.AREA], rows[0, reach.LEVEL : reach.LEVEL + 4] = area_km2, np.repeat(levels, 2)
    return rows


@given(st.integers(0, 5), st.integers(0, 8), st.integers(0, 8))
def test_a_block_folds_onto_the_grids_own_cells(face, top, left):
    grid, block = Grid(12), Block(12, face, top, top + 4, left, left + 4).grown(1)
    is_real, points = ~block.is_past_corner().ravel(), block.centres()
    cells = grid.ringed_indices[face, top : top + 6, left : left + 6].ravel()[is_real]
    np.testing.assert_allclose(points[:, is_real], grid.points.reshape(3, -1)[:, cells], atol=2e-7)
    expected = np.reshape(np.broadcast_arrays(*block.lines()), (2, -1))[:, is_real]
    np.testing.assert_allclose(block.coordinates(points[:, is_real]), expected, atol=1e-6)


def test_each_point_lies_in_one_block_even_on_an_edge():
    points = normalised(np.indices((3, 3, 3)).reshape(3, -1)[:, np.arange(27) != 13] - 1.0)
    halves = [Block(8, face, top, top + 4, 0, 8) for face in range(6) for top in (0, 4)]
    assert (sum(block.holds(points) for block in halves) == 1).all()


@given(seeds, st.floats(0.01, np.pi))
def test_blocks_near_a_place_miss_no_cell(seed, arc):
    centre = normalised(np.random.default_rng(seed).normal(size=3))
    points = Grid(20).points.reshape(3, -1)
    near = points[:, great_circle_distance(points, centre[:, None]) < arc]
    assert np.any([block.holds(near) for block in blocks_near(centre, arc, 20)], axis=0).all()


@given(seeds)
def test_every_cell_drains_to_an_outlet_and_no_water_is_lost(seed):
    rng, side = np.random.default_rng(seed), 14
    points = on_plane(*100.0 * np.indices((side, side)))
    is_outlet = np.pad(rng.random((side - 2, side - 2)) < 0.03, 1, constant_values=True).ravel()
    height = rng.integers(0, 6, side * side).astype(np.float32)  # with pits and flats
    routes = route(points, height, np.zeros_like(points), is_outlet, side)
    assert sorted(routes.order) == np.flatnonzero(~is_outlet).tolist()
    assert is_outlet[routes.outlet].all()
    assert accumulate(routes, np.ones_like(height))[is_outlet].sum() == side * side


def test_a_plane_is_interpolated_exactly():
    y, x = np.indices((8, 8))
    stack = np.stack([3 * y + 4 * x, y - x]).astype(np.float32)
    at_y, at_x = cells = np.random.default_rng(0).uniform(1, 5.9, (2, 50))
    expected = 3 * at_y + 4 * at_x, at_y - at_x, np.full(50, 5)
    stencil = stencil_of(cells, 1.0, 0, 0, 8)
    np.testing.assert_allclose(interpolate(stack, stencil, True), expected, atol=1e-4)


def test_a_point_is_interpolated_alike_in_a_run_and_alone():
    stack = np.random.default_rng(0).random((2, 6, 6), np.float32)
    cells = np.stack([np.full(400, 2.3), np.linspace(0, 4.9, 400)])
    whole, some = (
        interpolate(stack, stencil_of(cells[:, ::step].copy(), 1.0, 0, 0, 6), False)
        for step in (1, 57)
    )
    np.testing.assert_array_equal(whole[:, ::57], some)


@pytest.mark.parametrize("floor_m", [0, 40])
def test_an_even_hillside_rises_from_the_floor_at_its_steepness(floor_m):
    north_m = np.linspace(-200, 200, 41)
    points, rows = on_plane(0.0, north_m), stream(150)
    rows[0, reach.FLOOR] = floor_m
    values = {"lift": 150, "steepness": 0.6, "evenness": 0.65 / 0.6, "upland": 1e3}
    above = Layers(*(np.full(41, values.get(name, 0), np.float32) for name in Layers._fields))
    bins = sort_into_bins(points, (1.0, 0.0, 0.0), SCALE.cell_m / SCALE.radius_m)
    valleys = carve(bins, rows, above, 0, SCALE, False)
    np.testing.assert_allclose(valleys.bed, 0.6 * (abs(north_m) - floor_m).clip(0), atol=0.05)
    np.testing.assert_allclose(valleys.upland, abs(north_m) - floor_m, atol=0.05)


@pytest.mark.parametrize(("fall_m", "sinuosity"), [(2, (1.6, 3)), (2000, (1, 1.35))])
def test_a_gentle_river_meanders_and_a_steep_one_does_not(fall_m, sinuosity):
    rows = stream(40e3, 1e4, (fall_m, 0))
    rows[0, reach.FLOOR] = 1500
    rows = reach.refined(rows, SCALE._replace(cell_m=40.0))
    is_oxbow = rows[:, reach.KIND] == reach.STILL
    assert is_oxbow.any() == (fall_m == 2)
    rows = rows[~is_oxbow]
    rows = rows[np.argsort(-rows[:, reach.LEVEL], kind="stable")]
    start, end = (reach.nodes(rows, at).astype(float) for at in (reach.START, reach.END))
    assert np.array_equal(start[:, 1:], end[:, :-1])
    assert (
        sinuosity[0]
        < np.linalg.norm(end - start, axis=0).sum() * SCALE.radius_m / 40e3
        < sinuosity[1]
    )


def test_waves_have_their_wavelength_and_bearing():
    points = on_plane(*10.0 * np.indices((300, 300)))
    across = np.broadcast_to([[0], [0.6], [0.8]], points.shape).copy()
    turns = waves(SCALE, points, across, 200.0, 4.0)[0].reshape(300, 300)
    steps = [np.median((np.diff(turns, axis=axis) + 0.5) % 1 - 0.5) for axis in (0, 1)]
    np.testing.assert_allclose(steps, [0.6 / 20, 0.8 / 20], rtol=0.12)


def test_cones_have_straight_sides_and_no_steps():
    cones = scattered_cones(SCALE, on_plane(*10.0 * np.indices((200, 200))), 300.0, 1.0)[0]
    slope = np.hypot(*np.gradient(cones.reshape(200, 200), 1 / 30))
    assert slope.max() < 1.15 and np.median(slope[slope > 0]) > 0.95


def test_the_streams_of_a_very_coarse_world_are_split_to_an_end():
    """A node on a chord between such wide cells lies far under the sphere."""
    coarse = worldgen.load(ROOT / "tests/store/formats/2.h5")
    assert np.isfinite(coarse.sample("elevation", -15.63, 27.925, detail_m=500))


def test_waves_along_an_axis_of_either_sign_have_the_same_crests():
    points = on_plane(*100.0 * np.indices((40, 40)))
    north = np.zeros_like(points) + np.array([[0], [0], [1]])
    turn, other = (waves(SCALE, points, way * north, 700.0, 2.0)[0] for way in (1, -1))
    np.testing.assert_allclose(np.cos(2 * np.pi * turn), np.cos(2 * np.pi * other), atol=1e-4)


@pytest.mark.parametrize("cell_m", [10.0, 1000.0, 20e3])
def test_a_summit_has_no_moat(cell_m):
    out, kind = np.linspace(0, 1, 50, dtype=np.float32), np.full(50, SUMMIT)
    own = (np.full_like(out, metres) for metres in (900, 900, 8000))
    height = raise_peaks(np.full_like(out, 300), Flank(0 * kind, kind, out, *own), cell_m)[0]
    assert height[0] == pytest.approx(900) and height.min() == 300
