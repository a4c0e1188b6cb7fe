"""Chance that is a pure function of the seed and the place, so that every tile throws alike."""

import numpy as np
from numpy import uint64

from worldgen.compute.arrays import Array
from worldgen.compute.jit import Scalar, inlined, kernel

# SplitMix64's constants (Steele, Lea and Flood 2014).
_GOLDEN, _FIRST, _SECOND = np.array(
    [0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB], uint64
)
THROWS = 4


@inlined
def mixed(key: Scalar, value: Scalar) -> Scalar:
    """A 64-bit hash of a hash and a whole number."""
    bits = uint64(key) + uint64(value) * _GOLDEN
    bits = (bits ^ (bits >> uint64(30))) * _FIRST
    bits = (bits ^ (bits >> uint64(27))) * _SECOND
    return bits ^ (bits >> uint64(31))


@inlined
def at_point(key: Scalar, x: float, y: float, z: float) -> Scalar:
    """A hash of a hash and a unit vector."""
    return mixed(mixed(mixed(key, np.int64(x * 2**30)), np.int64(y * 2**30)), np.int64(z * 2**30))


@inlined
def throw(key: Scalar, which: int) -> float:
    """One of a hash's `THROWS` numbers, which are even from -1 to 1."""
    return ((key >> uint64(16 * which)) & uint64(0xFFFF)) / 32767.5 - 1


@kernel
def white_noise(seed: int, points: Array) -> Array:
    """`(THROWS, cells)` numbers from -1 to 1 for `(3, cells)` unit vectors."""
    noise = np.empty((THROWS, points.shape[1]), np.float32)
    for cell in range(points.shape[1]):
        key = at_point(seed, points[0, cell], points[1, cell], points[2, cell])
        for which in range(THROWS):
            noise[which, cell] = throw(key, which)
    return noise
