"""A world as an xarray dataset whose variables are computed on first use."""

from math import prod
from typing import Any

import numpy as np
import xarray
from xarray.backends import BackendArray, BackendEntrypoint
from xarray.core import indexing  # as xarray's guide to writing a backend uses it

from worldgen.compute.arrays import Array
from worldgen.core.fields import CELLS, Field, mappable
from worldgen.core.fields.climate import MONTHS
from worldgen.core.limits import check_memory
from worldgen.dataset import Dataset, field_table
from worldgen.raster.frames import pixel_centres, planet
from worldgen.store import netcdf

_MONTHS = np.arange(1, MONTHS + 1)
_CELL_COORDINATES = ("lat", "lon", "cell_area")


def to_xarray(world: Dataset, width: int | None) -> xarray.Dataset:
    """The fields on the cube grid or, with a width, on a latitude-longitude grid."""
    source: Any = world, width
    return xarray.open_dataset(source, engine=_WorldBackend)


class _WorldBackend(BackendEntrypoint):
    def open_dataset(self, filename_or_obj: Any, **_: Any) -> xarray.Dataset:
        world, width = filename_or_obj
        table = field_table(world)
        fields = mappable(table[name] for name in world)
        coordinates: dict[str, Any] = {"month": ("month", _MONTHS, {"long_name": "Month"})}
        if width:
            for name, values in zip(("lat", "lon"), pixel_centres(width), strict=True):
                coordinates[name] = name, values, netcdf.cf_attributes(table[name])
        else:
            fields |= {name: table[name] for name in world if table[name].dims == CELLS}
        variables = {name: _FieldArray(world, f, width).variable() for name, f in fields.items()}
        coordinates |= {n: variables.pop(n) for n in _CELL_COORDINATES if n in variables}
        return xarray.Dataset(variables, coordinates, netcdf.world_attributes(world))


class _FieldArray(BackendArray):
    """One field. Of a monthly field, only the months that are indexed are computed."""

    def __init__(self, world: Dataset, field: Field, width: int | None) -> None:
        self._world, self._field, self._width = world, field, width
        self._map_shape = (width // 2, width) if width else (6, world.resolution, world.resolution)
        self._is_monthly = "month" in field.dims
        self.shape = (MONTHS,) * self._is_monthly + self._map_shape
        self.dtype = np.dtype(field.dtype)

    def variable(self) -> xarray.Variable:
        dims = ("month",) * self._is_monthly + (("lat", "lon") if self._width else CELLS)
        data = indexing.LazilyIndexedArray(self)
        return xarray.Variable(dims, data, netcdf.cf_attributes(self._field))

    def __getitem__(self, key: Any) -> Array:
        basic = indexing.IndexingSupport.BASIC
        return indexing.explicit_indexing_adapter(key, self.shape, basic, self._read)

    def _read(self, key: tuple[int | slice, ...]) -> Array:
        if not self._is_monthly:
            return self._map(None)[key]
        months = _MONTHS[key[0]]
        shape = np.broadcast_to(0, self._map_shape)[key[1:]].shape
        needed = self.dtype.itemsize * months.size * prod(shape)
        check_memory(needed, f"Reading {self._field.name}", "Select a month or a region first.")
        values = np.empty(months.shape + shape, self.dtype)
        for index, month in np.ndenumerate(months):
            values[index] = self._map(int(month))[key[1:]]
        return values

    def _map(self, month: int | None) -> Array:
        values = self._world.field(self._field.name, month)
        if not self._width:
            return values
        raster = planet(self._width).sample(values, nearest=not self._field.is_numeric)
        return raster.astype(self.dtype, copy=False)
