"""A raster as a graph, for SciPy's shortest paths."""

import numpy as np
from scipy import sparse

from worldgen.compute.arrays import Mask, Raster


def pixel_graph(mask: Mask, cost: Raster, sides: tuple[float, float] = (1, 1)) -> sparse.csr_array:
    """Join each of the mask's pixels, numbered in reading order, to its eight neighbours.

    `cost` is for a unit of length, and `sides` are a pixel's height and width. Each edge is listed
    one way only.
    """
    numbers = np.pad(np.where(mask, np.cumsum(mask).reshape(mask.shape), 0), 1) - 1
    (y, x), costs = np.nonzero(mask), cost[mask]
    edges = []
    for down, right in ((0, 1), (1, -1), (1, 0), (1, 1)):
        other = numbers[y + 1 + down, x + 1 + right]
        one = np.flatnonzero(other >= 0)
        length = np.hypot(down * sides[0], right * sides[1])
        edges.append((length * (costs[one] + costs[other[one]]) / 2, one, other[one]))
    weights, ones, others = map(np.concatenate, zip(*edges, strict=True))
    ends = ones.astype(np.int32), others.astype(np.int32)
    return sparse.csr_array((weights, ends), (y.size, y.size))
