"""Earth's climate from its relief alone, against what is observed."""

import numpy as np
import pytest

from tests.support import EARTH, needs_earth
from tools.calibrate.__main__ import Fit
from tools.calibrate.misfit import NAMES, experiments, refined, scores
from tools.calibrate.observed import REGIONS, Earth, earth_heights, imported
from tools.calibrate.planets import Planets
from worldgen.climate.body import KELVIN, Body
from worldgen.climate.constants import FITTED
from worldgen.climate.koppen import classify
from worldgen.climate.model import DRAFT_N
from worldgen.climate.params import ClimateParams
from worldgen.climate.seasons import solve
from worldgen.core.planet import PlanetParams

pytestmark = needs_earth


@pytest.fixture(scope="module")
def earth():
    return Earth(EARTH)


def agreement(earth, koppen):
    return 100 * np.mean(NAMES[koppen] == NAMES[earth.koppen])


def test_observed_weather_gives_the_published_map(earth):
    assert agreement(earth, classify(earth.temperature, earth.rain, earth.lat >= 0)) > 74


def test_earth_gets_its_own_climate_and_answers_as_published(earth, capsys):
    assert agreement(earth, earth.world["koppen"].ravel()[earth.cells]) > 67

    fit = Fit(earth, ~earth.inside("australia"))
    fit.report("today", fit.space.today())
    years = fit.years
    (left_out,) = (line for line in capsys.readouterr().out.splitlines() if "left out" in line)
    assert "australia" in left_out
    assert "europe" not in left_out

    figures = scores(earth, refined(earth, years), np.ones(earth.cells.size, bool))
    least = {"groups %": 81, "Cs F1 %": 30, "rain r": 0.78, "wind %": 80} | dict.fromkeys(
        REGIONS, 42
    )
    assert {name for name, value in least.items() if figures[name] < value} == set()
    assert figures["land RMSE"] < 3.5
    albedo, mean_c, warming, land_over_sea, arctic, sahara = experiments(years).values()
    assert (albedo, mean_c) == (pytest.approx(0.3, abs=0.02), pytest.approx(14.5, abs=1))
    assert 4.5 < warming < 7.5
    assert 1.25 < land_over_sea < 1.65
    assert 1.5 < arctic < 2.5
    assert 2 < np.exp(sahara) < 6


@pytest.mark.parametrize(
    ("south", "north", "west", "east", "least", "most"),
    [(18, 28, -5, 28, 12, 20), (-8, 2, -72, -55, 6, 12), (-20, 10, -160, -110, 0, 2)],
    ids=["Sahara", "Amazon", "Pacific"],
)
def test_days_are_warmer_than_nights_as_observed(earth, south, north, west, east, least, most):
    lat, lon = earth.world["lat"], earth.world["lon"]
    inside = (lat > south) & (lat < north) & (lon > west) & (lon < east)
    assert least < earth.world["daily_range"][inside].mean() < most


def on_earths_relief(earth, planet, **air):
    outcome = solve(Body(planet, ClimateParams(**air)), earth.relief, FITTED, False, DRAFT_N)
    surface = outcome.month("temperature") - outcome.year.lapse_rate * outcome.domain.height
    return outcome.domain.mean(surface), outcome.domain.mean(outcome.month("sea_ice"))


def test_earth_on_its_side_stays_mild(earth):
    assert 8 < on_earths_relief(earth, PlanetParams(axial_tilt_deg=85))[0] < 24


@pytest.mark.parametrize(
    ("start", "suns", "least", "most"),
    [("warm", 0.97, 0, 0.5), ("warm", 0.86, 0.95, 1), ("frozen", 1, 0.95, 1)],
)
def test_earth_freezes_over_as_published(earth, start, suns, least, most):
    planet = PlanetParams(solar_constant_w_m2=1361 * suns)
    assert least <= round(on_earths_relief(earth, planet, start=start)[1], 4) <= most


@pytest.mark.parametrize(("sun", "most"), [(1361, 290), (1633, 297), (2041, 303)])
def test_earth_turning_in_64_days_stays_mild_under_a_bright_sun(earth, sun, most):
    orbit = {"solar_constant_w_m2": sun, "axial_tilt_deg": 0, "eccentricity": 0}
    planet = PlanetParams(rotation_period_h=1531.8, **orbit)
    assert 268 < on_earths_relief(earth, planet, co2_ppm=400)[0] + KELVIN < most


def test_the_locked_planets_that_the_fit_never_saw(earth):
    error, _ = Planets(earth).held_out_misses(FITTED).T
    assert np.median(abs(error)) < 5.5
    assert np.percentile(abs(error), 90) < 15


@pytest.mark.parametrize(("lat", "lon"), [(33, -71), (30, 136)], ids=["Gulf Stream", "Kuroshio"])
def test_western_boundary_currents_are_swift(earth, lat, lon):
    near = (abs(earth.world["lat"] - lat) < 8) & (abs(earth.world["lon"] - lon) < 13)
    assert 0.25 < earth.world.field("current_north")[near].max() < 2


@pytest.mark.parametrize("degrees", [17, 225])
def test_earth_scores_as_well_at_any_longitude(earth, degrees):
    turned = imported(np.roll(earth_heights(EARTH), 6 * degrees, axis=1))
    usual = agreement(earth, earth.world["koppen"].ravel()[earth.cells])
    there = turned.sample("koppen", earth.lat, earth.lon + degrees)
    assert agreement(earth, there) == pytest.approx(usual, abs=2)
