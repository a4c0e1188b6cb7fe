"""A drawing's paints, and the shapes that they make on a grid."""

from enum import IntEnum

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.sphere.calculus import gradient, smooth
from worldgen.sphere.distance import distance_transform
from worldgen.sphere.geometry import length
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise
from worldgen.sphere.regions import outline
from worldgen.sphere.resample import resample
from worldgen.terrain.crust import DRIFT_GRID, ice_scour
from worldgen.terrain.detail import cell_by_cell, where_chosen
from worldgen.terrain.patterns import Pattern, finest_km

DRAWING_GRID = Grid(512)
HIGHLAND_M, MOUNTAINS_M = 800, 2000  # the heights at which those paints begin
FAR_KM = 2500  # no landform feels a shape from further off

# What a shore gains at each scale, and its share of the freedom. The shortest goes on down.
BAYS = (
    (Pattern("gulfs", 1100, 550, gain=0.7), 0.33),
    (Pattern("bays", 280, 280), 0.18),
    (Pattern("coves", 140, gain=0.62), 0.085),
)
# A shore is plain at a scale where it faces one way: 1 is straight, and 0 an islet or a strait.
PLAIN_SHORE, PLAIN_SCALE = (0.42, 0.88), 0.4  # the second is the blur, in wavelengths
INTRICATE_COVES = 0.25  # the share of its coves that even an intricate shore gains
RAGGEDNESS, RAGGEDNESS_SPREAD = Pattern("raggedness", 3500, 1700), 0.5  # of its logarithm
FJORD_COVES = 0.6  # more, where ice has been
BAYS_FADE = (4, 1.5)  # in freedoms from the shore


class Drawn(IntEnum):
    """The values of the `drawing` and `edits` fields."""

    CLEAR = 0
    SEA = 1
    LAKE = 2
    LOWLAND = 3
    HIGHLAND = 4
    MOUNTAINS = 5
    DESERT = 6
    FOREST = 7


# The colours in which we show each meaning. An edit that has only these is read just so.
COLOURS = {
    "sea": "#3c6ec8",
    "lake": "#40dcdc",
    "river": "#1432ff",
    "lowland": "#5aaa50",
    "highland": "#dcc85a",
    "mountains": "#a0602c",
    "desert": "#f0d2a0",
    "forest": "#1e5a28",
}


def depth_in(grid: Grid, shape: Array, radius_km: float, least_cover: float = 0.5) -> Array:
    """Kilometres past the edge of a mask on any grid, to within a part of a cell, up to `FAR_KM`.

    The result is on a grid near this one. A cell is inside if over `least_cover` of it is.
    """
    grid = Grid(min(max(grid.n, DRIFT_GRID.n), DRAWING_GRID.n))
    if not shape.any():
        return np.full(grid.shape, -FAR_KM, np.float32)
    cover = resample(shape, grid.n)
    inside = cover > least_cover
    distance, source = distance_transform(grid, outline(grid, inside), FAR_KM / radius_km)
    past_edge = (cover - least_cover).take(source) * grid.spacing
    return ((np.where(inside, distance, -distance) + past_edge) * radius_km).clip(-FAR_KM, FAR_KM)


def natural_depth(grid: Grid, shape: Array, freedom_km: float, noise: Noise) -> Array:
    """`depth_in` on this grid, with bays and capes at the scales at which the shape has none."""
    depth, finest = depth_in(grid, shape, noise.radius_km), finest_km(grid, noise)
    if freedom_km == 0 or shape.all() or not shape.any():
        return resample(depth, grid.n)
    # Normals to the shore, which cancel where it turns back on itself.
    normals = gradient(resample(shape, 2 * DRIFT_GRID.n))
    normals = np.stack([resample(part, DRIFT_GRID.n) for part in (*normals, length(normals))])
    gulfs, bays = (
        _plainness(normals, PLAIN_SCALE * pattern.longest_km / noise.radius_km)
        for pattern, _ in BAYS[:2]
    )
    coves = bays + INTRICATE_COVES * (1 - bays)
    plain = gulfs, bays, coves * (1 + FJORD_COVES * ice_scour(DRIFT_GRID.points))
    ragged = np.exp(RAGGEDNESS_SPREAD * RAGGEDNESS(noise))

    def shift(points: Array, depth: Array, *weights: Array) -> Array:
        bays = (share * pattern(noise, points, finest) for pattern, share in BAYS)
        total = sum(bay * weight for bay, weight in zip(bays, weights, strict=True))
        return freedom_km * np.tanh(total) * smoothstep(abs(depth) / freedom_km, *BAYS_FADE)

    def shifted(points: Array, depth: Array, *weights: Array) -> Array:
        near = abs(depth) < BAYS_FADE[0] * freedom_km
        return depth + where_chosen(near, shift, points, depth, *weights)

    return cell_by_cell(grid, shifted, depth, *(weight * ragged for weight in plain))


def _plainness(normals: Array, sigma: float) -> Array:
    *mean, amount = (smooth(part, sigma) for part in normals)
    return smoothstep(length(np.stack(mean)) / np.maximum(amount, 1e-6), *PLAIN_SHORE)
