"""A smooth and costly value at a block's pixels, from fewer places than it has pixels.

The places lie on a lattice that is fixed to the cube's faces, so the result depends on no window.
"""

from collections.abc import Callable
from math import ceil, pi

import numpy as np

from worldgen.compute.arrays import Array, Indices, Mask, Points, PointValues, Raster
from worldgen.compute.jit import kernel
from worldgen.sphere.grid import face_points
from worldgen.sphere.interpolate import catmull_rom
from worldgen.sphere.precise import locate_precisely


def sparsely(value: Callable[[Points], PointValues], points: Points, step: float) -> PointValues:
    """`value` at points that lie together: bicubic, between nodes about `step` radians apart.

    Two faces share the nodes on their edge, so no seam shows there.
    """
    side = 2 * ceil(pi / 4 / step)
    faces, cells = locate_precisely(np.require(points, float, ["C", "W"]).reshape(3, -1), side)
    found = np.empty(faces.size, np.float32)
    for face in range(faces.min(initial=6), faces.max(initial=0) + 1):
        if not (on := np.flatnonzero(faces == face)).size:
            continue
        places = cells.take(on, 1)
        first = np.floor(places.min(axis=1, keepdims=True) + 0.5) - 1
        places -= first - 0.5  # the nodes are the cells' corners
        is_read = _nodes_read(places, *(places.max(axis=1).astype(int) + 3).tolist())
        angles = (is_read.nonzero() + first - side / 2) * (pi / 2 / side)
        nodes = np.zeros(is_read.shape, np.float32)
        nodes[is_read] = value(face_points(np.array([face]), *np.tan(angles)))
        _between(nodes, places, on, found)
    return found.reshape(points.shape[1:])


@kernel
def _nodes_read(places: Array, rows: int, columns: int) -> Mask:
    is_read, last = np.zeros((rows, columns), np.bool_), (0, 0)
    for i in range(places.shape[1]):
        row, column = int(places[0, i]), int(places[1, i])
        if (row, column) != last:
            last = row, column
            for k in range(16):
                is_read[row - 1 + k // 4, column - 1 + k % 4] = True
    return is_read


@kernel
def _between(nodes: Raster, places: Array, on: Indices, values: Array) -> None:
    """Fill `values[on]` at `places`, `(2, count)`: rows and columns of `nodes`."""
    for i in range(on.size):
        row, column = int(places[0, i]), int(places[1, i])
        across = catmull_rom(np.float32(places[1, i] - column))
        down = catmull_rom(np.float32(places[0, i] - row))
        # Differences from one node keep their digits on high ground, and leave a lake level.
        own, total = nodes[row, column], np.float32(0)
        for y in range(4):
            for x in range(4):
                node = nodes[np.uint64(row + y - 1), np.uint64(column + x - 1)]
                total += down[y] * across[x] * (node - own)
        values[on[i]] = own + total
