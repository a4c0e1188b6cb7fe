"""The numeric variables of a netCDF or HDF5 file, and their values by the CF conventions."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import h5py
import numpy as np

from worldgen.compute.arrays import Array
from worldgen.imports.formats.source import Unfit, needs_extra

# What netCDF writes where nothing was stored. Bytes have no such value.
_DEFAULT_FILL = {
    **{"i2": -(2**15) + 1, "i4": -(2**31) + 1, "i8": -(2**63) + 2},
    **{"u2": 2**16 - 1, "u4": 2**32 - 1, "u8": 2**64 - 2},
    **dict.fromkeys(("f4", "f8"), 9.969209968386869e36),
}
_HEADER_BLOCK = 1 << 16  # the most bytes that the netCDF library reads at once


class Variable(NamedTuple):
    name: str  # without its group's
    dimensions: tuple[str, ...]
    attributes: Mapping[str, Any]
    stored: Any  # an array, or what reads one when it is indexed

    def text(self, attribute: str) -> str:
        """An attribute, or "name", in lower case. Empty if there is none."""
        value = self.name if attribute == "name" else self.attributes.get(attribute, "")
        return str(value).strip().lower()

    def values(self) -> np.ma.MaskedArray:
        """Masked and unpacked, as in sections 2.5.1 and 8.1 of the CF conventions."""
        stored = np.asarray(self.stored[...])
        stored = packed = stored.astype(stored.dtype.newbyteorder("="), copy=False)
        if self.text("_Unsigned") == "true" and stored.dtype.kind == "i":
            packed = stored.view(stored.dtype.str.replace("i", "u"))

        def limits(attribute: str, default: Any = ()) -> Array:
            """An attribute's numbers in the stored type. Any that it can't hold are ignored."""
            given = self._numbers(attribute, default)
            with np.errstate(all="ignore"):
                cast = given.astype(stored.dtype)
            fits = stored.dtype.kind == "f" or (cast == given) | (cast.view(packed.dtype) == given)
            return cast.view(packed.dtype)[fits & np.ones(given.shape, bool)]

        missing = np.zeros(packed.shape, bool)
        default_fill = _DEFAULT_FILL.get(packed.dtype.str[1:], ())
        for marker in (*limits("_FillValue", default_fill), *limits("missing_value")):
            missing |= np.isnan(packed) if np.isnan(marker) else packed == marker
        is_ranged = len(valid := limits("valid_range")) == 2
        for lowest in valid[:1] if is_ranged else limits("valid_min"):
            missing |= packed < lowest
        for highest in valid[1:] if is_ranged else limits("valid_max"):
            missing |= packed > highest

        values = packed.astype(np.float32) if packed.dtype == np.float16 else packed
        scale, offset = self._numbers("scale_factor", 1), self._numbers("add_offset", 0)
        if "scale_factor" in self.attributes or "add_offset" in self.attributes:
            if not scale.size == offset.size == 1:
                raise Unfit(f"has a scale or an offset for {self.name} that is no number.")
            if (scale[0], offset[0]) != (1, 0):
                values = values.astype(np.promote_types(values.dtype, np.float32))
                values *= scale[0]
                values += offset[0]
        return np.ma.masked_array(values, missing)

    def _numbers(self, attribute: str, default: Any) -> Array:
        given = np.ravel(self.attributes.get(attribute, default))
        try:
            return given if given.dtype.kind in "iuf" else given.astype(float)  # some write text
        except ValueError:
            return np.empty(0)


@contextmanager
def open_variables(path: Path) -> Iterator[tuple[dict[str, Variable], set[str]]]:
    """Yield the variables by their paths, and the names of the file's own attributes."""
    with path.open("rb") as stream:
        signature = stream.read(4)
        stream.seek(0)
        if signature == b"CDF\x05":
            with _opened_by_netcdf4(stream.read()) as file:
                yield _numeric(_of_netcdf4(file)), set(file.ncattrs())
        elif signature.startswith(b"CDF"):
            yield _numeric(_of_classic(path)), set()
        else:
            with h5py.File(stream) as file:
                found = _numeric(_of_hdf5(file))
                if all(_has_its_filters(variable.stored) for variable in found.values()):
                    yield found, set(file.attrs)
                    return
            with _opened_by_netcdf4(path.read_bytes()) as file:
                yield _numeric(_of_netcdf4(file)), set(file.ncattrs())


def _numeric(found: Iterator[tuple[str, Variable]]) -> dict[str, Variable]:
    return {path: each for path, each in found if np.dtype(each.stored.dtype).kind in "iuf"}


def _plain(attributes: Mapping[str, Any]) -> dict[str, Any]:
    """With text as `str`, however it was stored."""

    def plain(value: Any) -> Any:
        if isinstance(value, np.ndarray) and value.dtype.kind in "OSU" and value.size == 1:
            value = value.item()
        if isinstance(value, bytes):
            return value.decode(errors="replace").rstrip("\0")
        return "" if isinstance(value, h5py.Empty) else value

    return {name: plain(attributes[name]) for name in attributes if not name.endswith("_LIST")}


def _of_classic(path: Path) -> Iterator[tuple[str, Variable]]:
    from scipy.io import netcdf_file

    # The arrays keep the file mapped for as long as they live, which SciPy warns of.
    with netcdf_file(path, mmap=True) as file:
        for name, each in file.variables.items():
            yield name, Variable(name, each.dimensions, _plain(each._attributes), each.data)


def _of_hdf5(file: h5py.File) -> Iterator[tuple[str, Variable]]:
    items: dict[str, Any] = {}
    file.visititems(items.__setitem__)  # which follows no link to another file
    for path, item in items.items():
        if not isinstance(item, h5py.Dataset) or item.shape is None:
            continue
        attributes, name = _plain(item.attrs), path.rpartition("/")[2]
        is_bare_dimension = "not a netCDF variable" in str(attributes.get("NAME"))
        if is_bare_dimension or item.external or item.is_virtual:
            continue
        # Plain HDF5 names no dimensions, so those of one length are taken to be the same.
        dimensions = [f"of {length}" for length in item.shape]
        if item.is_scale and item.ndim == 1:
            dimensions = [name]
        elif "DIMENSION_LIST" in item.attrs:
            for axis, scales in enumerate(item.dims):
                if len(scales):
                    dimensions[axis] = scales[0].name.rpartition("/")[2]
        name = name.removeprefix("_nc4_non_coord_")  # netCDF's mark for a clash with a dimension
        yield path.replace("_nc4_non_coord_", ""), Variable(name, (*dimensions,), attributes, item)


def _has_its_filters(dataset: h5py.Dataset) -> bool:
    layout = dataset.id.get_create_plist()
    return all(h5py.h5z.filter_avail(layout.get_filter(k)[0]) for k in range(layout.get_nfilters()))


def _opened_by_netcdf4(data: bytes) -> Any:
    try:
        import netCDF4
    except ImportError:
        raise needs_extra("is netCDF in CDF-5, or in a rare compression", "netcdf") from None
    # From memory, because on disk the library reads zeros past the end of a cut-off file.
    try:
        return netCDF4.Dataset("map", memory=data)
    except PermissionError:  # it reads the header in blocks, which may overrun a small file
        file = netCDF4.Dataset("map", memory=data + bytes(_HEADER_BLOCK))
        other = netCDF4.Dataset("map", memory=data + b"\1" * _HEADER_BLOCK)
        with other:
            if _contents(file) != _contents(other):
                raise EOFError("it ends too soon") from None
        return file


def _contents(file: Any) -> list[bytes]:
    return [np.asarray(variable.stored[...]).tobytes() for _, variable in _of_netcdf4(file)]


def _of_netcdf4(group: Any, prefix: str = "") -> Iterator[tuple[str, Variable]]:
    for name, each in group.variables.items():
        each.set_auto_maskandscale(False)
        yield prefix + name, Variable(name, each.dimensions, _plain(each.__dict__), each)
    for name, inner in group.groups.items():
        yield from _of_netcdf4(inner, f"{prefix}{name}/")
