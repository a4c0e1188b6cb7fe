"""Light and shadow on relief, in any projection."""

from math import sqrt

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import Scalar, kernel
from worldgen.raster.pixels import Pixels

_GENTLE, _STEEP, _STEEP_DARK = np.array([0.12, 1.6, 0.18], np.float32)  # slopes, and shade for one
_TINY = np.float32(1e-18)


def hillshade(pixels: Pixels, steps: Array, scale: float) -> Array:
    """Light and shadow from steps of height across and down, which `scale` turns into radii."""
    assert pixels.light is not None
    shade, light = np.empty(pixels.shape, np.float32), pixels.once(_light, _light)
    across, down = pixels.across.reshape(3, -1), pixels.down.reshape(3, -1)
    _hillshade(steps.reshape(2, -1), np.float32(scale), across, down, light, shade.ravel())
    return shade


def _light(pixels: Pixels) -> Array:
    return np.stack(
        [np.full(pixels.shape, part, np.float32).ravel() for part in pixels.light or ()]
    )


@kernel
def _hillshade(steps: Array, scale: Scalar, a: Array, b: Array, light: Array, shade: Array) -> None:
    """Fill `shade`, `(count,)`, for pixels with sides `a` and `b`, `(3, count)`, and their `light`.

    The slopes are those of `Pixels.slopes`.
    """
    for i in range(shade.size):
        aa = a[0, i] * a[0, i] + a[1, i] * a[1, i] + a[2, i] * a[2, i] + _TINY
        ab = a[0, i] * b[0, i] + a[1, i] * b[1, i] + a[2, i] * b[2, i]
        bb = b[0, i] * b[0, i] + b[1, i] * b[1, i] + b[2, i] * b[2, i]
        right = steps[0, i] * scale / sqrt(aa)
        down = (
            (steps[1, i] - steps[0, i] * (ab / aa)) * scale / sqrt(max(bb - ab * (ab / aa), _TINY))
        )
        steepness = sqrt(right * right + down * down)
        facing = -(right * light[0, i] + down * light[1, i])
        # Gentle slopes count for more than their share, and steep ones darken any way they face.
        shade[i] = (facing - _STEEP_DARK * steepness) / sqrt(
            (steepness + _GENTLE) * (steepness + _STEEP)
        )
