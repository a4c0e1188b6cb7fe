import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from worldgen.climate.energy.sunlight import daily_sunlight
from worldgen.core.planet import PlanetParams

LAT = np.arcsin((np.arange(400) + 0.5) / 200 - 1)  # even by area
EQUATOR_AND_POLE = np.radians([0, 89.999])


def monthly_sunlight(lat, planet):
    return daily_sunlight(lat, planet, 12)[0]


@given(st.floats(0, 90), st.floats(0, 0.5), st.floats(0, 360))
def test_a_sphere_takes_in_what_falls_on_its_disc(tilt, eccentricity, perihelion):
    planet = PlanetParams(axial_tilt_deg=tilt, eccentricity=eccentricity, perihelion_deg=perihelion)
    expected = 1361 / 4 / np.sqrt(1 - eccentricity**2)
    assert monthly_sunlight(LAT, planet).mean() == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("tilt", [10, 23.44, 80])
def test_the_pole_gets_its_closed_form(tilt):
    sunlight = monthly_sunlight(EQUATOR_AND_POLE, PlanetParams(axial_tilt_deg=tilt, eccentricity=0))
    equator, pole = sunlight.mean(axis=0)
    assert pole == pytest.approx(1361 / np.pi * np.sin(np.radians(tilt)), rel=2e-3)
    assert (pole > equator) == (tilt == 80)


def test_earth_has_polar_day_in_june_and_is_nearest_the_sun_in_january():
    pole = monthly_sunlight(EQUATOR_AND_POLE, PlanetParams())[:, 1]
    assert pole.argmax() == 5
    assert not pole[[10, 11, 0, 1]].any()
    assert monthly_sunlight(LAT, PlanetParams()).mean(axis=1).argmax() == 0


@pytest.mark.parametrize("tilt", [0, 23.44, 80])
def test_light_meets_a_sphere_at_a_mean_sine_of_two_thirds(tilt):
    flux, height, *_ = daily_sunlight(LAT, PlanetParams(axial_tilt_deg=tilt), 12)
    assert np.average(height, weights=flux) == pytest.approx(2 / 3, rel=1e-3)
