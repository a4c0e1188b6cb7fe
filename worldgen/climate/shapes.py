"""Smooth steps and limits. Sharp ones would draw lines on the map, and stall the calibration."""

import numpy as np

from worldgen.sphere.geometry import Array


def ramp(x: Array) -> Array:
    """A step from 0 to 1, about as wide as from -1 to 1."""
    return 0.5 + 0.5 * np.tanh(x)


def within(values: Array, limit: float) -> Array:
    """Small values as they are, and large ones no farther from zero than `limit`."""
    return limit * np.tanh(values / limit)


def slower_than(vectors: Array, limit: float) -> Array:
    """`within` for vectors: linear theory knows no top speed, but drag does."""
    return vectors / np.sqrt(1 + (vectors.real**2 + vectors.imag**2) / limit**2)
