"""The zoom of a world that no river has cut."""

from contextlib import AbstractContextManager, nullcontext

import numpy as np

from worldgen.compute.arrays import Points
from worldgen.dataset import Dataset
from worldgen.surface.barren import barren_ground
from worldgen.surface.zoom.surface import DRY, Ground, Streams

_NO_STREAMS = Streams(*np.empty((2, 3, 0)), *np.empty((3, 0), np.float32))


class BarrenZoom:
    """It has the methods of `Zoom`, but no water, and no tiles to keep. It leaves slopes at 0."""

    def __init__(self, world: Dataset) -> None:
        self._ground, self._radius_m = barren_ground(world), 1000 * world.radius_km
        self.cell_m = np.pi / 2 / world.resolution * self._radius_m

    def surface(self, points: Points, pixel_m: float) -> Ground:
        height = self._ground.at(points, pixel_m / self._radius_m).height
        ground = Ground(*[np.zeros_like(height)] * len(Ground._fields))
        return ground._replace(
            height=height,
            water_level=height,
            water=np.full(height.shape, DRY, np.uint8),
        )

    def streams(self, *_where: object) -> Streams:
        return _NO_STREAMS

    streams_by = streams

    def prepare(self, *_where: object) -> None:
        pass

    def sweeping(self) -> AbstractContextManager[None]:
        return nullcontext()
