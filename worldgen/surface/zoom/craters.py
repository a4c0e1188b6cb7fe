"""The craters that are too small for the cells, on ground that rivers have cut."""

from dataclasses import replace

import numpy as np

from worldgen.compute.arrays import Points
from worldgen.compute.curves import smoothstep
from worldgen.dataset import Dataset
from worldgen.sphere.grid import Grid, locate
from worldgen.sphere.interpolate import Interpolator
from worldgen.surface.zoom.surface import DRY, Ground
from worldgen.terrain.impacts.craters import VISIBLE_PIXELS, Craters

_SHORE_SHARE = 0.3  # of its height above the sea, the least that ground keeps


class SmallCraters:
    def __init__(self, world: Dataset, craters: Craters) -> None:
        on_grid = sum(VISIBLE_PIXELS) / 2 * Grid(world.resolution).spacing
        self._craters = replace(craters, widest=min(craters.widest, on_grid))
        self._resurfaced = Interpolator(world["resurfaced"])
        self._highest_cell_m = float(world["elevation"].max())

    def added_to(self, ground: Ground, points: Points, pixel_m: float) -> Ground:
        """Streams and their deposits have erased them, so no water moves."""
        pixel = pixel_m / (1000 * self._craters.radius_km)
        relief = self._craters.relief(points, pixel, self._resurfaced.linear(locate(points)))
        reworked = np.maximum.reduce([2 * ground.cover, ground.riverside, ground.alluvium])
        relief *= (1 - reworked).clip(0, 1) * (ground.water == DRY)
        # The highest summits keep the heights that the gazetteer gives them.
        relief *= smoothstep(ground.height, self._highest_cell_m, 0.8 * self._highest_cell_m)
        floor = np.where(ground.height > 0, _SHORE_SHARE * ground.height, -np.inf)
        height = np.maximum(ground.height + relief, floor).astype(np.float32)
        level = np.where(ground.water == DRY, height, ground.water_level)
        return ground._replace(height=height, water_level=level)
