"""Each cell's place and size, for programs that read a world without knowing our grid."""

import numpy as np

from worldgen.core.fields.grid import CELL_AREA, LAT, LON
from worldgen.core.stage import stage
from worldgen.sphere.geometry import Array, to_lat_lon
from worldgen.sphere.grid import Grid
from worldgen.sphere.threads import over_blocks


@stage(writes=[LAT, LON, CELL_AREA])
def coordinates(grid: Grid, radius_km: float) -> tuple[Array, Array, Array]:
    points, (lat, lon) = grid.points.reshape(3, -1), np.empty((2, grid.size), np.float32)

    def place(start: int, stop: int) -> None:
        lat[start:stop], lon[start:stop] = to_lat_lon(points[:, start:stop])

    over_blocks(place, grid.size)
    face_area = (grid.face_area * radius_km**2).astype(np.float32)
    return lat.reshape(grid.shape), lon.reshape(grid.shape), np.broadcast_to(face_area, grid.shape)
