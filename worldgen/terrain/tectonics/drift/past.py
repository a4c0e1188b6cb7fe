"""The lithosphere at an earlier time of the same drift."""

from copy import deepcopy

from worldgen.compute.arrays import Array, Indices, Points
from worldgen.sphere.geometry import length, normalised, rotate
from worldgen.terrain.crust import DRIFT_GRID
from worldgen.terrain.tectonics.drift.lithosphere import Lithosphere


class Past:
    """A copy of the lithosphere, and tracers that follow its crust on to the present.

    The drift must run to its end all the same, since the present sets the prime meridian.
    """

    def __init__(self, shell: Lithosphere, myr_into_step: float, unbuilt_myr: float) -> None:
        self.unbuilt_myr = unbuilt_myr  # since mountains were last built
        self.shell = deepcopy(shell)
        self.shell.advance(myr_into_step)
        # Back to the step's start, from where `follow` takes them.
        self.tracers: Points = carried(
            DRIFT_GRID.points.reshape(3, -1), self.shell.plate, shell.rotation, -myr_into_step
        )

    def follow(self, shell: Lithosphere, myr: float) -> None:
        """Move each tracer with the plate under it, through the step that is about to be taken."""
        plate = shell.plate.take(DRIFT_GRID.cells_of(self.tracers))
        self.tracers = carried(self.tracers, plate, shell.rotation, myr)


def carried(points: Points, plate: Indices, rotation: Array, myr: float) -> Points:
    """Where points will be after riding on these plates for a time."""
    return rotate(points, normalised(rotation)[:, plate], length(rotation)[plate] * myr)
