"""What any textbook says of a planet's climate, on invented planets."""

import numpy as np
import pytest

from tests.climate.planets import JANUARY, JULY, LAT, LON, climate, fine
from worldgen.climate.constants import FITTED
from worldgen.climate.energy.longwave import Longwave
from worldgen.climate.model import ClimateModel, Tolerance
from worldgen.climate.surface.plastic_ice import plastic_thickness
from worldgen.sphere.grid import Grid


def box(*bounds):
    return fine("continent").box(*bounds)


@pytest.mark.parametrize("relief", ["sea", "continent", "ridge", "lopsided"])
def test_energy_and_water_are_conserved(relief):
    planet = fine(relief)
    assert planet.mean("absorbed_sunlight") == pytest.approx(
        planet.mean("outgoing_radiation"), abs=0.3
    )
    assert planet.mean("evaporation") == pytest.approx(planet.mean("precipitation"), rel=0.005)


def test_more_iterations_would_change_little_and_close_the_energy_budget():
    # Under Earth's sun this planet's polar snow is at the point of melting away in summer.
    planet = fine("lopsided", solar_constant_w_m2=1380)
    model = ClimateModel(planet.domain, FITTED, Longwave(planet.body, FITTED))
    usual, longer = planet.year, model.solve(planet.year.state, Tolerance(0.005, 1, 1, 40))
    assert longer.converged
    assert abs(longer.energy_residual) < 0.02
    assert np.sqrt(np.mean((longer.state.air - usual.state.air) ** 2)) < 0.5
    assert np.log((longer.moisture.rain + 0.5) / (usual.moisture.rain + 0.5)).std() < 0.1


def test_a_dimmer_sun_grows_ice():
    planets = [climate("lopsided", solar_constant_w_m2=sun) for sun in (1450, 1361, 1320)]
    assert (np.diff([planet.report["sea_ice_percent"] for planet in planets]) > 0.5).all()
    sheets = [p.year.domain.mean(p.land * p.year.state.ice_sheet) for p in planets]
    assert (np.diff(sheets) > 0).all()


def test_a_planet_on_its_side_is_warmest_at_the_poles():
    planet = climate("sea", axial_tilt_deg=80)
    assert planet.warmth(planet.box(70, 90)) > planet.warmth(planet.box(-10, 10)) + 3


def test_trades_and_westerlies_blow_on_each_side_of_the_equator():
    sea = fine("sea")
    east, north, rain = (sea[k].mean(axis=0) for k in ("wind_east", "wind_north", "precipitation"))
    for side in (1, -1):
        trades, horse, westerlies = (abs(side * sea.lat - lat) < 3 for lat in (15, 27, 50))
        assert east[trades].mean() < -3 < 3 < east[westerlies].mean()
        assert side * north[trades].mean() < -0.5
        assert rain[horse].mean() < min(rain[sea.box(-6, 6)].mean() / 1.5, rain[westerlies].mean())


def test_slow_spin_widens_the_trades_and_warms_the_poles():
    planets = [climate("sea", rotation_period_h=hours) for hours in (10, 23.934, 100)]
    edges = [p.lat[p.box(5, 90) & (p["wind_east"].mean(axis=0) > 1)].min() for p in planets]
    contrasts = [np.ptp(planet["temperature"].mean(axis=0)) for planet in planets]
    assert (np.diff(edges) > 5).all()
    assert (np.diff(contrasts) < -5).all()
    westerlies = [planet["wind_east"].mean(axis=0).max() for planet in planets]
    assert westerlies[2] < 0.7 * westerlies[1]


def test_land_has_wider_and_earlier_seasons_than_sea():
    temperature = fine("continent")["temperature"]
    land, sea = (temperature[:, box(45, 55, *span)].mean(axis=1) for span in ((0, 30), (-120, -70)))
    assert np.ptp(land) > 2 * np.ptp(sea)
    assert JULY - 1 <= land.argmax() <= JULY < sea.argmax()


def test_the_rain_belt_follows_the_sun_and_makes_a_monsoon():
    planet = fine("continent")
    for summer, winter, place in ((JULY, JANUARY, (8, 18)), (JANUARY, JULY, (-18, -8))):
        rain = planet["precipitation"][:, box(*place, -30, 35)].mean(axis=1)
        assert rain[summer] > 4 * rain[winter]
    onshore = planet["wind_north"][:, box(15, 30, 32, 45)].mean(axis=1)
    assert onshore[JULY] > 0 > onshore[JANUARY]


def test_subtropical_west_coasts_are_dry_and_beyond_them_rain_comes_in_winter():
    rain = fine("continent")["precipitation"]
    assert rain[:, box(20, 30, -40, -30)].mean() < rain[:, box(20, 30, 30, 40)].mean() / 2
    mediterranean = rain[:, box(33, 39, -40, -34)].mean(axis=1)
    assert mediterranean[JANUARY] > 1.5 * mediterranean[JULY]


def test_gyres_run_poleward_in_the_west_of_a_sea_and_leave_its_east_cold():
    planet = fine("continent")
    north, sea = planet["current_north"].mean(axis=0), planet.year.state.sea.mean(axis=0)
    west, east = box(25, 35, 39, 43), box(25, 35, -52, -41)
    assert north[west].mean() > 3 * -north[east].mean() > 0
    assert north[west].max() > 0.2
    zonal = planet.year.domain.rings.spread(planet.year.domain.rings.zonal_mean(sea))
    assert (sea - zonal)[west].mean() > (sea - zonal)[east].mean()


@pytest.mark.parametrize(("spin", "turn"), [(1, {}), (-1, {"rotation_period_h": -23.934})])
def test_a_range_in_the_westerlies_casts_a_rain_shadow(spin, turn):
    rain = fine("ridge", **turn).refined("precipitation").sum(axis=0)
    windward, lee = (rain[(abs(LAT - 48) < 4) & (abs(spin * LON - x) < 1)].mean() for x in (-2, 4))
    assert windward > 2 * lee


def test_a_planet_without_sea_has_no_rain_and_no_snow():
    planet = climate("land", solar_constant_w_m2=900)
    assert planet.warmth() < -20
    assert planet.mean("precipitation") == 0
    assert planet.report["albedo"] < 0.36


@pytest.mark.parametrize("gravity", [9.81, 25])
def test_a_round_sheet_on_flat_ground_has_nyes_parabola(gravity):
    grid = Grid(96)
    inland_km = 6371 * (0.2 - np.arccos(grid.points[2].ravel()))
    cover = (inland_km > 0).astype(np.float32)
    thickness = plastic_thickness(grid, cover, 0 * cover, 6371, gravity)
    inside = inland_km > 500
    expected = np.sqrt(2 * 55 / (917 * gravity) * inland_km[inside])
    assert thickness[inside] == pytest.approx(expected, rel=0.1)
    assert not thickness[inland_km < 0].any()
