"""Join the user's places to the features that they mean."""

from collections.abc import Sequence
from math import radians

import numpy as np

from worldgen.gazetteer.feature import Feature, points_of
from worldgen.gazetteer.places_file import Place
from worldgen.sphere.geometry import length

_SAME_POINT = radians(0.008)  # a spreadsheet may round a place to two decimals


def renamed(
    features: Sequence[Feature], places: Sequence[Place], reach: float, *, keep_others: bool
) -> list[Feature]:
    """A place takes over the feature at its very point, or else one of its kind that it lies in or
    is within `reach` of. Any other place is a new feature."""
    if not places:
        return [*features] if keep_others else []
    from scipy.spatial import KDTree  # slow to import

    points = np.array([feature.point for feature in features], float).reshape(-1, 3)
    points /= np.linalg.norm(points, axis=1, keepdims=True)  # some have single precision
    kinds = np.array([feature.kind for feature in features], str)
    of_kind = {kind: np.flatnonzero(kinds == kind) for kind in {place.kind for place in places}}
    free, found, unmatched = np.ones(len(features), bool), [], []

    def take(index: int, place: Place) -> None:
        free[index], feature = False, features[index]
        found.append(feature.changed(name=place.name, is_users=place.name != feature.name))

    wanted = points_of(places).T
    for place, near in zip(
        places, KDTree(points).query_ball_point(wanted, _SAME_POINT), strict=True
    ):
        if here := [k for k in near if free[k] and place.kind in (None, features[k].kind)]:
            ranked = ((features[k].name == place.name, points[k] @ place.point, -k) for k in here)
            take(-max(ranked)[2], place)
        else:
            unmatched.append(place)
    for place in unmatched:
        alike = [k for k in of_kind[place.kind].tolist() if free[k]]
        distances = np.array([_distance(features[index], place) for index in alike])
        if alike and distances.min() < reach:
            take(alike[distances.argmin()], place)
        else:
            kind, figures = place.kind or "town", {"population": place.population}
            found.append(
                Feature(kind, place.point, figures=figures, name=place.name, is_users=True)
            )
    others = [feature for feature, is_free in zip(features, free, strict=True) if is_free]
    return [feature for feature in found if feature.name] + (others if keep_others else [])


def _distance(feature: Feature, place: Place) -> float:
    if feature.area and feature.area.holds(place.point[:, None])[0]:
        return feature.size * 1e-6  # of two that hold it, the smaller is meant
    points = np.hstack([feature.point[:, None], feature.course[:3]])
    return float(length(points - place.point[:, None]).min())
