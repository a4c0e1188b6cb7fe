"""Transport and the other solvers, against closed forms."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from worldgen.climate.numerics.anderson import Anderson
from worldgen.climate.numerics.cells import cells_of
from worldgen.climate.numerics.long_waves import long_waves_of
from worldgen.climate.numerics.rings import rings_of
from worldgen.climate.numerics.transport import Transport

CELLS, RINGS = cells_of(32), rings_of(32)
X, Y, Z = CELLS.points.astype(np.float32)[:, None]
COS = np.cos(CELLS.lat)[None]
HARMONIC = X * Z  # of degree 2, so its Laplacian is -6 times itself


def test_the_cells_cover_the_sphere():
    assert CELLS.area.sum() == pytest.approx(4 * np.pi, rel=1e-3)


def test_the_gradient_of_height_above_the_equator_points_north():
    assert abs(CELLS.gradient(Z) - 1j * COS).max() < 0.01


def test_mixing_flattens_a_harmonic_by_its_eigenvalue():
    result = Transport(CELLS, 0j * X, 0.05, 1).relax(0 * X, HARMONIC, 1, 1500)
    assert abs(result - HARMONIC / (1 + 6 * 0.05)).max() < 1e-3


def test_a_solid_turn_carries_a_pattern_east():
    # The x for which x + dx/dlon = cos(lon) is (cos(lon) + sin(lon)) / 2.
    result = Transport(CELLS, COS + 0j, 0, 1).relax(0 * X, X, 1, 600)
    assert abs(result - (X + Y) / 2).max() < 0.03


@given(st.integers(0, 1000))
def test_flux_conserves_and_advection_keeps_a_level_field_level(seed):
    east, north, mixing, values = np.random.default_rng(seed).random((4, *X.shape), np.float32)
    flow = east - 0.5 + 1j * (north - 0.5)
    gain = Transport(CELLS, flow, mixing / 100, 1, conserving=True).gain(values)
    assert abs(CELLS.mean(gain)) < 1e-5 * CELLS.mean(abs(gain))
    assert abs(Transport(CELLS, flow, mixing / 100, 1).gain(1 + 0 * X)).max() < 1e-4


def test_the_rings_solve_for_a_harmonic_that_drifts():
    drift = 1j * RINGS.wavenumber * RINGS.cos
    result = RINGS.from_waves(RINGS.solve(RINGS.waves(HARMONIC), 1 + drift, 0.5))
    assert abs(result - ((X + 1j * Y) * Z / (4 + 1j)).real).max() < 2e-3


def test_zonal_means_keep_the_planets_mean():
    values = np.random.default_rng(0).random(X.shape, np.float32) * Z**2
    assert CELLS.mean(RINGS.spread(RINGS.zonal_mean(values))) == pytest.approx(
        CELLS.mean(values), 1e-5
    )


def test_long_waves_keep_the_planets_total_and_a_harmonics_shape():
    waves, values = long_waves_of(32), np.random.default_rng(0).random(X.shape, np.float32)
    total = (waves.of(values)[0, :, :1] * RINGS.cos).sum() * 2 * np.pi * RINGS.step
    assert total == pytest.approx((values * CELLS.area).sum(), rel=1e-6)
    again = waves.on_cells(waves.of(HARMONIC) / waves.along_rings(1 + 0 * X))
    assert np.sqrt(CELLS.mean((again - HARMONIC) ** 2)) < 0.01


def iterate(step, x, times):
    anderson = Anderson()
    for _ in range(times):
        after = step(x)
        (x,) = anderson.blend([after], x, after)
    return x


def test_anderson_finds_a_fixed_point_that_plain_steps_only_creep_towards():
    slow = np.array([0.9, 0.8, -0.5])
    assert iterate(lambda x: 1 + slow * (x - 1), np.zeros(3), 12) == pytest.approx(1, abs=0.02)


def test_anderson_does_not_settle_on_a_fixed_point_that_time_runs_from():
    assert iterate(lambda x: np.tanh(1.5 * x), np.array([0.01]), 30) == pytest.approx(0.8586, 1e-3)
