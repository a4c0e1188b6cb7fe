"""Earth's rivers, from its relief and our own climate. Run with -s to see the figures."""

import h5py
import numpy as np
import pytest

import worldgen
from tests.support import EARTH, needs_earth
from tests.water.landscapes import RADIUS_KM, YEAR_S
from tests.water.laws import LAWS, flat
from tools.calibrate.observed import earth_heights
from worldgen.sphere.geometry import from_lat_lon, great_circle_distance

pytestmark = needs_earth


@pytest.fixture(scope="module")
def earth(tmp_path_factory):
    path = tmp_path_factory.mktemp("earth") / "relief.npy"
    np.save(path, earth_heights(EARTH))
    return flat(worldgen.generate(heightmap=path, resolution=512))


def observed():
    with h5py.File(EARTH / "earth_rivers.nc") as file:
        columns = [file[name][:] for name in ("name", "mouth_lat", "mouth_lon", "basin_area")]
    return {name.decode(): row for name, *row in zip(*columns, strict=True) if row[2] > 0}


def largest_mouth_near(earth, lat, lon):
    points = earth.grid.points.reshape(3, -1)[:, earth.mouths]
    km = RADIUS_KM * great_circle_distance(points, from_lat_lon(lat, lon).reshape(3, 1))
    near = earth.mouths[km < 500]
    return near[earth.drainage_area[near].argmax()]


def test_most_great_rivers_are_found(earth):
    rivers, found = observed(), 0
    for name, (lat, lon, basin_km2) in rivers.items():
        ratio = earth.drainage_area[largest_mouth_near(earth, lat, lon)] / basin_km2
        found += 1 / 1.5 <= ratio <= 1.5
        print(f"{name:<12} basin {ratio:.2f} times the observed")  # noqa: T201
    assert len(rivers) == 14
    assert found >= 12


def test_the_amazon_is_the_largest_river(earth):
    largest = earth.mouths[earth.discharge[earth.mouths].argmax()]
    assert largest == largest_mouth_near(earth, *observed()["Amazon"][:2])


def test_about_the_observed_flow_reaches_the_sea(earth):
    km3 = earth.discharge[earth.mouths].sum(dtype=float) * YEAR_S / 1e9
    print(f"{km3:.0f} km3 a year reach the sea")  # noqa: T201
    assert 25_000 < km3 < 55_000


@pytest.mark.parametrize("law", LAWS)
def test_an_imported_world_obeys(earth, law):
    law(earth)
