"""Snapshots of the drift."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.sphere.calculus import smooth
from worldgen.terrain.crust import (
    CONTINENTAL_KM,
    DRIFT_GRID,
    METRES_PER_KM_OF_CRUST,
    OCEANIC_KM,
    floor_depth,
)
from worldgen.terrain.tectonics.drift.lithosphere import Lithosphere
from worldgen.terrain.tectonics.drift.meridian import turned

FREEBOARD_M = 300.0  # the height of ordinary continent
BLUR_CELLS = 0.6


class History:
    """Keeps up to `count` evenly spaced steps, and always the last."""

    def __init__(self, count: int, steps: int) -> None:
        self.wanted = set(np.linspace(steps, 0, count).round().astype(int).tolist())
        self.snapshots: list[tuple[float, Array, Array]] = []

    def record(self, step: int, shell: Lithosphere, myr_ago: float) -> None:
        if step not in self.wanted:
            return
        crust = shell.parcels.take(shell.top.reshape(DRIFT_GRID.shape))
        land = FREEBOARD_M + (crust.thickness - CONTINENTAL_KM) * METRES_PER_KM_OF_CRUST
        floor = (crust.thickness - OCEANIC_KM) * METRES_PER_KM_OF_CRUST - floor_depth(crust.age)
        height = smooth(np.where(crust.continent, land, floor), BLUR_CELLS * DRIFT_GRID.spacing)
        self.snapshots.append((myr_ago, height, crust.plate))

    def fields(self, final_number: Array, angle: float) -> dict[str, Array]:
        """Times, heights and plates, with the plate numbers and longitudes of the present."""
        if not self.snapshots:
            return {}
        time, height, plate = map(np.stack, zip(*self.snapshots, strict=True))
        return {
            "history_time": time,
            "history_elevation": turned(height, angle),
            "history_plate": turned(final_number[plate], angle),
        }
