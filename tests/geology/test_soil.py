"""Soils: textbook sites, and Earth. Run with -s to see Earth's figures."""

import h5py
import numpy as np
import pytest

import worldgen
from tests.geology.test_rock import KINDS, shares_of_kinds
from tests.support import EARTH, needs_earth
from tools.calibrate.observed import earth_heights
from worldgen.core.fields.geology import ROCK, SOIL
from worldgen.core.fields.water import BIOME
from worldgen.geology.soil import Site, classify_soil


@pytest.mark.parametrize(
    ("expected", "rock", "mean_c", "summer_c", "humidity", "others"),
    [
        ("gelisol", "shale", -12, 9, 1.4, {}),
        ("histosol", "alluvium", -3, 16, 1.3, {"wetness": 0.8}),
        ("spodosol", "granite", 2, 16, 1.4, {}),
        ("andisol", "andesite", 12, 23, 1.8, {"ash": True}),
        ("oxisol", "gneiss", 25, 26, 1.3, {}),
        ("vertisol", "basalt", 27, 33, 0.48, {}),
        ("aridisol", "limestone", 21, 33, 0.1, {}),
        ("ultisol", "schist", 17, 27, 1.2, {}),
        ("mollisol", "shale", 6, 21, 0.65, {}),
        ("alfisol", "gneiss", 26, 30, 0.55, {}),
        ("inceptisol", "folded_beds", 8, 18, 1.2, {"ruggedness_m": 300}),
        ("entisol", "sand", 25, 35, 0.02, {"shifting": True}),
        ("none", "basalt", -60, -30, 0, {"thaws": False}),
        ("none", "shale", 10, 20, 1, {"biome": BIOME.classes.index("lake")}),
    ],
)
def test_textbook_sites(expected, rock, mean_c, summer_c, humidity, others):
    climate = BIOME.classes.index("grassland"), mean_c, summer_c, humidity
    site = Site(ROCK.classes.index(rock), *climate, 400, 30, 0, True, False, False)._replace(
        **others
    )
    assert SOIL.classes[classify_soil(Site(*map(np.atleast_1d, site)))[0]] == expected


def test_no_soil_lies_under_the_sea_or_an_ice_sheet(world):
    assert not world["soil"][(world["elevation"] <= 0) | (world["ice_sheet"] > 0.9)].any()
    assert len(np.unique(world["soil"])) >= 11


@needs_earth
def test_earth_has_its_own_soils_sand_seas_and_shares_of_rock(tmp_path):
    np.save(tmp_path / "relief.npy", earth_heights(EARTH))
    earth = worldgen.generate(heightmap=tmp_path / "relief.npy", seed=1)
    with h5py.File(EARTH / "earth_ground_cover.nc") as file:
        survey = {name: file[name][...] for name in file}
    lat, lon = np.meshgrid(survey["lat"], survey["lon"], indexing="ij")

    def per_cent(holds, where):
        return 100 * np.average(holds[where], weights=np.cos(np.radians(lat[where])))

    real = survey["soil_order_approx"]
    right = earth.sample("soil", lat, lon) == real
    scored = (survey["land_percent"] > 50) & (real > 0) & (real < SOIL.classes.index("entisol"))
    tuned = np.where(lon > -20, (lat > -36) & ((lat > -10) | (lon < 110)), lat > 12)
    sand = earth.sample("rock", lat, lon) == ROCK.classes.index("sand")
    desert = np.char.startswith(np.array(earth.classes("koppen")), "BW")
    soils = [per_cent(right, scored & where) for where in (True, tuned, ~tuned)]
    dunes = per_cent(sand, survey["sand_sea"] == 1)
    deserts = per_cent(sand, desert[earth.sample("koppen", lat, lon)])
    print("\nsoils", np.round(soils, 1), "dunes", dunes, deserts)  # noqa: T201
    print("rock", np.round(shares_of_kinds(earth), 1))  # noqa: T201
    assert soils[0] >= 50
    assert dunes >= 50
    assert deserts < 100 / 3
    np.testing.assert_allclose(shares_of_kinds(earth), list(KINDS.values()), atol=4)
