"""All that is known of one place: its ground, its names, its nearest town and its year."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from worldgen.climate.energy.sunlight import sun_by_day
from worldgen.compute.arrays import Array, Points
from worldgen.core.fields.climate import MONTHS
from worldgen.core.planet import PlanetParams
from worldgen.dataset import Dataset, field_table, is_users
from worldgen.gazetteer import Feature
from worldgen.gazetteer.listing import coordinates
from worldgen.people.routes import natural_features
from worldgen.people.society import People
from worldgen.sphere.geometry import east_north, great_circle_distance
from worldgen.sphere.grid import locate
from worldgen.sphere.interpolate import Interpolator
from worldgen.surface.waters import has_seas

_CLASSES = ("koppen", "biome", "rock", "soil")
_NEED_WATER = ("koppen", "biome", "soil", "precipitation")
_MONTHLY = {
    "high_c": "temperature_high",
    "mean_c": "temperature",
    "low_c": "temperature_low",
    "precipitation_mm": "precipitation",
}
_NEAR_CELLS = 0.75  # a river, peak or cape this near is named


def describe_place(people: People, point: Points) -> dict[str, Any]:
    """As `World.place` describes it. Its values are those that `World.sample` gives."""
    world, land, points = people.world, people.land, point[:, None]
    cell = int(land.grid.cells_of(points)[0])
    table, is_dry = field_table(world), bool(land.is_dry[cell])
    realm, province = (int(people.realms.at(points, provinces=each)[0]) for each in (False, True))
    density = Interpolator(people.density.reshape(land.grid.shape)).linear(locate(points))[0]
    return {
        **coordinates(point),
        "surface": "land" if is_dry else "sea" if land.is_sea[cell] else "lake",
        "elevation_m": _value(world, "elevation", points),
        **{
            name: table[name].classes[land[name][cell]] if _applies(world, name) else None
            for name in _CLASSES
            if table[name].classes
        },
        "population_density": round(float(density), 2),
        "names": [{"name": each.name, "kind": each.kind} for each in _features_at(people, point)],
        "realm": people.realms.all[realm].name if is_dry and realm >= 0 else None,
        "province": people.realms.provinces[province].seat.name
        if is_dry and min(realm, province) >= 0
        else None,
        "nearest_town": _nearest_town(people, point),
        "months": list(_months(people, point)),
    }


def _applies(world: Dataset, name: str) -> bool:
    return name not in _NEED_WATER or has_seas(world) or is_users(world, name)


def _value(world: Dataset, name: str, points: Points, month: int | None = None) -> float | None:
    if name not in world or not _applies(world, name):
        return None
    return round(float(world.interpolate(name, points, month)[0]), 1) + 0.0


def _features_at(people: People, point: Points) -> list[Feature]:
    """From the smallest."""
    near = np.cos(_NEAR_CELLS * people.land.grid.spacing)

    def is_here(feature: Feature) -> bool:
        if feature.area:
            return bool(feature.area.holds(point[:, None])[0])
        if feature.kind == "crater":
            return bool(point @ feature.point > np.cos(feature.size / 2))
        return bool((point @ np.column_stack([feature.point, feature.course[:3]])).max() > near)

    def extent(feature: Feature) -> float:
        return feature.size if feature.area or feature.kind == "crater" else 0

    return sorted(filter(is_here, natural_features(people)), key=extent)


def _nearest_town(people: People, point: Points) -> dict[str, Any] | None:
    if not people.towns:
        return None
    town = people.towns[(point @ people.points).argmax()]
    east, north = (axis @ town.point for axis in east_north(point))
    return {
        "name": town.name,
        "kind": town.kind,
        **town.figures,
        **coordinates(town.point),
        "distance_km": round(
            float(great_circle_distance(point, town.point)) * people.world.radius_km, 1
        ),
        "bearing_deg": round(np.degrees(np.arctan2(east, north))) % 360,
    }


def _months(people: People, point: Points) -> Iterator[dict[str, Any]]:
    planet = people.land.planet
    day_h = planet.solar_day_h
    for month, share in enumerate(_daylight(planet, point).tolist(), 1):
        weather = {
            key: _value(people.world, name, point[:, None], month) for key, name in _MONTHLY.items()
        }
        hours = round(share * day_h, 1) if np.isfinite(day_h) else None
        yield {
            "month": month,
            **weather,
            "daylight_h": hours,
            "daylight_percent": round(100 * share, 1),
        }


def _daylight(planet: PlanetParams, point: Points) -> Array:
    """The share of each month with the sun up, from cos(sunset) = -tan(lat) tan(declination)."""
    if np.isinf(planet.solar_day_h):
        return np.full(MONTHS, float(point[0] > 0))
    declination = sun_by_day(planet, MONTHS)[0]
    sunset = np.arccos(np.clip(-np.tan(np.arcsin(point[2])) * np.tan(declination), -1, 1))
    return sunset.mean(axis=(1, 2)) / np.pi
