"""Evenly spaced streamlines with arrowheads."""

from collections.abc import Callable

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.raster.projections import facing, turned
from worldgen.render.cartography.strokes import Strokes
from worldgen.render.layers.layer import Look
from worldgen.sphere.geometry import cross, dot, length, normalised
from worldgen.sphere.grid import locate

_STEPS = 28  # each way from a seed
_SHORTEST = 10  # steps
_GOLDEN_ANGLE = np.pi * (3 - 5**0.5)


def spread_points(look: Look, spacing: float) -> Array:
    """Points about `spacing` radians apart over all that is in view: a Fibonacci spiral."""
    depth = 1 - np.cos(look.reach)
    index = np.arange(max(round(2 * np.pi * depth / spacing**2), 1))
    near = 1 - depth * (index + 0.5) / index.size
    out, angle = np.sqrt(1 - near * near), index * _GOLDEN_ANGLE
    return turned(facing(*look.centre), np.stack([near, out * np.cos(angle), out * np.sin(angle)]))


def arrowheads(tips: Array, heading: Array, size: Array | float) -> tuple[Array, Array]:
    """The starts and ends of two barbs at each tip; all the left ones come first."""
    back, aside = tips - heading * size, cross(tips, heading) * size * 0.45
    return np.hstack([back + aside, back - aside]), np.hstack([tips, tips])


def streamlines(flow: Callable[[Array], Array], look: Look, slow: float, fast: float) -> Strokes:
    """Lines along a flow, wider where it is faster, that end where it is slower than `slow`."""
    spacing = min(13 * look.pen * look.pixel, 0.2)
    seeds = spread_points(look, 1.5 * spacing)
    seeds = seeds[:, np.random.default_rng(0).permutation(seeds.shape[1])]
    behind, ahead = (_trace(flow, seeds, sign * 0.4 * spacing) for sign in (-1, 1))
    paths = np.concatenate([behind[..., :0:-1], ahead], axis=2)
    velocity = flow(paths)
    speed = length(velocity)
    flowing = (speed > slow) & (dot(velocity, np.roll(velocity, 1, axis=2)) > 0)
    first, last = _untangled(paths, flowing, spacing)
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


def _trace(flow: Callable[[Array], Array], points: Array, step: float) -> Array:
    """Paths by the midpoint rule, `(3, seeds, steps + 1)`."""
    path = [points]
    for _ in range(_STEPS):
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
