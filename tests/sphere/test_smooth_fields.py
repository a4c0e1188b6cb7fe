"""Interpolation, calculus and resampling, against functions whose answers are known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from worldgen.sphere.calculus import gradient, smooth
from worldgen.sphere.geometry import random_points, tangent_part
from worldgen.sphere.grid import Grid, face_points, locate
from worldgen.sphere.halo import with_halo
from worldgen.sphere.interpolate import HALO, Interpolator, Stack, interpolate
from worldgen.sphere.resample import resample

PLACES = random_points(np.random.default_rng(0), 20_000)


def waves(points):
    x, y, z = points
    return np.sin(3 * x + 1) * np.cos(2 * y - z) + np.sin(4 * z + x)


def harmonic(points):
    """Of degree 3, so its Laplacian is -12 times itself."""
    return points[0] * points[1] * points[2] + points[2] * (points[0] ** 2 - points[1] ** 2)


def worst_error(n, places):
    return abs(interpolate(waves(Grid(n).points), places) - waves(places)).max()


def test_interpolation_is_second_order():
    errors = np.array([worst_error(n, PLACES) for n in (16, 32, 64, 128)])
    assert (errors[:-1] / errors[1:] > 3.5).all()


@pytest.mark.parametrize("n", [16, 64])
@pytest.mark.parametrize("where", ["edges", "corners"])
def test_interpolation_is_nearly_as_good_at_the_seams(n, where):
    rng = np.random.default_rng(2)
    rim = rng.choice([-1, 1], (2, 20_000)) * rng.uniform(1 - 2 / n, 1, (2, 20_000))
    inside, face = rng.uniform(-1 + 2 / n, 1 - 2 / n, (2, 20_000)), rng.integers(6, size=20_000)
    across = rim if where == "corners" else rng.permuted([rim[0], inside[0]], axis=0)
    at_seam, interior = (face_points(face, *np.tan(np.pi / 4 * at)) for at in (across, inside))
    assert worst_error(n, at_seam) <= 3 * worst_error(n, interior)


def test_cubic_passes_through_the_cells_and_the_spline_stays_in_range():
    grid = Grid(12)
    values = np.random.default_rng(3).random(grid.shape)
    field = Interpolator(values)
    np.testing.assert_allclose(field.cubic(locate(grid.points)), values, atol=1e-4)
    splined = field.spline(locate(PLACES))
    assert values.min() <= splined.min() < splined.max() <= values.max()


def test_gradient_matches_the_closed_form():
    points, axis = Grid(48).points, np.array([0.6, 0.0, 0.8])[:, None, None, None]
    height = (points * axis).sum(axis=0)
    np.testing.assert_allclose(gradient(height), tangent_part(axis, points), atol=8e-3)


@pytest.mark.parametrize("sigma", [0.02, 0.07, 0.15, 0.3])
def test_smoothing_damps_a_harmonic_as_heat_does(sigma):
    field = harmonic(Grid(64).points)
    np.testing.assert_allclose(smooth(field, sigma), field * np.exp(-6 * sigma**2), atol=8e-3)


@given(st.integers(1, 12), st.integers(2, 6))
def test_coarsening_keeps_the_total(n, factor):
    fine = Grid(n * factor)
    values = np.random.default_rng(n).random(fine.shape)
    total = (resample(values, n) * Grid(n).cell_area).sum()
    assert total == pytest.approx((values * fine.cell_area).sum(), rel=1e-5)


@given(st.integers(24, 150), st.integers(24, 150))
def test_resampling_keeps_a_smooth_field(source_n, n):
    result = resample(harmonic(Grid(source_n).points), n)
    np.testing.assert_allclose(result, harmonic(Grid(n).points), atol=0.02)


@pytest.mark.parametrize("method", ["linear", "cubic"])
def test_a_stack_reads_each_field_as_it_is_read_alone(method):
    rng = np.random.default_rng(3)
    fields, sites = rng.random((3, 6, 7, 7), np.float32), locate(rng.normal(size=(3, 20, 25)))
    stack = Stack((with_halo(field, HALO) for field in fields), 3, 7)
    alone = [getattr(Interpolator(field), method)(sites) for field in fields]
    np.testing.assert_allclose(getattr(stack, method)(sites), alone, atol=1e-6)
