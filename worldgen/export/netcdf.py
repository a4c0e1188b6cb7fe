"""Every field on a latitude-longitude grid, as CF netCDF."""

import numpy as np

from worldgen.core.fields import CELLS, FIELDS
from worldgen.core.files import PathLike
from worldgen.sphere.raster import pixel_centres, to_raster
from worldgen.store import netcdf
from worldgen.world import World

# These describe the cube's cells, and would mislead on another grid.
_LEFT_OUT = ("lat", "lon", "cell_area", "downstream")


def export_netcdf(world: World, path: PathLike, width: int) -> None:
    lat, lon = pixel_centres(width)
    months = np.arange(1, 13, dtype="i4")
    with netcdf.create(path, {"source": f"worldgen {world.version}"}) as file:
        netcdf.add_coordinate(file, "lat", lat, units="degrees_north", standard_name="latitude")
        netcdf.add_coordinate(file, "lon", lon, units="degrees_east", standard_name="longitude")
        netcdf.add_coordinate(file, "month", months, long_name="Month")
        for field in (FIELDS[name] for name in world if name not in _LEFT_OUT):
            if field.dims == CELLS:
                raster = to_raster(world[field.name], width, nearest=not field.is_numeric)
                netcdf.add_variable(file, field, ("lat", "lon"), raster)
            elif field.dims == ("month", *CELLS):
                rasters = [to_raster(world.field(field.name, month), width) for month in months]
                netcdf.add_variable(file, field, ("month", "lat", "lon"), np.stack(rasters))
