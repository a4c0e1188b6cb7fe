"""A first-order recurrence round a cycle."""

import numpy as np

from worldgen.compute.arrays import Array


def periodic_recurrence(source: Array, kept: Array) -> Array:
    """The x for which x[m] = source[m] + kept[m] x[m - 1], where the last m precedes the first."""
    result = np.zeros_like(source)
    for lap in range(2):
        for month in range(len(source)):
            result[month] = source[month] + kept[month] * result[month - 1]
        if not lap:
            result[-1] /= np.maximum(1 - kept.prod(axis=0), 1000 * np.finfo(source.dtype).eps)
    return result
