"""Every field on a latitude-longitude grid, as CF netCDF."""

from pathlib import Path

import h5py
import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.fields import CELLS, mappable
from worldgen.core.fields.climate import MONTHS
from worldgen.dataset import Dataset, field_table
from worldgen.export.formats import NetCdf
from worldgen.export.output import check_destinations, check_room
from worldgen.raster.frames import pixel_centres, planet
from worldgen.store import netcdf

_MONTHS = range(1, MONTHS + 1)
_DEFAULT_WIDTH = 720


def export(world: Dataset, request: NetCdf) -> list[Path]:
    width = request.width or _DEFAULT_WIDTH
    check_destinations([request.path])
    check_room(width * width / 2 * 120)
    with netcdf.create(request.path, netcdf.world_attributes(world)) as file:
        _add_grid(file, width, world.radius_km)
        for field in mappable(field_table(world)[name] for name in world).values():
            if field.dims == CELLS:
                dims: tuple[str, ...] = ("lat", "lon")
                values = planet(width).sample(world[field.name], nearest=not field.is_numeric)
            else:
                dims = ("month", "lat", "lon")
                values = np.empty((MONTHS, width // 2, width), np.float32)
                for month in _MONTHS:
                    values[month - 1] = planet(width).sample(world.field(field.name, month))
                _drop_noise(values)
            netcdf.add_variable(file, field, dims, values, grid_mapping="crs")
    return [request.path]


def _drop_noise(values: Array) -> None:
    """Keep 16 of a float's 24 bits: the rest mean nothing, and would be a third of the file."""
    bits = values.view(np.uint32)
    bits += 0x80
    bits &= 0xFFFFFF00


def _add_grid(file: h5py.File, width: int, radius_km: float) -> None:
    lat, lon = pixel_centres(width)
    add = netcdf.add_coordinate
    add(file, "lat", lat, units="degrees_north", standard_name="latitude", axis="Y")
    add(file, "lon", lon, units="degrees_east", standard_name="longitude", axis="X")
    add(file, "month", np.array(_MONTHS, "i4"), long_name="Month")
    crs = file.create_dataset("crs", data=np.int32(0), track_order=True)
    sphere = {"grid_mapping_name": "latitude_longitude", "earth_radius": 1000.0 * radius_km}
    netcdf.set_attributes(crs, sphere)
