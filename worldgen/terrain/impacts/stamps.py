"""The shapes of craters and of their rays, stamped onto bins of points."""

from math import atan2, sqrt
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, Indices, Mask, Points, PointValues
from worldgen.compute.jit import Scalar, inlined, kernel
from worldgen.compute.pointwise import ramp
from worldgen.sphere.scatter import OCTAVE, SIZE, Bins, X, axes_of, inner, offset_from, random_of

EJECTA_RADII = 2.3  # the blanket thins as r^-3 (McGetchin, Settle and Head 1973), and ends here
BLANKET_RADII = 1.9  # within this it blurs a smaller crater
TERRACES = 3.6  # on a collapsed wall
OUTLINE_NOISE = 0.022  # of the radius
_LANES = 24  # room for every octave, in whole vectors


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


@kernel
def stamped_relief(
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
            inside, blanket = ramp(r, 1.2, 0.85) * share, ramp(r, BLANKET_RADII, 0.95) * share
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
    taper, collapsed = ramp(r, EJECTA_RADII, 1.4), min(flat * 2.5, 1.0)
    r *= 1 + OUTLINE_NOISE * (0.45 + 0.55 * collapsed) * coarse * (0.3 + 0.7 * rough)
    fine *= rough

    # A bowl is a parabola. A collapsed wall starts at the floor's edge, and has terraces.
    up = max(r - flat, 0.0) / (1 - flat)
    wall = up * up / (1 + 2 * collapsed * up) * (1 + 2 * collapsed)
    phase = TERRACES * up + 0.1 * coarse + 0.06 * fine
    phase -= np.floor(phase)
    terrace = (ramp(phase, 0.35, 0.95) - phase + 0.15) / TERRACES
    wall += terrace * 3.2 * up * max(1 - up, 0.0) * collapsed * ramp(blur, 0.12, 0.03) * rough
    inside = rim - depth + depth * wall
    outside = rim * (1 / (r * r * r) if r > 1 else 4 - 3 * r)
    # Their smooth minimum rounds the crest, as wear does and as a pixel's width does.
    width = (depth * 2 / (1 - flat) + 3 * rim) * min(0.02 + blur, 0.9 * (1 - flat))
    near = max(1 - abs(inside - outside) / width, 0.0)
    height = min(inside, outside) - 0.18 * width * near * near

    hummocks = ramp(r, 0.7 * flat, 1.05) * (0.3 + 0.7 * collapsed) / max(r * r, 1.0)
    height += rim * fine * (0.06 * hummocks + 0.012 * collapsed)
    # A central peak, or a ring of them. Its bell is near exp(-off^2), which would not vectorise.
    spread = 0.17 - 0.16 * crater.ring
    off = (r - crater.ring) / (spread + 0.5 * blur)
    bell = max(1 - off * off / 8, 0.0) ** 8 * ramp(r, 0.95, 0.8)
    massifs = max(0.8 - 0.7 * crater.ring + 0.2 * fine + 0.15 * coarse * rough, 0.0)
    height += crater.peak * massifs * bell * spread / (spread + 0.5 * blur)
    # A basin's outer ring: a scarp that faces inwards.
    scarp = ramp(r, 1.3 - blur, 1.42 + blur) * ramp(r, 2.0, 1.42) * (1 + 0.2 * coarse * rough)
    scarp -= 0.5 * ramp(r, 1.0, 1.25) * ramp(r, 1.6, 1.25)
    return (height + rim * 0.55 * scarp * ((crater.ring > 0.49) & (r > 1))) * taper


@kernel
def stamped_rays(bins: Bins, fresh: Array, radii: Array, noise: Array) -> PointValues:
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
                length = longest * (0.12 + 0.88 * ramp(streak, 0.35, 0.95) ** 2)
                ray = max(1 - r / length, 0.0) ** 1.3 * max(0.55 + 0.16 * patchy, 0.0)
                blanket = ramp(r * (1 + 0.08 * patchy), 1.6 + 1.6 * streak, 0.8)
                bright = max(blanket * (0.85 + 0.05 * patchy), ray) * ramp(r, longest, longest / 2)
                dark[i] *= 1 - min(bright, 1.0) * fresh[k]
    return 1 - dark


@inlined
def _periodic_noise(feature: Array, turn: float, lobes: int) -> float:
    """From 0 to 1, with this many random values in a turn."""
    lobe = int(turn * lobes)
    before = random_of(feature, 1000 * lobes + lobe % lobes)
    after = random_of(feature, 1000 * lobes + (lobe + 1) % lobes)
    return before + (after - before) * ramp(turn * lobes - lobe, 0.0, 1.0)
