"""Smooth steps and soft limits. Hard ones would show as lines on a map."""

import numpy as np

from worldgen.compute.arrays import Array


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
    share = ((values - start) * (1 / (end - start))).clip(0, 1)
    return share * share * (3 - 2 * share)


def mix(under: Array | float, over: Array | float, share: Array | float) -> Array:
    return np.add(under, (over - under) * share)
