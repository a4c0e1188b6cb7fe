"""Long, narrow landforms: ridges and cracks in ice, and wrinkle ridges and scarps in rock."""

import zlib
from dataclasses import dataclass
from functools import cached_property
from math import exp

import numpy as np

from worldgen.compute.arrays import Array, Indices, Points, PointValues
from worldgen.compute.curves import smoothstep
from worldgen.compute.jit import kernel
from worldgen.sphere import scatter
from worldgen.sphere.noise.fractal import Noise
from worldgen.sphere.scatter import (
    OCTAVE,
    SIZE,
    TIME,
    Bins,
    Population,
    axes_of,
    inner,
    offset_from,
    random_of,
)
from worldgen.terrain.octaves import noise_pyramid

# One of length L km is WIDTH_KM * L^WIDTH_EXPONENT to either side of its line.
WIDTH_EXPONENT = 0.66
ICE_WIDTH_KM, ICE_SLOPE, HIGHEST_ICE_M = 0.06, 0.22, 260.0
ROCK_WIDTH_KM, ROCK_SLOPE, HIGHEST_ROCK_M = 0.13, 0.045, 600.0
SHRUNKEN_KM = 2440.0  # a body smaller than Mercury has shrunk less, and has lower scarps
# The longest in radians, the shortest in km, and how many lie in a square of their own length.
ICE_SIZES, ROCK_SIZES = (2.0, 1.5, 2.2), (0.35, 25.0, 0.16)
WRINKLES = 0.7  # the share of those in rock that form only in plains
VISIBLE_WIDTH = (0.06, 0.25)  # in pixels: a line far thinner than a pixel still shows


@dataclass(frozen=True)
class Lineaments:
    """Tides crack a lid of ice, and the cracks grow double ridges. A lid of rock cools and
    shrinks, and thrust faults raise scarps in its highlands and wrinkle ridges in its plains."""

    seed: int
    radius_km: float
    is_ice: bool

    def at(self, points: Points, pixel: float, resurfaced: PointValues) -> Array:
        """`(2, ...)`: the height in m, and in ice the stain of salts, from 0 to 1."""
        octaves = self._population
        shown = self._width(2 * octaves.smallest) > VISIBLE_WIDTH[0] * pixel
        if not shown.any():
            return np.zeros((2, *points.shape[1:]), np.float32)
        population = octaves.larger_than(octaves.smallest[shown][-1])
        slope, highest = (ICE_SLOPE, HIGHEST_ICE_M) if self.is_ice else (ROCK_SLOPE, HIGHEST_ROCK_M)

        highest *= 1 if self.is_ice else min(self.radius_km / SHRUNKEN_KM, 1) ** 2

        def evaluate(bins: Bins, chosen: Indices) -> Array:
            width = self._width(bins.features[:, SIZE])
            height_m = highest * np.tanh(slope * 1000 * self.radius_km * width / highest)
            # One that is narrower than a pixel is drawn wider and lower, not as a dotted line.
            drawn = np.hypot(width, 0.6 * pixel)
            strength = width / drawn * smoothstep(width / pixel, *VISIBLE_WIDTH)
            noise = Noise(octaves.seed, self.radius_km)
            rows = octaves.smallest.size
            wobble = noise_pyramid(noise, bins.points, octaves.smallest[0] / 2, rows, pixel)
            cover = resurfaced.take(chosen).astype(np.float32)
            return _draw(bins, drawn, height_m, strength, wobble, cover, self.is_ice)

        return scatter.over_bins(population, points, pixel, evaluate)

    @cached_property
    def _population(self) -> Population:
        longest, shortest_km, density = ICE_SIZES if self.is_ice else ROCK_SIZES
        smallest = longest * 0.5 ** np.arange(1, 24)
        smallest = smallest[2 * smallest * self.radius_km > shortest_km]
        seed, ones = zlib.crc32(f"lineaments {self.seed}".encode()) << 30, np.ones_like(smallest)
        return Population(seed, smallest, 2 * ones, density / smallest**2, ones, 0.6 * ones)

    def _width(self, length: Array) -> Array:
        width_km = ICE_WIDTH_KM if self.is_ice else ROCK_WIDTH_KM
        return width_km * (length * self.radius_km) ** WIDTH_EXPONENT / self.radius_km


@kernel
def _draw(
    bins: Bins,
    width: Array,
    height_m: Array,
    strength: Array,
    noise: Array,
    resurfaced: PointValues,
    is_ice: bool,
) -> Array:
    """Draw each bin's arcs, oldest first, so that the younger cut across the older."""
    points, centres = bins.points, np.ascontiguousarray(bins.spheres.T)
    found = np.zeros((2, resurfaced.size), np.float32)
    for number in range(bins.first_point.size - 1):
        has_plains = False
        for i in range(bins.first_point[number], bins.first_point[number + 1]):
            has_plains |= resurfaced[i] > 0
        for k in range(bins.first_feature[number], bins.first_feature[number + 1]):
            row = bins.features[k]
            along, across = axes_of(row)
            half, octave = np.sin(row[SIZE] / 2), int(row[OCTAVE])
            bend, kind = 0.3 * (2 * random_of(row, 1) - 1) * half, random_of(row, 2)
            wobble = (0.0025 if is_ice else 0.035) * half
            if not is_ice and kind <= WRINKLES and not has_plains:
                continue
            # Most of the arcs that could reach a bin pass it by.
            centre, radius = offset_from(row, centres, number), centres[3, number]
            x = inner(along, centre) / half
            margin = 4 * width[k] + 3 * wobble + radius * (1.6 + radius / half)
            if abs(inner(across, centre) - bend * x * x) > margin:
                continue
            for i in range(bins.first_point[number], bins.first_point[number + 1]):
                offset = offset_from(row, points, i)
                x, wiggle = inner(along, offset) / half, min(max(noise[octave, i], -3), 3)
                y = (inner(across, offset) - bend * x * x - wobble * wiggle) / width[k]
                if abs(y) >= 4 or abs(x) >= 1 or inner(offset, offset) > (0.6 * row[SIZE]) ** 2:
                    continue
                share = strength[k] * min(3 * (1 - x * x), 1.0) * (1 - y * y / 16) ** 2
                if is_ice:
                    # Chaos has broken up all but the youngest. Some are troughs, with no ridges.
                    share *= 1 - (0.9 * resurfaced[i] if row[TIME] > 0.15 else 0)
                    middle = exp(-2.5 * y * y)
                    shape = exp(-0.7 * y * y) * (1.6 if kind > 0.2 else 0.5) - 1.45 * middle
                    found[0, i] *= 1 - share * exp(-0.35 * y * y)
                    found[0, i] += share * height_m[k] * shape
                    stain = share * exp(-0.3 * y * y) * kind * kind * (1 - 0.5 * middle)
                    found[1, i] += (1 - found[1, i]) * stain * 0.8**octave
                else:
                    # A steep front and a long back. A plain's also has a narrow wrinkle on top.
                    shape = exp(-y * y * (2.0 if y < 0 else 0.16))
                    shape += 0.5 * resurfaced[i] * exp(-9 * y * y)
                    is_seen = 1.0 if kind > WRINKLES else resurfaced[i]
                    found[0, i] += (
                        share * is_seen * height_m[k] * shape * (1 - 0.45 * resurfaced[i])
                    )
    return found
