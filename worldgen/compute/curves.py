"""Smooth steps and soft limits. Hard ones would show as lines on a map."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import Scalar, exact_kernel

_FEW = 2000  # values, for which NumPy is as quick as a kernel
_ZERO, _ONE, _THREE, _SATURATED = np.array([0, 1, 3, 10], np.float32)
_ODD, _EVEN = np.array([[378, 17325, 135135], [28, 3150, 62370]], np.float32)


def soft_step(x: Array) -> Array:
    """A step from 0 to 1, about as wide as from -1 to 1."""
    return _tanh_of(x, 1, 0.5, 0.5) if _suits_a_kernel(x) else 0.5 + 0.5 * np.tanh(x)


def within(values: Array, limit: float) -> Array:
    """Small values as they are, and large ones no farther from zero than `limit`."""
    if _suits_a_kernel(values):
        return _tanh_of(values, 1 / limit, limit, 0)
    return limit * np.tanh(values / limit)


def _suits_a_kernel(values: Array) -> bool:
    return isinstance(values, np.ndarray) and values.dtype == np.float32


def _tanh_of(values: Array, scale: float, gain: float, offset: float) -> Array:
    result = np.empty(values.shape, np.float32)
    _tanh(
        _flat(values), np.float32(scale), np.float32(gain), np.float32(offset), result.reshape(-1)
    )
    return result


def _flat(values: Array) -> Array:
    flat = np.ascontiguousarray(values).reshape(-1)
    flat.setflags(write=False)  # or each flag would compile the kernel anew
    return flat


@exact_kernel
def _tanh(values: Array, scale: Scalar, gain: Scalar, offset: Scalar, result: Array) -> None:
    """`offset + gain tanh(scale values)`, to single precision, in a fifth of NumPy's time."""
    for i in range(values.size):
        x = abs(values[i] * scale)
        half = (_SATURATED if x > _SATURATED else x) * np.float32(0.5)
        # Lambert's continued fraction gives the tanh of half the argument as odd / even.
        square = half * half
        odd = half * (((square + _ODD[0]) * square + _ODD[1]) * square + _ODD[2])
        even = ((_EVEN[0] * square + _EVEN[1]) * square + _EVEN[2]) * square + _ODD[2]
        # Of two forms of the doubling formula, one keeps its digits near 0 and the other near 1.
        part = (even - odd) * (even - odd) if x > _ONE else (odd + odd) * even
        part /= odd * odd + even * even
        result[i] = offset + gain * np.copysign(
            _ONE - part if x > _ONE else part, values[i] * scale
        )


def slower_than(vectors: Array, limit: float) -> Array:
    """`within` for vectors: linear theory knows no top speed, but drag does."""
    return vectors * (limit / np.sqrt(limit**2 + vectors.real**2 + vectors.imag**2))


def smoothstep(values: Array, start: float | Array, end: float | Array) -> Array:
    """0 at `start` and 1 at `end`, level beyond them and smooth between."""
    if values.dtype == np.float32 and values.size > _FEW and type(end - start) in (int, float):
        result = np.empty(values.shape, np.float32)
        scale = np.float32(1 / (end - start))
        _smoothstep(_flat(values), np.float32(start), scale, result.reshape(-1))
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
