"""Fractal noise at any points on a planet."""

import zlib
from dataclasses import dataclass
from functools import lru_cache
from math import floor, log2

import numpy as np

from worldgen.compute import exact
from worldgen.compute.arrays import Array
from worldgen.compute.threads import over_blocks
from worldgen.sphere.geometry import cross, normalised, tangent_part
from worldgen.sphere.grid import flat_input, read_only
from worldgen.sphere.noise import simplex

# Hilltops of one octave lie about this many lattice units apart.
WAVELENGTH = 1.47
_BLOCK = 1 << 14  # points, so that even the drift's grid is shared among threads


@dataclass(frozen=True)
class Noise:
    """Independent fields, one for each name, as pure functions of place.

    Octaves halve from `longest_km` down to `shortest_km`, each `gain` times as strong as the last.
    The first has a standard deviation of 1, and a smaller `shortest_km` only adds to the rest.
    """

    seed: int
    radius_km: float
    kind: str = "simplex"

    def fbm(
        self, name: str, points: Array, longest_km: float, shortest_km: float, gain: float = 0.5
    ) -> Array:
        return self._sum(name, points, longest_km, shortest_km, gain, ridged=False)

    def ridged(
        self, name: str, points: Array, longest_km: float, shortest_km: float, gain: float = 0.5
    ) -> Array:
        """Sharp crests between rounded valleys, with a mean near zero."""
        return self._sum(name, points, longest_km, shortest_km, gain, ridged=True)

    def warp(
        self,
        name: str,
        points: Array,
        longest_km: float,
        shortest_km: float,
        shift_km: float,
        gain: float = 0.5,
    ) -> Array:
        """The points, each moved by about `shift_km`. A field read there is domain-warped."""
        shift = [self.fbm(name + axis, points, longest_km, shortest_km, gain) for axis in "xyz"]
        step = tangent_part(np.stack(shift), points) * float(shift_km / self.radius_km)
        return normalised(points + step)

    def _sum(
        self,
        name: str,
        points: Array,
        longest_km: float,
        shortest_km: float,
        gain: float,
        ridged: bool,
    ) -> Array:
        count = max(floor(log2(longest_km / shortest_km) + 1e-9) + 1, 0)
        frequency = WAVELENGTH * self.radius_km / longest_km
        octaves = _octaves(self.seed, name, frequency, count, gain)
        x, y, z = (flat_input(component) for component in points)
        total = np.zeros(x.size, np.float32)
        if self.kind == "simplex":
            over_blocks(simplex.add_octaves, x.size, x, y, z, octaves, ridged, total, block=_BLOCK)
        else:
            from worldgen.sphere.noise import open_simplex

            over_blocks(open_simplex.add_octaves, x.size, x, y, z, octaves, ridged, total)
        return total.reshape(points.shape[1:])


@lru_cache(maxsize=256)
def _octaves(seed: int, name: str, frequency: float, count: int, gain: float) -> Array:
    """A row for each octave: a 3 by 4 map from place to lattice, then its amplitude."""
    draws = exact.normal(np.random.default_rng([seed, zlib.crc32(name.encode())]), count, 9).T
    # Each octave has its own turn and offset, so that no lattice direction adds up.
    first = normalised(draws[:3])
    second = normalised(tangent_part(draws[3:6], first))
    turn = np.ldexp(np.stack([first, second, cross(first, second)]) * frequency, np.arange(count))
    to_lattice = np.hstack([turn, 100 * draws[6:, None]]).reshape(12, count)
    amplitudes = np.vander([gain], count, increasing=True)[0]
    return read_only(np.array([*to_lattice, amplitudes], np.float32).T.copy())
