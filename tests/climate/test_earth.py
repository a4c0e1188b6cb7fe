"""Earth's climate from its relief alone, against what is observed."""

import numpy as np
import pytest

from tests.support import EARTH, needs_earth
from tools.calibrate.__main__ import Fit, todays_place
from tools.calibrate.misfit import NAMES, experiments, refined, scores
from tools.calibrate.observed import REGIONS, Earth, earth_heights, imported
from worldgen.climate.koppen import classify

pytestmark = needs_earth


@pytest.fixture(scope="module")
def earth():
    return Earth(EARTH)


def agreement(earth, koppen):
    return 100 * np.mean(NAMES[koppen] == NAMES[earth.koppen])


def test_observed_weather_gives_the_published_map(earth):
    assert agreement(earth, classify(earth.temperature, earth.rain, earth.lat >= 0)) > 74


def test_earth_gets_its_own_climate_and_answers_as_published(earth, capsys):
    assert agreement(earth, earth.world["koppen"].ravel()[earth.cells]) > 65

    years = Fit(earth, ~earth.inside("australia")).report("today", todays_place())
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
