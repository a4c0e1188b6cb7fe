"""A planet's craters, as relief and as rays, at any points and any size of pixel."""

import zlib
from dataclasses import dataclass
from functools import cached_property
from math import atan2, sqrt
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, Indices, Mask, Points, PointValues
from worldgen.compute.curves import smoothstep
from worldgen.compute.jit import Scalar, inlined, kernel
from worldgen.sphere import scatter
from worldgen.sphere.noise.fractal import Noise
from worldgen.sphere.scatter import (
    OCTAVE,
    SIZE,
    TIME,
    Bins,
    Population,
    X,
    axes_of,
    inner,
    offset_from,
    random_of,
)
from worldgen.terrain.impacts import laws
from worldgen.terrain.octaves import noise_pyramid

LARGEST, OCTAVES = 1.3, 23  # the widest basin, in radii of the planet
_LANES = 24  # room for every octave, in whole vectors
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

EJECTA_RADII = 2.3  # the blanket thins as r^-3 (McGetchin, Settle and Head 1973), and ends here
BLANKET_RADII, _ERASING_RADII = 1.9, 1.4  # within these it blurs a smaller crater, and hides it
TERRACES = 3.6  # on a collapsed wall
OUTLINE_NOISE = 0.022  # of the radius
RAY_RADII, RAYED_KM = 24.0, 40.0  # the longest rays, and the craters that have them
LONGEST_RAY = 1.0  # radians
RAY_GYR, RAY_SHARE_OF_LIFE = 2.0, 0.012  # rays fade within the lesser of these


class Profiles(NamedTuple):
    """One value for each crater, as it is today. Heights are in m, and widths in radii."""

    presence: Array  # 0 for one that leaves no mark, and 1 for one that levels what was there
    depth: Array
    rim: Array
    peak: Array
    floor: Array
    ring: Array  # the radius of its ring of peaks, or 0 for a central peak
    blur: Array
    is_older: Mask  # than the resurfacing
    buriable: Array  # 1 if younger ground would hide it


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
            return _relief(bins, self._profiles(bins.features, pixel), noise, cover, octaves)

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
            return _rays(bins, fresh, self._ray_radii(size) * (0.4 + 0.6 * fresh), noise)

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


@kernel
def _relief(
    bins: Bins, craters: Profiles, noise: Array, resurfaced: PointValues, octaves: int
) -> Array:
    """Stamp each bin's craters, oldest first. The result is that of `Craters.then_and_now`.

    Relief is kept by octave of size. A crater levels its own octave and the finer ones, and rides
    on the coarser, so one on a basin's floor stays down there.
    """
    points, features = bins.points, bins.features
    heights = np.zeros((2, resurfaced.size), np.float32)
    most = 0  # by a loop, as numba's reductions import scipy.linalg
    for number in range(bins.first_point.size - 1):
        most = max(most, bins.first_point[number + 1] - bins.first_point[number])
    by_octave, near = np.empty((most, _LANES), np.float32), np.empty(most + 1, np.uint32)
    squares, work = np.empty(most), np.empty((5, most), np.float32)
    for number in range(bins.first_point.size - 1):
        first, last = bins.first_point[number], bins.first_point[number + 1]
        k, end = bins.first_feature[number], bins.first_feature[number + 1]
        by_octave[: last - first] = 0
        for era in range(2):
            while k < end and (era == 1 or craters.is_older[k]):
                crater, row, k = _one(craters, k), features[k], k + 1
                if crater.presence > 0:
                    count = _reached(crater, row, points, first, last, resurfaced, squares, near)
                    _stamp(
                        crater, row, first, count, near, squares, noise, resurfaced, work, by_octave
                    )
            for i in range(last - first):
                for octave in range(octaves):
                    heights[era, first + i] += by_octave[i, octave]
    return heights


@inlined
def _one(craters: Profiles, k: int) -> Profiles:
    """Crater k's own values."""
    return Profiles(
        craters.presence[k],
        craters.depth[k],
        craters.rim[k],
        craters.peak[k],
        craters.floor[k],
        craters.ring[k],
        craters.blur[k],
        craters.is_older[k],
        craters.buriable[k],
    )


@inlined
def _reached(
    crater: Scalar,
    row: Array,
    points: Points,
    first: int,
    last: int,
    resurfaced: PointValues,
    squares: Array,
    near: Indices,
) -> Scalar:
    """List in `near` the points that a crater marks, counted from `first`, and return how many.

    `squares` get every point's squared distance, in radii.
    """
    x, y, z, start = row[X], row[X + 1], row[X + 2], np.uint64(first)
    per_square = (0.5 / np.sin(row[SIZE] / 4)) ** 2  # distances are chords
    for i in range(np.uint64(last - first)):
        at = start + i
        square = (points[0, at] - x) ** 2 + (points[1, at] - y) ** 2 + (points[2, at] - z) ** 2
        squares[i] = square * per_square if resurfaced[at] * crater.buriable < 1 else np.inf
    count = np.uint64(0)
    for i in range(np.uint64(last - first)):
        near[count] = i
        count += np.uint64(squares[i] < EJECTA_RADII**2)
    return count


@inlined
def _stamp(
    crater: Scalar,
    row: Array,
    first: int,
    count: int,
    near: Indices,
    squares: Array,
    noise: Array,
    resurfaced: PointValues,
    work: Array,
    by_octave: Array,
) -> None:
    """Add one crater to `by_octave` at `count` of the points. Its own loops vectorise."""
    octave, start = np.uint64(row[OCTAVE]), np.uint64(first)
    radii, coarse, fine, cover, height = work[0], work[1], work[2], work[3], work[4]
    for j in range(count):
        at = start + near[j]
        radii[j], cover[j] = squares[near[j]], resurfaced[at]
        coarse[j], fine[j] = noise[octave, at], noise[octave + np.uint64(1), at]
    for j in range(count):
        radii[j] = sqrt(radii[j])
        height[j] = _profile(crater, radii[j], coarse[j], fine[j], 1 - cover[j] * crater.is_older)
    for j in range(count):
        r, i, share = radii[j], near[j], crater.presence * (1 - cover[j] * crater.buriable)
        if r < BLANKET_RADII:
            inside, blanket = _step(r, 1.2, 0.85) * share, _step(r, BLANKET_RADII, 0.95) * share
            for other in range(_LANES):
                finer = other - np.int64(octave)
                alike = inside if finer >= 0 else 0.4 * inside * (finer == -1)
                lost = blanket if finer > 1 else alike
                by_octave[i, other] *= 1 - np.float32(lost)
        by_octave[i, octave] += share * height[j]


@inlined
def _profile(crater: Scalar, r: float, coarse: float, fine: float, rough: float) -> float:
    """The height at `r` radii from the centre. Two sizes of noise roughen it, as far as `rough`."""
    depth, rim, flat, blur = crater.depth, crater.rim, crater.floor, crater.blur
    taper, collapsed = _step(r, EJECTA_RADII, 1.4), min(flat * 2.5, 1.0)
    r *= 1 + OUTLINE_NOISE * (0.45 + 0.55 * collapsed) * coarse * (0.3 + 0.7 * rough)
    fine *= rough

    # A bowl is a parabola. A collapsed wall starts at the floor's edge, and has terraces.
    up = max(r - flat, 0.0) / (1 - flat)
    wall = up * up / (1 + 2 * collapsed * up) * (1 + 2 * collapsed)
    phase = TERRACES * up + 0.1 * coarse + 0.06 * fine
    phase -= np.floor(phase)
    terrace = (_step(phase, 0.35, 0.95) - phase + 0.15) / TERRACES
    wall += terrace * 3.2 * up * max(1 - up, 0.0) * collapsed * _step(blur, 0.12, 0.03) * rough
    inside = rim - depth + depth * wall
    outside = rim * (1 / (r * r * r) if r > 1 else 4 - 3 * r)
    # Their smooth minimum rounds the crest, as wear does and as a pixel's width does.
    width = (depth * 2 / (1 - flat) + 3 * rim) * min(0.02 + blur, 0.9 * (1 - flat))
    near = max(1 - abs(inside - outside) / width, 0.0)
    height = min(inside, outside) - 0.18 * width * near * near

    hummocks = _step(r, 0.7 * flat, 1.05) * (0.3 + 0.7 * collapsed) / max(r * r, 1.0)
    height += rim * fine * (0.06 * hummocks + 0.012 * collapsed)
    # A central peak, or a ring of them. Its bell is near exp(-off^2), which would not vectorise.
    spread = 0.17 - 0.16 * crater.ring
    off = (r - crater.ring) / (spread + 0.5 * blur)
    bell = max(1 - off * off / 8, 0.0) ** 8 * _step(r, 0.95, 0.8)
    massifs = max(0.8 - 0.7 * crater.ring + 0.2 * fine + 0.15 * coarse * rough, 0.0)
    height += crater.peak * massifs * bell * spread / (spread + 0.5 * blur)
    # A basin's outer ring: a scarp that faces inwards.
    scarp = _step(r, 1.3 - blur, 1.42 + blur) * _step(r, 2.0, 1.42) * (1 + 0.2 * coarse * rough)
    scarp -= 0.5 * _step(r, 1.0, 1.25) * _step(r, 1.6, 1.25)
    return (height + rim * 0.55 * scarp * ((crater.ring > 0.49) & (r > 1))) * taper


@kernel
def _rays(bins: Bins, fresh: Array, radii: Array, noise: Array) -> PointValues:
    """A bright blanket round each young crater, and streaks of different lengths beyond it."""
    points, dark = bins.points, np.ones(noise.shape[1], np.float32)
    for number in range(bins.first_point.size - 1):
        for k in range(bins.first_feature[number], bins.first_feature[number + 1]):
            if fresh[k] == 0:
                continue
            row = bins.features[k]
            along, across = axes_of(row)
            radius, octave = row[SIZE] / 2, int(row[OCTAVE])
            longest = radii[k]
            for i in range(bins.first_point[number], bins.first_point[number + 1]):
                offset = offset_from(row, points, i)
                squared = inner(offset, offset)
                if squared >= (longest * radius) ** 2:
                    continue
                r, patchy = sqrt(squared) / radius, noise[octave + 1, i]
                turn = atan2(inner(along, offset), inner(across, offset)) / (2 * np.pi) + 0.5
                streak = _periodic_noise(row, turn, 23) * 0.6 + _periodic_noise(row, turn, 71) * 0.4
                length = longest * (0.12 + 0.88 * _step(streak, 0.35, 0.95) ** 2)
                ray = max(1 - r / length, 0.0) ** 1.3 * max(0.55 + 0.16 * patchy, 0.0)
                blanket = _step(r * (1 + 0.08 * patchy), 1.6 + 1.6 * streak, 0.8)
                bright = max(blanket * (0.85 + 0.05 * patchy), ray) * _step(r, longest, longest / 2)
                dark[i] *= 1 - min(bright, 1.0) * fresh[k]
    return 1 - dark


@inlined
def _periodic_noise(feature: Array, turn: float, lobes: int) -> float:
    """From 0 to 1, with this many random values in a turn."""
    lobe = int(turn * lobes)
    before = random_of(feature, 1000 * lobes + lobe % lobes)
    after = random_of(feature, 1000 * lobes + (lobe + 1) % lobes)
    return before + (after - before) * _step(turn * lobes - lobe, 0.0, 1.0)


@inlined
def _step(value: float, start: float, end: float) -> float:
    share = min(max((value - start) / (end - start), 0.0), 1.0)
    return share * share * (3 - 2 * share)
