"""Tiles: each a pure function of the world and its address, kept while there is room."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.threads import in_parallel
from worldgen.dataset import Dataset
from worldgen.surface.zoom.levels.blocks import Block, families, neighbour_table
from worldgen.surface.zoom.levels.erosion import (
    cut_beds,
    drain,
    finish,
    handed_down,
    keep_means,
    raise_hills,
)
from worldgen.surface.zoom.levels.groundwork import set_out
from worldgen.surface.zoom.levels.layers import LAYERS, MARGIN, Layers, enlarge, parents_heights
from worldgen.surface.zoom.levels.patch import Patch
from worldgen.surface.zoom.levels.planet import first_level
from worldgen.surface.zoom.levels.reaches import distinct, refined
from worldgen.surface.zoom.levels.valleys import Valleys, touching, valleys

TILE = 128  # cells each way
APRON = 12  # cells around a tile that are worked out with it, and thrown away
_REACH_CELLS = 5.0  # a reach farther from a cell shapes neither it nor its children
_SETTLED_SPAN = 16  # levels with more cells to one of the world's hardly move its mean
_CACHE_BYTES = 400 << 20


class Tile(NamedTuple):
    stack: Array  # (LAYERS, rows, columns)
    reaches: Array

    @property
    def nbytes(self) -> int:
        return self.stack.nbytes + self.reaches.nbytes


class Tiles:
    """A world's ground at every level. Any thread may ask for any part of it."""

    def __init__(self, world: Dataset) -> None:
        self.radius_m, self._resolution = 1000.0 * world.radius_km, world.resolution
        self._seed = int(np.random.SeedSequence(world.seed).generate_state(1)[0])
        self._planet = first_level(world, self._seed)
        self._kept: OrderedDict[Block, Tile] = OrderedDict()
        self._building: dict[Block, threading.Lock] = {}
        self._lock, self._bytes, self.most_bytes = threading.Lock(), 0, _CACHE_BYTES

    def cell_m(self, side: int) -> float:
        return self.radius_m * np.pi / 2 / side

    def reaches(self, block: Block, cells: float, least_discharge: float = 0.0) -> Array:
        """The reaches within about so many cells of a block, some of them twice."""
        # A tile owns the new streams that end in it, and they may start in its apron.
        tiles, cell_m = self._covering(block.grown(APRON).parts()), self.cell_m(block.side)
        return np.concatenate(
            [
                touching(tile.reaches, block, cell_m, cells, least_discharge)
                for tile in tiles.values()
            ]
        )

    def rivers(self, block: Block, least_discharge: float) -> Array:
        """The older reaches that cross a block, from this flow up, in a fixed order."""
        tiles, cell_m = self._covering(block.parts()).values(), self.cell_m(block.side)
        near = [touching(tile.reaches, block, cell_m, 2.0, least_discharge) for tile in tiles]
        return distinct(np.concatenate(near))

    def layers(self, block: Block) -> Array:
        """The stack of a block's cells, unfolded where it runs past its face."""
        own, *flaps = block.parts()
        tiles = self._covering([own, *flaps])
        stack = np.empty((LAYERS, *block.shape), np.float32)
        for core, tile in tiles.items():
            if core.face == block.face:
                shared = core.within(block)
                stack[:, *shared.slices(block)] = tile.stack[:, *shared.slices(core)]
        if flaps:
            y, x = block.cells()
            rows, columns = np.nonzero((y % block.side != y) | (x % block.side != x))
            face, y, x = block.folded(y[rows, columns], x[rows, columns])
            for core, tile in tiles.items():
                held = (face == core.face) & (y // TILE == core.top // TILE)
                held &= x // TILE == core.left // TILE
                stack[:, rows[held], columns[held]] = tile.stack[:, y[held] % TILE, x[held] % TILE]
        return stack

    def prepare(self, blocks: list[Block]) -> None:
        """Build the tiles that `reaches` would for these blocks, on all threads, coarsest first."""
        missing: list[Block] = []
        while blocks:
            parts = (part for block in blocks for part in block.grown(APRON).parts())
            cores = sorted(
                {core for part in parts for core in cores_of(part) if core not in self._kept}
            )
            missing = cores + missing
            finer = (core for core in cores if core.side > self._resolution)
            blocks = [part.halved() for core in finer for part in core.grown(APRON).parts()]
        in_parallel(lambda core: bool(self._tile(core, wait=True)), missing)

    def _covering(self, parts: list[Block]) -> dict[Block, Tile]:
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
            tile = self._kept.get(core) or self._build(core)
            with self._lock:
                self._bytes += 0 if core in self._kept else tile.nbytes
                self._kept[core] = tile
                self._building.pop(core, None)
                while self._bytes > self.most_bytes:
                    self._bytes -= self._kept.popitem(last=False)[1].nbytes
            return tile
        finally:
            building.release()

    def _build(self, core: Block) -> Tile:
        cell_m = self.cell_m(core.side)
        if core.side == self._resolution:
            stack, reaches = self._planet[:2]
            cells = stack[:, core.face, core.top : core.bottom, core.left : core.right]
            return Tile(cells, touching(reaches, core, cell_m, _REACH_CELLS))

        parts = core.grown(APRON).parts()
        above = [self.reaches(part.halved(), _REACH_CELLS / 2) for part in parts]
        reaches = refined(distinct(np.concatenate(above)), self._seed, self.radius_m, cell_m)
        stacks = [self.layers(part.halved().grown(MARGIN)) for part in parts]
        parents = Layers(*_joined([enlarge(stack).reshape(LAYERS, -1) for stack in stacks]))
        points, spans = zip(*(part.geometry() for part in parts), strict=True)
        laid = [valleys(reaches, *each, cell_m) for each in zip(parts, points, strict=True)]
        near = Valleys(*map(_joined, zip(*laid, strict=True)))
        patch = Patch(
            neighbour_table(parts),
            _joined(points),
            _joined(spans),
            cell_m,
            self._seed,
            parts[0].shape,
        )

        def in_core(values: Array) -> Array:
            return values[: parts[0].size].reshape(parts[0].shape)[core.slices(parts[0])]

        is_core = np.zeros(len(patch.neighbours), bool)
        in_core(is_core)[:] = True
        work = set_out(patch, parents, near, self._planet.folds.on(patch))
        cone = self._planet.cones.on(patch)
        if work.is_wet.all():  # as most of a planet is
            ground, born = handed_down(work, work.ground.height, 0.0, work.is_pinned), reaches[:0]
        else:
            flow = drain(patch, work, near, cone.catch)
            bed = cut_beds(patch, work, flow)
            height = raise_hills(patch, work, near, flow, bed)
            if (span := core.side // self._resolution) <= _SETTLED_SPAN:
                family = families(parts, min(span, 4))
                wanted = _joined([parents_heights(stack) for stack in stacks])
                height = keep_means(patch, work, flow, height, wanted, family)
            ground, born = finish(patch, work, near, flow, bed, height, reaches, is_core)
        ground = cone.built_on(ground, near, cell_m)
        self._planet.deltas.build_on(ground, patch, self.radius_m)
        stack = np.stack([in_core(layer) for layer in ground])
        return Tile(stack, np.concatenate([touching(reaches, core, cell_m, 1.0), born]))


def _joined(arrays: Sequence[Array]) -> Array:
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays, axis=-1)


def cores_of(block: Block) -> list[Block]:
    """The tiles that hold a block, which lies on its face."""
    tops = range(block.top // TILE * TILE, block.bottom, TILE)
    lefts = range(block.left // TILE * TILE, block.right, TILE)
    return [block.spanning(y, y + TILE, x, x + TILE).on_face() for y, x in product(tops, lefts)]
