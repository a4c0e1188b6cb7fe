"""Rock and soil on the world's own grid."""

import numpy as np

from worldgen.compute.arrays import CellValues
from worldgen.compute.threads import over_blocks
from worldgen.core.fields.geology import ROCK
from worldgen.core.fields.water import BIOME
from worldgen.geology.model import CLIMATE_FIELDS, Fields, Geology
from worldgen.sphere.grid import Grid

ROCK_SOURCES = ("elevation", "biome", *CLIMATE_FIELDS)


def rock_map(geology: Geology, fields: Fields) -> CellValues:
    elevation = fields["elevation"]
    points, land = Grid(elevation.shape[-1]).points.reshape(3, -1), np.flatnonzero(elevation > 0)
    rock = np.zeros(elevation.shape, np.uint8)

    def fill(start: int, stop: int) -> None:
        rock.reshape(-1)[land[start:stop]] = geology.rock(points[:, land[start:stop]])

    fill(0, 1)  # the work that all blocks share is done first, on all threads
    over_blocks(fill, land.size)
    rock[fields["biome"] == BIOME.classes.index("salt_flat")] = ROCK.classes.index("salt")
    return rock
