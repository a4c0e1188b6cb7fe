"""A first-order recurrence round a cycle."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import kernel
from worldgen.sphere.grid import flat_input


def periodic_recurrence(source: Array, kept: Array) -> Array:
    """The x for which x[m] = source[m] + kept[m] x[m - 1], where the last m precedes the first."""
    result = np.empty(source.shape, np.float32)
    kept = np.broadcast_to(kept, source.shape)
    _recur(flat_input(source), flat_input(kept), result.reshape(len(source), -1))
    return result


@kernel
def _recur(source: Array, kept: Array, result: Array) -> None:
    """Fill `result`, `(steps, places)`, from flat arrays. A first lap finds where to start."""
    steps, places = result.shape
    work = np.zeros((2, places), np.float32)
    x, lost = work[0], work[1]
    for lap in range(2):
        for step in range(steps):
            first, row = np.uint64(step * places), result[step]
            for i in range(np.uint64(places)):
                x[i] = row[i] = source[first + i] + kept[first + i] * x[i]
                lost[i] += (np.float32(1) - kept[first + i]) * (np.float32(1) - lost[i])
        if not lap:
            for i in range(places):
                x[i] /= max(lost[i], np.float32(1e-6))
