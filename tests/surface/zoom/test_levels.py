"""The parts of a level, each against a slower or a known answer."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from worldgen.sphere.geometry import great_circle_distance, normalised
from worldgen.sphere.grid import Grid
from worldgen.surface.zoom.levels import reaches as reach
from worldgen.surface.zoom.levels.blocks import Block, blocks_near, neighbour_table
from worldgen.surface.zoom.levels.drainage import accumulate, cut_dams, outlets, route
from worldgen.surface.zoom.levels.landforms import Cones, Folds
from worldgen.surface.zoom.levels.layers import LAYERS, MARGIN, enlarge
from worldgen.surface.zoom.levels.mouths import with_mouths
from worldgen.surface.zoom.levels.patch import SPAN_OF_STEP, Patch
from worldgen.surface.zoom.levels.valleys import valleys

RADIUS_M = 6.371e6
quick = settings(max_examples=25, deadline=None, derandomize=True)


def flat_indices(parts):
    side = parts[0].side
    return np.concatenate(
        [((part.face * side + part.cells()[0]) * side + part.cells()[1]).ravel() for part in parts]
    )


@quick
@given(st.integers(0, 5), st.integers(0, 8), st.integers(0, 8))
def test_a_patch_joins_up_as_the_grid_does(face, top, left):
    grid, core = Grid(12), Block(12, face, top, top + 4, left, left + 4)
    parts = core.grown(3).parts()
    cells, table = flat_indices(parts), neighbour_table(parts)
    points = np.hstack([part.geometry()[0] for part in parts])
    np.testing.assert_allclose(points, grid.points.reshape(3, -1)[:, cells], atol=2e-7)
    expected = grid.neighbours[cells]
    expected = np.where(np.isin(expected, cells), expected, cells[:, None])
    assert np.array_equal(cells[table], expected)
    assert np.isin(grid.neighbours[flat_indices([core])], [-1, *cells]).all()


def test_spans_are_the_distances_between_cells():
    block = Block(400, 2, 0, 60, 330, 400)
    (points, spans), table = block.geometry(), neighbour_table([block])
    for k, row in enumerate(SPAN_OF_STEP):
        true = great_circle_distance(points, points[:, table[:, k]]) / Grid(400).spacing
        np.testing.assert_allclose(spans[row][true > 0], true[true > 0], rtol=0.01)


@quick
@given(st.integers(0, 999), st.floats(0.01, np.pi))
def test_blocks_near_a_place_miss_no_cell(seed, arc):
    centre = normalised(np.random.default_rng(seed).normal(size=3))
    near = great_circle_distance(Grid(20).points.reshape(3, -1), centre[:, None]) < arc
    assert np.isin(np.flatnonzero(near), flat_indices(blocks_near(centre, arc, 20))).all()


def test_enlarging_keeps_the_means_of_a_curved_slope():
    edges = np.arange(13.0)
    stack = np.zeros((LAYERS, 12, 12), np.float32)
    stack[0] = 50 + np.diff(edges**3)  # the means of 50 + 3 x^2
    halves = np.arange(2 * MARGIN, 25 - 2 * MARGIN) / 2
    np.testing.assert_allclose(enlarge(stack)[0, 5], 50 + 2 * np.diff(halves**3), rtol=1e-6)


@quick
@given(st.integers(0, 999))
def test_every_cell_drains_over_its_lowest_pass(seed):
    rng, block = np.random.default_rng(seed), Block(999, 0, 0, 14, 0, 14)
    table, height = neighbour_table([block]), rng.random(block.size, np.float32)
    is_outlet = np.arange(block.size) % 61 == seed % 61
    rise = np.full_like(height, 1e-7)
    spans = block.geometry()[1]
    order, receiver, _ = route(table, spans, 1 / spans, height, rise, is_outlet)
    assert sorted(order) == list(np.flatnonzero(~is_outlet))
    assert is_outlet[outlets(order, receiver)].all()
    assert accumulate(order, receiver, np.ones_like(height))[is_outlet].sum() == block.size

    lowest_pass, taken = np.where(is_outlet, height, np.inf), height.copy()
    for _ in range(block.size):
        relaxed = np.maximum(height, lowest_pass[table].min(axis=1))
        lowest_pass = np.where(is_outlet, height, relaxed)
    for cell in order:
        taken[cell] = max(height[cell], taken[receiver[cell]])
    # A cell may slide into a pit that spills higher than another way would, but seldom.
    assert (taken >= lowest_pass).all()
    assert np.isclose(taken, lowest_pass).mean() > 0.9


@quick
@given(st.integers(0, 999))
def test_a_dam_is_cut_to_the_lowest_upstream_or_to_a_floor_on_the_way(seed):
    rng = np.random.default_rng(seed)
    receiver = (rng.random(40) * np.arange(40)).astype(np.uint32)
    height = rng.random(40, np.float32)
    floor, expected = height * rng.random(40, np.float32), height.copy()
    for cell, level in enumerate(height):
        while cell:
            cell = receiver[cell]
            level = max(level, floor[cell])
            expected[cell] = min(expected[cell], level)
    cut_dams(np.arange(1, 40, dtype=np.uint32), receiver, height, floor)
    assert np.array_equal(height, expected)


def eastward_river(fall_m, discharge=400.0, ice=0.0):
    """One straight reach of 40 km along the equator."""
    row = np.zeros((1, reach.COLUMNS), np.float32)
    row[0, :12] = 1, 0, 0, *normalised(np.array([1, 4e4 / RADIUS_M, 0])), 0, 1, 0, 0, 1, 0
    row[0, [reach.START_LEVEL, reach.END_LEVEL, reach.SAG]] = 100 + fall_m, 100, 0.5
    row[0, [reach.AREA, reach.DISCHARGE, reach.ICE]] = 100 * discharge, discharge, ice
    return row


def sinuosity(rows):
    return great_circle_distance(rows[:, :3].T, rows[:, 3:6].T).sum() * RADIUS_M / 4e4


@quick
@given(st.integers(0, 999), st.floats(0, 2000), st.floats(0, 1))
def test_a_refined_reach_is_one_descending_line(seed, fall_m, ice):
    whole = eastward_river(fall_m, ice=ice)
    rows = reach.refined(whole, seed, RADIUS_M, 300.0)
    by_start = {row[:3].tobytes(): row for row in rows}
    node, level = whole[0, :3], whole[0, reach.START_LEVEL]
    for _ in rows:
        row = by_start.pop(node.tobytes())
        assert level == row[reach.START_LEVEL] >= row[reach.END_LEVEL]
        node, level = row[3:6], row[reach.END_LEVEL]
    assert np.array_equal(node, whole[0, 3:6])
    assert level == 100


def test_only_a_gentle_river_meanders():
    gentle, steep = (
        np.mean(
            [sinuosity(reach.refined(eastward_river(fall), s, RADIUS_M, 60.0)) for s in range(8)]
        )
        for fall in (4, 1500)
    )
    assert steep < 1.35 < 1.5 < gentle < 3


@pytest.mark.parametrize(("ice", "has_lakes"), [(0, False), (1, True)])
def test_ice_leaves_level_lakes(ice, has_lakes):
    river = eastward_river(100, 2.0, ice)
    rows = np.vstack([reach.refined(river, seed, RADIUS_M, 300.0) for seed in range(5)])
    pools = rows[rows[:, reach.POOL] > 0]
    assert bool(len(pools)) == has_lakes
    assert np.array_equal(pools[:, reach.START_LEVEL], pools[:, reach.END_LEVEL])


def test_a_great_river_has_silted_up_most_of_its_lakes():
    def share_of_lakes(area_km2):
        river = eastward_river(100, 2.0, 1.0)
        river[:, reach.AREA] = area_km2
        rows = np.vstack([reach.refined(river, seed, RADIUS_M, 300.0) for seed in range(20)])
        return np.mean(rows[:, reach.POOL] > 0)

    assert share_of_lakes(1e6) < share_of_lakes(1000) / 10


def patch_of(block, radius_m):
    return Patch(neighbour_table([block]), *block.geometry(), radius_m * np.pi / 2 / block.side, 1)


def test_a_rectangle_blurs_as_its_table_does():
    patch = patch_of(Block(64, 0, 0, 9, 0, 21), 2e6)
    values = np.random.default_rng(0).random(9 * 21, np.float32)
    np.testing.assert_allclose(
        replace(patch, rectangle=(9, 21)).blur(values, 2), patch.blur(values, 2), 1e-6
    )


def test_a_blur_is_round_on_the_skewed_cells_by_a_corner():
    patch = patch_of(Block(4000, 0, 0, 21, 0, 21), 2e6)
    spot = patch.blur((np.arange(21 * 21) == 220).astype(np.float32), 6)
    away = (patch.points - patch.points[:, [220]]).astype(float)
    _, narrow, wide = np.linalg.eigvalsh(spot * away @ away.T)
    assert wide / narrow == pytest.approx(1, abs=0.05)  # 3, if the cells counted as squares


@pytest.mark.parametrize(
    ("top", "left"), [(0, 0), (0, 3979), (0, 1990), (1990, 0), (1990, 1990), (700, 700)]
)
def test_evening_makes_a_spot_as_wide_every_way_as_it_was_long(top, left):
    patch = patch_of(Block(4000, 0, top, top + 21, left, left + 21), 2e6)
    y, x = np.divmod(np.arange(21 * 21), 21)
    spot = (np.maximum(1 - abs(y - 10) * 0.75, 0) * np.maximum(1 - abs(x - 10) * 0.75, 0)) / 1.5**2
    away = (patch.points - patch.points[:, [220]]).astype(float)
    evened = patch.evened(spot.astype(np.float32), 1 / 3)  # of the weights 1, 4 and 1
    before, after = (np.linalg.eigvalsh(each * away @ away.T)[1:] for each in (spot, evened))
    assert after == pytest.approx([before[1]] * 2, rel=0.02)
    ramp, inside = (3 * x - 2 * y).astype(np.float32), ~patch.border()
    assert np.array_equal(patch.evened(ramp, 1 / 3)[inside], ramp[inside])


def test_folds_run_along_a_range():
    north = Grid(64).points[2]
    folds = Folds(4000 * np.exp(-((north / 0.06) ** 2)), 2000).on(
        patch_of(Block(1024, 0, 482, 542, 400, 600), 2e6)
    )
    across, along = (np.diff(folds.reshape(60, 200), axis=axis).std() for axis in (0, 1))
    assert across > 3 * along > 0


@pytest.mark.parametrize("trench_m", [4000, 8000])
def test_cones_stand_behind_a_trench(trench_m):
    north_km = 2000 * Grid(64).points[2]
    sea = np.where(abs(north_km + 150) < 30, -trench_m, -4000 * (north_km < -120) - 1)
    elevation = np.where(north_km > -50, 900, sea).astype(np.float32)
    patch = patch_of(Block(512, 0, 100, 300, 150, 350), 2e6)
    cone = Cones(elevation, north_km > 0, 2000, 1).on(patch)
    assert (cone.cells.size > 0) == (trench_m == 8000)
    assert (2000 * patch.points[2, cone.cells] < 300).all()


def test_a_deltas_arms_share_its_river():
    river, sea = eastward_river(0, discharge=1e5), np.full((6, 8, 8), -50, np.float32)
    river[0, [reach.START_LEVEL, reach.END_LEVEL, reach.IS_MOUTH]] = 5, 0, 1
    mouths = [with_mouths(river.copy(), sea, seed)[0] for seed in range(8)]
    assert {len(rows) for rows in mouths} <= {1, 5} and max(map(len, mouths)) == 5
    for rows in mouths:
        assert rows[:, reach.DISCHARGE].sum() == pytest.approx(1e5)


def test_valleys_measure_the_way_to_the_bank():
    side = 20000
    block, cell_m = Block(side, 0, 9994, 10006, 10010, 10050), RADIUS_M * np.pi / 2 / side
    points = block.geometry()[0]
    near = valleys(eastward_river(40), block, points, cell_m)
    east_m = points[1] * RADIUS_M
    over_chord = east_m * (4e4 - east_m) / (2 * RADIUS_M)
    to_bank = np.hypot(points[2] * RADIUS_M, over_chord) - 7 * np.sqrt(400) / 2
    found = near.reach == 0
    assert found[to_bank < cell_m].all()
    np.testing.assert_allclose(near.distance[found], to_bank[found], atol=1)
    np.testing.assert_allclose(near.level[found], 140 - east_m[found] / 1e3, atol=0.1)
