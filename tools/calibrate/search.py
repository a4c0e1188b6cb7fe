"""Bounded Levenberg-Marquardt: a few dozen runs a step, where blind search needs thousands."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.optimize import lsq_linear

from worldgen.compute.arrays import Array

_PROBE = 0.001  # of a constant's range
_CENTRING = 0.003  # cost of a constant at its bound, which decides those that the data leave open
_MOVES_PER_JACOBIAN = 10


def descend(errors: Callable[[Array], Array], start: Array) -> Iterator[Array]:
    """Ever better points in the unit cube, one for each Jacobian, until none is found."""
    place, error, damping = start, errors(start), 0.1
    while True:
        probes = np.diag(np.where(place < 0.5, _PROBE, -_PROBE))
        jacobian = np.stack([(errors(place + p) - error) / np.float32(p.sum()) for p in probes])
        curvature = (jacobian @ jacobian.T).astype(float)
        improved = failed = 0
        while improved < _MOVES_PER_JACOBIAN and failed < (4 if improved else 7):
            trial = _moved(place, curvature, jacobian @ error, damping)
            trial_error = errors(trial)
            if _cost(trial_error, trial) > _cost(error, place):
                # A valley that bends: take back what the straight step did not foresee.
                surprise = trial_error - error - (trial - place).astype(error.dtype) @ jacobian
                trial = _moved(trial, curvature, jacobian @ surprise, 2 * damping)
                trial_error = errors(trial)
            if _cost(trial_error, trial) < _cost(error, place):
                place, error, damping, improved = trial, trial_error, damping / 2, improved + 1
            else:
                damping, failed = damping * 3, failed + 1
        if not improved:
            return
        damping = min(damping, 0.1)
        yield place


def _cost(error: Array, place: Array) -> float:
    return float(np.sum(error.astype(float) ** 2) + 4 * _CENTRING * np.sum((place - 0.5) ** 2))


def _moved(place: Array, curvature: Array, slope: Array, damping: float) -> Array:
    root = np.linalg.cholesky(curvature + (damping + 4 * _CENTRING) * np.eye(len(place)))
    target = -np.linalg.solve(root, slope + 4 * _CENTRING * (place - 0.5))
    step = lsq_linear(root.T, target, bounds=(-place, 1 - place), method="bvls").x
    return np.clip(place + step, 0, 1)
