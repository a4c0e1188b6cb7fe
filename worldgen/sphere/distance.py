"""Great-circle distance from every cell to the nearest of many source cells."""

from math import comb, inf, sqrt
from typing import NamedTuple

import numpy as np

from worldgen.compute import exact
from worldgen.compute.arrays import Array
from worldgen.compute.jit import Scalar, exact_inlined, exact_kernel
from worldgen.compute.threads import in_parallel, over_blocks
from worldgen.sphere.grid import Grid, is_inner, neighbour

_LEAF = 8  # a block this narrow compares its cells with each remaining candidate
_TILE = 256  # one thread's share
_END, _IDLE = -1, -2  # in a queue's links: nothing follows, and not queued
# The arcsine's Taylor series in x squared, highest power first: to 1e-8 as far as x = 1/2.
_ARCSINE = np.array([comb(2 * k, k) / 4**k / (2 * k + 1) for k in range(9)][::-1])


class Nearest(NamedTuple):
    """Per cell. Past the radius, the distance is infinite and the source is -1."""

    distance: Array
    source: Array


def distance_transform(grid: Grid, sources: Array, radius: float = inf) -> Nearest:
    """The exact nearest cell of the mask `sources`, as a flat index.

    Each face is halved again and again, and a block keeps only the sources that could be nearest
    to one of its cells. Tiles are independent, so this runs on all threads.
    """
    cells = np.flatnonzero(sources).astype(np.int32)
    places = np.ascontiguousarray(grid.points.reshape(3, -1)[:, cells])
    chord, source = np.full(grid.shape, inf, np.float32), np.full(grid.shape, -1, np.int32)
    corners = range(0, grid.n, _TILE)
    tiles = [(face, y, x) for face in range(6) for y in corners for x in corners]
    arguments = grid.points, cells, places, _chord(radius), chord, source
    in_parallel(lambda tile: _search_tile(tile, *arguments), tiles if cells.size else [])
    return _as_arcs(chord, source)


def dijkstra_transform(grid: Grid, sources: Array, radius: float = inf) -> Nearest:
    """The same by multi-source Dijkstra, to within a quarter of a cell.

    Each cell inherits a neighbour's source and measures straight to it: summing steps would draw
    octagons. It is serial, but visits only the cells within the radius.
    """
    cells = np.flatnonzero(sources).astype(np.int32)
    chord, source = np.full(grid.size, inf, np.float32), np.full(grid.size, -1, np.int32)
    tables = grid.points.reshape(3, -1), grid.neighbours, grid.n
    _dijkstra(*tables, cells, grid.spacing / 2, _chord(radius), chord, source)
    return _as_arcs(chord.reshape(grid.shape), source.reshape(grid.shape))


def _chord(arc: float) -> float:
    return 2 * float(exact.cos_sin(arc / 2)[1]) if arc < np.pi else 3.0


def _as_arcs(chord: Array, source: Array) -> Nearest:
    over_blocks(_to_arcs, chord.size, chord.reshape(-1))
    return Nearest(chord, source)


@exact_inlined
def _arc(chord: Scalar) -> float:
    half = min(chord / 2, 1.0)
    x = half if half <= 0.5 else sqrt((1 - half) / 2)
    series = 0.0
    for power in range(9):
        series = series * (x * x) + _ARCSINE[power]
    return 2 * x * series if half <= 0.5 else np.pi - 4 * x * series


@exact_kernel
def _to_arcs(start: int, stop: int, lengths: Array) -> None:
    """Turn the finite chords in `lengths` `(cells,)` into radians."""
    for i in range(np.uint64(start), np.uint64(stop)):
        lengths[i] = _arc(lengths[i]) if lengths[i] < inf else inf


@exact_inlined
def _squared_chord(x: float, y: float, z: float, places: Array, k: Scalar) -> Scalar:
    dx, dy, dz = x - places[0, k], y - places[1, k], z - places[2, k]
    return dx * dx + dy * dy + dz * dz


@exact_kernel
def _search_tile(
    tile: tuple[int, int, int],
    points: Array,
    cells: Array,
    places: Array,
    limit: float,
    chord: Array,
    source: Array,
) -> None:
    """Fill one tile (face, top, left) of `chord` and `source`, both `(6, n, n)`, out to `limit`.

    `cells` `(sources,)` lie at `places` `(3, sources)`. Lengths are chords of the unit sphere.
    """
    n, (face, top, left) = chord.shape[1], tile
    xs, ys, zs = points[0, face], points[1, face], points[2, face]
    # Row d holds the candidates of the block at depth d on the current path.
    candidates = np.empty((8, cells.size), np.int32)
    for k in range(cells.size):
        candidates[0, k] = k
    pending = [(top, left, _TILE, 0, cells.size)]
    while pending:
        top, left, size, depth, count = pending.pop()
        bottom, right = min(top + size, n), min(left + size, n)
        inherited, kept = candidates[depth, :count], candidates[depth + 1]
        count = _prune(xs, ys, zs, top, bottom, left, right, places, limit, inherited, kept)
        if count > 1 and size > _LEAF:
            half = size // 2
            for y in range(top, bottom, half):
                for x in range(left, right, half):
                    pending.append((y, x, half, depth + 1, count))
            continue
        for y in range(top, bottom):
            for x in range(left, right):
                best, nearest = np.float32(limit * limit), -1
                for k in kept[:count]:
                    squared = _squared_chord(xs[y, x], ys[y, x], zs[y, x], places, np.uint32(k))
                    if squared <= best:
                        best, nearest = squared, k
                if nearest >= 0:
                    chord[face, y, x], source[face, y, x] = sqrt(best), cells[nearest]


@exact_kernel
def _prune(
    xs: Array,
    ys: Array,
    zs: Array,
    top: int,
    bottom: int,
    left: int,
    right: int,
    places: Array,
    limit: float,
    inherited: Array,
    kept: Array,
) -> int:
    """Keep the candidates that may be nearest somewhere in a block, and count them."""
    row, column = (top + bottom) // 2, (left + right) // 2
    x, y, z = xs[row, column], ys[row, column], zs[row, column]
    # No cell lies further from the middle than half a diagonal of the widest cells.
    reach = 0.75 * max(bottom - top, right - left) * np.pi / 2 / len(xs)
    best, nearest = inf, 0
    for k in inherited:
        squared = _squared_chord(x, y, z, places, np.uint32(k))
        if squared < best:
            best, nearest = squared, k
    if sqrt(best) > limit + reach:
        return 0
    nearest_x, nearest_y, nearest_z = places[0, nearest], places[1, nearest], places[2, nearest]
    count = 0
    for k in inherited:
        # Another source matters only if the plane midway between the two cuts the block.
        excess = _squared_chord(x, y, z, places, np.uint32(k)) - best
        apart = _squared_chord(nearest_x, nearest_y, nearest_z, places, np.uint32(k))
        kept[count] = k
        count += excess * excess <= 4 * reach * reach * apart
    return count


@exact_kernel
def _dijkstra(
    points: Array,
    neighbours: Array,
    n: int,
    cells: Array,
    bucket_width: float,
    limit: float,
    chord: Array,
    source: Array,
) -> None:
    """Fill `chord` and `source` `(cells,)`, out to a chord of `limit` from the listed `cells`.

    `points` is `(3, cells)`, `neighbours` `(cells, 8)`, and `bucket_width` a chord.
    """
    # A bucket queue: one linked list of cells for each narrow band of distance. A cell whose
    # distance falls while it is queued keeps its place; one whose distance falls later is requeued.
    heads = np.full(int(2 / bucket_width) + 2, _END, np.int32)
    next_in_bucket = np.full(chord.size, _IDLE, np.int32)
    for cell in cells:
        chord[cell], source[cell] = 0, cell
        next_in_bucket[cell], heads[0] = heads[0], cell
    for bucket in range(heads.size):
        while heads[bucket] != _END:
            cell = np.uint32(heads[bucket])
            heads[bucket], next_in_bucket[cell] = next_in_bucket[cell], _IDLE
            origin, inner = np.uint32(source[cell]), is_inner(n, cell, 1)
            x, y, z = points[0, origin], points[1, origin], points[2, origin]
            for way in range(8):
                other = neighbour(neighbours, n, cell, way, inner)
                candidate = np.sqrt(_squared_chord(x, y, z, points, other))
                if (candidate < chord[other]) & (candidate <= limit):
                    chord[other], source[other] = candidate, origin
                    if next_in_bucket[other] == _IDLE:
                        band = max(int(candidate / bucket_width), bucket)
                        next_in_bucket[other], heads[band] = heads[band], other
