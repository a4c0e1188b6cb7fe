"""Single trees, shrubs and boulders, for pixels fine enough to show them.

Each is a ball about a jittered point of a lattice in space (Worley 1996), which the ground cuts
into discs of many sizes. So the pattern has no seam, and belongs to the place alone.
"""

from math import floor, sqrt
from typing import NamedTuple

import numpy as np
from numpy import uint64

from worldgen.compute.arrays import Array, Points, PointValues
from worldgen.compute.curves import smoothstep
from worldgen.compute.jit import kernel

_JITTER = 0.4  # of the spacing. With a radius of up to 0.6, only the eight nearest can be seen.
_RESOLVED = (1.1, 0.45)  # pixels, as shares of the spacing, over which single things come into view
# A rotation by angles that nothing else has, so that no landmark lies along the lattice.
_TURN = np.linalg.qr(np.array([[3.0, 1.0, 4.0], [1.0, -5.0, 9.0], [-2.0, 6.0, 5.0]]))[0]
_X, _Y, _Z, _MIX = np.array(
    [0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9, 0xD6E8FEB86659FD93], uint64
)


class Things(NamedTuple):
    cover: PointValues  # the share of each pixel that they hide
    light: PointValues  # about 1: brighter on top and towards the light, and for some than others


class Scatter(NamedTuple):
    spacing_m: float
    radius: float  # as a share of the spacing

    def visibility(self, pixel_m: float) -> float:
        """From 0, where a pixel holds several, to 1."""
        return float(smoothstep(np.array(pixel_m / self.spacing_m), *_RESOLVED))

    def __call__(
        self, places_m: Points, to_light: Points, density: Array, pixel_m: float
    ) -> Things:
        """`density` is the share of the lattice's points that have one."""
        places, to_light = _TURN @ places_m / self.spacing_m, _TURN @ to_light
        found = np.zeros((2, density.size), np.float32)
        sizes = self.radius, pixel_m / self.spacing_m
        _scatter(places, to_light, density.astype(np.float32), *sizes, found)
        return Things(*found)


@kernel
def _scatter(
    places: Points, to_light: Points, density: Array, radius: float, pixel: float, found: Array
) -> None:
    """Fill `found`, `(2, points)`, as `Things`. Lengths are in spacings of the lattice."""
    for i in range(density.size):
        found[1, i] = 1
        if density[i] <= 0.002:
            continue
        x, y, z = places[0, i], places[1, i], places[2, i]
        highest = -1.0
        for corner in range(8):
            a, b, c = (
                floor(x) + (corner & 1),
                floor(y) + (corner >> 1 & 1),
                floor(z) + (corner >> 2),
            )
            key = uint64(a) * _X + uint64(b) * _Y + uint64(c) * _Z
            key = (key ^ (key >> uint64(32))) * _MIX
            key = (key ^ (key >> uint64(32))) * _MIX
            if (key >> uint64(52)) / 4096 >= density[i]:
                continue
            dx = x - a - _JITTER * ((key >> uint64(44) & uint64(255)) / 127.5 - 1)
            dy = y - b - _JITTER * ((key >> uint64(36) & uint64(255)) / 127.5 - 1)
            dz = z - c - _JITTER * ((key >> uint64(28) & uint64(255)) / 127.5 - 1)
            inside = radius - sqrt(dx * dx + dy * dy + dz * dz)
            if inside > highest:
                highest, tone = inside, (key >> uint64(20) & uint64(255)) / 127.5 - 1
                facing = (dx * to_light[0, i] + dy * to_light[1, i] + dz * to_light[2, i]) / radius
                found[0, i] = min(max(0.5 + inside / pixel, 0), 1)
                found[1, i] = 0.85 + 0.7 * max(inside, 0) / radius + 0.25 * tone + 0.6 * facing
