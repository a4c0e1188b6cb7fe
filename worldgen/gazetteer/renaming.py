"""Join the user's places to the features that they mean."""

from collections.abc import Sequence
from dataclasses import replace
from math import cos, radians

import numpy as np

from worldgen.gazetteer.feature import Feature
from worldgen.gazetteer.places_file import Place
from worldgen.sphere.geometry import length

_SAME_POINT = radians(0.008)  # a spreadsheet may round a place to two decimals


def renamed(
    features: Sequence[Feature], places: Sequence[Place], reach: float, *, keep_others: bool
) -> list[Feature]:
    """A place takes over the feature at its very point, or else one of its kind that it lies in or
    is within `reach` of. Any other place is a new feature."""
    points = np.array([feature.point for feature in features], float).reshape(-1, 3)
    points /= np.linalg.norm(points, axis=1, keepdims=True)  # some have single precision
    kinds = np.array([feature.kind for feature in features], str)
    free, found, unmatched = np.ones(len(features), bool), [], []

    def take(index: int, place: Place) -> None:
        free[index], feature = False, features[index]
        found.append(replace(feature, name=place.name, is_users=place.name != feature.name))

    for place in places:
        nearness = points @ place.point
        here = np.flatnonzero(free & (nearness > cos(_SAME_POINT)))
        here = here[kinds[here] == place.kind] if place.kind else here
        if here.size:
            take(
                max(here.tolist(), key=lambda k: (features[k].name == place.name, nearness[k])),
                place,
            )
        else:
            unmatched.append(place)
    for place in unmatched:
        alike = np.flatnonzero(free & (kinds == place.kind)).tolist()
        distances = np.array([_distance(features[index], place) for index in alike])
        if alike and distances.min() < reach:
            take(alike[distances.argmin()], place)
        else:
            found.append(Feature(place.kind or "town", place.point, name=place.name, is_users=True))
    others = [feature for feature, is_free in zip(features, free, strict=True) if is_free]
    return [feature for feature in found if feature.name] + (others if keep_others else [])


def _distance(feature: Feature, place: Place) -> float:
    if feature.area and feature.area.holds(place.point[:, None])[0]:
        return feature.size * 1e-6  # of two that hold it, the smaller is meant
    points = np.hstack([feature.point[:, None], feature.course[:3]])
    return float(length(points - place.point[:, None]).min())
