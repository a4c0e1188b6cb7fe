import numpy as np
import pytest

from tests.terrain.stages import terrain_fields
from worldgen.sphere.calculus import gradient
from worldgen.sphere.drainage.land import find_land
from worldgen.sphere.drainage.routing import accumulate, route, step_lengths
from worldgen.sphere.geometry import dot, east_north, great_circle_distance
from worldgen.sphere.grid import Grid
from worldgen.terrain.surface.erosion import deposit, incise


def test_steady_uplift_gives_the_slope_area_law():
    """Where erosion balances an uplift U, the slope is U / (K sqrt(area))."""
    grid, uplift, erodibility = Grid(24), 10.0, 0.5
    sea = grid.points[0] < 0.6
    height = np.random.default_rng(0).random(grid.shape, np.float32) * ~sea
    for round_number in range(500):
        height += uplift * ~sea
        if round_number < 100:  # divides never quite stop shifting, so the network is then held
            drainage = route(grid, height, find_land(grid, ~sea))
            step = step_lengths(grid, drainage)
        incise(grid, drainage, step, height, erodibility, grade=0)
    land, flat = drainage.order, height.ravel()
    slope = (flat[land] - flat[drainage.receiver[land]]) / step[land]
    area = accumulate(drainage, grid.cell_area)[land]
    assert area.max() > 30 * area.min()
    np.testing.assert_allclose(slope, uplift / (erodibility * np.sqrt(area)), rtol=0.01)


def test_sediment_fills_a_hollow_to_its_outlet_and_no_higher():
    grid = Grid(32)
    sea = grid.points[0] < 0.6
    from_middle = great_circle_distance(grid.points, np.array([1.0, 0, 0]))
    crater = (1000 * np.exp(-(((from_middle - 0.4) / 0.25) ** 2)) * ~sea).astype(np.float32)
    drainage = route(grid, crater, find_land(grid, ~sea))
    filled, starved = crater.copy(), crater.copy()
    for height, supply in ((filled, 1e5), (starved, 0)):
        worn = np.full(grid.shape, supply)
        deposit(grid, drainage, step_lengths(grid, drainage), height, worn, slope=0)
    np.testing.assert_allclose(filled.ravel(), drainage.level, atol=0.01)
    assert (starved - crater).max() < 20


def test_valleys_have_no_favourite_direction():
    """Slopes along the grid's axes and along its diagonals are equally common."""
    grid, fourfold = Grid(128), []
    east, north = east_north(grid.points)
    middle = np.s_[:4, 32:96, 32:96]  # where the axes run nearly east and north
    for seed in (1, 2, 3):
        fields = terrain_fields(seed)
        slope = gradient(fields["shelved_height"] - fields["eroded_height"])
        bearing = np.arctan2(dot(slope, north), dot(slope, east))[middle]
        fourfold.append(np.cos(4 * bearing[fields["elevation"][middle] > 100]))
    assert abs(np.concatenate(fourfold).mean()) < 0.06


def test_strength_sets_how_much_is_worn_away():
    def worn(**settings):
        fields = terrain_fields(**settings)
        return np.maximum(fields["shelved_height"] - fields["eroded_height"], 0).sum()

    assert worn(erosion__strength=0) == pytest.approx(0)
    assert 0 < worn(seed=1) < worn(erosion__strength=3)
