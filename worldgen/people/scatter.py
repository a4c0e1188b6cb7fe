"""Random values and points that depend on the seed and the place, and on nothing else."""

from math import pi
from zlib import crc32

import numpy as np

from worldgen.compute.arrays import Array, Indices, Points
from worldgen.sphere.grid import face_points


def uniform(seed: int, stream: str, keys: Indices) -> Array:
    """A value from 0 to 1 for each whole number, by the SplitMix64 hash (Steele et al. 2014)."""
    x = keys.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    x += np.uint64((seed << 32 | crc32(stream.encode())) % 2**64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        x = (x ^ x >> np.uint64(shift)) * np.uint64(factor)
    return (x >> np.uint64(11)) / 2.0**53


def lattice_side(radius_km: float, spacing_km: float) -> int:
    """The cells along a face of the cube grid that has about this spacing."""
    return max(round(pi / 2 * radius_km / spacing_km), 1)


def jittered(seed: int, stream: str, side: int, cells: Indices, spread: float) -> Points:
    """A point in each of some cells of a cube grid, within the middle `spread` of its width."""
    face, *indices = np.unravel_index(cells, (6, side, side))
    y, x = (
        (index + 0.5 + spread * (uniform(seed, f"{stream} {axis}", cells) - 0.5)) / side
        for axis, index in enumerate(indices)
    )
    return face_points(face, np.tan((y - 0.5) * pi / 2), np.tan((x - 0.5) * pi / 2))
