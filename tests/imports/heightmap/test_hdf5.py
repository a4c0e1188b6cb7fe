"""HDF5 as h5py writes it, with what netCDF's own library lacks."""

import h5py
import numpy as np
import pytest

from worldgen.imports.formats import decode


@pytest.mark.parametrize(("dtype", "compression"), [("f2", None), ("f4", "lzf"), ("i2", "gzip")])
def test_half_floats_and_lzf_are_read(tmp_path, dtype, compression):
    heights = np.arange(-256, 256).reshape(16, 32) // 8
    with h5py.File(tmp_path / "map.h5", "w") as file:
        file.create_dataset("z", data=heights.astype(dtype), compression=compression)
        file["z"].attrs.update(units="km", missing_value=np.dtype(dtype).type(3))
        file["lat"], file["lon"] = np.linspace(-85, 85, 16), np.linspace(0, 350, 32)
    source = decode(tmp_path / "map.h5")
    np.testing.assert_array_equal(source.pixels.filled(3), heights)
    np.testing.assert_array_equal(source.pixels.mask, heights == 3)
    assert (source.unit, source.lat[0], source.lon[-1]) == ("km", -85, 350)
