"""What any textbook says of a planet's climate, on invented planets."""

import sys

import numpy as np
import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from tests.climate.planets import COARSE_LAT, JANUARY, JULY, LAT, LON, Climate, box, climate
from worldgen.climate.downscaling import Downscaling
from worldgen.climate.numerics.cells import climate_cells
from worldgen.climate.refine import MONTHLY
from worldgen.climate.snow import ice_sheet


def imbalance(planet):
    rain, evaporation = (climate_cells().mean(part) for part in planet.year.moisture[1:3])
    return (abs(evaporation - rain) / np.maximum(rain, 0.1)).max()


@pytest.mark.parametrize("relief", ["sea", "continent", "ridge", "lopsided"])
def test_as_much_water_falls_as_evaporates(relief):
    assert imbalance(climate(relief)) < 0.02


def test_more_passes_would_change_little(monkeypatch):
    usual = climate("lopsided")
    seasons = sys.modules["worldgen.climate.seasons"]
    monkeypatch.setattr(seasons, "_PASSES", seasons._PASSES + seasons._PASSES[-1:] * 6)
    longer = Climate("lopsided")
    assert np.sqrt(np.mean((longer["temperature"] - usual["temperature"]) ** 2)) < 0.5
    assert np.log((longer["precipitation"] + 15) / (usual["precipitation"] + 15)).std() < 0.1


def test_a_dimmer_sun_grows_ice():
    planets = [climate("lopsided", solar_constant_w_m2=sun) for sun in (1450, 1361, 1320, 1000)]
    sea_ice = [planet.refined("sea_ice").mean() for planet in planets]
    sheets = [
        ice_sheet(p.refined("temperature"), p.refined("precipitation"), Downscaling())[
            p.elevation > 0
        ].mean()
        for p in planets[:3]
    ]
    assert (np.diff(sea_ice) > 0.005).all()
    assert (np.diff(sheets) > 0).all()
    assert planets[-1].mean("sea_ice") > 0.99


def test_doubled_carbon_dioxide_warms_as_much_as_on_earth():
    before, after = climate("lopsided"), climate("lopsided", greenhouse=3.7)
    warming = after.mean("temperature") - before.mean("temperature")
    assert 1.5 < warming < 4.5
    assert (
        0.01 < np.log(after.mean("precipitation") / before.mean("precipitation")) / warming < 0.05
    )


def test_a_planet_on_its_side_is_warmest_at_the_poles():
    temperature = climate("sea", axial_tilt_deg=80)["temperature"].mean(axis=0)
    assert temperature[box(70, 90)].mean() > temperature[box(-10, 10)].mean() + 3


def test_trades_and_westerlies_blow_on_each_side_of_the_equator():
    sea = climate("sea")
    east, north, rain = (sea[k].mean(axis=0) for k in ("wind_east", "wind_north", "precipitation"))
    for side in (1, -1):
        trades, horse, westerlies = (abs(side * COARSE_LAT - lat) < 3 for lat in (15, 27, 50))
        assert east[trades].mean() < -3 < 3 < east[westerlies].mean()
        assert side * north[trades].mean() < -0.5
        assert rain[horse].mean() < min(rain[box(-6, 6)].mean() / 1.5, rain[westerlies].mean())


def test_slow_spin_widens_the_trades_and_warms_the_poles():
    planets = [climate("sea", rotation_period_h=hours) for hours in (10, 23.934, 100)]
    edges = [COARSE_LAT[box(5, 90) & (p["wind_east"].mean(axis=0) > 1)].min() for p in planets]
    contrasts = [np.ptp(planet["temperature"].mean(axis=0)) for planet in planets]
    assert (np.diff(edges) > 5).all()
    assert (np.diff(contrasts) < -5).all()


def test_land_has_wider_and_earlier_seasons_than_sea():
    temperature = climate("continent")["temperature"]
    land, sea = (temperature[:, box(45, 55, *span)].mean(axis=1) for span in ((0, 30), (-120, -70)))
    assert np.ptp(land) > 2 * np.ptp(sea)
    assert JULY - 1 <= land.argmax() <= JULY < sea.argmax()


def test_the_rain_belt_follows_the_sun_and_makes_a_monsoon():
    planet = climate("continent")
    for summer, winter, place in ((JULY, JANUARY, (8, 18)), (JANUARY, JULY, (-18, -8))):
        rain = planet["precipitation"][:, box(*place, -30, 35)].mean(axis=1)
        assert rain[summer] > 4 * rain[winter]
    onshore = planet["wind_north"][:, box(15, 30, 32, 45)].mean(axis=1)
    assert onshore[JULY] > 0 > onshore[JANUARY]


def test_subtropical_west_coasts_are_dry_and_beyond_them_rain_comes_in_winter():
    rain = climate("continent")["precipitation"]
    assert rain[:, box(20, 30, -40, -30)].mean() < rain[:, box(20, 30, 30, 40)].mean() / 2
    mediterranean = rain[:, box(33, 39, -40, -34)].mean(axis=1)
    assert mediterranean[JANUARY] > 1.5 * mediterranean[JULY]


def test_gyres_run_poleward_in_the_west_of_a_sea_and_leave_its_east_cold():
    planet = climate("continent")
    north, sea = planet["current_north"].mean(axis=0), planet.year.heat.sea.mean(axis=0)
    west, east = box(25, 35, 39, 43), box(25, 35, -52, -41)
    assert north[west].mean() > 3 * -north[east].mean() > 0
    assert sea[west].mean() > sea[east].mean() + 1


@pytest.mark.parametrize("spin", [1, -1])
def test_a_range_in_the_westerlies_casts_a_rain_shadow(spin):
    rain = climate("ridge", rotation_period_h=23.934 * spin).refined("precipitation").sum(axis=0)
    windward, lee = (rain[(abs(LAT - 48) < 4) & (abs(spin * LON - x) < 1)].mean() for x in (-2, 4))
    assert windward > 2 * lee


def test_a_planet_without_sea_is_a_desert():
    assert climate("land").mean("precipitation") < 2


@settings(max_examples=10, phases=[Phase.explicit, Phase.generate])
@given(
    relief=st.sampled_from(["sea", "land", "lopsided", "peaks"]),
    radius=st.sampled_from([1000, 3400, 6371, 20000]),
    tilt=st.floats(0, 90),
    day=st.sampled_from([4, -4, 12, -24, 200, 10000]),
    sun=st.floats(400, 2200),
    eccentricity=st.floats(0, 0.5),
    greenhouse=st.floats(-60, 60),
)
@example("peaks", 1000, 90, 10000, 2200, 0.5, 60)
@example("land", 20000, 90, 4, 2200, 0.5, 60)
@example("sea", 20000, 0, 4, 400, 0, -60)
@example("peaks", 6371, 18, 10000, 995, 0.485, 0)
@example("lopsided", 1000, 23, 24, 1361, 0, 0)
def test_any_allowed_planet_has_a_finite_climate(
    relief, radius, tilt, day, sun, eccentricity, greenhouse
):
    orbit = {"axial_tilt_deg": tilt, "solar_constant_w_m2": sun, "eccentricity": eccentricity}
    planet = Climate(relief, greenhouse, radius_km=radius, rotation_period_h=day, **orbit)
    limits = {"temperature": (-273, 1000), "precipitation": (0, 300_000), "wind": (-50, 50)}
    for name in MONTHLY:
        low, high = (limits | {"current": (-5, 5)}).get(name.split("_")[0], (0, 1))
        values = planet.refined(name)
        assert low <= values.min() <= values.max() <= high + 1e-6, name
    assert imbalance(planet) < 0.02
