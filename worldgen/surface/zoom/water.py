"""The sea, the lakes and the rivers' channels, laid on the finished ground."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Indices, Points, PointValues
from worldgen.compute.curves import smoothstep
from worldgen.compute.jit import kernel
from worldgen.sphere import vectors
from worldgen.surface.zoom import reaches as reach
from worldgen.surface.zoom.bins import Bins, run_of, vicinity
from worldgen.surface.zoom.landforms.draft import Draft, where
from worldgen.surface.zoom.layers import ACTUAL
from worldgen.surface.zoom.noise import Scale
from worldgen.surface.zoom.site import LAKE_EDGE
from worldgen.surface.zoom.surface import (
    DRY,
    LAKE,
    RIVER,
    SEA,
    UNIT_WIDTH_M,
    river_depth_m,
    river_width_m,
)

_LEAST_M = 0.01  # that land stands above water, and water above its bed
_RIM_SLOPE = 0.03  # of the bank that holds a lake where the ground does not
_BANK_SLOPE = 0.3
_ZONE = 0.5  # a river shapes its banks for so many half widths, and a cell
_BRAIDED_RELIEF_M, _ISLAND_WIDTH_M = (300.0, 700.0), (100.0, 400.0)


class Water(NamedTuple):
    level: PointValues  # m: of the water that is nearest
    kind: PointValues  # what that water is
    shore_m: PointValues  # the distance into it, and negative on land


def deepen(draft: Draft) -> PointValues:
    """Give the sea and the lakes their true depths, and return the level of each point's."""
    lake, share = draft.site.lake
    cover, cell_m = draft.cover, draft.site.planet.scale.cell_m
    level = np.zeros_like(lake)
    if (on := where(lake)) is not None:
        inside = share[on] - LAKE_EDGE - 0.05 * np.tanh(draft.noise("rims", on, cell_m / 3, 8))
        beyond_m = (cell_m * abs(inside) - 3 * draft.pixel_m * (inside < 0)).clip(0)
        rim = lake[on] + 0.3 - _RIM_SLOPE * beyond_m
        draft.height[on] += (rim - draft.height[on]).clip(0) * smoothstep(
            share[on], 0, LAKE_EDGE / 2
        )
        level[on] = lake[on] * (inside >= 0)
    if (on := where(level - draft.height)) is not None:
        shallow = level[on] - draft.height[on]
        out = smoothstep(cover.offshore[on], 0.2, 0.97)
        out *= smoothstep(shallow / draft.traits.shelf[on], 0, 0.4)
        # Near the shore the bottom falls quickly to a wave's depth, and far out to the world's.
        depth = shallow + 2 * np.tanh(shallow / (200 * draft.slope[on] + 0.01))
        draft.height[on] = level[on] - depth - (cover.depth[on] - depth) * out**3
    return level


def flood(draft: Draft, standing: PointValues, rivers: reach.Reaches) -> Water:
    """Cut the channels of these rivers, and find the water at each point."""
    kind = np.where(standing > 0, np.uint8(LAKE), np.uint8(SEA))
    shore_m = (standing - draft.height) / np.maximum(draft.slope, 0.002)
    water = Water(standing, kind, shore_m)
    if len(rivers):
        nearest, along, bank_m = _nearest_banks(draft.site.bins, rivers, draft.site.scale)
        runs = (nearest >= 0) & (draft.traits.liquid > 0.5) & (draft.glacier <= 0)
        if (on := np.flatnonzero(runs)).size:
            _cut_channels(draft, water, on, rivers[nearest[on]], along[on], bank_m[on])
    is_wet = (draft.height < water.level) | (draft.height <= 0)
    draft.height[:] = np.where(
        is_wet,
        np.minimum(draft.height, water.level - _LEAST_M),
        np.maximum(draft.height, _LEAST_M),
    )
    water.kind[~is_wet] = DRY
    return water


def _cut_channels(
    draft: Draft,
    water: Water,
    on: Indices,
    rivers: reach.Reaches,
    along: PointValues,
    bank_m: PointValues,
) -> None:
    """Each of the points `on` has its own row of `rivers`."""
    flow, (start, end) = rivers[:, reach.DISCHARGE], reach.ends(rivers, reach.LEVEL)[:, ACTUAL]
    half_m, depth_m, standing = river_width_m(flow) / 2, river_depth_m(flow), water.level[on]
    level = np.maximum(
        start + (end - start) * along,
        np.maximum(standing, draft.site.lake[0][on] * (draft.site.lake[1][on] > LAKE_EDGE / 2)),
    )
    half_m *= rivers[:, reach.GIRTH] * (1 - along) + rivers[:, reach.GIRTH + 1] * along
    zone_m = _ZONE * half_m + draft.site.scale.cell_m
    near = smoothstep(bank_m / zone_m, 1, 0.3)
    ragged = np.minimum(0.1 * half_m, 5) * draft.noise("banks", on, 160)
    bank_m = bank_m + ragged.clip(-0.2 * half_m, 0.2 * half_m)

    # Past its mouth, a channel shoals within a few widths.
    length_m = (
        np.linalg.norm(reach.nodes(rivers, reach.END) - reach.nodes(rivers, reach.START), axis=0)
        * draft.site.scale.radius_m
    )
    past_m = (standing - start - (end - start) * along) * length_m / (abs(start - end) + 1e-7)
    scour = smoothstep(past_m / np.minimum(8 * half_m, 1500), 1, 0)

    # Floods leave a levee, which dwindles towards the mouth.
    ground = draft.height[on]
    levee = level + np.minimum(0.4 + 0.2 * depth_m, 4 * (level - standing))
    ground += (levee - ground).clip(0) * near * smoothstep(level - standing, 0, 0.05)
    ground -= (ground - level - _BANK_SLOPE * bank_m.clip(0)).clip(0) * near * scour
    inside = (1 - np.square(1 + bank_m / half_m)).clip(0) * (bank_m < 0)  # a parabola across
    bed = level - 1.5 * depth_m * inside
    is_still = rivers[:, reach.KIND] == reach.STILL
    bars = _bars(draft, on, bank_m, river_width_m(flow)) * scour * ~is_still
    bed += (level + np.minimum(0.25 * depth_m, 1.2) - bed) * bars * smoothstep(inside, 0, 0.3)
    ground = np.where(
        bank_m < 0,
        np.where(level > standing, bed, ground + (bed - ground).clip(None, 0) * scour),
        ground,
    )

    draft.height[on] = ground
    draft.gravel[on] = np.maximum(draft.gravel[on], bars * (bank_m < 0))
    draft.sand[on] *= 1 - near * (level > standing)
    is_river = (level > standing) & (bank_m < 0)
    water.level[on] = np.where(is_river, level, standing)
    water.kind[on] = np.where(is_river, np.where(is_still, LAKE, RIVER), water.kind[on])
    into = np.minimum(-bank_m, (level - bed) / _BANK_SLOPE * 10 + (bank_m >= 0) * 1e9)
    shore_m = (standing - ground) / np.maximum(draft.slope[on], 0.002)
    water.shore_m[on] = np.where(is_river, into, np.maximum(into, shore_m))


def _bars(draft: Draft, on: Indices, bank_m: PointValues, width_m: PointValues) -> PointValues:
    """From 0 in a river's channels to 1 on its bars and islands.

    A river braids where mountains feed it gravel and its valley has room (Church 2006).
    """
    is_shown = smoothstep(width_m / draft.pixel_m, 4, 8) * (bank_m < 0)
    braided = smoothstep(draft.traits.relief[on], *_BRAIDED_RELIEF_M)
    braided *= smoothstep(-draft.upland[on] / width_m, 0.5, 1.5) * is_shown
    islands = smoothstep(width_m, *_ISLAND_WIDTH_M) * is_shown
    # Noise that changes quickly with the distance from the bank is drawn out along the river.
    stretched = draft.site.points[:, on] * (
        1 + 3 * bank_m.astype(float) / draft.site.scale.radius_m
    )
    bars = np.zeros_like(islands)
    if braided.any():
        bars = smoothstep(
            abs(_sized_noise(draft, "bars", stretched, 1.5 * width_m)) * braided, 0.15, 0.6
        )
    if islands.any():
        bars = np.maximum(
            bars,
            smoothstep(_sized_noise(draft, "islands", stretched, 4 * width_m) * islands, 0.8, 1.5),
        )
    return bars


def _sized_noise(draft: Draft, name: str, points: Points, longest_m: PointValues) -> PointValues:
    """Noise with a wavelength for each point: a blend of the two nearest powers of 2."""
    size, noise = np.log2(longest_m), np.zeros(longest_m.size, np.float32)
    for octave in range(int(size.min()), int(size.max()) + 2):
        if (on := where(1 - abs(size - octave))) is not None:
            weight = np.sqrt(1 - abs(size[on] - octave))
            noise[on] += weight * draft.site.scale.noise(name, points[:, on], 2.0**octave, 2, 0.35)
    return noise


@kernel
def _nearest_banks(
    bins: Bins, rivers: reach.Reaches, scale: Scale
) -> tuple[Indices, PointValues, PointValues]:
    """Each point's nearest river or -1, how far along that it lies, and how far from the bank."""
    count, points = bins.order.size, bins.points.T
    nearest, alongs = np.full(count, -1, np.int32), np.zeros(count, np.float32)
    banks = np.full(count, np.inf, np.float32)
    for number, river in enumerate(rivers):
        start, end = vectors.vector(river, reach.START), vectors.vector(river, reach.END)
        chord, usual_m = vectors.minus(end, start), UNIT_WIDTH_M * sqrt(river[reach.DISCHARGE]) / 2
        first_m, last_m = usual_m * river[reach.GIRTH], usual_m * river[reach.GIRTH + 1]
        radius = ((1 + _ZONE) * max(first_m, last_m) + scale.cell_m) / scale.radius_m
        per_square = 1 / (vectors.dot(chord, chord) + 1e-30)
        near = vicinity(bins, start, end, radius)
        for row in range(near.top, near.bottom):
            begin, stop = run_of(bins, near, row)
            for k in range(begin, stop):
                offset, i = vectors.minus(vectors.point_at(points, k), start), bins.order[k]
                along = min(max(vectors.dot(offset, chord) * per_square, 0.0), 1.0)
                away_m = vectors.norm(vectors.plus(offset, chord, -along)) * scale.radius_m
                half_m = first_m + (last_m - first_m) * along
                bank_m = np.float32(away_m - half_m)
                if bank_m < min(banks[i], _ZONE * half_m + scale.cell_m):
                    nearest[i], alongs[i], banks[i] = number, along, bank_m
    return nearest, alongs, banks
