"""Other planets and other times. docs/climate.md says where each range is from."""

import re
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from tests.climate.planets import Climate, climate
from worldgen.climate import model
from worldgen.climate.body import KELVIN
from worldgen.climate.constants import FITTED
from worldgen.climate.energy.longwave import Longwave

STEADY = {"axial_tilt_deg": 0, "eccentricity": 0}


def locked(sun, days=15, star=3000, **keys):
    orbit = {"year_days": days, "star_temperature_k": star, "solar_constant_w_m2": sun}
    return climate("sea", tidally_locked=True, eccentricity=0, **orbit, **keys)


def equator_to_pole(planet):
    return planet.warmth(abs(planet.lat) < 15) - planet.warmth(abs(planet.lat) > 65)


def test_more_carbon_dioxide_warms_land_and_poles_most_and_brings_more_rain():
    before, after = (climate("lopsided", co2_ppm=ppm) for ppm in (284, 1136))
    whole, land, sea, poles = (
        after.warmth(where) - before.warmth(where)
        for where in (1, before.land, 1 - before.land, abs(before.lat) > 60)
    )
    assert 4 < whole < 9  # it has more ice to lose than Earth has
    assert land > 1.15 * sea
    assert poles > 1.3 * whole
    assert (
        0.015 < np.log(after.mean("precipitation") / before.mean("precipitation")) / whole < 0.035
    )


@pytest.mark.parametrize(
    ("start", "suns", "least", "most"),
    [
        ("warm", 0.97, 0, 50),
        ("warm", 0.86, 95, 100),
        ("frozen", 1, 95, 100),
        ("frozen", 1.35, 0, 5),
    ],
)
def test_a_snowball_takes_more_sun_to_thaw_than_to_prevent(start, suns, least, most):
    planet = climate("lopsided", start=start, solar_constant_w_m2=1361 * suns)
    assert least <= planet.report["sea_ice_percent"] <= most


def test_a_longer_year_gives_the_sea_wider_seasons():
    usual, long = (climate("sea", **keys) for keys in ({}, {"year_days": 1461}))
    swings = [np.ptp(p["temperature"][:, p.box(35, 55)].mean(axis=1)) for p in (usual, long)]
    assert 1.5 < swings[1] / swings[0] < 6


def test_slow_spin_and_thick_air_flatten_the_drop_to_the_poles():
    hours = 12, 24, 96, 384, 1536
    drops = [equator_to_pole(climate("sea", rotation_period_h=h, **STEADY)) for h in hours]
    assert (np.diff(drops) < 0).all()
    assert drops[-1] < 0.7 * drops[1]
    assert equator_to_pole(climate("sea", pressure_bar=4, **STEADY)) < 0.8 * drops[1]


def test_the_lapse_rate_follows_gravity_and_is_steeper_in_dry_air():
    usual, heavy, dry = (
        climate(relief, **STEADY, **keys).year
        for relief, keys in (
            ("sea", {}),
            ("sea", {"gravity_m_s2": 19.62, "pressure_bar": 2}),
            ("land", {}),
        )
    )
    assert heavy.lapse_rate * heavy.domain.body.gravity > 1.8 * usual.lapse_rate
    assert dry.lapse_rate > 1.2 * usual.lapse_rate


def test_a_small_dry_planet_is_about_as_warm_as_a_large_one():
    large, small = (climate("land", radius_km=km, **STEADY) for km in (6371, 1000))
    assert abs(small.warmth() - large.warmth()) < 10
    assert 0.15 < large.report["albedo"] < 0.36


def test_trappist_1e_has_open_water_and_cloud_under_its_star_and_ice_all_night():
    system = {"days": 6.1, "star": 2600, "radius_km": 5798, "gravity_m_s2": 9.12, "pressure_bar": 1}
    planet = locked(900, co2_ppm=400, **system)
    noon, night = planet.box(-15, 15, -15, 15), abs(planet.lon) > 110
    assert 227 < planet.warmth() + KELVIN < 251
    assert planet.mean("sea_ice", noon) < 0.2 < 0.95 < planet.mean("sea_ice", night)
    assert planet.mean("cloud", noon) > 0.6 > 0.3 > planet.mean("cloud", night)
    assert planet.mean("wind_east", planet.box(-20, 20, 20, 60)) < -1
    assert planet.mean("wind_east", planet.box(-20, 20, -60, -20)) > 1


def test_trappist_1e_is_mild_under_carbon_dioxide():
    system = {"days": 6.1, "star": 2600, "radius_km": 5798, "gravity_m_s2": 9.12, "pressure_bar": 1}
    assert 266 < locked(900, co2_ppm=1e6, **system).warmth() + KELVIN < 300


@pytest.mark.parametrize(
    ("sun", "bar", "coldest", "warmest"),
    [
        (400, 4.83, 173, 211),
        (500, 0.70, 176, 211),
        (600, 0.43, 186, 217),
        (800, 6.16, 216, 247),
        (900, 0.10, 211, 234),
        (900, 1.44, 225, 246),
        (1100, 0.70, 240, 267),
        (1200, 2.34, 252, 287),
        (1400, 10.0, 319, 357),
        (1500, 2.98, 314, 351),
    ],
)
def test_locked_planets_lie_among_the_3d_models(sun, bar, coldest, warmest):
    kelvin = locked(sun, pressure_bar=bar, co2_ppm=400 / bar).warmth() + KELVIN
    assert coldest - 5 < kelvin < warmest + 5


def test_snow_looks_darker_to_a_red_star():
    red, yellow = (
        climate("sea", start="frozen", solar_constant_w_m2=700, star_temperature_k=k, **STEADY)
        for k in (3000, 5772)
    )
    assert red.report["albedo"] < yellow.report["albedo"] - 0.15


@pytest.mark.parametrize("start", ["warm", "frozen"])
@pytest.mark.parametrize("keys", [STEADY, {"tidally_locked": True, "eccentricity": 0}])
def test_more_sun_never_gives_a_colder_planet(start, keys):
    suns = 500, 1150, 1300, 1450, 1700, 2100
    planets = [Climate("lopsided", start=start, solar_constant_w_m2=sun, **keys) for sun in suns]
    assert all(dim.warmth() < bright.warmth() for dim, bright in pairwise(planets))


def test_a_run_that_is_cut_short_says_so(monkeypatch):
    monkeypatch.setattr("worldgen.climate.model.DRAFT", model.DRAFT._replace(iterations=2))
    assert "did not converge" in Climate("sea", start="frozen", **STEADY).report["warning"]


def test_air_that_would_freeze_out_is_doubted():
    air = {"pressure_bar": 0.02, "co2_ppm": 1e6}
    planet = climate("land", tidally_locked=True, solar_constant_w_m2=400, eccentricity=0, **air)
    assert "CO2 would freeze" in planet.report["warning"]


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"co2_ppm": 1e6, "pressure_bar": 2}, "moist greenhouse"),
        ({"solar_constant_w_m2": 5}, "nitrogen would condense"),
        ({"solar_constant_w_m2": 2200}, "runaway greenhouse"),
    ],
)
def test_a_warning_tells_of_the_climate_that_was_reached(keys, reason):
    assert reason in climate("lopsided", **STEADY, **keys).report["warning"]


def test_a_runaway_sends_out_what_it_absorbs_and_no_more_than_its_steam_allows():
    planet = climate("lopsided", solar_constant_w_m2=2200, **STEADY)
    absorbed, longwave = planet.mean("absorbed_sunlight"), Longwave(planet.domain.body, FITTED)
    at_its_warmth, *when_cooler = longwave(np.array([planet.warmth(), 200, 500]), np.zeros(3))[0]
    assert 1200 < planet.warmth() + KELVIN < 2000
    assert planet.mean("outgoing_radiation") == pytest.approx(absorbed, abs=0.5)
    assert at_its_warmth == pytest.approx(absorbed, rel=0.05)
    assert when_cooler == pytest.approx([285, 285], abs=35)  # the Simpson-Nakajima limit
    assert planet.mean("precipitation") == planet.mean("cloud") == 0


def spread(low, high):
    return st.floats(np.log(low), np.log(high)).map(lambda x: float(np.clip(np.exp(x), low, high)))


ANY_PLANET = {
    "radius_km": spread(200, 20000),
    "gravity_m_s2": spread(1, 30),
    "axial_tilt_deg": st.floats(0, 90),
    "rotation_period_h": st.sampled_from([4, -4, 12, -24, 200, 10000]),
    "year_days": spread(1, 10000),
    "tidally_locked": st.booleans(),
    "star_temperature_k": st.floats(2500, 7500),
    "solar_constant_w_m2": st.floats(400, 2200) | spread(1, 1e6),
    "eccentricity": st.floats(0, 0.5),
    "pressure_bar": spread(1e-5, 100),
    "co2_ppm": spread(1, 1e6),
    "greenhouse_w_m2": st.floats(-60, 60),
    "ground_albedo": st.floats(0.02, 0.95),
    "haze_albedo": st.just(0) | st.floats(0, 0.9),
    "start": st.sampled_from(["warm", "frozen"]),
}
_HOT = {"solar_constant_w_m2": 2200, "eccentricity": 0.5, "greenhouse_w_m2": 60}


@settings(max_examples=10, phases=[Phase.explicit, Phase.generate])
@given(st.sampled_from(["sea", "land", "lopsided", "peaks"]), st.fixed_dictionaries(ANY_PLANET))
@example("peaks", _HOT | {"radius_km": 200, "gravity_m_s2": 30, "axial_tilt_deg": 90})
@example("land", _HOT | {"gravity_m_s2": 1, "pressure_bar": 10, "co2_ppm": 1e6})
@example("sea", {"radius_km": 20000, "rotation_period_h": 4, "solar_constant_w_m2": 400})
def test_any_allowed_planet_closes_its_budgets_or_says_that_it_did_not(relief, keys):
    planet = Climate(relief, grows_ice=True, **keys)
    limits = {"temperature": (-273, 5000), "precipitation": (0, 300_000), "cloud": (0, 1)}
    for name, (low, high) in (limits | {"wind_east": (-60, 60), "current_north": (-2, 2)}).items():
        assert low <= planet[name].min() <= planet[name].max() <= high, name
    gain = planet.mean("absorbed_sunlight") - planet.mean("outgoing_radiation")
    rain, evaporation = planet.mean("precipitation"), planet.mean("evaporation")
    closed = abs(gain) < max(1, 1e-3 * planet.mean("absorbed_sunlight"))
    closed &= evaporation == pytest.approx(rain, rel=0.021, abs=1e-6)
    assert closed or re.search("did not converge|freeze out", planet.report["warning"])
