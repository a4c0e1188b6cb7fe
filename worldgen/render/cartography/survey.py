"""The ground that a map shows, as whole rasters and as lines, for what is drawn over it.

It is read as the layers read it, so names and ink follow the picture's own shores and streams.
A place is `x + iy`, in the map's pixels.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from contourpy import contour_generator
from scipy.ndimage import gaussian_filter, gaussian_filter1d, maximum_filter, minimum_filter

from worldgen.compute.arrays import Array
from worldgen.dataset import Dataset
from worldgen.render.cartography.canvas import Canvas
from worldgen.render.layers import Look
from worldgen.render.layers.ground import Topography, shores
from worldgen.render.layers.waters import Rivers, RiverStyle, Waters, drawn_rivers
from worldgen.render.sampling.pixels import Pixels
from worldgen.render.sampling.tiles import for_each_tile
from worldgen.sphere.geometry import length
from worldgen.surface.zoom.surface import LAKE

_MOST_SAMPLES = 4096 * 2304  # a larger map is read at every second pixel, or third
_NO_RIVERS = 1e12  # a scale of flow that none reaches
_BURYING_ICE_M = 15  # hides a stream
_STEP = 2  # pixels: the longest step along a river
_SOURCE_WIDTH, _LEAST_LENGTH = 0.2, 9  # of a branch, in least widths
_MOST_STRETCH = 40  # a step that the projection stretches more than this crosses a cut in the map


class River(NamedTuple):
    """An unbroken line, from upstream. Each array has a value for each place."""

    places: Array
    flow: Array  # m3/s
    widths: Array  # pixels


class Survey:
    """Rasters have a sample every `step` pixels.

    `flow_scale` is `RiverStyle.flow`. Fresh water under `least_width` pixels is left out, and so
    are the rivers' smallest bends and shortest branches.
    """

    def __init__(
        self,
        world: Dataset,
        canvas: Canvas,
        look: Look,
        flow_scale: float = 1,
        least_width: float = 0,
    ) -> None:
        self.world, self.canvas, self.look, self._style = (
            world,
            canvas,
            look,
            RiverStyle(flow=flow_scale),
        )
        self.step = ceil((canvas.width * canvas.height / _MOST_SAMPLES) ** 0.5)
        shape = ceil(canvas.height / self.step), ceil(canvas.width / self.step)
        self.on_map, self.is_lake = np.zeros((2, *shape), bool)
        # Distances inside the land and inside fresh water are true only near their shores.
        self.height, self.inland, self.in_fresh = np.full((3, *shape), -1, np.float32)
        self._streams: dict[tuple[int, int], Rivers] = {}
        self._read(_coarsened(canvas, self.step, shape))
        self._least_width = least_width
        if least_width:
            side = max(round(least_width / self.step), 1)
            broad = maximum_filter(minimum_filter(self.in_fresh > 0, side), 3 * side)
            self.in_fresh[~broad], self.is_lake[~broad] = -1, False
        self.is_sea = self.on_map & (self.inland <= 0)
        self.is_dry = (self.inland > 0) & (self.in_fresh <= 0)

    def _read(self, canvas: Canvas) -> None:
        world, look = self.world, self.look
        ground, waters = Topography(world, look), Waters(world, look, RiverStyle(flow=_NO_RIVERS))

        def read(top: int, left: int, y: Array, x: Array) -> None:
            if (tile := canvas.tile(y, x)) is None:
                return
            terrain = ground(pixels := Pixels(tile[0]))
            if terrain.closeup:
                in_fresh = shores(terrain.closeup, pixels)[1]
                is_lake = terrain.closeup.surface.water == LAKE
                self._streams[top, left] = self._streams_in(
                    pixels, (top, left), terrain.closeup.ice_thickness < _BURYING_ICE_M
                )
            else:
                in_fresh = waters(pixels, terrain.land).in_lake
                is_lake = in_fresh > 0
            for raster, values in (
                (self.on_map, pixels.on_ground),
                (self.is_lake, is_lake & (terrain.inland > 0)),
                (self.height, terrain.height),
                (self.inland, terrain.inland.clip(-2, 2)),
                (self.in_fresh, np.minimum(in_fresh, terrain.inland).clip(-2, 2)),
            ):
                block = raster[top : top + y.size - 2, left : left + x.size - 2]
                np.copyto(block, values[1:-1, 1:-1], where=pixels.on_ground[1:-1, 1:-1])

        for_each_tile(canvas.width, canvas.height, read, look.closeup)

    def _streams_in(self, pixels: Pixels, corner: tuple[int, int], is_open: Array) -> Rivers:
        """Those that start in a block. Asked for now, they cost the zoom no further tiles."""
        streams = Waters(self.world, self.look, self._style).rivers_near(pixels)
        at = np.nan_to_num(self.canvas.places(streams.starts) / self.step, nan=-1)
        # The block's margin of one pixel belongs to its neighbours.
        row, column = (np.floor([at.imag, at.real]).T - corner + 1).astype(int).T
        is_own = (
            (row > 0) & (column > 0) & (row < len(is_open) - 1) & (column < is_open.shape[1] - 1)
        )
        is_own[is_own] = is_open[row[is_own], column[is_own]]
        return Rivers(*(part[..., is_own] for part in streams))

    def at(self, raster: Array, places: Array) -> Array:
        """A raster's nearest samples."""
        rows, columns = places.imag / self.step, places.real / self.step
        return raster[
            np.clip(rows, 0, raster.shape[0] - 1).astype(int),
            np.clip(columns, 0, raster.shape[1] - 1).astype(int),
        ]

    def points(self, places: Array) -> Array:
        return self.canvas.points(places.imag, places.real)

    def contours(self, raster: Array, level: float = 0) -> list[Array]:
        return self._traced(np.ma.array(raster, mask=~self.on_map), level, 0.5)

    def outline(self) -> list[Array]:
        """The map's own edge."""
        return self._traced(gaussian_filter(np.pad(self.on_map * 1.0, 4), 1.5), 0.6, -3.5)

    def _traced(self, raster: Array, level: float, first: float) -> list[Array]:
        lines: Any = contour_generator(z=raster).lines(level) if min(raster.shape) > 1 else []
        return [self.step * ((line + first) @ [1, 1j]) for line in lines]

    @cached_property
    def rivers(self) -> list[River]:
        """On land only. At a confluence the larger river goes on."""
        if "river_lat" not in self.world:
            return []
        blocks = [self._streams[corner] for corner in sorted(self._streams)]
        blocks = blocks or [drawn_rivers(self.world, self.look, self._style)]
        starts, ends, flow, widths = (np.hstack(parts) for parts in zip(*blocks, strict=True))
        first, last = self.canvas.places(starts), self.canvas.places(ends)
        most = _MOST_STRETCH * length(ends - starts) / self.look.pixel
        shown = np.flatnonzero(abs(last - first) < np.minimum(most, self.canvas.width / 2))
        # Short steps let a line stop at the very shore.
        counts = np.ceil(abs(last - first)[shown] / _STEP).astype(int)
        segment, count = np.repeat(shown, counts), np.repeat(counts, counts)
        part = np.arange(segment.size) - np.repeat(np.cumsum(counts) - counts, counts)
        first, last = (
            first[segment] * (1 - share) + last[segment] * share
            for share in (part / count, (part + 1) / count)
        )
        middle = (first + last) / 2
        kept = (self.at(self.inland, middle) > 0) & ~self.at(self.is_lake, middle)
        kept &= self.canvas.holds(first) & self.canvas.holds(last)
        segment, first, last = segment[kept], first[kept], last[kept]
        rivers = []
        for chain in _chains(first, last, flow[segment]):
            own = segment[[*chain, chain[-1]]]
            rivers.append(River(np.append(first[chain], last[chain[-1]]), flow[own], widths[own]))
        return list(_generalised(rivers, self._least_width)) if self._least_width else rivers


def _generalised(rivers: list[River], least_width: float) -> Iterator[River]:
    ends = np.array([river.places[-1] for river in rivers])
    for places, flow, widths in rivers:
        is_fed = (abs(ends - places[0]) < least_width).sum() > (
            abs(places[-1] - places[0]) < least_width
        )
        is_source = widths[0] < _SOURCE_WIDTH * least_width and not is_fed
        if not is_source or abs(places[-1] - places[0]) > _LEAST_LENGTH * least_width:
            # Its ends stay where they are, on a shore or on another river.
            from_end = np.minimum(np.arange(places.size), np.arange(places.size)[::-1])
            smooth = gaussian_filter1d(places, 0.5 * least_width / _STEP, mode="nearest")
            yield River(places + (smooth - places) * np.minimum(from_end / 3, 1), flow, widths)


def _coarsened(canvas: Canvas, step: int, shape: tuple[int, int]) -> Canvas:
    left, bottom, right, top = canvas.bounds
    right = left + (right - left) * shape[1] * step / canvas.width
    bottom = top - (top - bottom) * shape[0] * step / canvas.height
    return replace(canvas, bounds=(left, bottom, right, top), height=shape[0], width=shape[1])


def _chains(first: Array, last: Array, flow: Array) -> list[list[int]]:
    """Join steps end to start."""
    starting = dict(zip(first.tolist(), range(first.size), strict=True))
    by_flow = np.argsort(flow, kind="stable").tolist()
    feeder = dict(zip(last[by_flow].tolist(), by_flow, strict=True))
    onward = {step: starting[place] for place, step in feeder.items() if place in starting}
    chains = [[step] for step in sorted(set(range(first.size)) - set(onward.values()))]
    for chain in chains:
        while chain[-1] in onward:
            chain.append(onward[chain[-1]])
    return chains
