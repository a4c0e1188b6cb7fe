"""Relief from the user's own map, in place of the terrain stages."""

import warnings

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.errors import WorldgenWarning
from worldgen.core.fields.imported import IMPORTED_HEIGHT
from worldgen.core.fields.terrain import ELEVATION
from worldgen.core.stage import stage
from worldgen.imports.formats import decode, opening
from worldgen.imports.formats.description import read_description
from worldgen.imports.heightmap.cells import LAND_KEY, with_recorded_land
from worldgen.imports.heightmap.diagnosis import likely_mistake
from worldgen.imports.heightmap.gaps import with_sea_floor
from worldgen.imports.heightmap.layout import coordinates_of, global_raster
from worldgen.imports.heightmap.params import HeightmapParams
from worldgen.imports.heightmap.regrid import raster_to_cells, regrid_heightmap
from worldgen.imports.heightmap.scale import heights_of
from worldgen.sphere.grid import Grid
from worldgen.terrain.surface.sea_level import SeaParams, flood

__all__ = ["HeightmapParams", "imported_relief", "read_heightmap", "regrid_heightmap"]

_FLOODED_FLAT_M = 100.0  # flooding leaves a flat sea a little way under water


def read_heightmap(heightmap: HeightmapParams, grid: Grid) -> Array:
    """The map in metres above its own sea level, on the grid."""
    with opening(heightmap.file or "", "heightmap") as path:
        source = decode(path, heightmap.variable)
        description = read_description(path, source.description)
        lat, lon = coordinates_of(source, description, heightmap.bounds)
        heights = heights_of(source, description, heightmap)
        raster = global_raster(heights.metres, lat, lon, heightmap.bounds is not None, grid.n)
        cells = with_sea_floor(grid, raster_to_cells(raster, grid))
        is_as_exported = heightmap.min_m is None and not (heightmap.invert or heightmap.bounds)
        if LAND_KEY in description and is_as_exported:
            pixels = np.atleast_3d(np.ma.getdata(source.pixels))[..., 0]
            cells = with_recorded_land(cells, grid, description[LAND_KEY], pixels, lat, lon)
    if found := likely_mistake(heights, cells, grid, heightmap, source.is_lossy):
        warnings.warn(f"The heightmap {path} {found}", WorldgenWarning, stacklevel=2)
    return cells


@stage(reads=[IMPORTED_HEIGHT], writes=[ELEVATION])
def imported_relief(
    grid: Grid, heightmap: HeightmapParams, sea: SeaParams, imported_height: Array
) -> Array:
    """The map's own heights, above its own sea or the one that was asked for."""
    if not heightmap.flood:
        return imported_height
    return with_sea_floor(grid, flood(grid, imported_height, sea.water_fraction), _FLOODED_FLAT_M)
