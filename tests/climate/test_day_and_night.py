"""The length of the day, from a fast spin to a locked planet, and from no air to Venus."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy.linalg import solve_banded

import worldgen
from tests.climate.planets import LAT, Climate, climate
from worldgen.climate.body import KELVIN, STEFAN_BOLTZMANN
from worldgen.climate.constants import FITTED
from worldgen.climate.downscaling import Downscaling
from worldgen.climate.energy.clouds import thinning
from worldgen.climate.surface.frost import latent_heating
from worldgen.climate.surface.snow import ice_sheet
from worldgen.core.planet import PlanetParams

STEADY = {"axial_tilt_deg": 0, "eccentricity": 0}
MOON = {"rotation_period_h": 655.72, "pressure_bar": 0, "ground_albedo": 0.12, **STEADY}
MARS = {
    "radius_km": 3390,
    "gravity_m_s2": 3.71,
    "axial_tilt_deg": 25.19,
    "rotation_period_h": 24.62,
    "year_days": 687,
    "solar_constant_w_m2": 586,
    "eccentricity": 0.0934,
    "pressure_bar": 0.006,
    "co2_ppm": 950_000,
}
VENUS = {
    "gravity_m_s2": 8.87,
    "rotation_period_h": -5832.5,
    "year_days": 224.7,
    "solar_constant_w_m2": 2601,
    "pressure_bar": 92,
    "co2_ppm": 965_000,
    "haze_albedo": 0.7,
}
EYEBALL = {"year_days": 15, "star_temperature_k": 3000, "solar_constant_w_m2": 1200, **STEADY}


def extremes(planet, where):
    """The day's warmest and coldest on land, in K."""
    mean = planet.mean("temperature", where) + KELVIN
    return mean + planet.mean("day_warming", where), mean - planet.mean("night_cooling", where)


@pytest.mark.parametrize(
    ("turn_h", "year_days", "day_h"),
    [(23.934, 365.256, 24), (1407.6, 87.969, 4222.6), (-5832.5, 224.7, 2802), (360, 15, np.inf)],
    ids=["Earth", "Mercury", "Venus", "in step"],
)
def test_the_solar_day(turn_h, year_days, day_h):
    planet = PlanetParams(rotation_period_h=turn_h, year_days=year_days)
    assert planet.solar_day_h == pytest.approx(day_h, rel=1e-3)


def test_a_spin_equal_to_the_year_is_a_locked_planet():
    locked = climate("lopsided", tidally_locked=True, **EYEBALL)
    in_step = climate("lopsided", rotation_period_h=360, **EYEBALL)
    for name in ("temperature", "precipitation", "wind_east"):
        assert np.array_equal(in_step[name], locked[name])
    assert not locked["day_warming"].any()


@settings(max_examples=12)
@given(
    st.sampled_from(["sea", "lopsided", "land"]),
    st.sampled_from([(365.256, 5772, 1400), (60, 4000, 1300), (15, 3000, 1200)]),
    st.floats(0, 12),
)
@example("sea", (15, 3000, 1200), 7.2)
@example("lopsided", (365.256, 5772, 1400), 3)
def test_neighbouring_spins_have_neighbouring_climates(relief, orbit, log_days):
    """The solar day runs from 1 day to 400 years, and neighbours differ by a tenth."""
    year, star, sun = orbit
    keys = {"year_days": year, "star_temperature_k": star, "solar_constant_w_m2": sun, **STEADY}
    one, other = (
        Climate(relief, rotation_period_h=24 / (1 / days + 1 / year), **keys)
        for days in np.exp(log_days) * np.array([1, 1.1])
    )
    tipped = abs(one.report["sea_ice_percent"] - other.report["sea_ice_percent"]) > 30
    assert tipped or abs(one.warmth() - other.warmth()) < 3


def test_a_slow_planet_shields_itself_with_cloud_as_its_sun_brightens():
    dim, bright = (
        climate("lopsided", rotation_period_h=1532, solar_constant_w_m2=sun, **STEADY)
        for sun in (1361, 2041)
    )
    assert bright.report["albedo"] > dim.report["albedo"] + 0.1
    assert dim.warmth() < bright.warmth() < 35
    assert not bright.report["warning"]


def test_a_locked_planet_darkens_as_it_grows_hot():
    """ExoCAM's TRAPPIST-1e has an albedo of 0.27 at 241 K, and of 0.08 at 334 K."""
    system = {"year_days": 6.1, "star_temperature_k": 2600, "solar_constant_w_m2": 900, **STEADY}
    mild, hot = (
        climate("sea", tidally_locked=True, **system, **air)
        for air in ({}, {"pressure_bar": 2, "co2_ppm": 1e6})
    )
    assert hot.warmth() > 45
    assert hot.report["albedo"] < 0.18 < 0.22 < mild.report["albedo"]
    assert thinning(hot.domain, FITTED, hot.year.state) > 0.3
    assert thinning(mild.domain, FITTED, mild.year.state) == 0


def test_a_lasting_night_has_cold_traps_off_the_equator_and_snow_falls_in_them():
    planet = climate("sea", tidally_locked=True, **EYEBALL)
    night = abs(planet.lon) > 110
    air, snow = planet["temperature"][0, night], planet["precipitation"][0, night]
    assert np.ptp(air) > 15
    assert abs(planet.lat[night][air.argmin()]) > 20
    assert snow[air.argmin()] > 2 * snow[air.argmax()] > 0


def test_a_locked_planet_has_ice_sheets_only_where_snow_falls():
    world = worldgen.generate("locked", seed=1, resolution=32)
    icy = world["ice_sheet"] > 0.5
    assert icy.any()
    assert world["annual_precipitation"][icy].min() > 2


def test_the_daily_range_widens_with_dry_ground_thin_air_and_a_long_day():
    def on_equator(relief, **keys):
        planet = climate(relief, **STEADY, **keys)
        return np.subtract(*extremes(planet, planet.box(-10, 10) * planet.land))

    assert 5 < on_equator("lopsided") < on_equator("land") < 22
    assert on_equator("land", pressure_bar=0.1) > 2 * on_equator("land")
    assert on_equator("land", rotation_period_h=720) > 2 * on_equator("land")


def conducting_ground(absorbed, inertia, day_s, layers=40, steps=400):
    """K through a day on the equator, by stepping the heat equation in layers of ground."""
    width = 5 / layers  # in depths of sqrt(diffusivity / frequency)
    frequency, sun = 2 * np.pi / day_s, np.maximum(np.cos(2 * np.pi * np.arange(steps) / steps), 0)
    mixing, heating = (
        2 * np.pi / steps / width**2,
        2 * np.pi / steps / width / inertia / frequency**0.5,
    )
    bands = np.outer([-mixing, 1 + 2 * mixing, -mixing], np.ones(layers))
    bands[1, [0, -1]] = 1 + mixing
    ground, surface = np.full(layers, 220.0), np.empty(steps)
    for _ in range(8):
        for step in range(steps):
            emitted, matrix = STEFAN_BOLTZMANN * ground[0] ** 4, bands.copy()
            matrix[1, 0] += heating * 4 * emitted / ground[0]
            ground[0] += heating * (absorbed * sun[step] + 3 * emitted)
            ground = solve_banded((1, 1), matrix, ground, check_finite=False)
            surface[step] = ground[0]
    return surface


def test_the_moons_day_is_that_of_a_conducting_ground():
    moon = climate("land", **MOON)
    equator = moon.box(-4, 4)
    high, low = extremes(moon, equator)
    surface = conducting_ground(0.88 * 1361, moon.body.thermal_inertia, 29.53 * 86400)
    assert high == pytest.approx(surface.max(), abs=5)
    assert low == pytest.approx(surface.min(), abs=12)
    assert moon.warmth(equator) + KELVIN == pytest.approx(surface.mean(), abs=10)
    assert (370 < high < 400, 80 < low < 115) == (True, True)


def test_airless_ground_under_a_standing_sun_is_in_radiative_balance():
    keys = {"solar_constant_w_m2": 600_000, "pressure_bar": 0, "ground_albedo": 0.1}
    planet = climate("land", tidally_locked=True, eccentricity=0, **keys)
    overhead = np.cos(np.radians(planet.lat)) * np.cos(np.radians(planet.lon))
    expected = (0.9 * 600_000 * overhead[overhead > 0.01] / STEFAN_BOLTZMANN) ** 0.25
    assert planet["temperature"][0, overhead > 0.01] + KELVIN == pytest.approx(expected, rel=1e-4)
    assert planet["temperature"][0, overhead < 0].max() + KELVIN < 30


@pytest.mark.parametrize(("sun", "is_frozen"), [(50, True), (1361, False)])
def test_an_airless_world_has_no_weather_and_its_seas_are_ice_or_gone(sun, is_frozen):
    keys = {"climate.pressure_bar": 0, "planet.solar_constant_w_m2": sun}
    world = worldgen.generate(seed=1, resolution=16, settings=keys)
    weather = "wind_east", "wind_north", "cloud", "precipitation", "snow", "ice_sheet"
    for name in (*weather, "discharge", "lake_depth", "vegetation"):
        assert not world[name].any(), name
    assert (world.field("sea_ice")[world["elevation"] <= 0] == is_frozen).all()


def test_the_thinnest_air_is_almost_none():
    none, trace = (climate("land", pressure_bar=bar, **STEADY) for bar in (0.9e-4, 1e-4))
    assert trace.warmth() == pytest.approx(none.warmth(), abs=3)


def test_mars_has_wide_days_and_frost_on_its_winter_pole():
    mars = climate("land", **MARS)
    assert -75 < mars.warmth() < -53
    assert 50 < np.subtract(*extremes(mars, mars.box(-10, 10))) < 110
    assert not mars.report["warning"]
    frost, lowest = mars.refined("snow"), mars.refined("temperature_low")
    assert lowest.min() + KELVIN == pytest.approx(148, abs=1)
    assert frost[6][LAT < -70].min() > 0.8
    assert frost[0][LAT < -70].max() < 0.01
    assert frost[:, abs(LAT) < 40].max() < 0.01


@given(st.lists(st.floats(-50, 30), min_size=12, max_size=12))
def test_frost_takes_back_no_more_heat_than_it_gave(wanted):
    heating = latent_heating(np.array(wanted)[:, None])[:, 0]
    assert (heating >= wanted).all()
    assert heating.sum() == pytest.approx(max(sum(wanted), 0), abs=1e-6) or sum(wanted) > 0


def test_venus_is_as_hot_by_night_as_by_day():
    venus = climate("land", **VENUS, **STEADY)
    assert 690 < venus.warmth() + KELVIN < 780
    assert venus.report["albedo"] == pytest.approx(0.76, abs=0.04)
    assert np.subtract(*extremes(venus, venus.box(-10, 10))) < 3
    assert not venus.report["warning"]


def test_warm_afternoons_melt_snow_that_the_mean_would_keep():
    temperature, rain = np.full((12, 2), -8.0), np.full((12, 2), 30.0)
    assert ice_sheet(temperature, rain, Downscaling(), np.array([8, 50])).tolist() == [1, 0]


def test_highs_and_lows_lie_on_each_side_of_the_mean(world):
    high, mean, low = (world[f"temperature{end}"] for end in ("_high", "", "_low"))
    assert (high >= mean).all()
    assert (mean >= low).all()
    assert abs((high - low).mean(axis=0) - world["daily_range"]).max() < 0.13
