"""The clear sky's OLR, against closed forms and line-by-line figures."""

from dataclasses import replace

import numpy as np
import pytest

from worldgen.climate.body import KELVIN, STEFAN_BOLTZMANN, Body
from worldgen.climate.constants import FITTED
from worldgen.climate.energy.longwave import Longwave
from worldgen.climate.params import ClimateParams
from worldgen.core.planet import PlanetParams


def olr(kelvin, humidity=0.7, gravity=9.81, **air):
    body = Body(PlanetParams(gravity_m_s2=gravity), ClimateParams(**air))
    temperature = np.atleast_1d(kelvin) - KELVIN
    return Longwave(body, replace(FITTED, upper_humidity=1))(
        temperature, np.full(temperature.shape, humidity)
    )[0]


def test_air_that_absorbs_nothing_shows_a_black_body():
    kelvin = np.array([80.0, 150, 255, 288, 400, 700])
    assert olr(kelvin, 0, co2_ppm=0) == pytest.approx(STEFAN_BOLTZMANN * kelvin**4, rel=0.003)


def test_earths_clear_sky_is_nearly_linear_with_a_slope_of_two():
    values = olr([250, 270, 288, 300])
    assert values[2] == pytest.approx(260, abs=10)
    assert np.diff(values) / [20, 18, 12] == pytest.approx(2, abs=0.35)


def test_each_doubling_of_carbon_dioxide_traps_about_four_watts():
    values = [olr(288, co2_ppm=ppm)[0] for ppm in (140, 280, 560, 1120)]
    assert np.diff(values) == pytest.approx(-4, abs=0.6)


def test_a_wet_planets_olr_has_a_limit_and_a_dry_ones_has_none():
    assert olr([350, 400, 450]) == pytest.approx(300, abs=30)
    assert olr(450, 0) > 1500


def test_pressure_and_weak_gravity_both_trap_heat():
    assert olr(288, pressure_bar=4, co2_ppm=87) < olr(288) - 15
    assert olr(288, gravity=4) < olr(288) - 10
