"""Noise that is a pure function of the seed and the place, so that all tiles agree on it."""

from cmath import phase
from math import floor, pi, sqrt
from typing import NamedTuple

import numpy as np
from numpy import uint64

from worldgen.compute.arrays import Array, Points, PointValues
from worldgen.compute.jit import Scalar, inlined, kernel
from worldgen.compute.pointwise import ramp
from worldgen.sphere.noise import simplex
from worldgen.sphere.noise.fractal import WAVELENGTH, _octaves
from worldgen.sphere.vectors import (
    Vector,
    minus,
    norm,
    plus,
    point_at,
    put,
    unit,
    vector,
)

# SplitMix64's constants (Steele, Lea and Flood 2014).
_GOLDEN, _FIRST, _SECOND = np.array(
    [0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB], uint64
)


class Scale(NamedTuple):
    """One level of the zoom, on one planet."""

    seed: int
    radius_m: float
    cell_m: float

    def noise(
        self, name: str, points: Points, longest_m: float, octaves: int = 1, gain: float = 0.5
    ) -> PointValues:
        """Simplex noise whose first octave has a deviation of 1. It keeps float64's precision."""
        frequency = WAVELENGTH * self.radius_m / longest_m
        lattices = _octaves(self.seed, f"{name} {longest_m:.0f}", frequency, octaves, gain)
        total, (x, y, z) = np.zeros(points.shape[1], np.float32), np.ascontiguousarray(points)
        simplex.add_octaves(0, total.size, x, y, z, lattices, False, total)
        return total


def near_scale(cell_m: float, best_m: float) -> float:
    """A level's part in a landform that cells of `best_m` build: half as much an octave off."""
    return 2 / ((cell_m / best_m) ** 2 + (best_m / cell_m) ** 2)


@inlined
def mixed(key: Scalar, value: Scalar) -> Scalar:
    """A 64-bit hash of a hash and a whole number."""
    bits = uint64(key) + uint64(value) * _GOLDEN
    bits = (bits ^ (bits >> uint64(30))) * _FIRST
    bits = (bits ^ (bits >> uint64(27))) * _SECOND
    return bits ^ (bits >> uint64(31))


@inlined
def hash_point(seed: Scalar, point: Vector) -> Scalar:
    key = mixed(mixed(seed, np.int64(point[0] * 2**30)), np.int64(point[1] * 2**30))
    return mixed(key, np.int64(point[2] * 2**30))


@inlined
def uniform(key: Scalar, which: int) -> float:
    """One of a hash's four random numbers, from -1 to 1."""
    return ((key >> uint64(16 * which)) & uint64(0xFFFF)) / 32767.5 - 1


@kernel
def white_noise(seed: int, points: Points) -> Array:
    """Four random numbers from -1 to 1 for each point, `(4, points)`."""
    noise = np.empty((4, points.shape[1]), np.float32)
    for i in range(points.shape[1]):
        key = hash_point(seed, point_at(points, i))
        for which in range(4):
            noise[which, i] = uniform(key, which)
    return noise


@kernel
def scattered_cones(scale: Scale, points: Points, spacing_m: float, chance: float) -> Array:
    """Cones on a hashed lattice: the highest one's height at each point, and at its top.

    A cone is up to 1 high, and as wide in radius as it is high, in units of the spacing. Each cube
    of the lattice has this chance of one, if the planet's surface passes near its site.
    """
    found, per_cube = np.zeros((2, points.shape[1]), np.float32), scale.radius_m / spacing_m
    seed, cube, count, sites = (
        mixed(scale.seed, np.int64(spacing_m)),
        (0, 0, 0),
        0,
        np.empty((27, 4)),
    )
    for i in range(points.shape[1]):
        point = plus((0.0, 0.0, 0.0), point_at(points, i), per_cube)
        if cube != (floor(point[0]), floor(point[1]), floor(point[2])):
            cube, count = (floor(point[0]), floor(point[1]), floor(point[2])), 0
            for k in range(27):
                x, y, z = cube[0] + k // 9 - 1, cube[1] + k // 3 % 3 - 1, cube[2] + k % 3 - 1
                key = mixed(mixed(mixed(seed, x), y), z)
                site = plus(
                    (x + 0.5, y + 0.5, z + 0.5),
                    (uniform(key, 0), uniform(key, 1), uniform(key, 2)),
                    0.28,
                )
                off = abs(norm(site) - per_cube)
                if off < 0.5 and abs(uniform(key, 3)) < chance:
                    put(sites[count], 0, plus((0.0, 0.0, 0.0), unit(site), per_cube))
                    sites[count, 3], count = 0.7 - 0.5 * off, count + 1
        for k in range(count):
            height = sites[k, 3] - norm(minus(point, vector(sites[k], 0)))
            if height > found[0, i]:
                found[0, i], found[1, i] = height, sites[k, 3]
    return found


@kernel
def waves(scale: Scale, points: Points, across: Points, wavelength_m: float, run: float) -> Array:
    """Waves whose crests lie square to `across`: each point's phase in turns, and their strength.

    This is phasor noise (Tricard et al. 2019). A crest runs for about `run` wavelengths, and then
    ends or forks, where the strength is 0. Reversing `across` only reverses the phase.
    """
    found, per_cube = (
        np.empty((2, points.shape[1]), np.float32),
        scale.radius_m / (run * wavelength_m),
    )
    seed, cube, phasors = (
        mixed(scale.seed, np.int64(wavelength_m)),
        (0, 0, 0),
        np.empty(8, np.complex128),
    )
    for i in range(points.shape[1]):
        x, y, z = plus((0.0, 0.0, 0.0), point_at(points, i), per_cube)
        if cube != (floor(x), floor(y), floor(z)):
            cube = floor(x), floor(y), floor(z)
            for k in range(8):
                key = mixed(
                    mixed(mixed(seed, cube[0] + k // 4), cube[1] + k // 2 % 2), cube[2] + k % 2
                )
                phasors[k] = 1.0 if uniform(key, 0) > 0 else -1.0
        u, v, w = x - cube[0], y - cube[1], z - cube[2]
        du, dv, dw = plus((0.0, 0.0, 0.0), point_at(across, i), run)
        u1, v1, w1 = (
            ramp(u, 0, 1) * _turned(-du),
            ramp(v, 0, 1) * _turned(-dv),
            ramp(w, 0, 1) * _turned(-dw),
        )
        u0, v0, w0 = ramp(u, 1, 0), ramp(v, 1, 0), ramp(w, 1, 0)
        near = v0 * (w0 * phasors[0] + w1 * phasors[1]) + v1 * (w0 * phasors[2] + w1 * phasors[3])
        far = v0 * (w0 * phasors[4] + w1 * phasors[5]) + v1 * (w0 * phasors[6] + w1 * phasors[7])
        total = u0 * near + u1 * far
        turns = phase(total) / (2 * pi) + u * du + v * dv + w * dw
        found[0, i] = turns - floor(turns)
        found[1, i] = sqrt(total.real**2 + total.imag**2)
    return found


@inlined
def _turned(turns: float) -> complex:
    """The unit number so many turns round, in a third of the C library's time."""
    angle, cos, sin = (turns - np.rint(turns)) * (pi / 2), 1.0, 1.0
    for k in range(10, 0, -2):
        cos = 1 - cos * (angle * angle / (k * (k - 1)))
        sin = 1 - sin * (angle * angle / (k * (k + 1)))
    half = complex(cos, sin * angle) * complex(cos, sin * angle)
    return half * half
