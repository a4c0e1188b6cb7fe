"""Evenly spaced streamlines with arrowheads, and places for arrows.

A `Look` with no reach is a tile's, whose whole view is unknown. Its arrows stand on a lattice that
covers the planet, and each block draws those near it, so that they run on from tile to tile.
"""

from collections.abc import Callable, Sequence
from functools import partial
from math import ceil
from typing import Any

import numpy as np

from worldgen.compute.arrays import Array, Points, Raster
from worldgen.raster.pixels import Pixels
from worldgen.raster.projections import facing, turned
from worldgen.render.cartography.strokes import Strokes
from worldgen.render.layers.layer import Look
from worldgen.sphere.geometry import (
    cross,
    dot,
    great_circle_distance,
    length,
    normalised,
    to_lat_lon,
)
from worldgen.sphere.grid import face_points, locate

_STEPS = 28  # each way from a seed
_SHORTEST = 10  # steps
_TILE_STEPS = 3  # each way, for the short lines of a tile
_GOLDEN_ANGLE = np.pi * (3 - 5**0.5)

Flow = Callable[[Points], Array]  # gives velocities
Ink = Callable[[Pixels], Raster]  # gives the share of each pixel that lines cover


def scattered(look: Look, spacing: float, draw: Callable[[Points], Strokes]) -> Ink:
    """What `draw` makes of points about `spacing` radians apart. It may reach as far from each."""
    if look.reach:
        return draw(_spiral(look.centre, look.reach, spacing))
    return lambda pixels: draw(_lattice_near(pixels, spacing))(pixels)


def _lattice_near(pixels: Pixels, spacing: float) -> Points:
    """The centres of the cube's cells of this size, in and around a block."""
    points = pixels.exact_points[:, ::8, ::8].reshape(3, -1)
    middle = normalised(points.mean(axis=1) + 1e-9)
    reach = min(great_circle_distance(points, middle[:, None]).max() + 2 * spacing, np.pi)
    n = ceil(np.pi / 2 / spacing)
    face, *shares = locate(_spiral(to_lat_lon(middle), reach, spacing / 3))
    cells = np.minimum(np.multiply(shares, n), n - 1).astype(int)
    face, *cell = np.unique(np.vstack([face, cells]), axis=1)
    return face_points(face, *np.tan((np.add(cell, 0.5) / n - 0.5) * np.pi / 2))


def _spiral(centre: Sequence[Any], reach: float, spacing: float) -> Points:
    """Evenly spread points within `reach` of a latitude and longitude: a Fibonacci spiral."""
    depth = 1 - np.cos(reach)
    index = np.arange(max(round(2 * np.pi * depth / spacing**2), 1))
    near = 1 - depth * (index + 0.5) / index.size
    out, angle = np.sqrt(1 - near * near), index * _GOLDEN_ANGLE
    return turned(facing(*centre), np.stack([near, out * np.cos(angle), out * np.sin(angle)]))


def arrowheads(tips: Array, heading: Array, size: Array | float) -> tuple[Array, Array]:
    """The starts and ends of two barbs at each tip; all the left ones come first."""
    back, aside = tips - heading * size, cross(tips, heading) * size * 0.45
    return np.hstack([back + aside, back - aside]), np.hstack([tips, tips])


def streamlines(flow: Flow, look: Look, slow: float, fast: float) -> Ink:
    """Lines along a flow, wider where it is faster, that end where it is slower than `slow`."""
    spacing = min(13 * look.pen * look.pixel, 0.2)
    draw = partial(_lines_from, flow, look, spacing, (slow, fast))
    return scattered(look, (1.5 if look.reach else 3) * spacing, draw)


def _lines_from(
    flow: Flow, look: Look, spacing: float, speeds: tuple[float, float], seeds: Points
) -> Strokes:
    (slow, fast), steps = speeds, _STEPS if look.reach else _TILE_STEPS
    seeds = seeds[:, np.random.default_rng(0).permutation(seeds.shape[1])]
    behind, ahead = (_trace(flow, seeds, sign * 0.4 * spacing, steps) for sign in (-1, 1))
    paths = np.concatenate([behind[..., :0:-1], ahead], axis=2)
    velocity = flow(paths)
    speed = length(velocity)
    flowing = (speed > slow) & (dot(velocity, np.roll(velocity, 1, axis=2)) > 0)
    if look.reach:
        first, last = _untangled(paths, flowing, spacing)
    else:
        first, last = np.outer([0, 2 * steps], flowing.all(axis=1))
    step = np.arange(paths.shape[2])
    line, at = np.nonzero((step >= first[:, None]) & (step < last[:, None]))
    widths = look.pen * (0.75 + 1.1 * np.minimum(speed / fast, 1))
    taper = 0.15 + 0.85 * np.sqrt((at - first[line]) / (last - first)[line])
    kept = np.flatnonzero(last > first)
    tips, tip_widths = paths[:, kept, last[kept]], widths[kept, last[kept]]
    heading = normalised(tips - paths[:, kept, last[kept] - 1])
    barbs = arrowheads(tips, heading, spacing * (0.3 + 0.14 * tip_widths / look.pen))
    return Strokes(
        np.hstack([paths[:, line, at], barbs[0]]),
        np.hstack([paths[:, line, at + 1], barbs[1]]),
        np.concatenate([widths[line, at] * taper, tip_widths, tip_widths]),
    )


def _trace(flow: Flow, points: Points, step: float, steps: int) -> Points:
    """Paths by the midpoint rule, `(3, seeds, steps + 1)`."""
    path = [points]
    for _ in range(steps):
        halfway = normalised(path[-1] + normalised(flow(path[-1])) * (step / 2))
        path.append(normalised(path[-1] + normalised(flow(halfway)) * step))
    return np.stack(path, axis=2)


def _untangled(paths: Array, flowing: Array, spacing: float) -> tuple[Array, Array]:
    """The first and last step of each path that keeps clear of the paths before it."""
    n, sites = int(np.pi / 2 / spacing) + 1, locate(paths)
    cells = (sites.face.astype(np.int64) * n + (sites.y * n).astype(int)) * n + (
        sites.x * n
    ).astype(int)
    cells = np.unique(cells, return_inverse=True)[1].reshape(cells.shape)
    taken = np.zeros(cells.max() + 1, bool)
    first, last = np.zeros((2, len(cells)), int)
    for line, visited in enumerate(cells):
        if taken[visited[_STEPS]] or not flowing[line, _STEPS]:
            continue
        blocked = np.flatnonzero(taken[visited] | ~flowing[line])
        start = blocked[blocked < _STEPS].max(initial=-1) + 1
        end = blocked[blocked > _STEPS].min(initial=visited.size) - 1
        if end - start >= _SHORTEST:
            first[line], last[line] = start, end
            taken[visited[start : end + 1]] = True
    return first, last
