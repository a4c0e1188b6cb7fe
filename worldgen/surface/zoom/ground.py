"""A world's ground at any place and pixel size."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil, log2, pi, sin
from weakref import WeakKeyDictionary

import numpy as np

from worldgen.compute.arrays import Array, Indices, Points
from worldgen.compute.threads import in_parallel
from worldgen.dataset import Dataset
from worldgen.sphere.geometry import length, normalised
from worldgen.sphere.grid import locate
from worldgen.surface.barren import is_barren, overprint_of
from worldgen.surface.zoom import reaches as reach
from worldgen.surface.zoom.barren import BarrenZoom
from worldgen.surface.zoom.blocks import Block, blocks_near
from worldgen.surface.zoom.building import build
from worldgen.surface.zoom.craters import SmallCraters
from worldgen.surface.zoom.layers import ACTUAL
from worldgen.surface.zoom.means import debt_at
from worldgen.surface.zoom.planet import first_level
from worldgen.surface.zoom.sampling import sample
from worldgen.surface.zoom.site import Site, in_drawn_water, lake_levels
from worldgen.surface.zoom.stencil import put_columns
from worldgen.surface.zoom.surface import DRY, FINEST_PIXEL_M, RIVER, SEA, Ground, Streams
from worldgen.surface.zoom.tiles import Tiles, find_tiles

# A level's valleys lie two cells apart, so pixels show the first level whose cells are at most so
# many of them wide. Pixels finer than the length given take more, as such small gullies add little.
_CELL_PIXELS, _FINE_CELL_PIXELS, _FINE_PIXEL_M = 2.3, 3.2, 200.0
_SWEEP_BYTES = 110 << 20

_zooms: WeakKeyDictionary[Dataset, "Zoom | BarrenZoom"] = WeakKeyDictionary()
_starting = threading.Lock()


def zoom_of(world: Dataset) -> "Zoom | BarrenZoom":
    """The world's one zoom, which any thread may use."""
    with _starting:
        if world not in _zooms:
            _zooms[world] = BarrenZoom(world) if is_barren(world) else Zoom(world)
        return _zooms[world]


class Zoom:
    def __init__(self, world: Dataset) -> None:
        self._tiles = Tiles(first_level(world), build)
        self._radius_m, self.cell_m = self._tiles.planet.scale[1:]
        landforms = overprint_of(world)
        self._craters = landforms and SmallCraters(world, landforms.craters)

    def surface(self, points: Points, pixel_m: float) -> Ground:
        """The ground at float64 unit vectors `(3, ...)`, with the detail that such pixels show."""
        tiles, side = self._tiles, self._side(pixel_m)
        flat = np.require(points, float, ["C", "W"]).reshape(3, -1)
        found = np.zeros((len(Ground._fields), flat.shape[1]), np.float32)
        cells, by_tile = find_tiles(flat, side)

        def site_of(core: Block, some: Indices) -> Site:
            return Site(
                tiles.planet, flat.take(some, 1), core.face, side, cells.take(some, 1), core
            )

        def sample_tile(core: Block, chosen: Indices) -> None:
            site = site_of(core, chosen)
            if (is_open := site.is_open_sea).any():
                at_sea, depth = chosen[is_open], tiles.depth_at(site)[is_open].clip(0.01)
                for name, values in (("height", -depth), ("water", SEA), ("cover", 1)):
                    found[Ground._fields.index(name)][at_sea] = values
                if not (chosen := chosen[~is_open]).size:
                    return
                site = site_of(core, chosen)
            reaches, rivers = tiles.reaches_at(site), tiles.rivers_at(site.block)
            (layers, rise), cover = tiles.layers_at(site, ACTUAL), tiles.cover_at(site)
            debt = debt_at(tiles, site)
            ground = sample(site, layers, rise, cover, reaches, rivers, pixel_m, debt)
            put_columns(found, chosen, ground)

        in_parallel(lambda tile: sample_tile(*tile), by_tile)
        ground = Ground(*found.reshape(len(found), *points.shape[1:]))
        ground = ground._replace(water=ground.water.astype(np.uint8))
        if self._craters:
            return self._craters.added_to(ground, points, max(pixel_m, FINEST_PIXEL_M))
        return ground

    def streams(
        self, centre: Array, radius_m: float, pixel_m: float, least_discharge: float = 0.0
    ) -> Streams:
        """The streams within `radius_m` of a unit vector, in the valleys of `surface`."""
        side = self._side(pixel_m)
        arc = min((radius_m + 2 * self._tiles.cell_m(side)) / self._radius_m, pi)
        rows = self._tiles.reaches_in(blocks_near(centre, arc, side), least_discharge)
        away = length(reach.nodes(rows, reach.START) - centre[:, None])
        return self._streams(rows[away <= 2 * sin(arc / 2) + 1e-6], pixel_m)

    def streams_by(
        self, points: Points, reach_m: float, pixel_m: float, least_discharge: float
    ) -> Streams:
        """At least those within `reach_m` of some places, `(3, count)`, that lie together."""
        blocks = self._blocks_under(points, reach_m + 2 * _FINE_CELL_PIXELS * pixel_m, pixel_m)
        return self._streams(self._tiles.reaches_in(blocks, least_discharge), pixel_m)

    def prepare(self, points: Points, pixel_m: float) -> None:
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

    def _blocks_under(self, points: Points, reach_m: float, pixel_m: float) -> list[Block]:
        side, (face, y, x), blocks = self._side(pixel_m), locate(points), list[Block]()
        margin = ceil(reach_m / self._tiles.cell_m(side))
        for each in np.flatnonzero(np.bincount(face.ravel())).tolist():
            rows, columns = (side * part[face == each] for part in (y, x))
            bounds = rows.min(), rows.max() + 1, columns.min(), columns.max() + 1
            blocks += Block(side, each, *map(int, bounds)).on_face().grown(margin).parts()
        return blocks

    def _streams(self, rows: reach.Reaches, pixel_m: float) -> Streams:
        """Those that start ashore. Coarse pixels show land over a drowned valley."""
        start, end = (
            normalised(reach.nodes(rows, at).astype(float)) for at in (reach.START, reach.END)
        )
        standing = [lake_levels(self._tiles.planet, nodes) for nodes in (start, end)]
        first, last = reach.ends(rows, reach.LEVEL)[:, ACTUAL]
        is_shown = first > standing[0]
        is_shown[~is_shown] = np.isin(
            self.surface(start[:, ~is_shown], pixel_m).water, (DRY, RIVER)
        )
        is_shown &= (start != end).any(axis=0) & ~in_drawn_water(self._tiles.planet, start)
        first, last = np.maximum(first, standing[0]), np.maximum(last, standing[1])
        last = np.minimum(first, last)
        parts = start, end, first, last, rows[:, reach.DISCHARGE]
        return Streams(*(part[..., is_shown] for part in parts))

    def _side(self, pixel_m: float) -> int:
        """Cells along a face at the level that such pixels show."""
        more = (_FINE_CELL_PIXELS - _CELL_PIXELS) / (1 + (pixel_m / _FINE_PIXEL_M) ** 2)
        widest_m = (_CELL_PIXELS + more) * max(pixel_m, FINEST_PIXEL_M)
        return self._tiles.resolution << max(ceil(log2(self.cell_m / widest_m)), 0)
