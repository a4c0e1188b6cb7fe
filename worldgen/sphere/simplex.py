"""3D simplex noise (Perlin 2001), written so that it vectorises.

That takes float32 and int32 throughout, a hash in place of a permutation table, and no branch.
numba widens integers at every step, hence the casts.
"""

import numpy as np
from numpy import float32, int32

from worldgen.sphere.geometry import Array
from worldgen.sphere.jit import Scalar, inlined, kernel

_ZERO, _SIXTH, _THIRD, _HALF, _ONE = np.array([0, 1 / 6, 1 / 3, 1 / 2, 1], float32)
# Large odd numbers with well-mixed bits.
_STRIDE_X, _STRIDE_Y, _STRIDE_Z, _MIX = np.array(
    [0x6C8E9CF5, 0x3B9F12A7, 0x58F38DED, 0x2C1B3C6D], int32
)
_TO_UNIT_DEVIATION = float32(277.6 / 2**31)
_CREST, _RIDGE_SCALE = np.array([0.77, 1.57], float32)
_CHUNK = 1024  # points that stay in the first-level cache while each octave passes over them


@inlined
def _corner(key: int32, x: float, y: float, z: float) -> Scalar:
    key = int32(int32(key ^ int32(key >> 15)) * _MIX)
    key = int32(int32(key ^ int32(key >> 13)) * _MIX)
    slope = float32(key) * x + float32(int32(key << 10)) * y + float32(int32(key << 20)) * z
    reach = _HALF - x * x - y * y - z * z
    reach = reach if reach > _ZERO else _ZERO
    reach *= reach
    return reach * reach * slope


@inlined
def _stepped_corner(key: int32, x: float, y: float, z: float, i: bool, j: bool, k: bool) -> float:
    key = int32(key + (_STRIDE_X if i else int32(0)))
    key = int32(key + (_STRIDE_Y if j else int32(0)))
    key = int32(key + (_STRIDE_Z if k else int32(0)))
    return _corner(key, x - _ONE if i else x, y - _ONE if j else y, z - _ONE if k else z)


@inlined
def simplex(x: float, y: float, z: float) -> Scalar:
    """Noise with a mean of 0 and a standard deviation of 1."""
    skew = (x + y + z) * _THIRD
    i, j, k = np.floor(x + skew), np.floor(y + skew), np.floor(z + skew)
    unskew = (i + j + k) * _SIXTH
    x, y, z = x - i + unskew, y - j + unskew, z - k + unskew
    key = int32(int32(int32(i) * _STRIDE_X) + int32(int32(j) * _STRIDE_Y))
    key = int32(key + int32(int32(k) * _STRIDE_Z))
    # The simplex's corners lie one step along the largest coordinate, then the next, then the last.
    xy, yz, xz = x >= y, y >= z, x >= z
    yx, zy, zx = x < y, y < z, x < z
    total = _corner(key, x, y, z)
    total += _stepped_corner(key, x + _SIXTH, y + _SIXTH, z + _SIXTH, xy & xz, yx & yz, zx & zy)
    total += _stepped_corner(key, x + _THIRD, y + _THIRD, z + _THIRD, xy | xz, yx | yz, zx | zy)
    key = int32(key + _STRIDE_X + _STRIDE_Y + _STRIDE_Z)
    total += _corner(key, x - _HALF, y - _HALF, z - _HALF)
    return total * _TO_UNIT_DEVIATION


@inlined
def ridge(value: float) -> float:
    """Fold noise at zero into a crest, keeping its mean and deviation."""
    return (_CREST - abs(value)) * _RIDGE_SCALE


@inlined
def to_lattice(octave: Array, x: float, y: float, z: float) -> tuple[float, float, float]:
    return (
        octave[0] * x + octave[1] * y + octave[2] * z + octave[3],
        octave[4] * x + octave[5] * y + octave[6] * z + octave[7],
        octave[8] * x + octave[9] * y + octave[10] * z + octave[11],
    )


@kernel
def add_octaves(
    start: int, stop: int, x: Array, y: Array, z: Array, octaves: Array, ridged: bool, total: Array
) -> None:
    for first in range(start, stop, _CHUNK):
        for octave in octaves:
            for i in range(np.uint64(first), np.uint64(min(first + _CHUNK, stop))):
                u, v, w = to_lattice(octave, x[i], y[i], z[i])
                value = simplex(u, v, w)
                total[i] += octave[12] * (ridge(value) if ridged else value)
