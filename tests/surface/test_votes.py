import numpy as np
import pytest

from worldgen.sphere.geometry import random_points
from worldgen.sphere.grid import locate
from worldgen.sphere.interpolate import interpolate
from worldgen.surface.votes import vote


def test_the_class_with_most_bilinear_weight_wins_by_its_lead():
    rng = np.random.default_rng(3)
    classes = rng.integers(0, 3, (6, 4, 4)).repeat(3, axis=1).repeat(3, axis=2)
    points = random_points(rng, 5000)
    shares = np.array([interpolate(np.float32(classes == k), points) for k in range(3)])
    winner, lead = vote(classes, locate(points))
    _, second, first = np.sort(shares, axis=0)
    assert shares[winner, np.arange(5000)] == pytest.approx(first, abs=1e-5)
    assert lead == pytest.approx(first - second, abs=1e-5)
