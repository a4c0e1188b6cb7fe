"""The climates of generated worlds, and of Earth."""

from functools import cache

import numpy as np
import pytest

import worldgen
from tests.support import make_world, needs_earth, yardstick
from worldgen.climate import ClimateParams
from worldgen.core.fields.climate import KOPPEN
from worldgen.core.planet import PlanetParams
from worldgen.sphere.raster import to_raster

GROUPS = np.array([name[0] for name in KOPPEN.classes])
CHANGES = {
    "planet.radius_km": 5000,
    "planet.axial_tilt_deg": 30,
    "planet.rotation_period_h": 30,
    "planet.solar_constant_w_m2": 1400,
    "planet.eccentricity": 0.1,
    "planet.perihelion_deg": 100,
    "climate.greenhouse_w_m2": 4,
}


def test_default_worlds_are_as_dry_as_earth_and_have_every_group():
    arid = []
    for seed in range(1, 11):
        world = make_world(seed, 64)
        groups, area = GROUPS[world["koppen"]], world["cell_area"]
        assert set(groups.ravel()) == set("sABCDE")
        assert ((groups == "s") == (world["elevation"] <= 0)).all()
        arid.append(area[groups == "B"].sum() / area[groups != "s"].sum())
    assert 0.20 < np.median(arid) < 0.38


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
    np.save(file := tmp_path / "map.npy", to_raster(make_world()["elevation"], 128))

    def temperature(settings):
        return worldgen.generate(heightmap=file, resolution=32, settings=settings)["temperature"]

    usual = temperature({})
    for key, value in CHANGES.items():
        assert abs(temperature({key: value}) - usual).mean() > 0.2, key


@pytest.fixture(scope="module")
def earth_figures(tmp_path_factory):
    folder = tmp_path_factory.mktemp("earth")

    @cache
    def figures(columns):
        """For a map turned east by some half degrees, with its climate turned back."""
        np.save(folder / "earth.npy", np.roll(yardstick().earth_relief(), 3 * columns, axis=1))
        world = worldgen.generate(heightmap=folder / "earth.npy")
        if not columns:
            worldgen.export_world(world, folder / "earth.nc", "netcdf", width=720)
            return yardstick().climate_figures(folder / "earth.nc")
        koppen = np.roll(to_raster(world["koppen"], 720, nearest=True), -columns, axis=1)
        return yardstick().koppen_figures(np.array(KOPPEN.classes)[koppen])

    return figures


@needs_earth
def test_earth_gets_its_own_climate(earth_figures):
    assert yardstick().report_climate(earth_figures(0))
    assert earth_figures(0)["Köppen, exact class, %"] > 62


@needs_earth
@pytest.mark.parametrize("degrees", [17, 45, 250])
def test_earth_scores_as_well_at_any_longitude(earth_figures, degrees):
    usual, turned = (earth_figures(2 * turn)["Köppen, exact class, %"] for turn in (0, degrees))
    assert turned == pytest.approx(usual, abs=2)
