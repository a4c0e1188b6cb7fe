"""A world's named features, for the globe's labels, search and readout."""

from collections.abc import Iterable, Sequence

import numpy as np

from worldgen.compute.arrays import Indices, Points
from worldgen.compute.lazy import once
from worldgen.compute.threads import in_parallel
from worldgen.dataset import Dataset
from worldgen.gazetteer import Feature, Gazetteer
from worldgen.gazetteer.places_file import Place
from worldgen.gazetteer.renaming import renamed
from worldgen.render.labels.styles import ON_DARK, ON_LIGHT, STYLES, TextStyle
from worldgen.render.vector.fonts import BOLD, ITALIC
from worldgen.render.viewer.packing import Json, packed_field, packed_json
from worldgen.sphere.geometry import to_lat_lon
from worldgen.sphere.grid import Grid

_MAX_AREA_CELLS = 512
_COURSE_STRIDE = 2  # a river's points lie half a cell apart


def features_of(world: Dataset, places: Sequence[Place] = ()) -> Iterable[Feature]:
    features, reach = _invented(world), Grid(world.resolution).spacing
    return renamed(features, places, reach, keep_others=True) if places else features


@once
def _invented(world: Dataset) -> list[Feature]:
    return list(Gazetteer(world))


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
        "features": packed_json([_entry(each) for each in named]),
        "areas": in_parallel(lambda shared: _area_map(*shared), sharing.values()),
        "styles": {kind: _style(style) for kind, style in STYLES.items()},
        "inks": {"onDark": ON_DARK._asdict(), "onLight": ON_LIGHT._asdict()},
    }


def _entry(feature: Feature) -> Json:
    entry: Json = {
        "name": feature.name,
        "kind": feature.kind,
        "place": _degrees(feature.point, 5),
        "size": round(float(feature.size), 5),
    }
    if feature.course.size:
        entry["course"] = _degrees(feature.course[:3, ::_COURSE_STRIDE], 2)
    if feature.height_m:
        entry["heightM"] = round(float(feature.height_m))
    if "population" in feature.figures:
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
