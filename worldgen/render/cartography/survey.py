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
from scipy.ndimage import gaussian_filter, gaussian_filter1d, label, maximum_filter, minimum_filter

from worldgen.compute.arrays import Array, Indices
from worldgen.raster.frame import Block, Frame
from worldgen.raster.lattice import pixels_of
from worldgen.render.layers import Look
from worldgen.render.layers.waters import CHARTED, Rivers, RiverStyle, styled_rivers
from worldgen.sphere.geometry import length
from worldgen.surface.base import Surface, chains

_MOST_SAMPLES = 4096 * 2304  # a larger map is read at every second pixel, or third
_GENERALISED_PIXELS = 2  # about a pen's line, which would blot any finer form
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

    With a `least_width`, in pixels, the ground is generalised. Narrower fresh water is left out,
    and so are the rivers' smallest bends and shortest branches, and a close-up's finest coves.
    One that `is_coarse` only places names and roads, and reads a close-up at a quarter of the cost.
    """

    def __init__(
        self,
        surface: Surface,
        frame: Frame,
        look: Look,
        rivers: RiverStyle = CHARTED,
        least_width: float = 0,
        is_coarse: bool = False,
    ) -> None:
        self.surface, self.world, self.frame, self.look = surface, surface.world, frame, look
        is_coarse |= least_width > _GENERALISED_PIXELS
        grain = _GENERALISED_PIXELS if surface.has_own_features and is_coarse else 1
        self.step = max(ceil((frame.width * frame.height / _MOST_SAMPLES) ** 0.5), grain)
        shape = ceil(frame.height / self.step), ceil(frame.width / self.step)
        self.on_map, self.is_lake = np.zeros((2, *shape), bool)
        # Distances inside the land and inside fresh water are true only near their shores.
        self.height, self.inland, self.in_fresh = np.full((3, *shape), -1, np.float32)
        self._reaches: dict[tuple[int, int], Rivers] = {}
        self._read(coarsened(frame, self.step, shape), rivers, grain)
        self._least_width = least_width
        if least_width:
            side = max(round(least_width / self.step), 1)
            broad = maximum_filter(minimum_filter(self.in_fresh > 0, side), 3 * side)
            self.in_fresh[~broad], self.is_lake[~broad] = -1, False
            # An inlet that is too narrow to show would leave its wider parts as blots ashore.
            seas = label(self.on_map & (self.inland <= 0))[0]
            self.inland[(np.bincount(seas.ravel()) < side**2)[seas] & (seas > 0)] = 1
        self.is_sea = self.on_map & (self.inland <= 0)
        self.is_dry = (self.inland > 0) & (self.in_fresh <= 0)

    def _read(self, coarse: Frame, style: RiverStyle, grain: int) -> None:
        surface = replace(self.surface, pixel=grain * self.surface.pixel)

        def with_samples(rivers: Rivers) -> tuple[Rivers, Indices]:
            """And the row and the column of each reach's start."""
            at = np.nan_to_num(coarse.places(rivers.starts), nan=-1)
            return rivers._replace(widths=grain * rivers.widths), np.floor(
                [at.imag, at.real]
            ).astype(int)

        ground, fresh_water = surface.terrain(), surface.fresh_water()
        rivers_near = styled_rivers(surface, self.look.pen / grain, style, with_samples)

        def read(block: Block) -> None:
            if (pixels := pixels_of(block)) is None:
                return
            terrain = ground(pixels)
            fresh = fresh_water(pixels, terrain.land)
            for raster, values in (
                (self.on_map, pixels.on_ground),
                (self.is_lake, fresh.is_lake & (terrain.inland > 0)),
                (self.height, terrain.height),
                (self.inland, terrain.inland.clip(-2, 2)),
                (self.in_fresh, np.minimum(fresh.inside, terrain.inland).clip(-2, 2)),
            ):
                shown = block.inner(pixels.on_ground)
                np.copyto(raster[block.slices], block.inner(values), where=shown)
            # A block keeps the reaches that start in it, while the zoom still holds its ground.
            rivers, starts = rivers_near(pixels, pixels.on_ground)
            corner, is_open = (
                (block.rows.start, block.columns.start),
                block.inner(fresh.flowing > 0.5),
            )
            row, column = starts - np.array(corner)[:, None]
            is_own = (row >= 0) & (column >= 0) & (row < len(is_open)) & (column < is_open.shape[1])
            is_own[is_own] = is_open[row[is_own], column[is_own]]
            self._reaches[corner] = Rivers(*(part[..., is_own] for part in rivers))

        coarse.each_block(read, shape=self.surface.block_shape)

    def at(self, raster: Array, places: Array) -> Array:
        """A raster's nearest samples."""
        rows, columns = places.imag / self.step, places.real / self.step
        return raster[
            np.clip(rows, 0, raster.shape[0] - 1).astype(int),
            np.clip(columns, 0, raster.shape[1] - 1).astype(int),
        ]

    def points(self, places: Array) -> Array:
        return self.frame.points(places.imag, places.real)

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
        blocks = [self._reaches[corner] for corner in sorted(self._reaches)]
        starts, ends, flow, widths = (np.hstack(parts) for parts in zip(*blocks, strict=True))
        first, last = self.frame.places(starts), self.frame.places(ends)
        most = _MOST_STRETCH * length(ends - starts) / self.look.pixel
        shown = np.flatnonzero(abs(last - first) < np.minimum(most, self.frame.width / 2))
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
        kept &= self.frame.holds(first) & self.frame.holds(last)
        segment, first, last = segment[kept], first[kept], last[kept]
        rivers = []
        for chain in chains(first.tolist(), last.tolist(), flow[segment]):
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


def coarsened(frame: Frame, step: float, shape: tuple[int, int]) -> Frame:
    """The frame whose pixels are `step` times as wide, from the same corner."""
    left, bottom, right, top = frame.bounds
    right = left + (right - left) * shape[1] * step / frame.width
    bottom = top - (top - bottom) * shape[0] * step / frame.height
    return replace(frame, bounds=(left, bottom, right, top), height=shape[0], width=shape[1])
