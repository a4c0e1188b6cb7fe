"""3D simplex noise (Perlin 2001), written so that it vectorises.

That takes float32 and int32 throughout, a hash in place of a permutation table, and no branch.
numba widens integers at every step, hence the casts.
"""

import numpy as np
from numpy import float32, int32

from worldgen.compute.arrays import Array
from worldgen.compute.jit import Scalar, exact_inlined, exact_kernel

_ZERO, _SIXTH, _THIRD, _HALF, _ONE = np.array([0, 1 / 6, 1 / 3, 1 / 2, 1], float32)
# Large odd numbers with well-mixed bits.
_STRIDE_X, _STRIDE_Y, _STRIDE_Z, _MIX = np.array(
    [0x6C8E9CF5, 0x3B9F12A7, 0x58F38DED, 0x2C1B3C6D], int32
)
_TO_UNIT_DEVIATION = float32(277.6 / 2**31)
_CREST, _RIDGE_SCALE = np.array([0.77, 1.57], float32)
# Points that stay in the first-level cache. At 1024, their arrays would share its sets.
_CHUNK = 1040


@exact_inlined
def _corner(key: int32, x: float, y: float, z: float) -> Scalar:
    key = int32(int32(key ^ int32(key >> 15)) * _MIX)
    slope = float32(key) * x + float32(int32(key << 8)) * y + float32(int32(key << 16)) * z
    reach = _HALF - x * x - y * y - z * z
    reach = reach if reach > _ZERO else _ZERO
    reach *= reach
    return reach * reach * slope


@exact_inlined
def _stepped_corner(key: int32, x: float, y: float, z: float, i: bool, j: bool, k: bool) -> float:
    key = int32(key + (_STRIDE_X if i else int32(0)))
    key = int32(key + (_STRIDE_Y if j else int32(0)))
    key = int32(key + (_STRIDE_Z if k else int32(0)))
    return _corner(key, x - _ONE if i else x, y - _ONE if j else y, z - _ONE if k else z)


@exact_inlined
def ridge(value: float) -> float:
    """Fold noise at zero into a crest, keeping its mean and deviation."""
    return (_CREST - abs(value)) * _RIDGE_SCALE


@exact_inlined
def to_lattice(octave: Array, x: float, y: float, z: float) -> tuple[float, float, float]:
    return (
        octave[0] * x + octave[1] * y + octave[2] * z + octave[3],
        octave[4] * x + octave[5] * y + octave[6] * z + octave[7],
        octave[8] * x + octave[9] * y + octave[10] * z + octave[11],
    )


@exact_kernel
def add_octaves(
    start: int, stop: int, x: Array, y: Array, z: Array, octaves: Array, ridged: bool, total: Array
) -> None:
    """Add `octaves` `(count, 13)`, laid out by `fractal`, to `total`. The rest are `(points,)`.

    Each octave has a mean of 0 and a standard deviation of 1, times its amplitude.
    """
    # Three short loops keep their values in registers, where one long one would spill them.
    offsets, keys = np.empty((3, _CHUNK), float32), np.empty(_CHUNK, int32)
    u, v, w, ends = offsets[0], offsets[1], offsets[2], np.empty(_CHUNK, float32)
    for first in range(start, stop, _CHUNK):
        last = min(first + _CHUNK, stop)
        for octave in octaves:
            _find_cubes(octave, x[first:last], y[first:last], z[first:last], u, v, w, keys)
            _sum_end_corners(u, v, w, keys, ends[: last - first])
            _add_middle_corners(u, v, w, keys, ends, octave[12], ridged, total[first:last])


@exact_kernel
def _find_cubes(
    octave: Array, xs: Array, ys: Array, zs: Array, u: Array, v: Array, w: Array, keys: Array
) -> None:
    """Each point's cube of the skewed lattice: its offset from the first corner, and a key."""
    for n in range(xs.size):
        x, y, z = to_lattice(octave, xs[n], ys[n], zs[n])
        skew = (x + y + z) * _THIRD
        i, j, k = np.floor(x + skew), np.floor(y + skew), np.floor(z + skew)
        unskew = (i + j + k) * _SIXTH
        u[n], v[n], w[n] = x - i + unskew, y - j + unskew, z - k + unskew
        key = int32(int32(int32(i) * _STRIDE_X) + int32(int32(j) * _STRIDE_Y))
        keys[n] = int32(key + int32(int32(k) * _STRIDE_Z))


@exact_kernel
def _sum_end_corners(u: Array, v: Array, w: Array, keys: Array, ends: Array) -> None:
    """Fill `ends` with the contribution of each simplex's first and last corner."""
    for n in range(ends.size):
        x, y, z, far_key = u[n], v[n], w[n], int32(keys[n] + _STRIDE_X + _STRIDE_Y + _STRIDE_Z)
        ends[n] = _corner(keys[n], x, y, z) + _corner(far_key, x - _HALF, y - _HALF, z - _HALF)


@exact_kernel
def _add_middle_corners(
    u: Array,
    v: Array,
    w: Array,
    keys: Array,
    ends: Array,
    amplitude: float,
    ridged: bool,
    total: Array,
) -> None:
    """Add `ends` and the other two corners to `total`, as one octave. All are `(points,)`."""
    for n in range(total.size):
        x, y, z, key = u[n], v[n], w[n], keys[n]
        # They lie one step along the largest coordinate, and then along the next.
        xy, yz, xz = x >= y, y >= z, x >= z
        yx, zy, zx = not xy, not yz, not xz
        one = _stepped_corner(key, x + _SIXTH, y + _SIXTH, z + _SIXTH, xy & xz, yx & yz, zx & zy)
        two = _stepped_corner(key, x + _THIRD, y + _THIRD, z + _THIRD, xy | xz, yx | yz, zx | zy)
        value = (ends[n] + one + two) * _TO_UNIT_DEVIATION
        total[n] += amplitude * (ridge(value) if ridged else value)
