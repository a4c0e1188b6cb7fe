"""The one shore that pictures and exports share."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.sphere.calculus import blurred


def shore_level(height: Array) -> Array:
    """A field that is positive just where `height` is, and whose zero line is a smooth shore.

    Heights would not do: beside a deep sea, a low coast would shrink to its cells' centres.
    """
    side = (height > 0) * np.float32(2) - 1
    level = 0.75 * blurred(side) + 0.35 * height / (abs(height) + 80)
    return side * np.maximum(level * side, 0.14)
