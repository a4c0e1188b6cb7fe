"""Towns, villages and roads on the zoom's ground."""

import numpy as np
import pytest

from tests.support import make_world
from worldgen.gazetteer.feature import points_of
from worldgen.people.ground import FERRY, lattice
from worldgen.people.lines import length_km
from worldgen.people.roads import HIGHWAY, ROAD
from worldgen.people.society import people_of
from worldgen.people.view import TIERS, View
from worldgen.sphere.geometry import east_north, normalised
from worldgen.surface.zoom.surface import DRY, LAKE, SEA
from worldgen.surface.zoomed import ZoomSurface

RADIUS_KM = 6371


def view_of(centre, km, pixel_m, village_pixels=np.inf):
    people = people_of(make_world(2, 256))
    surface = ZoomSurface(people.world, pixel_m / 1000 / RADIUS_KM)
    return View(people, surface, centre, km / RADIUS_KM, village_pixels), surface


def largest(reason):
    towns = people_of(make_world(2, 256)).towns
    return next(town for town in towns if town.figures["reason"] == reason)


@pytest.mark.parametrize("pixel_m", [3000, 200])
def test_no_town_or_road_is_under_water_at_any_scale(pixel_m):
    view, surface = view_of(largest("harbour").point, 30 + pixel_m / 20, pixel_m, village_pixels=60)
    assert (surface.at(points_of([*view.towns, *view.villages])).water == DRY).all()
    ways = view.ways((HIGHWAY, ROAD))
    roads = np.hstack([way.points for way in ways if way.kind != FERRY])
    assert not np.isin(surface.at(roads).water, (SEA, LAKE)).any()
    lengths = {True: 0, False: 0}
    for way in ways:
        lengths[way.kind == FERRY] += length_km(way.points, RADIUS_KM)
    assert lengths[True] < 0.03 * lengths[False]


@pytest.mark.parametrize("pixel_m", [5000, 1000])
def test_a_listed_position_is_dry_on_the_zoom_and_only_a_port_is_drawn_far_from_it(pixel_m):
    view, surface = view_of(largest("harbour").point, pixel_m / 7, pixel_m)
    listed = {town.name: town for town in view.people.towns}
    points = points_of([listed[town.name] for town in view.towns])
    assert (surface.at(points).water == DRY).all()
    km = RADIUS_KM * np.linalg.norm(points - points_of(view.towns), axis=0)
    is_inland = ~view.people.land.beside(~view.people.land.is_dry)[
        [view.people.origins[town.name].cell for town in view.towns]
    ]
    assert np.median(km[is_inland]) < 2


def test_the_centre_of_every_dry_cell_is_dry_on_the_zoom(people):
    coast = people.land.centres(np.flatnonzero(people.land.is_coast))
    surface = ZoomSurface(people.world, people.land.grid.spacing / 6)
    assert (surface.at(coast).heights(ice=False, water=False) > 0).all()


def test_a_port_is_on_the_shore_and_its_roads_end_at_it():
    view, surface = view_of((port := largest("harbour")).point, 30, 60)
    (town,) = (each for each in view.towns if each.name == port.name)
    assert (surface.at(lattice(town.point, surface.pixel * np.arange(-3, 4))).water != DRY).any()
    ends = np.array([way.points[:, k] for way in view.ways((HIGHWAY, ROAD)) for k in (0, -1)])
    assert np.linalg.norm(ends - town.point, axis=1).min() < surface.pixel


def test_a_bridge_is_on_its_river():
    view, surface = view_of((bridge := largest("bridge")).point, 1, 60)
    (town,) = (each for each in view.towns if each.name == bridge.name)
    flow = view.people.land["discharge"][view.people.land.grid.cells_of(bridge.point[:, None])]
    near = surface.at(lattice(town.point, surface.pixel * np.arange(-8, 9)))
    assert np.linalg.norm(town.point - bridge.point) < 8 / RADIUS_KM
    assert (near.water != DRY).any(), flow


def test_roads_are_gentler_than_straight_lines():
    view, surface = view_of(largest("pass").point, 100, 500)

    def climb(points):
        return abs(np.diff(surface.at(points).heights(ice=True, water=True))).sum()

    roads = [way.points for way in view.ways((HIGHWAY, ROAD)) if way.points.shape[1] > 20]
    chords = [normalised(np.linspace(*road[:, [0, -1]].T, road.shape[1]).T) for road in roads]
    assert sum(map(climb, roads)) < 0.7 * sum(map(climb, chords))


def test_villages_appear_closer_up_and_are_the_same_in_every_window():
    centre = largest("market").point
    aside = normalised(centre + east_north(centre)[0] * 17 / RADIUS_KM)

    def seen(middle, km, pixel_m):
        villages = view_of(middle, km, pixel_m, village_pixels=60)[0].villages
        near = (v for v in villages if np.linalg.norm(v.point - centre) < 45 / RADIUS_KM)
        return {village.name: village.point for village in near}

    close, shifted, far = seen(centre, 45, 300), seen(aside, 65, 300), seen(centre, 60, 900)
    assert close.keys() == shifted.keys() > far.keys() > set()
    assert all((close[name] == shifted[name]).all() for name in close)
    assert all(np.linalg.norm(close[name] - far[name]) < 3 / RADIUS_KM for name in far)


def test_neighbouring_villages_have_different_names():
    view, _ = view_of(largest("bridge").point, 1500, 2000, village_pixels=20)
    names, (cells, points) = view._village_names, view._candidates(TIERS[0], 0)
    named = np.array([names[TIERS[0], cell] for cell in cells.tolist()])
    first, second = np.nonzero(np.triu(named == named[:, None], 1))
    km = RADIUS_KM * np.linalg.norm(points[:, first] - points[:, second], axis=0)
    assert cells.size > 500
    assert (km > 300).all()
