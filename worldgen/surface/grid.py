"""The surface as the world's cells have it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from worldgen.compute.arrays import Array, CellValues, Mask, Points, PointValues, Raster
from worldgen.compute.sharing import shared
from worldgen.compute.threads import in_parallel
from worldgen.dataset import Dataset
from worldgen.raster.frame import BLOCK_SIDE, Block, Frame, Images, Samples, samples_per_side
from worldgen.raster.pixels import Pixels, Subset
from worldgen.raster.texture import Texture, coarsened, cube_texture, for_weights, mipmap_for
from worldgen.sphere.geometry import from_lat_lon
from worldgen.sphere.grid import Grid
from worldgen.sphere.regions import label_regions, region_areas
from worldgen.surface.base import (
    Courses,
    FreshWater,
    Made,
    Patch,
    Reaches,
    Regions,
    Surface,
    Terrain,
    lake_figures,
)
from worldgen.surface.grid_patch import Cells, GridPatch
from worldgen.surface.grid_terrain import GridTerrain
from worldgen.surface.shore import shore_level
from worldgen.surface.votes import OUTSIDE, voted_regions
from worldgen.surface.waters import land_cells, open_lakes, open_rivers, shore_of

_LEAST_FLOW_PER_KM2 = 0.7  # m3/s that a river must carry to be drawn, for each km2 of a pixel
_LEAST_FLOW = 20  # m3/s, at any scale
_NO_SHORE = np.float32(-9)  # pixels inside a lake, far from any


@dataclass(frozen=True)
class GridSurface(Surface):
    filter: str = "auto"  # by which pictures read the cells
    smooth: bool = False  # whether heights are bicubic, unless a pixel spans two cells

    def at(self, points: Points) -> Patch:
        return GridPatch(self._cells, Samples(points), points)

    def images(
        self, frame: Frame, draw: Callable[[Pixels, Patch], Images], margin: int = 0
    ) -> Images:
        """Heights and fields are averaged over each pixel, and rivers have their gorges cut."""
        count = samples_per_side(frame.pixel, self.world.resolution)
        side = max(BLOCK_SIDE // count, 1)

        def on_block(block: Block) -> Images:
            points = block.points
            samples = frame.samples(block.y[:, None], block.x, count) if count > 1 else None

            def cut(ground: Raster) -> Raster:
                return self._cells.gorges(replace(frame, part=None)).cut(ground, block)

            return draw(
                Pixels(points), GridPatch(self._cells, samples or Samples(points), points, cut)
            )

        return frame.images(on_block, margin, (side, side))

    @property
    def mipmap(self) -> int:
        """The resolution that pictures are drawn from."""
        return mipmap_for(self.world.resolution, self.pixel, self.filter)

    def terrain(self, *, crags: bool = False) -> Callable[[Pixels], Terrain]:
        read = GridTerrain(self.world, self.pixel, self.filter, crags)
        return lambda pixels: pixels.once((Terrain, self, crags), read)

    def fresh_water(self) -> Callable[[Pixels, Raster], FreshWater]:
        has_lakes = "lake_depth" in self.world
        lakes = _lake_texture(self.world, self.mipmap, self.filter) if has_lakes else None

        def read(pixels: Pixels, land: Raster) -> FreshWater:
            inside = np.full_like(land, _NO_SHORE)
            if lakes and (ashore := Subset(land > 0)):
                level = np.full_like(land, -1)
                ashore.put(level, lakes(pixels, ashore))
                if level.max() > -0.5:
                    inside = pixels.distance_inside(level)
            return FreshWater(inside, inside > 0, np.ones_like(land), np.zeros_like(land))

        return read

    def ice_cover(self) -> Callable[[Pixels, Subset], PointValues]:
        if "ice_sheet" not in self.world:
            return lambda _, subset: np.zeros(subset.places.size, np.float32)
        read = self.land_texture([self.world["ice_sheet"]])
        return lambda pixels, subset: read(pixels, subset)[0]

    def land_texture(
        self, fields: Sequence[CellValues], weights: CellValues | None = None
    ) -> Callable[[Pixels, Subset], Array]:
        """Read fields at some pixels. Only cells on land count, or as `weights` has it."""
        counts = land_cells(self.world) if weights is None else weights
        weight = coarsened(counts, self.mipmap)

        def weighted(field: CellValues) -> CellValues:
            return coarsened(
                field * (counts if field.shape == counts.shape else weight), self.mipmap
            )

        channels = in_parallel(weighted, fields)
        texture = cube_texture(*channels, weight, filter=for_weights(self.filter))

        def read(pixels: Pixels, subset: Subset) -> Array:
            sums = texture(pixels, subset)
            return sums[:-1] / np.maximum(sums[-1], 1e-6)

        return read

    def least_flow(self, pen: float, scale: float = 1, stream_scale: float = 1) -> float:  # noqa: ARG002
        return max(scale * _LEAST_FLOW_PER_KM2 * (pen * self.pixel_m / 1000) ** 2, _LEAST_FLOW)

    def rivers(
        self,
        least_flow: float,
        margin: float,  # noqa: ARG002 (every block is given all the rivers)
        make: Callable[[Reaches], Made],
    ) -> Callable[[Pixels, Mask], Made]:
        counts, lat, lon, flow = open_rivers(self.world)
        # Points lie half a cell apart, and a reach need be no shorter than two pixels.
        stride = max(int(2 * self.pixel / (np.pi / 4 / self.world.resolution)), 1)
        to_go = np.repeat(np.cumsum(counts) - 1, counts) - np.arange(flow.size)
        is_kept = (to_go % stride == 0) | (np.diff(to_go, prepend=-1) >= 0)
        first = np.flatnonzero((flow > least_flow) & (to_go > 0) & is_kept)
        last = first + (to_go[first] - 1) % stride + 1
        starts, ends = (from_lat_lon(lat[at], lon[at]) for at in (first, last))
        made = make(Reaches(starts, ends, flow[first]))
        return lambda _pixels, _where: made

    def river_courses(self, frame: Frame) -> Courses:  # noqa: ARG002
        return open_rivers(self.world)

    def land_masses(self, frame: Frame) -> Regions:
        labels, areas = self._bodies(land_cells(self.world))
        return voted_regions(frame, labels, shore_of(self.world), areas)

    def lakes(self, frame: Frame) -> Regions:
        labels, areas = self._bodies(wet := open_lakes(self.world))
        level, depth = (self.world[name][wet] for name in ("water_level", "lake_depth"))
        figures = areas | lake_figures(labels[wet], level, depth)
        return voted_regions(frame, labels, wet - np.float32(0.5), figures)

    def zones(self, frame: Frame, name: str) -> Regions:
        classes = np.where(land_cells(self.world), self.world[name].astype(np.int32), OUTSIDE)
        return voted_regions(frame, classes, shore_of(self.world))

    def _bodies(self, mask: Mask) -> tuple[CellValues, dict[str, Array]]:
        grid = Grid(self.world.resolution)
        labels, count = label_regions(grid, mask, diagonal=True)
        areas = region_areas(grid, labels, count) * self.world.radius_km**2
        return labels, {"area_km2": areas.round().astype(int)}

    @cached_property
    def _cells(self) -> Cells:
        is_averaged = samples_per_side(self.pixel, self.world.resolution) > 1
        return Cells(self.world, self.smooth and not is_averaged)


@shared
def _lake_texture(world: Dataset, n: int, filter: str) -> Texture:
    lake = open_lakes(world)
    if n < world.resolution:
        return cube_texture(2 * coarsened(lake, n) - 1, filter=filter)
    # The land's rise bends the shore, which would otherwise follow the cells.
    depth = np.where(lake, world["lake_depth"], np.float32(-40))
    return cube_texture(shore_level(depth), filter=filter)
