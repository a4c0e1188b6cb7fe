"""Summits whose place and height are known beforehand, and volcanoes."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, CellValues, Indices, Mask, Points, PointValues
from worldgen.compute.jit import kernel
from worldgen.compute.pointwise import greater, lesser, pointwise, ramp
from worldgen.core.summits import cell_centres, highest_cells, neighbours_of
from worldgen.dataset import Dataset
from worldgen.sphere.geometry import normalised, tangent_part
from worldgen.sphere.grid import Grid
from worldgen.sphere.vectors import dot, minus, point_at
from worldgen.surface.zoom.bins import Bins, run_of, vicinity
from worldgen.surface.zoom.noise import Scale, white_noise
from worldgen.surface.zoom.traits import Traits

SUMMIT, VOLCANO, ATOLL = range(3)
CRATER = 0.035  # a crater's radius, as a share of its volcano's
_SEAMOUNT_M = 2500.0  # a seamount that rises out of such depths carries an atoll
_ATOLL_RADIUS_M = 11_000.0
_ISLET_M = 3.0
_SUMMIT_RADIUS, _SUMMIT_RADIUS_M = 4.0, 4000.0  # so many times its rise, plus so much
_VOLCANO_RADIUS = 6.5  # times its rise
_VOLCANO_RISE_M = 500.0, 2600.0  # the least and the most
_VOLCANO_CHANCE = 0.8  # for a cell on a divide, where volcanism is full


class Peaks(NamedTuple):
    points: Points
    height_m: Array
    rise_m: Array  # above its foot
    radius_m: Array
    kind: Array
    highest_m: float


class Flank(NamedTuple):
    """Each point's nearest peak, measured in radii. Where there is none, `out` is 1."""

    peak: Array
    kind: Array  # or -1
    out: PointValues  # the distance from the top, as a share of the radius
    top_m: PointValues  # these three are the peak's own
    rise_m: PointValues
    radius_m: PointValues


def find_peaks(
    world: Dataset, traits: Traits, crest: CellValues, is_divide: Mask, scale: Scale
) -> Peaks:
    grid, elevation = Grid(world.resolution), world["elevation"].ravel()
    tops = highest_cells(crest, crest > 0)
    active = np.flatnonzero((traits.volcanism.ravel() > 0.05) & is_divide & (elevation > 0))
    shoals = np.flatnonzero((elevation > -_SEAMOUNT_M) & (elevation <= 0))
    around = elevation[neighbours_of(grid, shoals)]
    atolls = shoals[(around.max(axis=0) < elevation[shoals]) & (around.min(axis=0) < -_SEAMOUNT_M)]

    cells = np.unique(np.concatenate([tops, active, atolls]))
    points, is_top = cell_centres(grid, cells).copy(), np.isin(cells, tops)
    chance = white_noise(scale.seed, points)
    foot = np.maximum(elevation[cells] - 0.5 * traits.relief.flat[cells], 0)
    height = crest.flat[cells] - ~is_top * (crest.flat[cells] - foot) * (0.2 + 0.2 * chance[2])
    erupts = abs(chance[3]) < _VOLCANO_CHANCE * traits.volcanism.flat[cells] * is_divide[cells]
    erupts &= height - foot > _VOLCANO_RISE_M[0]
    kind = np.where(elevation[cells] <= 0, ATOLL, np.where(erupts, VOLCANO, SUMMIT))
    rise = np.minimum(height - foot, np.where(erupts, _VOLCANO_RISE_M[1], np.inf))
    radius = np.choose(
        kind,
        [
            _SUMMIT_RADIUS * rise + _SUMMIT_RADIUS_M,
            _VOLCANO_RADIUS * rise,
            _ATOLL_RADIUS_M * (1 + 0.5 * chance[2]),
        ],
    ).clip(0, 0.45 * scale.cell_m)
    # A volcano's listed summit lies on the rim of its crater.
    aside = normalised(tangent_part(chance[:3], points))
    aside *= np.where(
        is_top, CRATER * radius * erupts / scale.radius_m, 0.3 * grid.spacing * chance[0]
    )
    kept = is_top | (kind != SUMMIT)
    points, highest_m = (
        normalised(points + aside)[:, kept].copy(),
        max(float(crest.max()), _ISLET_M),
    )
    return Peaks(points, height[kept], rise[kept], radius[kept], kind[kept], highest_m)


@kernel
def flanks(bins: Bins, peaks: Peaks, numbers: Indices, radii_m: Array, scale: Scale) -> Flank:
    """Among the peaks with these `numbers`, to which `radii_m` belong."""
    count = bins.order.size
    peak, kind = np.zeros(count, np.int32), np.full(count, -1, np.int8)
    out, own = np.ones(count, np.float32), np.zeros((3, count), np.float32)
    for j, number in enumerate(numbers):
        top, radius = point_at(peaks.points, number), radii_m[j] / scale.radius_m
        near = vicinity(bins, top, top, radius)
        for row in range(near.top, near.bottom):
            begin, stop = run_of(bins, near, row)
            for k in range(begin, stop):
                offset, i = minus(point_at(bins.points.T, k), top), bins.order[k]
                share = sqrt(dot(offset, offset)) / radius
                if share < out[i]:
                    peak[i], kind[i], out[i] = number, peaks.kind[number], share
                    own[0, i], own[1, i] = peaks.height_m[number], peaks.rise_m[number]
                    own[2, i] = radii_m[j]
    return Flank(peak, kind, out, own[0], own[1], own[2])


@pointwise
def under_ceiling(
    height: PointValues, ceiling: PointValues, margin: PointValues, out: PointValues
) -> PointValues:
    """The height eased to stay under the ceiling, from a margin below it. `out` is a `Flank`'s."""
    over = greater(height - greater(ceiling, _ISLET_M) + margin, 0.0)
    # Near a peak, `raise_peaks` does this.
    return height - over * over / (over + margin) * ramp(out, 0.5, 1.0)


@pointwise
def raise_peaks(
    height: PointValues, flank: Flank, cell_m: float
) -> tuple[PointValues, PointValues]:
    """The heights with the peaks built up near their tops, and the share that is a volcano's cone.

    Each level builds only the few cells round the top. So finer valleys can cut into the flanks
    that the coarser levels have built.
    """
    _, kind, out, top_m, rise_m, radius_m = flank
    is_volcano, inward = kind == VOLCANO, ramp(out, 1.0, 0.5) * (kind != ATOLL)
    down = greater(out - CRATER * is_volcano, 0.0)
    drop = rise_m * (1 - (1 - down) ** 3)
    near = ramp(down * radius_m, 3.5 * cell_m, cell_m) * inward
    excess = height - (top_m - drop)
    # Coarse levels leave room for the crests of finer ones, which would else be cut flat.
    over = excess + lesser(drop / 8, cell_m) - drop / 2
    cut = greater(excess, 0.0) * near if is_volcano else greater(over, 0.0) * inward
    return height - lesser(excess, 0.0) * near - cut, is_volcano * inward
