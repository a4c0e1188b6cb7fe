"""Shading and outlines that several layers share."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import Scalar, inlined, kernel
from worldgen.render.colour import palette
from worldgen.sphere.grid import flat_input

_SHADOW, _SUNLIT = palette("#4c5068", "#fffbe8").T.copy()
_SHADOW_GAIN, _SUN_GAIN = np.array([1.25, 0.75], np.float32)
_OFFSHORE = np.float32(0.3)  # pixels, so that a shore's line hides less of the land


def shaded(colour: Array, shade: Array) -> Array:
    """Cool shadows and warm lights, as on a painted map."""
    result = np.empty(colour.shape, np.float32)
    _shaded(flat_input(colour).reshape(3, -1), flat_input(shade), result.reshape(3, -1))
    return result


@kernel
def _shaded(colour: Array, shade: Array, result: Array) -> None:
    """Fill `result` from `colour`, both `(3, count)`, and `shade`, from -1 to 1."""
    zero, one = np.float32(0), np.float32(1)
    for channel in range(3):
        for i in range(shade.size):
            shadow = min(max(-_SHADOW_GAIN * shade[i], zero), one)
            light = colour[channel, i] * (one - (one - _SHADOW[channel]) * shadow)
            result[channel, i] = light + (_SUNLIT[channel] - light) * _SUN_GAIN * max(
                shade[i], zero
            )


def outline(inside: Array, pen: float) -> Array:
    """The ink of a fine line along a shore, from each pixel's distance inside it."""
    return np.clip(outline_reach(pen) - abs(inside + _OFFSHORE), 0, 1)


def outline_reach(pen: float) -> float:
    """How many pixels from its middle a shore's line shows."""
    return 0.5 + max(pen, 1) / 2


@inlined
def outline_at(inside: Scalar, reach: Scalar) -> Scalar:
    """`outline` for one pixel, inside a kernel."""
    return min(max(reach - abs(inside + _OFFSHORE), np.float32(0)), np.float32(1))
