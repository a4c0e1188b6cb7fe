"""Relief from the user's own map, in place of the terrain stages."""

import numpy as np
from scipy.ndimage import map_coordinates

from worldgen.core.fields.imported import IMPORTED_HEIGHT
from worldgen.core.fields.terrain import ELEVATION
from worldgen.core.files import check_readable
from worldgen.core.params import Params, param
from worldgen.core.stage import stage
from worldgen.sphere.geometry import Array, to_lat_lon
from worldgen.sphere.grid import Grid
from worldgen.sphere.interpolate import resample
from worldgen.terrain.sea_level import SeaParams, flood, keep_shore


class HeightmapParams(Params):
    """Your own map, in place of the generated terrain."""

    file: str | None = param(None, help="An equirectangular heightmap.")
    flood: bool = param(False, help="Flood the map to sea.water_fraction.")


def read_heightmap(heightmap: HeightmapParams, grid: Grid) -> Array:
    """The map in metres above its own sea level, on the grid."""
    raster = np.load(check_readable(heightmap.file or "", "heightmap"))
    lat, lon = to_lat_lon(grid.points)
    rows, columns = raster.shape
    pixels = [(90 - lat) / 180 * rows - 0.5, (lon + 180) / 360 * columns - 0.5]
    return map_coordinates(raster, pixels, np.float32, order=1, mode="nearest")


def regrid_heightmap(imported_height: Array, grid: Grid) -> Array:
    """A stored map on another grid."""
    return resample(imported_height, grid.n)


@stage(reads=[IMPORTED_HEIGHT], writes=[ELEVATION])
def imported_relief(
    grid: Grid, heightmap: HeightmapParams, sea: SeaParams, imported_height: Array
) -> Array:
    if heightmap.flood:
        return flood(grid, imported_height, sea.water_fraction)
    return keep_shore(imported_height, imported_height <= 0)
