"""Elementary functions and random draws that give the same bits on every processor.

numpy's and the C library's differ in the last place from one processor to another, and a chaotic
model turns that into another planet. These use only what IEEE 754 rounds exactly: the four
operations and the square root, one at a time. Each is good to a few units in the last place of 1.
"""

from math import factorial, pi

import numpy as np
from numpy.typing import ArrayLike

from worldgen.compute.arrays import Array

_LN_2, _ROOT_HALF = 0.6931471805599453, 0.7071067811865476
_LEAST_EXPONENT = -80  # keeps float32 results clear of the subnormal numbers, which are slow

# Taylor series, lowest power first, long enough for float64. All but the first are in x squared.
_EXP = [1 / factorial(k) for k in range(14)]
_SIN = [(-1) ** k / factorial(2 * k + 1) for k in range(10)]
_COS = [(-1) ** k / factorial(2 * k) for k in range(10)]
_ARCTAN = [(-1) ** k / (2 * k + 1) for k in range(12)]
_ARTANH = [1 / (2 * k + 1) for k in range(12)]


def exp(x: ArrayLike) -> Array:
    x = np.maximum(x, _LEAST_EXPONENT)
    doublings = np.rint(x / _LN_2)
    return np.ldexp(_series(_EXP, x - doublings * _LN_2), doublings.astype(np.int32))


def log(x: ArrayLike) -> Array:
    doublings = np.frexp(np.multiply(x, _ROOT_HALF))[1]
    near_one = np.ldexp(x, -doublings)
    ratio = (near_one - 1) / (near_one + 1)
    return 2 * ratio * _series(_ARTANH, ratio * ratio) + doublings * _LN_2


def tanh(x: Array) -> Array:
    decayed = exp(-2 * abs(x))
    return np.copysign((1 - decayed) / (1 + decayed), x)


def cos_sin(angle: ArrayLike) -> tuple[Array, Array]:
    quarters = np.rint(np.divide(angle, pi / 2))
    rest = np.subtract(angle, quarters * (pi / 2))
    cos, sin = _series(_COS, rest * rest), rest * _series(_SIN, rest * rest)
    # The cosine and sine of the whole quarters, which are 0, 1 or -1.
    along, across = abs(quarters % 4 - 2) - 1, abs((quarters - 1) % 4 - 2) - 1
    return cos * along - sin * across, sin * along + cos * across


def cos(angle: ArrayLike) -> Array:
    return cos_sin(angle)[0]


def tan(angle: Array) -> Array:
    cos, sin = cos_sin(angle)
    return sin / cos


def arctan2(y: Array, x: Array) -> Array:
    rise, run = abs(y), abs(x)
    longer = np.maximum(rise, run)
    tangent = np.minimum(rise, run) / (longer + (longer == 0))
    for _ in range(2):  # halve the angle, until the series converges fast
        tangent = tangent / (1 + np.sqrt(1 + tangent * tangent))
    angle = 4 * tangent * _series(_ARCTAN, tangent * tangent)
    angle = np.where(rise > run, pi / 2 - angle, angle)
    return np.copysign(np.where(x < 0, pi - angle, angle), y)


def arccos(x: Array) -> Array:
    return arctan2(np.sqrt((1 - x) * (1 + x)), x)


def uniform(rng: np.random.Generator, low: float, high: float, count: int | None = None) -> Array:
    return low + (high - low) * np.asarray(rng.random(count))


def normal(rng: np.random.Generator, *shape: int) -> Array:
    """With a mean of 0 and a deviation of 1 (Box and Muller). More rows leave the first alone."""
    draws = rng.random((*shape, 2))
    return np.sqrt(-2 * log(1 - draws[..., 0])) * cos(2 * pi * draws[..., 1])


def _series(coefficients: list[float], x: Array) -> Array:
    terms = coefficients[: len(coefficients) // 2 + 1] if x.dtype == np.float32 else coefficients
    total = terms[-1] * x
    for coefficient in terms[-2:0:-1]:
        total += coefficient
        total *= x
    return total + terms[0]
