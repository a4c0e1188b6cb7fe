"""Where the world's rivers end on the zoom's ground."""

import numpy as np

from worldgen.compute.arrays import Indices, Points
from worldgen.core.summits import cell_centres
from worldgen.dataset import Dataset
from worldgen.sphere.geometry import normalised
from worldgen.sphere.grid import Grid


def river_mouths(world: Dataset, cells: Indices) -> Points:
    """The mouths of the rivers whose last land cells these are.

    A mouth lies halfway to the next cell downstream. A closed basin ends at its cell's centre.
    """
    grid, below = Grid(world.resolution), world["downstream"].ravel()[cells]
    ends = cell_centres(grid, np.where(below < 0, cells, below))
    return normalised(cell_centres(grid, cells) + ends)
