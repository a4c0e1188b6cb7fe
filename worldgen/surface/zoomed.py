"""The surface on the zoom's ground, which is far finer than the world's cells."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from math import hypot
from typing import cast

import numpy as np

from worldgen.compute.arrays import Mask, Points, PointValues, Raster
from worldgen.compute.progress import with_progress
from worldgen.compute.threads import BLOCK
from worldgen.raster.frame import BLOCK_SIDE, Block, Frame, Images
from worldgen.raster.pixels import Pixels, Subset
from worldgen.sphere.geometry import from_lat_lon, to_lat_lon
from worldgen.sphere.grid import locate
from worldgen.surface.base import (
    Courses,
    FreshWater,
    Made,
    Patch,
    Reaches,
    Regions,
    Surface,
    Terrain,
    chains,
    lake_figures,
)
from worldgen.surface.closeup import FINE_FIELDS, Closeup
from worldgen.surface.closeup_terrain import closeup_terrain, closeup_water
from worldgen.surface.zoom.ground import zoom_of
from worldgen.surface.zoom.surface import FINEST_PIXEL_M, LAKE, SEA, river_width_m

_DISTRICT_PIXELS = 512  # across the squares in which scattered points are visited
_LEAST_FLOW_PER_KM2 = 3.0  # m3/s that a stream must carry to be drawn, for each km2 of a pixel
_LEAST_FLOW = 0.02  # m3/s, at any scale


@dataclass(frozen=True)
class ZoomSurface(Surface):
    block_shape = BLOCK_SIDE, BLOCK_SIDE  # its pixels take far more memory
    own_fields = FINE_FIELDS
    has_own_features = True

    def at(self, points: Points) -> Closeup:
        return Closeup(self.world, points, self.pixel_m)

    def under(self, pixels: Pixels) -> Closeup:
        return cast(Closeup, super().under(pixels))

    def read(self, points: Points, value: Callable[[Patch], PointValues]) -> PointValues:
        flat = points.reshape(3, -1)
        # The zoom keeps only the ground nearby, so the points are visited district by district.
        face, y, x = locate(flat)
        face_m = np.pi / 2 * 1000 * self.world.radius_km
        districts = face_m / (_DISTRICT_PIXELS * max(self.pixel_m, FINEST_PIXEL_M))
        order = np.lexsort(((x * districts).astype(int), (y * districts).astype(int), face))
        values = np.empty(order.size)

        def fill(start: int) -> None:
            chosen = order[start : start + BLOCK]
            values[chosen] = value(self.at(flat[:, chosen]))

        with_progress(fill, range(0, order.size, BLOCK))
        return values.reshape(points.shape[1:])

    def images(
        self, frame: Frame, draw: Callable[[Pixels, Patch], Images], margin: int = 0
    ) -> Images:
        def on_block(block: Block) -> Images:
            return draw(pixels := Pixels(block.points), self.under(pixels))

        zoom_of(self.world)  # it starts on all threads
        return frame.images(on_block, margin, self.block_shape)

    def terrain(self, *, crags: bool = False) -> Callable[[Pixels], Terrain]:  # noqa: ARG002
        zoom_of(self.world)  # it starts on all threads, and the picture can reuse what it frees
        return lambda pixels: pixels.once(
            (Terrain, self), lambda _: closeup_terrain(self.under(pixels), pixels)
        )

    def fresh_water(self) -> Callable[[Pixels, Raster], FreshWater]:
        return lambda pixels, _land: closeup_water(self.under(pixels), pixels)

    def ice_cover(self) -> Callable[[Pixels, Subset], PointValues]:
        return lambda pixels, subset: self.under(pixels).part(subset.of).ice_cover

    def least_flow(self, pen: float, scale: float = 1, stream_scale: float = 1) -> float:
        usual = max(_LEAST_FLOW_PER_KM2 * (pen * self.pixel_m / 1000) ** 2, _LEAST_FLOW)
        return scale * stream_scale * usual

    def rivers(
        self, least_flow: float, margin: float, make: Callable[[Reaches], Made]
    ) -> Callable[[Pixels, Mask], Made]:
        zoom, pixel_m = zoom_of(self.world), self.pixel_m

        def near(pixels: Pixels, where: Mask) -> Made:
            points = Subset(pixels.on_ground & where).of(pixels.points)
            found = zoom.streams_by(points, margin * pixel_m, pixel_m, least_flow)
            return make(
                Reaches(found.start, found.end, found.discharge, river_width_m(found.discharge))
            )

        return near

    def river_courses(self, frame: Frame) -> Courses:
        """Those that a relief map of a region would draw."""
        centre, radius = from_lat_lon(*frame.centre), hypot(*frame.shape) / 2 + 1
        found = zoom_of(self.world).streams(
            centre, radius * self.pixel_m, self.pixel_m, self.least_flow(pen=1)
        )
        is_open = self.read(found.start, lambda patch: cast(Closeup, patch).flowing) > 0.5
        found = type(found)(*(part[..., is_open] for part in found))
        starts, ends = ([each.tobytes() for each in part.T] for part in (found.start, found.end))
        rivers = chains(starts, ends, found.discharge)
        counts = np.array([len(river) + 1 for river in rivers], int)
        reach = np.array([k for river in rivers for k in (*river, river[-1])], int)
        points = found.start[:, reach]
        last = np.cumsum(counts) - 1
        points[:, last] = found.end[:, reach[last]]
        return Courses(counts, *to_lat_lon(points), found.discharge[reach])

    def land_masses(self, frame: Frame) -> Regions:
        images = self._rasters(frame)
        return _regions(images, images["water"] != SEA)

    def lakes(self, frame: Frame) -> Regions:
        images = self._rasters(frame, "water_level", "lake_depth")
        lakes = _regions(images, wet := images["water"] == LAKE)
        level, depth = images["water_level"][wet], images["lake_depth"][wet]
        return lakes._replace(figures=lake_figures(lakes.labels[wet], level, depth))

    def zones(self, frame: Frame, name: str) -> Regions:
        images = self._rasters(frame, name)
        return _regions(images, images["water"] != SEA)._replace(labels=images[name])

    def prepare(self, points: Points) -> None:
        zoom_of(self.world).prepare(points, self.pixel_m)

    def sweeping(self) -> AbstractContextManager[None]:
        return zoom_of(self.world).sweeping()

    def _rasters(self, frame: Frame, *fields: str) -> Images:
        def draw(block: Block) -> Images:
            near = self.at(block.points)
            to_shore = abs(near.ground.cover - np.float32(0.5)) + np.float32(0.01)
            return {"water": near.water, "to_shore": to_shore} | {f: near.field(f) for f in fields}

        return frame.images(draw, shape=self.block_shape)


def _regions(images: Images, inside: Mask) -> Regions:
    from scipy import ndimage

    labels = ndimage.label(inside, np.ones((3, 3)))[0]
    return Regions(labels, np.where(inside, 1, -1) * images["to_shore"], 1, {})
