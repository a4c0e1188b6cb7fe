import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from worldgen.sphere import scatter
from worldgen.sphere.geometry import normalised
from worldgen.sphere.scatter import SIZE, TIME, Population

SMALLEST = np.array([0.6, 0.3, 0.04, 0.02])
ONES = np.ones(4)
POPULATION = Population(7, SMALLEST, 3 * ONES, np.array([60, 60, 150, 150.0]), 2 * ONES, 1.5 * ONES)


def test_features_are_uniform_in_place_and_time_with_a_power_law_of_sizes():
    rows = scatter.all_features(POPULATION)
    for octave, (smallest, rate) in enumerate(zip(SMALLEST, POPULATION.rate, strict=True)):
        own, expected = rows[rows[:, scatter.OCTAVE] == octave], 4 * np.pi * rate * 2
        assert len(own) == pytest.approx(expected, abs=4 * expected**0.5)
        # On a sphere, the height along any axis is uniform (Archimedes).
        shares = [
            (own[:, :3] @ normalised(np.array(axis)) + 1) / 2 for axis in ((0, 0, 1), (1, 1, 1))
        ]
        shares += [own[:, TIME] / 2, (1 - (own[:, SIZE] / smallest) ** -3) / (1 - 2.0**-3)]
        assert min(stats.kstest(share, "uniform").pvalue for share in shares) > 0.001


def test_a_longer_time_only_adds_features():
    longer = scatter.all_features(POPULATION._replace(oldest=3 * ONES))
    np.testing.assert_array_equal(longer[longer[:, TIME] < 2], scatter.all_features(POPULATION))


@given(st.integers(0, 99), st.sampled_from([1e-3, 0.05, 3]), st.sampled_from([1e-4, 0.003, 0.1]))
def test_each_bin_has_every_feature_that_reaches_its_points(seed, spread, pixel):
    rng = np.random.default_rng(seed)
    points = normalised(normalised(rng.normal(size=(3, 1))) + spread * rng.normal(size=(3, 40)))

    def reaching(rows, places):
        apart = np.linalg.norm(rows[:, :3, None] - places, axis=1)
        return (apart < 1.5 * rows[:, [SIZE]]).sum(axis=0)

    def count(bins, chosen):
        np.testing.assert_array_equal(bins.points, points[:, chosen])
        features = np.split(bins.features, bins.first_feature[1:-1])
        assert all((np.diff(rows[:, TIME]) <= 0).all() for rows in features)
        places = np.split(bins.points, bins.first_point[1:-1], axis=1)
        return np.concatenate(list(map(reaching, features, places)))

    found = scatter.over_bins(POPULATION, points, pixel, count)
    np.testing.assert_array_equal(found, reaching(scatter.all_features(POPULATION), points))
