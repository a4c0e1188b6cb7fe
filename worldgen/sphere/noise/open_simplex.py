"""Noise from the opensimplex package, whose public API takes no scattered points."""

from worldgen.compute.arrays import Array
from worldgen.compute.jit import exact_kernel
from worldgen.compute.jit_cache import numba_cache_in
from worldgen.sphere.noise.simplex import ridge, to_lattice

# The package caches its own kernels, and fails on import if it finds nowhere to write.
with numba_cache_in("opensimplex"):
    from opensimplex.internals import _init, _noise3

SEED = 0  # octaves differ by their turn and offset, so one lattice serves them all
# These match its hills to those of our own noise, in width and in height.
STRETCH, TO_UNIT_DEVIATION = 2.19, 3.21

_PERMUTATION, _GRADIENTS = _init(SEED)


@exact_kernel
def open_simplex(x: float, y: float, z: float) -> float:
    """The package's noise at one place on its lattice."""
    return _noise3(x, y, z, _PERMUTATION, _GRADIENTS)


@exact_kernel
def add_octaves(
    start: int, stop: int, x: Array, y: Array, z: Array, octaves: Array, ridged: bool, total: Array
) -> None:
    """As `simplex.add_octaves`."""
    for octave in octaves:
        for i in range(start, stop):
            u, v, w = to_lattice(octave, x[i], y[i], z[i])
            value = open_simplex(u * STRETCH, v * STRETCH, w * STRETCH) * TO_UNIT_DEVIATION
            total[i] += octave[12] * (ridge(value) if ridged else value)
