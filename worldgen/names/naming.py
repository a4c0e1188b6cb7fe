"""Give features names that depend on the seed and on roughly where they are.

Random sites are strewn over the planet in a fixed order, and each stands for one name. A feature
takes the first free site near it. Were it to move a little, as it does at another resolution, it
would most likely take the same site: this is min-wise hashing (Broder 1997), on discs.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import cos, radians
from random import Random

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.names.feature import FORMS, Feature
from worldgen.names.languages import FAMILIES, Language
from worldgen.sphere.geometry import dot, random_points

_LANGUAGES = 2 * len(FAMILIES)
_SITES = 20_000
_REACH = radians(3), radians(25)  # the least and most from a feature to its site
_LOW_PEAK_M = 900  # below this a peak is a hill


class Namer:
    def __init__(self, seed: int) -> None:
        self._seed, rng = seed, np.random.default_rng([seed, *b"names"])
        self._homelands = random_points(rng, _LANGUAGES)
        self._sites = random_points(rng, _SITES).astype(np.float32)
        self._languages = [
            Language(FAMILIES[number % len(FAMILIES)], Random(f"{seed} language {number}"))
            for number in range(_LANGUAGES)
        ]

    def named(self, family: str, features: Iterable[Feature]) -> Iterator[Feature]:
        """Features of like kinds, from the greatest. No name depends on those that follow."""
        free, taken = np.ones(_SITES, bool), set[str]()
        for feature in features:
            reach = min(max(feature.size / 2, _REACH[0]), _REACH[1])
            near = (feature.point.astype(np.float32) @ self._sites > cos(reach)) & free
            site = int(near.argmax())
            free[site] &= ~near[site]
            key = str(site) if near[site] else str(feature.point.round(3).tolist())
            yield self.named_by(f"{family} {key}", feature, taken)

    def named_by(self, key: str, feature: Feature, taken: set[str]) -> Feature:
        """The name that a key stands for, in the local language. Its word is added to `taken`."""
        chance = Random(f"{self._seed} {key}")
        form, language = chance.choice(FORMS[feature.kind]), self.language_at(feature.point)
        if feature.kind == "peak" and feature.figure < _LOW_PEAK_M:
            form = "{} Hill"
        while (word := language.word(chance)) in taken:
            pass
        taken.add(word)
        return replace(feature, name=form.format(word))

    def language_at(self, point: Array) -> Language:
        return self._languages[int(dot(self._homelands, point).argmax())]
