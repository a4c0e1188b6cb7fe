"""Give features names that depend on the seed and on roughly where they are.

Random sites are scattered over the planet in a fixed order, and each stands for one name. A feature
takes the first free site near it. If it moves a little, as it does at another resolution, it
most likely takes the same site: this is min-wise hashing (Broder 1997), on discs.
"""

from collections.abc import Iterator, Sequence
from math import radians
from random import Random

import numpy as np

from worldgen.compute.arrays import Array, Indices, Points
from worldgen.compute.jit import Scalar, kernel
from worldgen.gazetteer.feature import FORMS, Feature
from worldgen.gazetteer.languages import FAMILIES, Language
from worldgen.sphere.geometry import random_points

_LANGUAGES = 2 * len(FAMILIES)
_SITES, _DRAWN, _SEARCHED = 20_000, 4000, 160  # in all, and at a time
_REACH = radians(4), radians(25)  # the least and most from a feature to its site
LOW_PEAK_M = 1200  # below this a peak is a hill


class Namer:
    def __init__(self, seed: int) -> None:
        self._seed, rng = seed, np.random.default_rng([seed, *b"names"])
        self._homelands = random_points(rng, _LANGUAGES)
        sites = [random_points(rng, _DRAWN) for _ in range(_SITES // _DRAWN)]
        self._sites = np.hstack(sites, dtype=np.float32)
        self._languages = [
            Language(FAMILIES[number % len(FAMILIES)], Random(f"{seed} language {number}"))
            for number in range(_LANGUAGES)
        ]

    def named(self, family: str, features: Sequence[Feature]) -> Iterator[Feature]:
        """Features of like kinds, from the greatest. No name depends on those that follow."""
        points = np.array([each.point for each in features], np.float32).reshape(-1, 3)
        nearness = np.cos(np.clip([each.size / 2 for each in features], *_REACH), dtype=np.float32)
        sites, taken = np.full(len(features), -1), set[str]()
        _take_sites(points, nearness, self._sites.copy(), sites)
        for feature, site in zip(features, sites.tolist(), strict=True):
            key = feature.point.round(3).tolist() if site < 0 else site
            yield self.named_by(f"{family} {key}", feature, taken)

    def named_by(self, key: str, feature: Feature, taken: set[str]) -> Feature:
        """The name that a key stands for, in the local language. Its word is added to `taken`."""
        rng = Random(f"{self._seed} {key}")
        form = rng.choice(FORMS.get(feature.kind, ["{}"]))
        language = self.language_at(feature.point)
        if feature.kind == "peak" and feature.height_m < LOW_PEAK_M:
            form = "{} Hill"
        while (word := language.word(rng)) in taken:
            pass
        taken.add(word)
        return feature.changed(name=form.format(word))

    def language_at(self, point: Points) -> Language:
        return self._languages[point.dot(self._homelands).argmax()]


@kernel
def _take_sites(points: Array, nearness: Array, free: Points, sites: Indices) -> None:
    """Give each of `points`, `(count, 3)`, the first site whose dot product exceeds its `nearness`.

    A site that is taken becomes zero in `free`. `sites` is left as it is where none is found.
    """
    for i in range(len(points)):
        x, y, z, least = points[i, 0], points[i, 1], points[i, 2], nearness[i]
        for start in range(0, _SITES, _SEARCHED):
            first: Scalar = _SITES
            for k in range(np.uint64(start), np.uint64(start + _SEARCHED)):  # vectorised
                is_near = x * free[0, k] + y * free[1, k] + z * free[2, k] > least
                first = min(first, np.int64(k) if is_near else _SITES)
            if first < _SITES:
                sites[i] = first
                free[0, first] = free[1, first] = free[2, first] = 0
                break
