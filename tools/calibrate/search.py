"""Damped Gauss-Newton steps in the constants that are fitted to one target."""

import re
from collections.abc import Callable
from dataclasses import fields, replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import Bounds, minimize

from worldgen.climate.constants import FITTED, Constants
from worldgen.compute.arrays import Array

_MOVES_PER_JACOBIAN = 5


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


class Misfit(NamedTuple):
    """A run's results, each of which is nearly linear in the constants."""

    residuals: Array  # whose squares are summed
    margins: Array  # which cost what a `Loss` says


Loss = Callable[[Array], tuple[float, Array]]  # the cost of some margins, and its gradient
Model = Callable[[Array], Misfit]


def improved(
    place: Array, solved: Model, nearby: Model, loss: Loss, probe: float, damping: float
) -> Array:
    """A better point in the unit cube, for one Jacobian: that of `nearby`, a cheap `solved`.

    The results are taken as linear, but their loss is not. Moves are damped as in Levenberg and
    Marquardt's method, and kept only if the solved model gains. `probe` is the Jacobian's step,
    and `damping` the first cost of moving a constant across its whole range.
    """
    place = place.clip(0, 1 - probe)
    now, base = solved(place), nearby(place)
    probed = zip(*(nearby(place + step) for step in probe * np.eye(place.size)), strict=True)
    residual_slopes, margin_slopes = (
        (np.stack(parts) - here) / probe for parts, here in zip(probed, base, strict=True)
    )
    curvature = (residual_slopes @ residual_slopes.T).astype(float)

    def cost(misfit: Misfit) -> float:
        return float(np.square(misfit.residuals, dtype=float).sum()) + loss(misfit.margins)[0]

    def predicted(
        move: Array, downhill: Array, margins: Array, damping: float
    ) -> tuple[float, Array]:
        value, gradient = loss(margins + move.astype(margins.dtype) @ margin_slopes)
        bend = curvature @ move + damping * move
        return value + (2 * downhill + bend) @ move, margin_slopes @ gradient + 2 * (
            downhill + bend
        )

    for _ in range(_MOVES_PER_JACOBIAN):
        known = residual_slopes @ now.residuals, now.margins, damping
        bounds, limits = Bounds(-place, 1 - place), {"maxiter": 150, "maxcor": 30}
        move = minimize(predicted, 0 * place, known, jac=True, bounds=bounds, options=limits).x
        if cost(then := solved(place + move)) < cost(now):
            place, now, damping = (place + move).clip(0, 1), then, damping / 2
        else:
            damping *= 5
    return place
