import numpy as np
import opensimplex
import pytest

from worldgen.compute.threads import thread_limit
from worldgen.sphere.geometry import great_circle_distance, normalised, random_points
from worldgen.sphere.noise import open_simplex
from worldgen.sphere.noise.fractal import Noise

POINTS = random_points(np.random.default_rng(0), 70_000)


@pytest.fixture(params=["simplex", "opensimplex"])
def noise(request):
    return Noise(1, 6371, request.param)


def test_one_octave_has_no_mean_and_unit_deviation(noise):
    for form in (noise.fbm, noise.ridged):
        values = form("a", POINTS, 300, 300)
        assert abs(values.mean()) < 0.15
        assert values.std() == pytest.approx(1, abs=0.15)


def test_noise_is_continuous(noise):
    nudged = normalised(POINTS + 1e-5)
    change = noise.fbm("a", POINTS, 1000, 1000) - noise.fbm("a", nudged, 1000, 1000)
    assert abs(change).max() < 0.01


def test_names_and_seeds_give_unrelated_fields(noise):
    fields = [noise.fbm(name, POINTS, 300, 300) for name in "ab"]
    fields.append(Noise(2, 6371, noise.kind).fbm("a", POINTS, 300, 300))
    assert abs(np.corrcoef(fields) - np.eye(3)).max() < 0.05


def test_more_octaves_only_add_detail(noise):
    added = noise.fbm("a", POINTS, 1600, 200) - noise.fbm("a", POINTS, 1600, 400)
    assert added.std() == pytest.approx(1 / 8, rel=0.12)


def test_a_warp_moves_points_by_about_its_shift(noise):
    moved_km = great_circle_distance(POINTS, noise.warp("a", POINTS, 900, 900, 50)) * 6371
    assert np.sqrt(np.mean(moved_km**2) / 2) == pytest.approx(50, rel=0.1)


def test_a_value_depends_only_on_its_place(noise):
    with thread_limit(2):
        together = noise.fbm("a", POINTS, 2000, 500)
    np.testing.assert_array_equal(together[777:790], noise.fbm("a", POINTS[:, 777:790], 2000, 500))


def test_the_private_opensimplex_kernel_is_its_public_noise():
    generator = opensimplex.OpenSimplex(open_simplex.SEED)
    for place in np.random.default_rng(1).uniform(-50, 50, (50, 3)):
        assert open_simplex.open_simplex(*place) == pytest.approx(generator.noise3(*place))
