"""netCDF, both the classic format and the one built on HDF5."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.errors import unknown
from worldgen.imports.heightmap.source import Source, Unfit, check_size, metres_per

_HEIGHT_NAMES = (
    *("elevation", "z", "height", "altitude", "topography", "topo", "elev", "orog", "dem"),
    *("relief", "rose", "band1"),
)
_AXIS_NAMES = {"north": ("lat", "latitude", "y"), "east": ("lon", "long", "longitude", "x")}


class Variable(NamedTuple):
    data: Any  # read only when indexed
    dims: tuple[str, ...]  # those longer than 1
    attributes: Mapping[str, Any]

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(size for size in self.data.shape if size != 1)

    def text(self, name: str) -> str:
        value = self.attributes.get(name, "")
        return (value.decode(errors="replace") if isinstance(value, bytes) else str(value)).lower()

    def unpacked(self, dtype: type) -> Array:
        stored = np.asarray(self.data[...]).reshape(self.shape)
        values: Array = stored.astype(dtype)
        for marker in ("_FillValue", "missing_value"):
            values[np.isin(stored, np.ravel(self.attributes.get(marker, [])))] = np.nan
        values *= np.ravel(self.attributes.get("scale_factor", 1))[0]
        values += np.ravel(self.attributes.get("add_offset", 0))[0]
        return values


def read_netcdf(path: Path, name: str | None = None) -> Source:
    with _variables(path) as variables:
        heights = _choose(variables, name)
        check_size(heights.shape)
        values = heights.unpacked(np.float32)
        values *= metres_per(heights.text("units"))
        values *= -1 if heights.text("positive") == "down" else 1
        lat, lon = (_axis(variables, heights, towards) for towards in ("north", "east"))
        if not (lat and lon):
            return Source(values)
        if lat.dims[0] == heights.dims[1]:
            values = values.T
        return Source(values, lat=lat.unpacked(float), lon=lon.unpacked(float))


def _choose(variables: Mapping[str, Variable], name: str | None) -> Variable:
    maps = {
        key: variable
        for key, variable in variables.items()
        if len(variable.shape) == 2
        and min(variable.shape) > 2
        and variable.data.dtype.kind in "iuf"
    }
    if not maps:
        raise Unfit("has no two-dimensional variable. Save the heights as latitude by longitude.")
    if name:
        if name not in maps:
            raise unknown("heightmap.variable", name, maps)
        return maps[name]
    likely = [key for key in maps if key.lower() in _HEIGHT_NAMES] or list(maps)
    if len(likely) > 1:
        raise Unfit(
            f"holds several maps: {', '.join(likely)}. "
            "Name the heights with --set heightmap.variable=NAME."
        )
    return maps[likely[0]]


def _axis(variables: Mapping[str, Variable], heights: Variable, towards: str) -> Variable | None:
    for name, axis in variables.items():
        if len(axis.dims) == 1 and axis.dims[0] in heights.dims:
            units = axis.text("units")
            if name.lower() in _AXIS_NAMES[towards] or ("degree" in units and towards in units):
                return axis
    return None


@contextmanager
def _variables(path: Path) -> Iterator[dict[str, Variable]]:
    with path.open("rb") as stream:
        start = stream.read(4)
    if start == b"CDF\x05":
        raise Unfit("is in the CDF-5 format. Convert it with `nccopy -k netCDF-4`.")
    if start.startswith(b"CDF"):
        from scipy.io import netcdf_file

        with netcdf_file(path, mmap=False) as file:
            yield {
                name: Variable(item.data, _long(item.dimensions, item.shape), item._attributes)
                for name, item in file.variables.items()
            }
        return
    import h5py

    with h5py.File(path, "r", locking="best-effort") as file:
        if "format_version" in file.attrs and "worldgen_version" in file.attrs:
            raise Unfit(
                "is a world file. Give it as the CONFIG to build it again, "
                "or export it with --format heightmap."
            )
        # Links and outside data would have us read other files than the one that was named.
        items = {k: file[k] for k in file if isinstance(file.get(k, getlink=True), h5py.HardLink)}
        yield {
            name: Variable(item, _long(_dimension_names(name, item), item.shape), item.attrs)
            for name, item in items.items()
            if isinstance(item, h5py.Dataset)
            and item.shape
            and not (item.external or item.is_virtual or _is_bare_dimension(item))
        }


def _is_bare_dimension(dataset: Any) -> bool:
    return "not a netCDF variable" in str(dataset.attrs.get("NAME", ""))


def _dimension_names(name: str, dataset: Any) -> list[str]:
    if dataset.is_scale:
        return [name] * dataset.ndim
    # Plain HDF5 names no dimensions, so there a dimension is known by its length.
    return [
        axis[0].name.lstrip("/") if len(axis) else str(size)
        for axis, size in zip(dataset.dims, dataset.shape, strict=True)
    ]


def _long(dims: Any, shape: tuple[int, ...]) -> tuple[str, ...]:
    return tuple(dim for dim, size in zip(dims, shape, strict=True) if size != 1)
