"""Relief from the user's own map, in place of the terrain stages."""

from worldgen.compute.arrays import Array
from worldgen.core.fields.imported import IMPORTED_HEIGHT
from worldgen.core.fields.terrain import ELEVATION
from worldgen.core.stage import stage
from worldgen.imports.heightmap.gaps import fill_gaps, with_sea_floor
from worldgen.imports.heightmap.params import HeightmapParams
from worldgen.imports.heightmap.reading import read_raster
from worldgen.imports.heightmap.regrid import raster_to_cells, regrid_heightmap
from worldgen.sphere.grid import Grid
from worldgen.terrain.surface.sea_level import SeaParams, flood

__all__ = ["HeightmapParams", "imported_relief", "read_heightmap", "regrid_heightmap"]


def read_heightmap(heightmap: HeightmapParams, grid: Grid) -> Array:
    """The map in metres above its own sea level, on the grid."""
    raster = read_raster(heightmap)
    return with_sea_floor(grid, raster_to_cells(raster._replace(values=fill_gaps(raster)), grid))


@stage(reads=[IMPORTED_HEIGHT], writes=[ELEVATION])
def imported_relief(
    grid: Grid, heightmap: HeightmapParams, sea: SeaParams, imported_height: Array
) -> Array:
    return flood(grid, imported_height, sea.water_fraction) if heightmap.flood else imported_height
