"""The world's cells at some points, or averaged over some pixels."""

from collections.abc import Callable, Iterator

import numpy as np

from worldgen.compute.arrays import Array, Mask, Points, PointValues
from worldgen.compute.curves import smoothstep
from worldgen.compute.lazy import lazy, once
from worldgen.dataset import Dataset, field_table
from worldgen.raster.frame import Frame, Samples, samples_per_side
from worldgen.sphere.grid import Sites, locate
from worldgen.sphere.seams import Seamless
from worldgen.sphere.stencil import linear_stencil
from worldgen.surface.base import Patch
from worldgen.surface.gorges import Gorges
from worldgen.surface.heights import between_cells, ice_surface
from worldgen.surface.waters import has_seas, land_cells, open_lakes
from worldgen.surface.zoom.surface import DRY, LAKE, SEA
from worldgen.terrain.surface.sea_level import keep_shore

_GORGE_ICE_M = 100  # ice this thick hides a gorge


class Cells:
    """A world's fields, each made ready to interpolate when the first block asks for it."""

    def __init__(self, world: Dataset, smooth: bool) -> None:
        self.world, self._smooth = world, smooth

    @once
    def field(self, name: str, month: int | None) -> Seamless:
        return Seamless(self.world.field(name, month))

    @once
    def heights(self, ice: bool) -> Callable[[Sites], PointValues]:
        heights = ice_surface(self.world) if ice else self.world["elevation"]
        return between_cells(heights, smooth=self._smooth)

    @once
    def frozen(self, month: int | None) -> Seamless:
        covers = (self.world.field(name, month) for name in ("sea_ice", "snow"))
        return Seamless(np.maximum(np.maximum(*covers), self.world["ice_sheet"]))

    @once
    def land(self) -> Mask:
        return land_cells(self.world)

    @once
    def lakes(self) -> tuple[Seamless, Seamless]:
        """1 on a lake, and the same times its level."""
        lake = open_lakes(self.world).astype(np.float32)
        return Seamless(lake), Seamless(lake * self.world["water_level"])

    @once
    def gorges(self, frame: Frame) -> Gorges:
        count = samples_per_side(frame.pixel, self.world.resolution)

        def ground(y: Array, x: Array) -> PointValues:
            samples = frame.samples(y, x, count)
            # The far side of the planet is off a region's map.
            points = np.nan_to_num(samples.points, nan=1)
            return GridPatch(self, samples._replace(points=points), points).uncut

        return Gorges(self.world, frame, ground)


class GridPatch(Patch):
    """Classes are read at the `centres`, and all else is the mean of the `samples`."""

    def __init__(
        self,
        cells: Cells,
        samples: Samples,
        centres: Points,
        cut_gorges: Callable[[PointValues], PointValues] = np.asarray,
    ) -> None:
        self._cells, self._samples, self._centres = cells, samples, centres
        self._cut_gorges = cut_gorges

    @lazy
    def water(self) -> PointValues:
        kinds = np.where(self._lakes[0], np.uint8(LAKE), np.uint8(DRY))
        return np.where(self._is_land, kinds, np.uint8(SEA))

    def heights(self, *, ice: bool, water: bool) -> PointValues:
        solid = self._top if ice else self._ground
        if not water:
            return solid
        return np.where(self.water == LAKE, self._lakes[1], solid * self._is_land)

    def field(self, name: str, month: int | None = None) -> PointValues:
        cube = self._cells.field(name, month)
        if field_table(self._cells.world)[name].is_numeric:
            return self._mean(cube)
        return cube.nearest(locate(self._centres))

    def frozen(self, month: int | None) -> PointValues:
        return self._mean(self._cells.frozen(month))

    def class_shares(self, name: str) -> Iterator[tuple[int, PointValues]]:
        """They blend into each other over a cell, and end sharply at the ground's own coast."""
        classes = self._cells.world[name].reshape(-1)
        cells, weights = linear_stencil(self._cells.world.resolution, self._sites)
        found, weights = classes[cells], weights * self._cells.land().flat[cells]

        def weight(chosen: Mask | bool) -> PointValues:
            return self._samples.mean(
                (weights * chosen).sum(axis=1).reshape(self._sites.face.shape)
            )

        land = weight(True)
        is_dry = self._is_land & (land > 0)
        yield 0, ~is_dry
        for kind in np.flatnonzero(np.bincount(found[weights > 0])).tolist():
            yield kind, np.divide(weight(found == kind), land, np.zeros_like(land), where=is_dry)

    @lazy
    def uncut(self) -> PointValues:
        """The ground without the rivers' gorges."""
        return self._heights_of(ice=False)

    @lazy
    def _is_land(self) -> Mask:
        return (self.uncut > 0) | (not has_seas(self._cells.world))

    @lazy
    def _ground(self) -> PointValues:
        return self._cut_gorges(self.uncut)

    @lazy
    def _top(self) -> PointValues:
        """Ice lies over any gorge, and leaves the shore where it is."""
        top, is_ice = (
            self._heights_of(ice=True),
            (self.field("ice_thickness") > 0) & (self.uncut > 0),
        )
        top -= (self.uncut - self._ground) * smoothstep(top - self.uncut, _GORGE_ICE_M, 0)
        return np.where(is_ice, np.maximum(top, self._ground), self._ground)

    @lazy
    def _lakes(self) -> tuple[Mask, PointValues]:
        """Where there is one, and the height of its surface there."""
        share, levels = map(self._mean, self._cells.lakes())
        return share > 0.5, levels / np.maximum(share, 0.5)

    @lazy
    def _sites(self) -> Sites:
        return locate(self._samples.points)

    def _heights_of(self, *, ice: bool) -> PointValues:
        heights = self._cells.heights(ice)(self._sites)
        if self._samples.weights is None:
            return heights
        return keep_shore(self._samples.mean(heights), (heights > 0).mean(axis=-1) <= 0.5)

    def _mean(self, cube: Seamless) -> PointValues:
        return self._samples.mean(cube.linear(self._sites))
