"""A world's ground at any place and pixel size."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil, log2, pi, sin
from weakref import WeakKeyDictionary

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import kernel
from worldgen.compute.threads import in_parallel, over_blocks
from worldgen.dataset import Dataset
from worldgen.sphere.geometry import length, normalised
from worldgen.sphere.grid import FACE_AXES, locate
from worldgen.surface.zoom.levels import reaches as reach
from worldgen.surface.zoom.levels.blocks import Block, blocks_near
from worldgen.surface.zoom.levels.tiles import TILE, Tiles, cores_of
from worldgen.surface.zoom.levels.valleys import valleys
from worldgen.surface.zoom.sampling import MARGIN, sample
from worldgen.surface.zoom.surface import FINEST_PIXEL_M, SEA, UNIT_WIDTH_M, Ground, Streams

_WIDEST_CELL_PIXELS = 1.55  # a finer level would show little more, for four times the work
_SWEEP_BYTES = 110 << 20
_NARROWEST_RIVER_PIXELS = 1.0
# Multiples of the highest cell, plus metres: where summits start to be eased, and what none passes.
_EASED_FROM, _HIGHEST = (1.2, 1200.0), (1.5, 1990.0)

_zooms: WeakKeyDictionary[Dataset, "Zoom"] = WeakKeyDictionary()
_starting = threading.Lock()


def zoom_of(world: Dataset) -> "Zoom":
    """The world's one zoom, which any thread may use."""
    with _starting:
        if world not in _zooms:
            _zooms[world] = Zoom(world)
        return _zooms[world]


class Zoom:
    def __init__(self, world: Dataset) -> None:
        self._tiles, self._resolution = Tiles(world), world.resolution
        highest = max(float(world["elevation"].max()), 0.0)
        self._easing_m = [times * highest + plus_m for times, plus_m in (_EASED_FROM, _HIGHEST)]
        self.cell_m = self._tiles.cell_m(world.resolution)

    def surface(self, points: Array, pixel_m: float) -> Ground:
        """The ground at float64 unit vectors `(3, ...)`, with the detail that such pixels show."""
        side, flat = self._side(pixel_m), np.require(points, float, ["C", "W"]).reshape(3, -1)
        cell_m, count = self._tiles.cell_m(side), flat.shape[1]
        tile, cells = np.empty(count, np.int64), np.empty((2, count))
        over_blocks(_locate, count, flat, side, tile, cells)
        found, water = np.empty((5, count), np.float32), np.empty(count, np.uint8)
        least_discharge = (_NARROWEST_RIVER_PIXELS * pixel_m / UNIT_WIDTH_M) ** 2
        sizes_m = cell_m, float(pixel_m), self._tiles.radius_m

        def sample_tile(chosen: Array) -> None:
            y, x = cells[0].take(chosen), cells[1].take(chosen)
            bounds = (int(end) for part in (y, x) for end in (part.min() + 0.5, part.max() + 1.5))
            block = Block(side, int(tile[chosen[0]] % 6), *bounds).grown(MARGIN)
            stack, rivers = self._tiles.layers(block), self._tiles.rivers(block, least_discharge)
            nearest = np.full(block.shape, -1, np.int32)
            if len(rivers):
                nearest = valleys(rivers, block, block.geometry()[0], cell_m).reach.reshape(
                    block.shape
                )
            y, x = y - block.top, x - block.left
            sample(stack, rivers, nearest, sizes_m, chosen, y, x, flat, found, water)

        by_tile = np.argsort(tile, kind="stable")
        if count:
            in_parallel(sample_tile, np.split(by_tile, np.flatnonzero(np.diff(tile[by_tile])) + 1))
        self._ease_summits(found[:2])
        height, level, *others = found.reshape(5, *points.shape[1:])
        return Ground(height, level, water.reshape(points.shape[1:]), *others)

    def streams(
        self, centre: Array, radius_m: float, pixel_m: float, least_discharge: float = 0.0
    ) -> Streams:
        """The streams within `radius_m` of a unit vector, in the valleys of `surface`."""
        side = self._side(pixel_m)
        arc = min((radius_m + 2 * self._tiles.cell_m(side)) / self._tiles.radius_m, pi)

        rows = self._reaches(blocks_near(centre, arc, side), least_discharge)
        is_near = (
            length(rows[:, reach.START : reach.END].T - centre[:, None]) <= 2 * sin(arc / 2) + 1e-6
        )
        return self._streams(rows[is_near], pixel_m)

    def streams_by(
        self, points: Array, reach_m: float, pixel_m: float, least_discharge: float
    ) -> Streams:
        """At least those within `reach_m` of some places, `(3, count)`, that lie together."""
        blocks = self._blocks_under(points, reach_m, pixel_m)
        return self._streams(self._reaches(blocks, least_discharge), pixel_m)

    def prepare(self, points: Array, pixel_m: float) -> None:
        """Work out the ground under places that lie together, so that no thread waits for it."""
        self._tiles.prepare(self._blocks_under(points, pixel_m, pixel_m))

    @contextmanager
    def sweeping(self) -> Iterator[None]:
        """Meanwhile keep only what one pass over the planet needs, to spare memory."""
        usual, self._tiles.most_bytes = self._tiles.most_bytes, _SWEEP_BYTES
        try:
            yield
        finally:
            self._tiles.most_bytes = usual

    def _blocks_under(self, points: Array, reach_m: float, pixel_m: float) -> list[Block]:
        side, (face, y, x), blocks = self._side(pixel_m), locate(points), list[Block]()
        margin = ceil(reach_m / self._tiles.cell_m(side))
        for each in np.flatnonzero(np.bincount(face.ravel())).tolist():
            rows, columns = (side * part[face == each] for part in (y, x))
            bounds = rows.min(), rows.max() + 1, columns.min(), columns.max() + 1
            blocks += Block(side, each, *map(int, bounds)).on_face().grown(margin).parts()
        return blocks

    def _reaches(self, blocks: list[Block], least_discharge: float) -> Array:
        cores = [core.within(block) for block in blocks for core in cores_of(block)]
        found = in_parallel(lambda core: self._tiles.reaches(core, 1.0, least_discharge), cores)
        return np.concatenate([np.empty((0, reach.COLUMNS), np.float32), *found])

    def _streams(self, rows: Array, pixel_m: float) -> Streams:
        start, end = (rows[:, at : at + 3].T for at in (reach.START, reach.END))
        rows = reach.distinct(rows[(start != end).any(axis=0)]).T
        start, end = (
            normalised(rows[at : at + 3].astype(float)) for at in (reach.START, reach.END)
        )
        levels = np.maximum(rows[[reach.START_LEVEL, reach.END_LEVEL]], 0)
        self._ease_summits(levels)
        is_ashore = levels[0] > 0
        is_ashore[~is_ashore] = self.surface(start[:, ~is_ashore], pixel_m).water != SEA
        return Streams(
            *(part[..., is_ashore] for part in (start, end, *levels, rows[reach.DISCHARGE]))
        )

    def _ease_summits(self, heights: Array) -> None:
        start, limit = self._easing_m
        is_high = heights > start
        over = heights[is_high] - start
        heights[is_high] = start + over / (1 + over / (limit - start))

    def _side(self, pixel_m: float) -> int:
        """Cells along a face at the level that such pixels show."""
        widest_m = _WIDEST_CELL_PIXELS * max(pixel_m, FINEST_PIXEL_M)
        return self._resolution << max(ceil(log2(self.cell_m / widest_m)), 0)


@kernel
def _locate(start: int, stop: int, points: Array, side: int, tile: Array, cells: Array) -> None:
    """Each point's row and column, `(2, points)`, and its tile's number: its face, modulo 6."""
    for i in range(start, stop):
        point, face, out = reach.place(points, i), 0, -1.0
        for other in range(6):
            facing = reach.inner(point, reach.vector(FACE_AXES[other, 0], 0))
            if facing > out:
                face, out = other, facing
        number = 0
        for axis in range(2):
            tangent = reach.inner(point, reach.vector(FACE_AXES[face, 2 - axis], 0)) / out
            place = min(max((np.arctan(tangent) / (pi / 2) + 0.5) * side, 0.0), side - 1e-6)
            cells[axis, i], number = place - 0.5, number * side + int(place) // TILE
        tile[i] = 6 * number + face
