"""A world's named features, for the globe's labels, search and readout."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from worldgen.compute.arrays import Indices, Points
from worldgen.compute.threads import in_parallel
from worldgen.dataset import Dataset
from worldgen.gazetteer import Feature, natural_features
from worldgen.gazetteer.feature import SETTLEMENTS, Area, points_of
from worldgen.gazetteer.places_file import Place
from worldgen.gazetteer.renaming import renamed
from worldgen.gazetteer.search_grid import regions
from worldgen.people.society import PEOPLES_KINDS, People, people_of
from worldgen.people.view import View
from worldgen.render.labels.styles import ON_DARK, ON_LIGHT, STYLES, TextStyle
from worldgen.render.vector.fonts import BOLD, ITALIC
from worldgen.render.viewer.packing import Json, packed_field, packed_json
from worldgen.render.viewer.quadtree import CubeTile
from worldgen.sphere.geometry import great_circle_distance, to_lat_lon
from worldgen.sphere.grid import Grid, locate
from worldgen.surface.base import Surface

_MAX_AREA_CELLS = 512
_VILLAGE_PIXELS = 70  # the least spacing at which a size of village is shown
_COURSE_STRIDE = 2  # a river's points lie half a cell apart


def features_of(world: Dataset, places: Sequence[Place] = ()) -> list[Feature]:
    """Towns, realms and natural features, as the user's places have them."""
    rows = [place for place in places if place.kind not in PEOPLES_KINDS]
    natural, reach = natural_features(world), Grid(world.resolution).spacing
    people = people_of(world, places)
    return [*people.towns, *_realms(people), *renamed(natural, rows, reach, keep_others=True)]


def _realms(people: People) -> Iterator[Feature]:
    """Each is named at its own cell that is nearest to its middle."""
    grid, radius_km = people.land.grid, people.world.radius_km
    labels = np.where(people.land.is_dry, people.realms.labels, -1).reshape(grid.shape)
    middles = {number: middle for number, middle, _ in regions(labels)}
    for number, middle in sorted(middles.items()):
        realm = people.realms.all[number]
        size, area = realm.area_km2**0.5 / radius_km, Area(labels, number)
        yield Feature("realm", middle, size, area, name=realm.name, is_users=realm.is_users)


def settlements(people: People, surface: Surface, tile: CubeTile) -> list[Json]:
    """The towns and villages in a tile, where a close-up's ground puts them."""
    points = tile.frame(3).grid()
    middle = points[:, 1, 1]
    reach = float(great_circle_distance(points, middle[:, None, None]).max())
    view = View(people, surface, middle, reach, _VILLAGE_PIXELS)

    def is_inside(feature: Feature) -> bool:
        face, *shares = locate(feature.point)
        return (face, *(int(share * 2**tile.level) for share in shares)) == tile[1:]

    return _entries([each for each in (*view.towns, *view.villages) if is_inside(each)])


def packed_names(features: Iterable[Feature]) -> Json:
    """As `PackedNames` in page/types.d.ts."""
    named = [each for each in features if each.name]
    # Many features share one array of labels. Each such array becomes a map of features' numbers.
    sharing: dict[int, tuple[Indices, dict[int, int]]] = {}
    for number, each in enumerate(named):
        if each.area:
            labels, label = each.area
            sharing.setdefault(id(labels), (labels, {}))[1][label] = number
    return {
        "features": packed_json(_entries(named)),
        "areas": in_parallel(lambda shared: _area_map(*shared), sharing.values()),
        "styles": {
            kind: _style(style) | {"isTown": kind in SETTLEMENTS} for kind, style in STYLES.items()
        },
        "inks": {"onDark": ON_DARK._asdict(), "onLight": ON_LIGHT._asdict()},
    }


def _entries(features: Sequence[Feature]) -> list[Json]:
    places = _degrees(points_of(features), 5)
    courses = [each.course[:3, ::_COURSE_STRIDE] for each in features]
    along = iter(_degrees(np.hstack([np.empty((3, 0)), *courses]), 2))
    return [
        _entry(feature, place, list(islice(along, course.shape[1])))
        for feature, place, course in zip(features, places, courses, strict=True)
    ]


def _entry(feature: Feature, place: list, course: list) -> Json:
    size = round(float(feature.size), 5)
    entry: Json = {"name": feature.name, "kind": feature.kind, "place": place, "size": size}
    if course:
        entry["course"] = course
    if feature.height_m:
        entry["heightM"] = round(float(feature.height_m))
    if feature.figures.get("population"):
        entry["population"] = int(feature.figures["population"])
    if feature.area:
        entry["hasArea"] = True
    if feature.is_users:
        entry["isUsers"] = True
    return entry


def _degrees(points: Points, decimals: int) -> list:
    return np.array(to_lat_lon(points.astype(float))).T.round(decimals).tolist()


def _area_map(labels: Indices, numbers: dict[int, int]) -> Json:
    """Each cell's place in the list of the features that have these labels, or -1."""
    n = min(labels.shape[-1], _MAX_AREA_CELLS)
    rows = ((np.arange(n) + 0.5) * labels.shape[-1] / n).astype(int)
    places = np.full(labels.max() + 2, -1, np.int16)
    places[list(numbers)] = np.arange(len(numbers))
    cells = places[labels[None, :, rows[:, None], rows]]
    return {"features": list(numbers.values()), "cells": packed_field(cells)}


def _style(style: TextStyle) -> Json:
    font = {ITALIC: "italic", BOLD: "bold"}.get(style.font, "normal")
    kept = "ink", "least", "sizes", "spacing", "capitals", "rank"
    return {"font": font} | {name: getattr(style, name) for name in kept}
