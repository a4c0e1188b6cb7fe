"""Smooth steps and soft limits. Hard ones would show as lines on a map."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import Scalar, exact_kernel

_FEW = 2000  # values, for which NumPy is as quick as a kernel
_ZERO, _ONE, _THREE = np.array([0, 1, 3], np.float32)


def soft_step(x: Array) -> Array:
    """A step from 0 to 1, about as wide as from -1 to 1."""
    return 0.5 + 0.5 * np.tanh(x)


def within(values: Array, limit: float) -> Array:
    """Small values as they are, and large ones no farther from zero than `limit`."""
    return limit * np.tanh(values / limit)


def slower_than(vectors: Array, limit: float) -> Array:
    """`within` for vectors: linear theory knows no top speed, but drag does."""
    return vectors / np.sqrt(1 + (vectors.real**2 + vectors.imag**2) / limit**2)


def smoothstep(values: Array, start: float | Array, end: float | Array) -> Array:
    """0 at `start` and 1 at `end`, level beyond them and smooth between."""
    if values.dtype == np.float32 and values.size > _FEW and type(end - start) in (int, float):
        result = np.empty(values.shape, np.float32)
        flat = np.ascontiguousarray(values).reshape(-1)
        flat.setflags(write=False)  # or each flag would compile the kernel anew
        _smoothstep(flat, np.float32(start), np.float32(1 / (end - start)), result.reshape(-1))
        return result
    share = ((values - start) * (1 / (end - start))).clip(0, 1)
    return share * share * (3 - 2 * share)


@exact_kernel
def _smoothstep(values: Array, start: Scalar, scale: Scalar, result: Array) -> None:
    """The same sums as NumPy's, in one pass."""
    for i in range(values.size):
        share = (values[i] - start) * scale
        share = _ZERO if share < _ZERO else _ONE if share > _ONE else share
        result[i] = share * share * (_THREE - (share + share))


def mix(under: Array | float, over: Array | float, share: Array | float) -> Array:
    return np.add(under, (over - under) * share)
