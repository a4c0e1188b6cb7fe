"""A smooth and costly value at a block's pixels, from fewer places than it has pixels.

The places lie on a lattice that is fixed to the cube's faces, so the result depends on no window.
"""

from collections.abc import Callable
from math import ceil, pi

import numpy as np

from worldgen.compute.arrays import Array, Points, PointValues, Raster
from worldgen.compute.jit import kernel
from worldgen.raster.filtering import catmull_rom
from worldgen.sphere.grid import FACE_AXES, face_points, locate


def sparsely(value: Callable[[Points], PointValues], points: Points, step: float) -> PointValues:
    """`value` at points that lie together: bicubic, between nodes about `step` radians apart.

    Two faces share the nodes on their edge, so no seam shows there.
    """
    flat, per_radian = points.reshape(3, -1), ceil(pi / 4 / step) / (pi / 4)
    faces, found = locate(flat).face, np.empty(flat.shape[1], np.float32)
    for face in np.argwhere(np.bincount(faces)):
        out, right, down = FACE_AXES[face[0]] @ flat.compress(on_face := faces == face, axis=1)
        places = np.arctan(np.stack([down, right]) / out) * per_radian
        first = np.floor(places.min(axis=1, keepdims=True)) - 1
        places -= first
        rows, columns = places.astype(np.intp)
        is_read = np.zeros((rows.max() + 3, columns.max() + 3), bool)
        is_read[rows - 1, columns - 1] = True
        for _ in range(3):  # the four by four nodes from each of those
            is_read[1:] |= is_read[:-1]
            is_read[:, 1:] |= is_read[:, :-1]
        nodes, values = np.zeros(is_read.shape, np.float32), np.empty(rows.size, np.float32)
        nodes[is_read] = value(face_points(face, *np.tan((is_read.nonzero() + first) / per_radian)))
        _between(nodes, places, values)
        found[on_face] = values
    return found.reshape(points.shape[1:])


@kernel
def _between(nodes: Raster, places: Array, values: Array) -> None:
    """Fill `values` at `places`, `(2, count)`: rows and columns of `nodes`."""
    for i in range(values.size):
        row, column = int(places[0, i]), int(places[1, i])
        across = catmull_rom(np.float32(places[1, i] - column))
        down = catmull_rom(np.float32(places[0, i] - row))
        # Differences from one node keep their digits on high ground, and leave a lake level.
        own, total = nodes[row, column], np.float32(0)
        for y in range(4):
            for x in range(4):
                node = nodes[np.uint64(row + y - 1), np.uint64(column + x - 1)]
                total += down[y] * across[x] * (node - own)
        values[i] = own + total
