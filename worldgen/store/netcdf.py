"""Write HDF5 so that netCDF readers see named dimensions and CF attributes."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import h5py
import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.fields import Field
from worldgen.core.files import PathLike, atomic_write
from worldgen.core.statistics import climate_warning
from worldgen.dataset import Dataset
from worldgen.store.chunks import Chunks, write_chunks

# netCDF's own marker for a dimension that has no coordinate variable.
_BARE_DIMENSION = "This is a netCDF dimension but not a netCDF variable."
_ONE_VALUE = h5py.h5s.create(h5py.h5s.SCALAR)


@contextmanager
def create(path: PathLike, attributes: Mapping[str, Any]) -> Iterator[h5py.File]:
    """A new file, which appears at `path` only once it is whole."""
    # From format 1.10 on, headers and chunk indices carry checksums. Writing through Python makes
    # a full disk an ordinary OSError, which HDF5's own driver does not survive.
    with (
        atomic_write(path) as partial,
        partial.open("w+b") as stream,
        h5py.File(stream, "w", libver=("v110", "v110"), track_order=True) as file,
    ):
        set_attributes(file, {"Conventions": "CF-1.11", **attributes})
        yield file


def set_attributes(target: h5py.HLObject, attributes: Mapping[str, Any]) -> None:
    for name, value in attributes.items():
        if isinstance(value, str):
            # Fixed-length text lies in the header, under its checksum.
            # `attrs.create` would take three times as long.
            text, kind = np.array(value.encode()), h5py.h5t.C_S1.copy()
            kind.set_size(text.itemsize)
            kind.set_strpad(h5py.h5t.STR_NULLPAD)
            kind.set_cset(h5py.h5t.CSET_UTF8)
            h5py.h5a.create(target.id, name.encode(), kind, _ONE_VALUE).write(text, kind)
        else:
            target.attrs[name] = value


def add_coordinate(file: h5py.File, name: str, values: Array, **attributes: str) -> None:
    dataset = file.create_dataset(name, data=values, fletcher32=True, track_order=True)
    dataset.make_scale(name)
    set_attributes(dataset, attributes)


def add_variable(
    file: h5py.File,
    field: Field,
    dims: tuple[str, ...],
    values: Array,
    chunks: Chunks | None = None,
    **attributes: str,
) -> None:
    """Store a field's values along `dims`, making any dimension that the file lacks."""
    for dim, size in zip(dims, values.shape, strict=True):
        if dim not in file:
            scale = file.create_dataset(dim, (size,), "f4", fletcher32=size > 0, track_order=True)
            scale.make_scale(f"{_BARE_DIMENSION}{size:10}")
    dataset = write_chunks(file, field.name, values, chunks)
    for axis, dim in enumerate(dims):  # `dataset.dims` would add a fifth to a save
        h5py.h5ds.attach_scale(dataset.id, h5py.h5d.open(file.id, dim.encode()), axis)
    set_attributes(dataset, cf_attributes(field) | attributes)


def world_attributes(world: Dataset) -> dict[str, str]:
    """The global attributes of any dataset that is made from a world."""
    attributes = {
        "title": f"worldgen world, seed {world.seed}",
        "source": f"worldgen {world.version}",
        "config": world.config,
        "climate_warning": climate_warning(world),
    }
    return {name: text for name, text in attributes.items() if text}


def cf_attributes(field: Field) -> dict[str, Any]:
    texts = {
        "long_name": field.description,
        "units": field.unit,
        "standard_name": field.standard_name,
        "flag_meanings": " ".join(field.classes),
    }
    flags = {"flag_values": np.arange(len(field.classes), dtype=field.dtype)}
    return {name: text for name, text in texts.items() if text} | (flags if field.classes else {})
