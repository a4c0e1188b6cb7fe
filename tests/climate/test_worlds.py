"""The climates of generated worlds."""

import json
import warnings
from unittest.mock import Mock

import numpy as np
import pytest

import worldgen
from tests.support import make_world
from worldgen.climate import ClimateParams
from worldgen.climate.seasons import draft_seasons, seasons
from worldgen.core.errors import WorldgenWarning
from worldgen.core.fields.climate import KOPPEN
from worldgen.core.fields.water import BIOME
from worldgen.core.planet import PlanetParams
from worldgen.raster import frames

GROUPS = np.array([name[0] for name in KOPPEN.classes])
CHANGES = {
    "planet.radius_km": 5000,
    "planet.axial_tilt_deg": 30,
    "planet.rotation_period_h": 30,
    "planet.solar_constant_w_m2": 1400,
    "planet.eccentricity": 0.1,
    "planet.perihelion_deg": 100,
    "planet.gravity_m_s2": 12,
    "planet.year_days": 700,
    "planet.tidally_locked": True,
    "planet.star_temperature_k": 4500,
    "climate.pressure_bar": 1.5,
    "climate.co2_ppm": 700,
    "climate.start": "frozen",
    "climate.greenhouse_w_m2": 4,
    "climate.ground_albedo": 0.35,
    "climate.haze_albedo": 0.05,
}


def test_default_worlds_are_as_dry_and_icy_as_earth_and_have_every_group():
    arid, polar = [], []
    for seed in range(1, 11):
        world = make_world(seed, 64)
        groups, area = GROUPS[world["koppen"]], world["cell_area"]
        assert set(groups.ravel()) == set("sABCDE")
        assert ((groups == "s") == (world["elevation"] <= 0)).all()
        arid.append(area[groups == "B"].sum() / area[groups != "s"].sum())
        far = (groups != "s") & (abs(world["lat"]) > 75)
        polar.append([(area * world["ice_sheet"])[far].sum(), area[far].sum()])
    assert 0.20 < np.median(arid) < 0.38
    icy, land = np.sum(polar, axis=0)
    assert icy > 0.7 * land


def test_resolution_does_not_move_the_climates():
    coarse, fine = (worldgen.generate(seed=2, resolution=n)["koppen"] for n in (128, 512))
    coarse = np.kron(coarse, np.ones((4, 4), np.uint8))
    land = (coarse > 0) & (fine > 0)
    assert np.mean(GROUPS[coarse[land]] == GROUPS[fine[land]]) > 0.9


def test_the_yearly_fields_sum_up_the_months(world):
    temperature, rain = world["temperature"], world["precipitation"]
    assert abs(world["annual_temperature"] - temperature.mean(axis=0)).max() < 0.04
    assert abs(world["summer_temperature"] - temperature.max(axis=0)).max() < 0.04
    assert abs(world["winter_temperature"] - temperature.min(axis=0)).max() < 0.04
    assert abs(world["annual_precipitation"] - rain.sum(axis=0)).max() < 0.51


def test_every_key_changes_the_climate_of_a_fixed_map(tmp_path):
    sections = {"planet": PlanetParams, "climate": ClimateParams}
    assert set(CHANGES) == {
        f"{s}.{key}" for s, keys in sections.items() for key in keys.model_fields
    }
    np.save(file := tmp_path / "map.npy", frames.planet(128).sample(make_world()["elevation"]))

    def temperature(settings):
        return worldgen.generate(heightmap=file, resolution=16, settings=settings)["temperature"]

    # A year without seasons is far quicker, and does for the keys that don't act through them.
    steady = {"planet.axial_tilt_deg": 0, "planet.eccentricity": 0}
    seasonal = ("planet.perihelion_deg", "planet.year_days")
    for base, keys in (({}, seasonal), (steady, CHANGES.keys() - seasonal)):
        usual = temperature(base)
        for key in keys:
            assert abs(temperature(base | {key: CHANGES[key]}) - usual).mean() > 0.2, key


def mean(world, name, where=True):
    return np.average(world.field(name), weights=world["cell_area"] * where)


def test_the_stored_residuals_and_figures_are_those_of_the_fields(world):
    told = json.loads(world["gazetteer"].tobytes())
    figures, absorbed = told["statistics"], mean(world, "absorbed_sunlight")
    gain = absorbed - mean(world, "outgoing_radiation")
    assert not told["warning"]
    assert gain == pytest.approx(figures["energy_residual_w_m2"], abs=0.1)
    assert figures["albedo"] == pytest.approx(1 - absorbed / (1361 / 4), abs=0.002)
    assert 12 * mean(world, "evaporation") == pytest.approx(
        figures["global_precipitation_mm"], 0.01
    )
    assert mean(world, "evaporation") == pytest.approx(mean(world, "precipitation"), rel=0.02)
    sea_ice = 100 * mean(world, "sea_ice", world["elevation"] <= 0)
    assert figures["sea_ice_percent"] == pytest.approx(sea_ice, abs=0.5)


def test_an_ice_age_has_thick_sheets_on_unchanged_ground_and_they_are_cold():
    world = make_world(1, 48, "ice_age")
    ice, land = world["ice_thickness"], world["elevation"] > 0
    assert 2000 < ice.max() <= 5000
    assert not ice[~land].any()
    assert (ice[world["ice_sheet"] > 0.5] > 0).all()
    assert (world["snow"][:, ice > 100] == 1).all()
    assert world["summer_temperature"][ice > 1500].max() < 0


def test_an_imported_map_includes_its_ice(tmp_path):
    np.save(
        file := tmp_path / "map.npy",
        np.where(abs(np.mgrid[:32, :64][0] - 15.5) > 12, 2500, -4000) + np.arange(64),
    )
    world = worldgen.generate(heightmap=file, resolution=16)
    assert world["ice_sheet"].max() == 1
    assert not world["ice_thickness"].any()


def test_nothing_grows_in_the_night_of_a_locked_planet_however_mild():
    settings = {"climate.pressure_bar": 3, "planet.solar_constant_w_m2": 1450}
    world = worldgen.generate("locked", seed=1, resolution=32, settings=settings)
    sun = np.cos(np.radians(world["lat"])) * np.cos(np.radians(world["lon"]))
    night, day = ((world["elevation"] > 0) & side for side in (sun < -0.2, sun > 0.5))
    assert world["annual_temperature"][night].max() > 10
    assert not world["vegetation"][night].any()
    assert not any("forest" in BIOME.classes[biome] for biome in np.unique(world["biome"][night]))
    assert world["vegetation"][day].max() > 0.7


def test_a_locked_planet_is_photographed_under_its_own_star():
    world = make_world(1, 32, "locked")
    day, night = (
        np.mean(worldgen.render_globe(world, lat=0, lon=lon, size=48)) for lon in (0, 180)
    )
    assert day > 1.5 * night  # in even light the night's ice would outshine the day's sea


def test_a_runaway_warns_once_and_says_so_in_info_and_in_a_batch(cli, inline, tmp_path):
    hot = "--resolution", 16, "--no-images", "--set", "planet.solar_constant_w_m2=1900"
    hot += "--set", "planet.axial_tilt_deg=0", "--set", "planet.eccentricity=0"
    made = cli("generate", "--seed", 1, *hot, "-o", tmp_path)
    assert (made.status, made.err.count("runaway greenhouse")) == (0, 1)
    assert "runaway greenhouse" in cli("info", tmp_path / "world.h5").out

    vary = {"planet.solar_constant_w_m2": [1361, 1900]}
    with pytest.warns(WorldgenWarning, match="climate of 1 of the worlds") as caught:
        table = worldgen.run_batch(
            tmp_path / "world.h5", output=tmp_path / "batch", vary=vary, images=False
        )
    assert len(caught) == 1
    assert ["runaway" in warning for warning in table["warning"]] == [False, True]
    assert table["sea_ice_percent"][0] > table["sea_ice_percent"][1] == 0


def test_a_small_moon_is_built_with_one_warning():
    settings = {"planet.radius_km": 200, "planet.gravity_m_s2": 1}
    with warnings.catch_warnings(record=True, action="always") as caught:
        worldgen.generate(seed=1, resolution=16, settings=settings)
    (message,) = (str(each.message) for each in caught)
    assert "radius_km is 200" in message
    assert "gravity_m_s2 is 1," in message


def test_a_draft_is_close_to_the_climate_that_it_previews():
    world = make_world(1, 64)
    draft = draft_seasons(PlanetParams(), ClimateParams(), Mock(file=None), world["elevation"])
    assert {field.name for field in seasons.writes} == set(draft)
    assert not json.loads(draft["climate_report"].tobytes())["warning"]
    assert abs(draft["coarse_temperature"] - world["coarse_temperature"]).mean() < 1.5
    rain = draft["coarse_precipitation"].ravel(), world["coarse_precipitation"].ravel()
    assert np.corrcoef(rain)[0, 1] > 0.9
