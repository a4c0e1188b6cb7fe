from dataclasses import replace

import numpy as np
import pytest

from worldgen.sphere.geometry import east_north, from_lat_lon, normalised
from worldgen.terrain.impacts.craters import Craters

MOON, MERCURY = Craters(1, 1737.4, 1.62, 1.0), Craters(1, 2439.7, 3.7, 1.0)


def per_million_km2(craters, smallest_km):
    return craters.listed(smallest_km).diameter_km.size / (4e-6 * np.pi * craters.radius_km**2)


def rings(craters, centre, diameter_km, radii, resurfaced=0.0):
    """The mean height in m at each of these radii of a crater."""
    turn, (east, north) = np.linspace(0, 2 * np.pi, 24, endpoint=False), east_north(centre)
    size = diameter_km / craters.radius_km
    outwards = east[:, None] * np.cos(turn) + north[:, None] * np.sin(turn)
    points = centre[:, None, None] + outwards[:, None] * (size / 2 * np.array(radii))[:, None]
    cover = np.full(points.shape[1:], resurfaced)
    return craters.relief(normalised(points), size / 200, cover).mean(axis=1)


def youngest(craters, smallest_km, count=3):
    found = craters.listed(smallest_km)
    chosen = np.flatnonzero(found.diameter_km < 1.3 * smallest_km)
    chosen = chosen[np.argsort(found.age_gyr[chosen])[:count]]
    return [(found.points[:, k], found.diameter_km[k]) for k in chosen]


def depth_and_rim_km(craters, centre, diameter_km):
    heights = rings(craters, centre, diameter_km, np.linspace(0, 1.2, 61)) / 1000
    return heights.max() - heights.min(), heights.max()


# Craters in a million km2 after 1 Gyr, by Neukum, Ivanov and Hartmann's (2001) polynomial.
@pytest.mark.parametrize(("km", "published"), [(1, 817.3), (2, 86.6), (4, 16.8), (10, 4.7)])
def test_sizes_follow_the_published_production_function(km, published):
    assert per_million_km2(MOON, km) == pytest.approx(published, rel=0.2)


def test_an_old_moon_has_the_real_moons_large_craters():
    """Head et al. (2010) count 1,513 of 50 km or more, and 321 of 100 km."""
    found = replace(MOON, age_gyr=4.14).listed(50)
    shown = found.diameter_km[~found.is_erased]
    assert 1 / 1.5 < shown.size / 1513 < 1.5
    assert 1 / 1.5 < (shown >= 100).sum() / 321 < 1.5


@pytest.mark.parametrize(
    ("craters", "km", "depth_law", "rim_law"),
    [
        (MOON, 4, (0.196, 1.010), (0.036, 1.014)),  # Pike 1977
        (MOON, 40, (1.044, 0.301), (0.236, 0.399)),
        (MERCURY, 4, (0.199, 0.995), None),  # Pike 1988
        (MERCURY, 40, (1.02, 0.20), None),  # Susorney et al. 2016
    ],
)
def test_fresh_craters_have_their_published_depths_and_rims(craters, km, depth_law, rim_law):
    for centre, diameter_km in youngest(craters, km):
        measured = depth_and_rim_km(craters, centre, diameter_km)
        for found, law in zip(measured, (depth_law, rim_law), strict=True):
            assert not law or found == pytest.approx(law[0] * diameter_km ** law[1], rel=0.2)


def test_floors_turn_flat_and_raise_a_peak_sooner_under_stronger_gravity():
    for craters, has_peak in ((MOON, False), (replace(MOON, gravity=9.8), True)):
        middle, near, far = rings(craters, *youngest(craters, 6)[0], [0, 0.35, 0.9])
        assert (middle > near) == has_peak
        assert far > near


def test_air_stops_small_craters_and_fills_the_rest():
    venus = Craters(1, 6051.8, 8.87, 1.0, pressure_bar=92)
    bare = replace(venus, pressure_bar=0)
    assert per_million_km2(venus, 2) < 0.1 * per_million_km2(bare, 2)
    assert per_million_km2(venus, 60) > 0.7 * per_million_km2(bare, 60)
    found = MOON.listed(20)
    oldest = found.points[:, found.age_gyr.argmax()], found.diameter_km[found.age_gyr.argmax()]
    depths = [depth_and_rim_km(replace(MOON, pressure_bar=bar), *oldest)[0] for bar in (0, 0.01, 1)]
    assert depths[0] > 1.05 * depths[1] > 1.1 * depths[2]


def test_a_young_crater_erases_the_older_ones_under_it():
    for centre, km in youngest(MOON, 40):
        new = replace(MOON, widest=1.01 * km / MOON.radius_km)  # it would ride on a wider one
        old = replace(new, age_gyr=4.2)
        change = rings(old, centre, km, [0.2, 0.5, 0.8, 3, 4]) - rings(
            new, centre, km, [0.2, 0.5, 0.8, 3, 4]
        )
        assert abs(change[:3]).max() < 1 < abs(change[3:]).max()


def test_resurfaced_ground_keeps_only_the_later_craters():
    points = from_lat_lon(*np.mgrid[0:0.2:50j, 0:0.2:50j])
    old = replace(MOON, age_gyr=4.2, resurfacing_gyr=1.0, widest=0.1)
    flooded = old.relief(points, 7e-5, np.ones((50, 50)))
    young_alone = replace(MOON, resurfacing_gyr=1.0, widest=0.1)
    np.testing.assert_allclose(flooded, young_alone.relief(points, 7e-5, np.ones((50, 50))))
    assert old.relief(points, 7e-5, np.zeros((50, 50))).std() > 5 * flooded.std() > 0


def test_relief_and_rays_do_not_depend_on_the_other_points_asked_for():
    points = from_lat_lon(*np.mgrid[34:36:60j, 44:46:60j]).reshape(3, -1)  # a corner of the cube
    old, some = replace(MOON, age_gyr=4.0), np.random.default_rng(0).permutation(3600)[:200]
    for read in (lambda at: old.relief(at, 6e-4, 0 * at[0]), lambda at: old.rays(at, 6e-4)):
        assert read(points).std() > 0
        np.testing.assert_array_equal(read(points[:, some]), read(points)[some])
