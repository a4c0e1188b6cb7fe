import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.climate.planets import GRID, JANUARY, JULY, fine
from worldgen.climate.downscaling import Downscaling
from worldgen.climate.numerics.cells import CLIMATE_GRID
from worldgen.climate.numerics.layers import CoarseStack
from worldgen.climate.refine import Refinement
from worldgen.climate.surface.snow import ice_sheet, snow_cover
from worldgen.sphere.calculus import blurred, gradient
from worldgen.sphere.geometry import dot, east_north
from worldgen.sphere.grid import Grid
from worldgen.sphere.interpolate import interpolate
from worldgen.sphere.resample import resample


@given(st.integers(4, 70), st.integers(0, 1000))
def test_layers_read_as_the_interpolator_does(n, seed):
    rng = np.random.default_rng(seed)
    values = rng.random((2, 6, 16, 16), np.float32)
    smooth = np.stack([resample(layer[:, :4, :4], 16) for layer in values])
    layers, everywhere = CoarseStack(smooth, n), np.arange(6 * n * n)
    expected = [interpolate(layer, Grid(n).points).ravel() for layer in smooth]
    assert abs(layers.at(everywhere) - expected).max() < 0.01
    some = rng.choice(everywhere, 50)
    assert (layers.at(some, slice(1, 2)) == layers.at(everywhere)[1:, some]).all()


def test_a_peak_is_colder_and_wetter_than_the_plain():
    planet = fine("continent")
    plain = np.kron(planet.elevation, np.ones((4, 4), np.float32))
    peak, cell = plain.copy(), np.ravel_multi_index(([0], [256], [256]), plain.shape)
    peak.flat[cell] += 2000
    low, high = (Refinement(planet.coarse, ground, 6371) for ground in (plain, peak))
    cooling = low.at("temperature", cell) - high.at("temperature", cell)
    assert cooling == pytest.approx(np.full((12, 1), 2 * planet.year.lapse_rate), abs=0.01)
    assert (high.at("precipitation", cell) > 1.1 * low.at("precipitation", cell)).all()


def test_refining_moves_rain_and_makes_none():
    planet = fine("ridge")
    rain = np.average(planet.refined("precipitation").mean(axis=0), weights=GRID.cell_area)
    assert rain == pytest.approx(planet.mean("precipitation"), rel=0.005)


@pytest.mark.parametrize("name", ["temperature", "precipitation", "wind_east", "cloud"])
def test_no_crease_follows_the_coarse_cells(name):
    # Blocks or straight segments would gather all the curvature at one place in each cell.
    faces = fine("lopsided").refined(name)[JULY, :4]
    curvature = abs(np.diff(faces, 2, axis=-1))[..., 3:-3]
    by_place = curvature.reshape(-1, GRID.n // CLIMATE_GRID.n).mean(axis=0)
    assert by_place.max() < 1.3 * by_place.min()


def test_sea_fields_keep_to_the_sea_and_snow_to_the_land():
    planet = fine("continent")
    land = planet.elevation > 0
    for name, kept in (("sea_ice", ~land), ("current_east", ~land), ("snow", land)):
        values = planet.refined(name)[JANUARY]
        assert values[kept].any()
        assert not values[~kept].any()


def test_snow_lies_in_winter_and_ice_needs_snow_and_a_cold_summer():
    winter = np.cos(2 * np.pi * np.arange(12) / 12)[:, None]
    temperature = np.array([25, 3, -20, -20]) - 15 * winter
    rain = np.array([50, 50, 50, 0]) + 0 * winter
    assert snow_cover(temperature, rain, Downscaling())[JANUARY] == pytest.approx(
        [0, 1, 1, 0], abs=0.02
    )
    assert snow_cover(temperature, rain, Downscaling())[JULY] == pytest.approx(
        [0, 0, 1, 0], abs=0.02
    )
    assert ice_sheet(temperature, rain, Downscaling()) == pytest.approx([0, 0, 1, 0])


def test_currents_follow_coasts():
    planet = fine("lopsided")
    sea = planet.elevation <= 0
    ashore = gradient(blurred(blurred((~sea).astype(np.float32))))
    east, north = (dot(ashore, axis) for axis in east_north(GRID.points))
    current = sum(
        part * planet.refined(f"current_{way}")[JULY] for way, part in (("east", 1), ("north", 1j))
    )
    coast = sea & (blurred((~sea).astype(np.float32)) > 0.1)
    turned = current[coast] * np.exp(-1j * np.arctan2(north, east)[coast])
    assert abs(turned.real).mean() < 0.2 * abs(turned.imag).mean()
