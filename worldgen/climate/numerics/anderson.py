"""Anderson's acceleration of a fixed-point iteration."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from worldgen.compute.arrays import Array

_DEPTH = 5  # iterations remembered
_RIDGE = 3e-3  # of each change's own size, which keeps rounding from steering
_FARTHEST = 8  # times the plain step


class Anderson:
    """Finds the blend of the last few iterates that minimises the residual (Anderson 1965).

    A climate may have several fixed points, and some that it would run from. So a blend is taken
    only if it moves the way that the plain step did, as time would.
    """

    def __init__(self) -> None:
        self._results: deque[Sequence[Array]] = deque(maxlen=_DEPTH)
        self._monitored: deque[Array] = deque(maxlen=_DEPTH)
        self._changes: deque[Array] = deque(maxlen=_DEPTH)
        self._products = np.zeros((0, 0))

    def blend(self, result: Sequence[Array], before: Array, after: Array) -> Sequence[Array]:
        """What to iterate on next. `before` and `after` sum up the last input and its `result`."""
        change = after - before
        self._results.append(result)
        self._monitored.append(after)
        self._changes.append(change)
        products = np.pad(self._products[1 - _DEPTH :, 1 - _DEPTH :], (0, 1))
        products[-1] = products[:, -1] = [_dot(change, other) for other in self._changes]
        self._products, plain = products, products[-1, -1]
        if len(products) == 1 or not products.diagonal().all():
            return result

        ridged = products + _RIDGE * np.diag(products.diagonal())
        weights = np.linalg.solve(ridged, np.ones(len(products)))
        weights /= weights.sum()
        step = _weighted(self._monitored, weights) - before
        if _dot(step, change) <= 0:
            return result
        trusted = min(_FARTHEST * np.sqrt(plain / _dot(step, step)), 1)
        weights *= trusted
        weights[-1] += 1 - trusted
        return [_weighted(parts, weights) for parts in zip(*self._results, strict=True)]


def _dot(one: Array, other: Array) -> float:
    return float((one * other).sum())


def _weighted(arrays: Sequence[Array], weights: Array) -> Array:
    total = arrays[0] * float(weights[0])
    for index in range(1, len(weights)):
        total += arrays[index] * float(weights[index])
    return total
