"""Worlds on disk, as HDF5 that is also netCDF-4."""

from worldgen.store.reading import is_hdf5, load, load_fields
from worldgen.store.writing import Writer, check_destination, save, what_is_lost

__all__ = ["Writer", "check_destination", "is_hdf5", "load", "load_fields", "save", "what_is_lost"]
