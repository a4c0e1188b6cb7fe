"""Bounded Gauss-Newton steps in the constants that are fitted to one target."""

import re
from collections.abc import Callable
from dataclasses import fields, replace
from itertools import pairwise

import numpy as np
from scipy.optimize import least_squares

from worldgen.climate.constants import FITTED, Constants
from worldgen.compute.arrays import Array

_FIRST_MOVE = 0.4  # ranges
_MOVES_PER_JACOBIAN = 10


class Space:
    """The constants fitted on "earth" or on "planets". A place is from 0 to 1 in their bounds."""

    def __init__(self, target: str) -> None:
        free = [field for field in fields(Constants) if field.metadata.get("on") == target]
        self.names = [field.name for field in free]
        self._low, high = np.array([field.metadata["bounds"] for field in free]).T
        self._span = high - self._low

    def today(self) -> Array:
        return (np.array([getattr(FITTED, name) for name in self.names]) - self._low) / self._span

    def constants_at(self, place: Array) -> Constants:
        values = (self._low + place * self._span).tolist()
        return replace(FITTED, **dict(zip(self.names, values, strict=True)))

    def rewritten(self, source: str, place: Array) -> str:
        fit = self.constants_at(place)
        for name in self.names:
            value = getattr(fit, name)
            source = re.sub(rf"( {name}: float = \w+\()[^,]+", rf"\g<1>{value:.4g}", source)
        return source


def improved(
    place: Array,
    errors: Callable[[Array], Array],
    nearby: Callable[[Array], Array],
    probe: float = 0.004,
) -> Array:
    """A better point in the unit cube, for one Jacobian: that of `nearby`, a cheap `errors`.

    `probe` is the step of its finite differences.
    """
    place, here = place.clip(probe, 1 - probe), nearby(place.clip(probe, 1 - probe))
    probes = probe * np.eye(place.size)
    slopes = np.stack([(nearby(place + step) - here) / probe for step in probes], axis=1)
    tried: list[tuple[Array, Array]] = []

    def after(move: Array) -> Array:
        tried.append((move.copy(), errors(place + move)))
        return tried[-1][1]

    def corrected(_: Array) -> Array:
        """Broyden's update: the slopes learn from the moves that have been tried."""
        for (start, before), (end, then) in pairwise(tried):
            step = end - start
            slopes[...] += np.outer(then - before - slopes @ step, step / (step @ step + 1e-6))
        del tried[:-1]
        return slopes.copy()

    move = least_squares(
        after,
        np.zeros(place.size),
        corrected,
        bounds=(-place, 1 - place),
        x_scale=_FIRST_MOVE,
        max_nfev=_MOVES_PER_JACOBIAN,
    )
    return place + move.x
