import numpy as np
import pytest
from scipy import stats

from worldgen.compute import exact

SPREAD = np.append(np.random.default_rng(0).uniform(-1, 1, 2000), [-1, 0, 1])


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    ("name", "x"),
    [
        ("exp", 5 * SPREAD),
        ("log", 10 ** (3 * SPREAD)),
        ("tanh", 50 * SPREAD),
        ("cos", 7 * SPREAD),
        ("tan", SPREAD),
        ("arccos", SPREAD),
    ],
)
def test_functions_agree_with_the_librarys(name, x, dtype):
    x, error = x.astype(dtype), 6 * np.finfo(dtype).eps
    ours = getattr(exact, name)(x)
    np.testing.assert_allclose(ours, getattr(np, name)(x), rtol=error, atol=error)


def test_arctan2_knows_every_quadrant():
    y, x = np.meshgrid(SPREAD[-40:], SPREAD[-40:])
    np.testing.assert_allclose(exact.arctan2(y, x), np.arctan2(y, x), rtol=1e-15)


def test_normal_draws_are_normal_and_more_leave_the_first_alone():
    draws = exact.normal(np.random.default_rng(0), 5000, 3)
    assert stats.kstest(draws.ravel(), "norm").pvalue > 0.01
    np.testing.assert_array_equal(exact.normal(np.random.default_rng(0), 2, 3), draws[:2])
