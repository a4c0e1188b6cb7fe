"""What each level knows of a cell, and how the next level inherits it."""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import Scalar, inlined, kernel


class Layers(NamedTuple):
    """The rows of a float32 stack, by name."""

    # m. Under water it only marks the shore: it falls to `offing` below the surface in open water,
    # where the true depth is `depth`. So a deep sea does not drown a low coast beside it.
    height: Array
    lake: Array  # m: the level of the lake that covers the cell, or 0
    offing: Array
    depth: Array
    relief: Array  # m: how far the streams too small to see lie below the cell's mean height
    upland: Array  # cells to the edge of the plains, and negative on them
    rounding: Array  # 0 where ridges are sharp, and 1 where valleys cut into a plateau
    ice: Array  # 0 to 1: how much glaciers have shaped the ground
    runoff: Array  # m a year
    riverside: Array  # 0 to 1: how well a stream waters the ground


LAYERS = len(Layers._fields)
MARGIN = 2  # cells that `enlarge` reads around a parent


def parents_heights(parents: Array) -> Array:
    """For each child that `enlarge` gives, flat: its parent's height, or the level of its water."""
    cells = Layers(*parents[:, MARGIN:-MARGIN, MARGIN:-MARGIN])
    return np.maximum(cells.height, cells.lake).repeat(2, axis=0).repeat(2, axis=1).ravel()


@inlined
def _tilt(far_back: float, back: float, ahead: float, far_ahead: float) -> Scalar:
    """How far a cell's second half lies above its mean, on the quartic that keeps five means."""
    return np.float32(22 / 128) * (ahead - back) - np.float32(3 / 128) * (far_ahead - far_back)


@kernel
def enlarge(parents: Array) -> Array:
    """A stack `(LAYERS, rows, columns)` at twice the size, less its `MARGIN`.

    Heights keep each parent's mean. `lake` spreads to the children beside a lake, and is negative
    on the ring of children beyond those, which must hold the water in.
    """
    rows, columns = parents.shape[1] - 2 * MARGIN, parents.shape[2] - 2 * MARGIN
    children = np.empty((LAYERS, 2 * rows, 2 * columns), np.float32)
    line = np.empty(parents.shape[2], np.float32)
    near, far = np.float32(0.75), np.float32(0.25)
    for y in range(2 * rows):
        row, down = y // 2 + MARGIN, 2 * (y % 2) - 1
        for layer in range(2, LAYERS):
            for x in range(line.size):
                line[x] = near * parents[layer, row, x] + far * parents[layer, row + down, x]
            for x in range(columns):
                children[layer, y, 2 * x] = near * line[x + 2] + far * line[x + 1]
                children[layer, y, 2 * x + 1] = near * line[x + 2] + far * line[x + 3]

        z, lake = parents[0], parents[1]
        for x in range(line.size):
            tilt = _tilt(z[row - 2, x], z[row - 1, x], z[row + 1, x], z[row + 2, x])
            line[x] = z[row, x] + down * tilt
        for x in range(2 * columns):
            at, right = x // 2 + MARGIN, 2 * (x % 2) - 1
            height = line[at] + right * _tilt(
                line[at - 2], line[at - 1], line[at + 1], line[at + 2]
            )
            lowest, highest, pool, rim = z[row, at], z[row, at], np.float32(0), np.float32(0)
            for j in (row, row + down):
                for i in (at, at + right):
                    lowest, pool = min(lowest, z[j, i]), max(pool, lake[j, i])
                    highest = max(highest, z[j, i])
            for j in range(row - 1, row + 2):
                rim = max(rim, lake[j, at - 1], lake[j, at], lake[j, at + 1])
            if highest <= pool:  # blended as `offing` is, or open water would have false shoals
                height = near * (near * z[row, at] + far * z[row, at + right])
                height += far * (near * z[row + down, at] + far * z[row + down, at + right])
            # The quartic would dig a moat at the foot of a range.
            children[0, y, x] = max(height, lowest)
            is_water = lake[row, at] > 0 or z[row, at] <= 0
            children[1, y, x] = lake[row, at] if is_water else (pool if pool > 0 else -rim)
    return children
