import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from worldgen.compute.threads import thread_limit
from worldgen.sphere.drainage.land import find_land
from worldgen.sphere.drainage.routing import accumulate, route, step_lengths
from worldgen.sphere.geometry import cross, dot, great_circle_distance, normalised, tangent_part
from worldgen.sphere.grid import Grid


@st.composite
def terrains(draw):
    """Rough ground, from all one flat to no two cells alike, with any share of sea."""
    grid = Grid(draw(st.integers(8, 14)))
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    height = rng.integers(draw(st.sampled_from([1, 3, 20, 10**6])), size=grid.shape)
    sea = rng.random(grid.shape) < draw(st.sampled_from([0, 0.002, 0.05, 0.7, 1]))
    return grid, np.where(sea, -1, height).astype(np.float32), sea


def filled_by_relaxation(grid, height, outlets):
    level = np.where(outlets, height, np.inf)
    while True:
        lowest = np.append(level, np.inf)[grid.neighbours].min(axis=1)
        lowered = np.minimum(level, np.maximum(height, lowest))
        if (lowered == level).all():
            return level
        level = lowered


@given(terrains())
def test_levels_match_brute_force(terrain):
    grid, height, sea = terrain
    receiver, level, *_ = route(grid, height, find_land(grid, ~sea))
    outlets = receiver < 0
    assert (height.ravel()[outlets] == height.min()).all()
    assert np.array_equal(level, filled_by_relaxation(grid, height.ravel(), outlets))


@given(terrains())
def test_all_land_drains_by_steps_that_never_cross(terrain):
    grid, height, sea = terrain
    receiver, _, order, _ = route(grid, height, find_land(grid, ~sea))
    assert np.array_equal(np.sort(order), np.flatnonzero(~sea))
    assert (receiver[sea.ravel()] == -1).all()
    flowing = order[receiver[order] >= 0]
    assert order.size - flowing.size == (0 if sea.any() else 1)
    assert (grid.neighbours[flowing] == receiver[flowing, None]).any(axis=1).all()
    rank = np.full(grid.size, -1)
    rank[order] = np.arange(order.size)
    assert (rank[receiver[flowing]] < rank[flowing]).all()
    for way in range(4):
        cells = flowing[grid.neighbours[flowing, 4 + way] == receiver[flowing]]
        left, right = grid.neighbours[cells, way], grid.neighbours[cells, (way + 1) % 4]
        assert not ((receiver[left] == right) | (receiver[right] == left)).any()


@given(terrains())
def test_accumulation_matches_walking_each_path(terrain):
    grid, height, sea = terrain
    drainage, expected = route(grid, height, find_land(grid, ~sea)), np.zeros(grid.size)
    cells, carried = np.arange(grid.size), grid.cell_area.ravel()
    while cells.size:
        np.add.at(expected, cells, carried)
        onward = drainage.receiver[cells] >= 0
        cells, carried = drainage.receiver[cells][onward], carried[onward]
    assert np.allclose(accumulate(drainage, grid.cell_area), expected * ~sea.ravel())


def cone(grid, summit):
    summit = normalised(np.array(summit, float))[:, None]
    points = grid.points.reshape(3, -1)
    distance = great_circle_distance(points, summit)
    return points, distance, normalised(-tangent_part(summit, points))


@pytest.mark.parametrize("summit", [(1, 0, 0), (1, 1, 1), (1, 0.4, 0.2)])
def test_flow_follows_the_true_slope_at_every_bearing(summit):
    grid = Grid(320)
    points, distance, downhill = cone(grid, summit)
    receiver, _, order, _ = route(grid, -distance, find_land(grid, distance <= 1.2))
    step = points[:, receiver[order]] - points[:, order]
    along, aside = dot(step, downhill[:, order]), dot(step, cross(points, downhill)[:, order])
    sector = (np.arctan2(points[2], points[1] - points[0] * summit[1])[order] * 8 + 26).astype(int)
    full = np.bincount(sector) > 1000
    drift = np.arctan2(np.bincount(sector, aside), np.bincount(sector, along))[full]
    assert np.degrees(abs(drift)).max() < 4


@pytest.mark.parametrize("slope", [0, 1])
def test_plains_drain_by_branching_paths_with_no_straight_runs(slope):
    grid = Grid(96)
    _, distance, _ = cone(grid, (1, 0, 0))
    sea = distance > 1
    drainage = route(grid, np.where(sea, -9, -distance * slope), find_land(grid, ~sea))
    receiver, order = drainage.receiver, drainage.order
    cells = order
    start, run = cells, np.ones(cells.size, bool)
    for _ in range(12):
        run &= receiver[cells] - cells == receiver[start] - start
        cells = np.where(receiver[cells] >= 0, receiver[cells], cells)
    assert run.mean() < 0.02
    # A comb would give each coastal cell the same thin strip.
    mouths = np.bincount(receiver[order], accumulate(drainage, ~sea)[order], grid.size)[sea.ravel()]
    assert mouths.max() > 5 * mouths[mouths > 0].mean()
    # Nor do they wander: the way to the coast is little longer than the crow's.
    cell, travelled, lengths = distance.argmin(), 0, step_lengths(grid, drainage)
    while cell >= 0:
        cell, travelled = receiver[cell], travelled + lengths[cell]
    assert 0.98 < travelled < 2


def test_threads_change_nothing():
    grid = Grid(160)
    height = np.random.default_rng(0).integers(50, size=grid.shape).astype(np.float32)
    height *= abs(grid.points).min(axis=0) > 0.1  # eight land masses
    with thread_limit(1):
        alone = route(grid, height, find_land(grid, height >= 1))
    with thread_limit(2):
        together = route(grid, height, find_land(grid, height >= 1))
    assert all(map(np.array_equal, alone[:3], together[:3]))
