import numpy as np
import pytest

import worldgen
from tests.terrain.stages import terrain_fields
from worldgen.terrain.crust import DRIFT_GRID
from worldgen.terrain.tectonics.drift import continental_drift


def overlap(one, other):
    return (one & other).sum() / (one | other).sum()


@pytest.mark.parametrize("seed", [1, 3])
def test_the_land_of_5_myr_ago_is_nearly_todays(seed):
    today, then = terrain_fields(seed), terrain_fields(seed, drift__myr_ago=5)
    assert 0.7 < overlap(today["elevation"] > 0, then["elevation"] > 0) < 0.95


def test_the_past_is_a_moment_of_the_same_drift_in_the_same_longitudes():
    today = terrain_fields(drift__snapshots=5)
    then = terrain_fields(until=continental_drift, drift__myr_ago=100, drift__snapshots=3)
    assert overlap(today["history_elevation"][2] > -2000, then["continent"]) > 0.85
    assert overlap(today["continent"], then["continent"]) < 0.5
    np.testing.assert_allclose(then["history_time"], [200, 150, 100], atol=4)
    np.testing.assert_array_equal(then["history_elevation"][:2], today["history_elevation"][:2])
    # Followed to the present, its continents land on today's.
    arrivals = DRIFT_GRID.cells_of(then["present_place"][:, then["continent"]])
    assert today["continent"].take(arrivals).mean() > 0.85


def test_the_past_reaches_back_to_the_start_and_no_further():
    start = terrain_fields(until=continental_drift, drift__duration_myr=20, drift__myr_ago=20)
    assert start["continent"].mean() == pytest.approx(start["start_continent"].mean(), abs=0.02)
    with pytest.raises(worldgen.WorldgenError, match=r"myr_ago.*200 Myr"):
        worldgen.generate(settings={"drift.myr_ago": 201})
