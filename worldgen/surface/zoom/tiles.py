"""Tiles: each a pure function of the world and its address, kept while there is room."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, Indices, Points, PointValues
from worldgen.compute.jit import exact_kernel
from worldgen.compute.pointwise import clip
from worldgen.compute.threads import in_parallel
from worldgen.raster.frame import z_order
from worldgen.sphere.precise import locate_precisely
from worldgen.sphere.vectors import in_box
from worldgen.surface.zoom import reaches as reach
from worldgen.surface.zoom.blocks import Block
from worldgen.surface.zoom.layers import (
    COVER,
    MARGIN,
    Cover,
    Layers,
)
from worldgen.surface.zoom.planet import Planet
from worldgen.surface.zoom.site import Site
from worldgen.surface.zoom.stencil import interpolate
from worldgen.surface.zoom.valleys import REACH_CELLS

TILE = 128  # cells each way
# No tile's border then lies near a border of the level above, so a tile needs fewer of those.
_STAGGER = TILE // 2
HALO = 8  # cells round a tile that are worked out with it, for its streams' sake
_FELT_CELLS = REACH_CELLS + 1.5  # a reach that starts farther from a point leaves it alone
# A tile owns the new streams that end in it, which may start in its halo. Cells can be 0.66 wide.
_SEARCH_CELLS = HALO + 8
# A point lies on one of so many steps across a cell, so that no rounding can move it to the next.
_STEPS = 2.0**24
_CACHE_BYTES = 300 << 20


class Tile(NamedTuple):
    stacks: list[Array]  # each (layers, rows, columns)
    reaches: reach.Reaches  # each reach is in just one tile of its level
    rivers: reach.Reaches  # all that come near, of those wider than two cells
    starts: Points  # of `reaches`, together so that they are quick to search

    @property
    def nbytes(self) -> int:
        parts = *self.stacks, self.reaches, self.rivers, self.starts
        return sum(part.nbytes for part in parts if all(part.strides))  # a constant takes no room


class Tiles:
    """A world's ground at every level. Any thread may ask for any part of it."""

    def __init__(self, planet: Planet, build: Callable[["Tiles", Block], Tile]) -> None:
        self._build = build
        self.planet, self.resolution = planet, planet.bed.shape[-1]
        self.debts: dict[int, Array] = {}  # by a level's side, for `means` to fill in
        self._kept: OrderedDict[Block, Tile] = OrderedDict()
        self._building: dict[Block, threading.Lock] = {}
        self._lock, self._bytes, self.most_bytes = threading.Lock(), 0, _CACHE_BYTES

    def cell_m(self, side: int) -> float:
        return self.planet.scale.cell_m * self.resolution / side

    def layers_at(self, site: Site, ground: int) -> tuple[Layers, PointValues]:
        """One ground's layers at a site, and the rise of its bed over a cell."""
        *layers, rise = self._read(site, ground)
        return Layers(*layers), rise

    def cover_at(self, site: Site) -> Cover:
        return Cover(*self._read(site, COVER))

    def depth_at(self, site: Site) -> PointValues:
        """Of the cover, all that the open sea shows."""
        depth = Cover._fields.index("depth")
        return self._read(site, COVER, slice(depth, depth + 1))[0]

    def _read(self, site: Site, stack: int, layers: slice = slice(None)) -> Array:
        """Layers of one of the level's stacks at a site, as `interpolate` gives them."""
        window, count = (
            site.block.grown(MARGIN),
            len((Layers, Layers, Cover)[stack]._fields[layers]),
        )
        values = np.empty((count, *window.shape), np.float32)
        for core, tile in self.covering([window.on_face()]).items():
            shared = (kept := with_margin(core)).within(window)
            values[:, *shared.slices(window)] = tile.stacks[stack][layers, *shared.slices(kept)]
        return interpolate(values, site.stencil, stack != COVER)

    def reaches_at(self, site: Site) -> reach.Reaches:
        """All that may shape the ground at a site."""
        (low, high), margin = site.box, _FELT_CELLS * site.scale.cell_m / site.scale.radius_m
        near = low - margin, high + margin
        tiles = self.around(site.block)
        return np.concatenate([tile.reaches.take(in_box(tile.starts, *near), 0) for tile in tiles])

    def rivers_at(self, block: Block) -> reach.Reaches:
        """The wide rivers near a block that lies in one tile."""
        (tile,) = self.covering([block]).values()
        return tile.rivers

    def reaches_in(self, blocks: list[Block], least_discharge: float) -> reach.Reaches:
        """The running streams that start in some blocks, from this flow up."""
        parts = [part for block in blocks for part in block.grown(HALO).parts()]

        def chosen(core: Block) -> reach.Reaches:
            tile = self.covering([core])[core]
            on = np.flatnonzero(np.any([block.holds(tile.starts) for block in blocks], axis=0))
            rows = tile.reaches.take(on[tile.reaches[on, reach.DISCHARGE] >= least_discharge], 0)
            return rows[rows[:, reach.KIND] != reach.STILL]

        cores = sorted({core for part in parts for core in cores_of(part)})
        return np.concatenate([self.planet.reaches[:0], *in_parallel(chosen, cores)])

    def around(self, block: Block) -> list[Tile]:
        """The tiles whose reaches may come near a block, in a fixed order."""
        tiles = self.covering(block.grown(_SEARCH_CELLS).parts())
        return [tiles[core] for core in sorted(tiles)]

    def prepare(self, blocks: list[Block]) -> None:
        """Build the tiles `around` these blocks, on all threads, coarsest first."""
        missing: list[Block] = []
        while blocks:
            parts = (part for block in blocks for part in block.grown(_SEARCH_CELLS).parts())
            cores = sorted({core for part in parts for core in cores_of(part)} - self._kept.keys())
            missing = cores + missing
            finer = (core for core in cores if core.side > self.resolution)
            blocks = [part.halved() for core in finer for part in core.grown(HALO).parts()]
        in_parallel(lambda core: bool(self._tile(core, wait=True)), missing)

    def covering(self, parts: list[Block]) -> dict[Block, Tile]:
        cores = [core for part in parts for core in cores_of(part)]
        # First take the tiles that no other thread is building, and only then wait.
        tiles: dict[Block, Tile] = {}
        for wait, core in product((False, True), cores):
            if core not in tiles and (tile := self._tile(core, wait)):
                tiles[core] = tile
        return tiles

    def _tile(self, core: Block, wait: bool) -> Tile | None:
        with self._lock:
            if core in self._kept:
                self._kept.move_to_end(core)
                return self._kept[core]
            building = self._building.setdefault(core, threading.Lock())
        if not building.acquire(blocking=wait):
            return None
        try:
            tile = self._kept.get(core) or self._build(self, core)
            with self._lock:
                self._bytes += 0 if core in self._kept else tile.nbytes
                self._kept[core] = tile
                self._building.pop(core, None)
                while self._bytes > self.most_bytes:
                    self._bytes -= self._kept.popitem(last=False)[1].nbytes
            return tile
        finally:
            building.release()


def with_margin(core: Block) -> Block:
    """A tile's cells and, where it ends at the edge of its face, a margin on the next face."""
    starts, stops = (core.top, core.left), (core.bottom, core.right)
    (top, left), (bottom, right) = (
        [line or -MARGIN for line in starts],
        [line + MARGIN * (line == core.side) for line in stops],
    )
    return core.spanning(top, bottom, left, right)


def cores_of(block: Block) -> list[Block]:
    """The tiles that hold a block, which lies on its face."""
    tops = range(block.top - (block.top + _STAGGER) % TILE, block.bottom, TILE)
    lefts = range(block.left - (block.left + _STAGGER) % TILE, block.right, TILE)
    return [block.spanning(y, y + TILE, x, x + TILE).on_face() for y, x in product(tops, lefts)]


def find_tiles(points: Points, side: int) -> tuple[Array, list[tuple[Block, Indices]]]:
    """Each point's row and column, `(2, points)`, and the tiles, each with the points in it.

    Tiles that follow one another lie together, and so share the levels above.
    """
    faces, cells = locate_precisely(points, side)
    numbers = _number(cells, side, faces)
    order, tiles = np.argsort(numbers, kind="stable"), []
    for chosen in (
        np.split(order, np.flatnonzero(np.diff(numbers.take(order))) + 1) if order.size else ()
    ):
        y, x = (cells[:, chosen[0]] + 0.5).astype(int).tolist()
        (core,) = cores_of(Block(side, int(faces[chosen[0]]), y, y + 1, x, x + 1))
        tiles.append((core, chosen))
    return cells, sorted(tiles, key=lambda tile: (tile[0].face, z_order(tile[0].top, tile[0].left)))


@exact_kernel
def _number(cells: Array, side: int, faces: Indices) -> Indices:
    """Put the cells on their steps, and give each point a number for its tile."""
    numbers = np.empty_like(faces)
    for i in range(faces.size):
        y = np.floor(clip(cells[0, i], -0.5, side - 0.500001) * _STEPS) / _STEPS
        x = np.floor(clip(cells[1, i], -0.5, side - 0.500001) * _STEPS) / _STEPS
        row, column = np.floor((y + 0.5 + _STAGGER) / TILE), np.floor((x + 0.5 + _STAGGER) / TILE)
        cells[0, i], cells[1, i] = y, x
        numbers[i] = np.int64(row * side + column) * 6 + faces[i]
    return numbers
