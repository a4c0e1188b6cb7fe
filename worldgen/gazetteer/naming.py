"""Give features names that depend on the seed and on roughly where they are.

Random sites are scattered over the planet in a fixed order, and each stands for one name. A feature
takes the first free site near it. If it moves a little, as it does at another resolution, it
most likely takes the same site: this is min-wise hashing (Broder 1997), on discs.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import cos, radians
from random import Random

import numpy as np

from worldgen.compute.arrays import Mask, Points
from worldgen.gazetteer.feature import FORMS, Feature
from worldgen.gazetteer.languages import FAMILIES, Language
from worldgen.sphere.geometry import random_points

_LANGUAGES = 2 * len(FAMILIES)
_SITES, _BLOCK = 20_000, 4000  # in all, and searched at a time
_REACH = radians(4), radians(25)  # the least and most from a feature to its site
LOW_PEAK_M = 1200  # below this a peak is a hill


class Namer:
    def __init__(self, seed: int) -> None:
        self._seed, rng = seed, np.random.default_rng([seed, *b"names"])
        self._homelands = random_points(rng, _LANGUAGES)
        self._sites = [random_points(rng, _BLOCK).astype("f4") for _ in range(_SITES // _BLOCK)]
        self._languages = [
            Language(FAMILIES[number % len(FAMILIES)], Random(f"{seed} language {number}"))
            for number in range(_LANGUAGES)
        ]

    def named(self, family: str, features: Iterable[Feature]) -> Iterator[Feature]:
        """Features of like kinds, from the greatest. No name depends on those that follow."""
        free, taken = np.ones(_SITES, bool), set[str]()
        for feature in features:
            reach = min(max(feature.size / 2, _REACH[0]), _REACH[1])
            site = self._first_site(feature.point.astype(np.float32), cos(reach), free)
            key = str(feature.point.round(3).tolist() if site is None else site)
            yield self.named_by(f"{family} {key}", feature, taken)

    def _first_site(self, point: Points, nearness: float, free: Mask) -> int | None:
        """Take the first free site whose dot product with the point is above `nearness`."""
        for start, block in zip(range(0, _SITES, _BLOCK), self._sites, strict=True):
            for site in (start + (point @ block > nearness).nonzero()[0]).tolist():
                if free[site]:
                    free[site] = False
                    return site
        return None

    def named_by(self, key: str, feature: Feature, taken: set[str]) -> Feature:
        """The name that a key stands for, in the local language. Its word is added to `taken`."""
        rng = Random(f"{self._seed} {key}")
        form, language = (
            rng.choice(FORMS.get(feature.kind, ["{}"])),
            self.language_at(feature.point),
        )
        if feature.kind == "peak" and feature.height_m < LOW_PEAK_M:
            form = "{} Hill"
        while (word := language.word(rng)) in taken:
            pass
        taken.add(word)
        return replace(feature, name=form.format(word))

    def language_at(self, point: Points) -> Language:
        return self._languages[int((point @ self._homelands).argmax())]
