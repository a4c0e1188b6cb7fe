import numpy as np
import pytest
from scipy.spatial import KDTree

from tests.support import make_world
from tests.water.landscapes import km_from, watered
from tests.water.laws import flat
from worldgen.sphere.geometry import from_lat_lon


def lines(world):
    points = from_lat_lon(world["river_lat"].astype(float), world["river_lon"].astype(float)).T
    return np.split(points, np.cumsum(world["river_point_count"])[:-1])


def turns_deg(line):
    steps = np.diff(line, axis=0)
    steps /= np.linalg.norm(steps, axis=1, keepdims=True)
    return np.degrees(np.arccos(np.clip((steps[1:] * steps[:-1]).sum(axis=1), -1, 1)))


@pytest.fixture(scope="module")
def world():
    return make_world(1, 256)


def test_lines_and_river_cells_cover_each_other(world):
    cells = flat(world)
    centres = cells.grid.points.reshape(3, -1).T[cells.stream_order > 0]
    points = np.concatenate(lines(world))
    assert KDTree(points).query(centres)[0].max() < 0.8 * cells.grid.spacing
    assert KDTree(centres).query(points)[0].max() < 1.75 * cells.grid.spacing


def test_each_line_ends_on_another_or_at_an_outlet(world):
    cells, rivers = flat(world), lines(world)
    last = np.array([line[-1] for line in rivers])
    joins = KDTree(np.concatenate([line[:-1] for line in rivers])).query(last)[0] < 1e-6
    frozen = cells.inland[~cells.liquid[cells.downstream[cells.inland]]]
    ends = [*cells.downstream[cells.mouths], *cells.sinks, *frozen]
    outlets = cells.grid.points.reshape(3, -1).T[ends]
    assert 0.3 < joins.mean() < 1
    assert KDTree(outlets).query(last[~joins])[0].max() < 0.75 * cells.grid.spacing


def test_the_largest_river_is_first_and_lines_carry_the_cells_flow(world):
    cells, stops = flat(world), np.cumsum(world["river_point_count"])
    at_ends = world["river_discharge"][stops - 1]
    assert stops[-1] == world["river_lat"].size == world["river_discharge"].size
    assert (np.diff(at_ends) <= 0).all()
    assert at_ends[0] == pytest.approx(cells.discharge[cells.mouths].max(), abs=0.25)


def test_lines_are_smooth_where_the_grid_turns_by_45_degrees(world):
    turns = np.concatenate([turns_deg(line) for line in lines(world) if len(line) > 2])
    assert np.median(turns) < 12
    assert np.quantile(turns, 0.99) < 45


def test_rivers_have_no_long_straight_runs(world):
    cells = flat(world)
    start = here = np.flatnonzero((cells.stream_order > 0) & (cells.lake_depth == 0))
    straight = np.ones(start.size, bool)
    for _ in range(8):
        straight &= cells.downstream[here] - here == cells.downstream[start] - start
        here = np.where(cells.downstream[here] >= 0, cells.downstream[here], here)
    assert straight.mean() < 0.02


def test_rivers_down_a_cone_are_about_as_long_as_its_side():
    fields = watered(2000 - km_from(128, 20, 40), rain=2000)
    assert 1800 < fields["river_length"].max() < 2500


def test_a_higher_threshold_leaves_fewer_rivers():
    height = 2000 - km_from(64, 20, 40)
    small, large = (watered(height, river=flow)["stream_order"] > 0 for flow in (100, 5000))
    assert 0 < large.sum() < small.sum()
    assert small[large].all()
