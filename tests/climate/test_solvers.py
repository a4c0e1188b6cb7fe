"""Transport and the ring solver, against closed forms."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from worldgen.climate.numerics.cells import climate_cells
from worldgen.climate.numerics.rings import climate_rings
from worldgen.climate.numerics.transport import Transport

CELLS, RINGS = climate_cells(), climate_rings()
X, Y, Z = CELLS.points.astype(np.float32)[:, None]
COS = np.cos(CELLS.lat)[None]
HARMONIC = X * Z  # of degree 2, so its Laplacian is -6 times itself


def test_the_cells_cover_the_sphere():
    assert CELLS.area.sum() == pytest.approx(4 * np.pi, rel=1e-3)


def test_the_gradient_of_height_above_the_equator_points_north():
    assert abs(CELLS.gradient(Z) - 1j * COS).max() < 0.01


def test_mixing_flattens_a_harmonic_by_its_eigenvalue():
    result = Transport(0j * X, 0.05, 1).relax(0 * X, HARMONIC, 1, 1500)
    assert abs(result - HARMONIC / (1 + 6 * 0.05)).max() < 1e-3


def test_a_solid_turn_carries_a_pattern_east():
    # The x for which x + dx/dlon = cos(lon) is (cos(lon) + sin(lon)) / 2.
    result = Transport(COS + 0j, 0, 1).relax(0 * X, X, 1, 600)
    assert abs(result - (X + Y) / 2).max() < 0.03


@given(st.integers(0, 1000))
def test_flux_conserves_and_advection_keeps_a_level_field_level(seed):
    east, north, mixing, values = np.random.default_rng(seed).random((4, *X.shape), np.float32)
    flow = east - 0.5 + 1j * (north - 0.5)
    gain = Transport(flow, mixing / 100, 1, conserving=True).gain(values)
    assert abs(CELLS.mean(gain)) < 1e-5 * CELLS.mean(abs(gain))
    assert abs(Transport(flow, mixing / 100, 1).gain(1 + 0 * X)).max() < 1e-4


def test_the_rings_solve_for_a_harmonic_that_drifts():
    drift = 1j * RINGS.wavenumber * RINGS.cos
    result = RINGS.from_waves(RINGS.solve(RINGS.waves(HARMONIC), 1 + drift, 0.5))
    assert abs(result - ((X + 1j * Y) * Z / (4 + 1j)).real).max() < 2e-3


def test_zonal_means_keep_the_planets_mean():
    values = np.random.default_rng(0).random(X.shape, np.float32) * Z**2
    assert CELLS.mean(RINGS.spread(RINGS.zonal_mean(values))) == pytest.approx(
        CELLS.mean(values), 1e-5
    )
