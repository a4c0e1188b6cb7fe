"""The model knows physics, and no geography."""

import numpy as np
import pytest

from tests.climate.planets import GRID, X, Y, Z, climate, fine
from worldgen.raster import frames

# How far rounding may move each field. Files keep them to about this precision.
ROUNDING = {
    "temperature": 0.02,
    "precipitation": 0.5,
    "wind_east": 0.02,
    "wind_north": 0.02,
    "current_east": 0.002,
    "current_north": 0.002,
    "sea_ice": 0.01,
    "cloud": 0.005,
}


def at(values, x, y, z):
    return values.reshape(12, -1)[:, GRID.cells_of(np.stack([x, y, z]))]


@pytest.mark.parametrize("name", ROUNDING)
def test_a_quarter_turn_of_the_map_turns_the_climate(name):
    expected = at(fine("lopsided").refined(name), Y, -X, Z)
    assert abs(fine("turned").refined(name) - expected).max() < ROUNDING[name]


@pytest.mark.parametrize("name", ROUNDING)
def test_a_mirrored_map_that_spins_backwards_has_the_mirrored_climate(name):
    expected = at(fine("lopsided").refined(name), X, -Y, Z) * (-1 if "east" in name else 1)
    mirrored = fine("mirrored", rotation_period_h=-23.934).refined(name)
    assert abs(mirrored - expected).max() < ROUNDING[name]


@pytest.mark.parametrize("name", ROUNDING)
def test_south_is_like_north_half_a_year_later(name):
    expected = np.roll(at(fine("lopsided", eccentricity=0).refined(name), X, Y, -Z), 6, axis=0)
    flipped = fine("flipped", eccentricity=0).refined(name) * (-1 if "north" in name else 1)
    assert abs(flipped - expected).max() < ROUNDING[name]


@pytest.mark.parametrize("planet", [{}, {"axial_tilt_deg": 0}, {"rotation_period_h": 100}])
def test_an_all_sea_planet_is_uniform_along_each_latitude(planet):
    sea = fine("sea", **planet)
    temperature, rain = (
        np.stack([frames.planet(360).sample(month) for month in sea.refined(name)])
        for name in ("temperature", "precipitation")
    )
    assert np.ptp(temperature, axis=-1).max() < 0.5
    assert np.ptp(rain, axis=-1).max() < 0.1 * sea.mean("precipitation")
    assert abs(rain / rain.mean(axis=-1, keepdims=True) - 1).max() < 0.1


@pytest.mark.parametrize("name", ROUNDING)
def test_no_tilt_on_a_circular_orbit_means_no_seasons(name):
    # With none at all, the model works out only one month.
    months = climate("lopsided", axial_tilt_deg=1e-9, eccentricity=0)[name]
    assert np.ptp(months, axis=0).max() < ROUNDING[name] / 5


def test_one_month_stands_for_a_year_without_seasons():
    one, twelve = (climate("lopsided", axial_tilt_deg=tilt, eccentricity=0) for tilt in (0, 1e-9))
    assert (len(one.year.state.air), len(twelve.year.state.air)) == (1, 12)
    assert np.sqrt(np.mean((one["temperature"] - twelve["temperature"]) ** 2)) < 0.5
