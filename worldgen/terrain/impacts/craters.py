"""A planet's craters, as relief and as rays, at any points and any size of pixel."""

import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, Indices, Mask, Points, PointValues
from worldgen.compute.curves import smoothstep
from worldgen.sphere import scatter
from worldgen.sphere.noise.fractal import Noise
from worldgen.sphere.scatter import SIZE, TIME, Bins, Population
from worldgen.terrain.impacts import laws
from worldgen.terrain.impacts.stamps import EJECTA_RADII, Profiles, stamped_rays, stamped_relief
from worldgen.terrain.octaves import noise_pyramid

LARGEST, OCTAVES = 1.3, 23  # the widest basin, in radii of the planet
ICE_STRENGTH = 0.25  # relative to rock's: on Europa floors turn flat at 4 km
VISIBLE_PIXELS = (1.3, 2.8)  # the diameters over which a crater fades in

# A crater is worn away once this many of its size or more have since formed in an area of D^2.
# That leaves about the equilibrium that is seen on the Moon.
SATURATION = 0.22
CREEP = 0.7  # by then a bowl has slumped by this many radii
# Wind and water fill craters: by this much in 1 Gyr under 1 bar, and as the root of the exposure.
INFILL_M, INFILL_PRESSURE_EXPONENT = 780.0, 0.15
# The crust can't hold up a basin's rim and rings, which sink by this share and slump by this width.
BASIN, RELAXED, SLUMPED = (0.08, 0.6), 0.65, 0.3  # the first in radians
REBOUNDED = 0.33  # the mantle lifts its floor by this share
BURIED_BELOW = (0.1, 0.2)  # radians: lava hides a smaller crater, and only floors a larger one

_ERASING_RADII = 1.4  # within this a crater's ejecta hides a smaller one
RAY_RADII, RAYED_KM = 24.0, 40.0  # the longest rays, and the craters that have them
LONGEST_RAY = 1.0  # radians
RAY_GYR, RAY_SHARE_OF_LIFE = 2.0, 0.012  # rays fade within the lesser of these


class Catalogue(NamedTuple):
    points: Points
    diameter_km: Array
    age_gyr: Array
    is_erased: Mask  # worn nearly flat, or under a later crater
    is_buriable: Mask  # hidden if it lies on `resurfaced` ground


@dataclass(frozen=True)
class Craters:
    """Every crater follows from these values, so the grid and the zoom see the same ones."""

    seed: int
    radius_km: float
    gravity: float
    age_gyr: float
    pressure_bar: float = 0.0
    resurfacing_gyr: float = 0.0  # the age of the ground that is `resurfaced`
    is_ice: bool = False
    has_plates: bool = False  # which renew the ground under the widest basins too
    widest: float = LARGEST  # radians; larger ones are left out

    def relief(self, points: Points, pixel: float, resurfaced: PointValues) -> PointValues:
        """Height in m. Younger craters overprint older ones, and `resurfaced` ground hides both."""
        return self.then_and_now(points, pixel, resurfaced)[1]

    def then_and_now(self, points: Points, pixel: float, resurfaced: PointValues) -> Array:
        """`(2, ...)`: the relief of those that are older than the resurfacing, and that of all."""
        population = self._visible(pixel)
        if not (population.smallest.size and resurfaced.size):
            return np.zeros((2, *points.shape[1:]), np.float32)

        def evaluate(bins: Bins, chosen: Indices) -> Array:
            octaves = population.smallest.size
            noise = noise_pyramid(self._noise, bins.points, LARGEST / 4, octaves + 1, pixel)
            cover = resurfaced.take(chosen).astype(np.float32)
            return stamped_relief(bins, self._profiles(bins.features, pixel), noise, cover, octaves)

        return scatter.over_bins(population, points, pixel, evaluate)

    def rays(self, points: Points, pixel: float) -> PointValues:
        """How far fresh ejecta brightens the ground, from 0 to about 1."""
        population = self._visible(pixel / 2)
        if not population.smallest.size:
            return np.zeros(points.shape[1:], np.float32)
        young = np.minimum(population.oldest, self._ray_lifetime(2 * population.smallest))

        def evaluate(bins: Bins, _chosen: Indices) -> PointValues:
            size, time = bins.features[:, SIZE], bins.features[:, TIME]
            fresh = np.maximum(1 - time / self._ray_lifetime(size), 0) ** 1.2
            fresh *= smoothstep(2 * size / pixel, *VISIBLE_PIXELS) * self._forms(bins.features)
            fresh *= 0.45 + 0.55 * smoothstep(size * self.radius_km, 0, RAYED_KM / 4)
            fresh *= smoothstep(size, *BURIED_BELOW[::-1])  # a basin is floored with dark melt
            noise = noise_pyramid(
                self._noise, bins.points, LARGEST, young.size + 1, pixel, gain=0.8
            )
            return stamped_rays(bins, fresh, self._ray_radii(size) * (0.4 + 0.6 * fresh), noise)

        reach = self._ray_radii(population.smallest * [[1], [2]]).max(axis=0) / 2
        rayed = population._replace(oldest=young, reach=reach)
        return scatter.over_bins(rayed, points, pixel, evaluate)

    def listed(self, smallest_km: float) -> Catalogue:
        """All that are above a size."""
        from scipy.spatial import KDTree

        smallest = smallest_km / self.radius_km
        rows = scatter.all_features(self._population.larger_than(smallest))
        today = self._profiles(rows, pixel=smallest / 10)
        kept = (rows[:, SIZE] >= smallest) & (today.presence > 0)
        rows, is_erased = rows[kept], today.presence[kept] < 1
        points, size, time = rows[:, :SIZE].T, rows[:, SIZE], rows[:, TIME]
        wide = np.flatnonzero(size > 2 * smallest)  # a later, wider one may have landed on it
        under = KDTree(points.T).query_ball_point(points.T[wide], _ERASING_RADII * size[wide] / 2)
        for k, others in zip(wide, under, strict=True):
            is_erased[others] |= (time[others] > time[k]) & (size[others] < size[k])
        is_buriable = today.buriable[kept] > 0.5
        return Catalogue(points, size * self.radius_km, laws.age_of(time), is_erased, is_buriable)

    @cached_property
    def _population(self) -> Population:
        smallest = LARGEST * 0.5 ** np.arange(1, OCTAVES + 1)
        above, beyond = (
            laws.production(times * smallest * self.radius_km, self.gravity) for times in (1, 2)
        )
        oldest = np.minimum(laws.exposure(self.age_gyr), self._lifetime(2 * smallest))
        rate = (above - beyond) * self.radius_km**2
        seed = zlib.crc32(f"craters {self.seed} {self.radius_km:.0f}".encode()) << 30
        reach = np.full(OCTAVES, EJECTA_RADII / 2)
        return Population(seed, smallest, np.log2(above / beyond), rate, oldest, reach)

    @cached_property
    def _noise(self) -> Noise:
        return Noise(self._population.seed, self.radius_km)

    @property
    def _infill_m(self) -> float:
        """Thicker air than Earth's fills no faster: its winds are slow, as on Venus."""
        return INFILL_M * min(self.pressure_bar, 1) ** INFILL_PRESSURE_EXPONENT

    def _visible(self, pixel: float) -> Population:
        stopped = laws.stopped_km(self.pressure_bar, self.gravity) / self.radius_km
        smallest = max(VISIBLE_PIXELS[0] * pixel, stopped / 10)
        is_any = self.age_gyr > 0 and smallest < self.widest
        return self._population.larger_than(smallest if is_any else np.inf)

    def _lifetime(self, size: Array) -> Array:
        """The exposure in which later impacts wear a crater away."""
        km = size * self.radius_km
        return SATURATION / (km * km * laws.production(km, self.gravity))

    def _ray_lifetime(self, size: Array) -> Array:
        weathering = 1 + self._infill_m / 10
        return np.minimum(RAY_GYR, RAY_SHARE_OF_LIFE * self._lifetime(size)) / weathering

    def _ray_radii(self, size: Array) -> Array:
        """Rays lengthen faster than their craters widen, up to a limit."""
        radii = np.clip(RAY_RADII * (size * self.radius_km / RAYED_KM) ** 0.4, 5, RAY_RADII)
        return np.minimum(radii, 2 * LONGEST_RAY / size)

    def _forms(self, rows: Array) -> Array:
        """Whether each impactor comes through the air, and digs a crater that is wanted."""
        draw = rows[:, scatter.RANDOM] % 65521 / 65521
        stopped = laws.stopped_km(self.pressure_bar, self.gravity) / self.radius_km
        return (draw < np.exp(-stopped / rows[:, SIZE])) & (rows[:, SIZE] <= self.widest)

    def _profiles(self, rows: Array, pixel: float) -> Profiles:
        size, time = rows[:, SIZE], rows[:, TIME]
        scale = laws.MOON_GRAVITY / max(self.gravity, 1) * (ICE_STRENGTH if self.is_ice else 1)
        km = size * self.radius_km
        fresh = laws.fresh_shape(km, scale)
        basin = smoothstep(np.log(size), *np.log(BASIN))
        wear = np.minimum(time / self._lifetime(size), 1)
        infill_m = self._infill_m * np.sqrt(time)
        infill_m *= 1 - basin  # which is too wide to fill
        unfilled, left = np.exp(-infill_m / fresh.depth), (1 - wear) / (1 + wear)
        visible = smoothstep(size / pixel, *VISIBLE_PIXELS) * self._forms(rows)
        presence = smoothstep(left * unfilled, 0, 0.2)
        left /= np.maximum(presence, 1e-6)
        steepness = np.minimum(fresh.depth / (150 * km), 1)  # 1 for a bowl
        is_older = time > laws.exposure(self.resurfacing_gyr)
        return Profiles(
            presence=presence * visible,
            depth=fresh.depth * left * unfilled * (1 - REBOUNDED * basin),
            rim=fresh.rim * left * unfilled**1.4 * (1 - RELAXED * basin),
            peak=fresh.peak * left * (1 - wear) ** 2 * unfilled**3 * (1 - RELAXED * basin),
            floor=fresh.floor + (0.75 - fresh.floor) * (1 - unfilled),
            ring=0.5 * smoothstep(km / scale, 0.6 * laws.PEAK_RING_KM, laws.PEAK_RING_KM),
            blur=np.hypot(np.sqrt(wear) * (CREEP * steepness + SLUMPED * basin), pixel / size),
            is_older=is_older,
            buriable=is_older * np.maximum(smoothstep(size, *BURIED_BELOW[::-1]), self.has_plates),
        )
