"""Each cell's place and size, for programs that read a world without knowing our grid."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.fields.grid import CELL_AREA, LAT, LON
from worldgen.core.stage import stage
from worldgen.sphere.grid import Grid


@stage(writes=[LAT, LON, CELL_AREA])
def coordinates(grid: Grid, radius_km: float) -> dict[str, Array]:
    """Give each cell its latitude, longitude and area."""
    lat, lon = grid.lat_lon
    face_area = (grid.face_area * radius_km**2).astype(np.float32)
    return {"lat": lat, "lon": lon, "cell_area": np.broadcast_to(face_area, grid.shape)}
