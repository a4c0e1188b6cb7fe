import os

import h5py
import netCDF4
import numpy as np
import pytest
import xarray as xr
from hypothesis import example, given, settings
from hypothesis import strategies as st

import worldgen
from tests.support import make_world
from worldgen import WorldgenError
from worldgen.dataset import stored_fields
from worldgen.store import netcdf
from worldgen.store.chunks import read_chunks, write_chunks

CONTRACT = {
    "lat": "degrees_north",
    "lon": "degrees_east",
    "cell_area": "km2",
    "elevation": "m",
    "plate": None,
    "koppen": None,
    "downstream": None,
    "drainage_area": "km2",
    "discharge": "m3 s-1",
    "water_level": "m",
    "lake_depth": "m",
}


def assert_same_world(one, other):
    assert (one.config, list(one)) == (other.config, list(other))
    for name, values in stored_fields(one).items():
        np.testing.assert_array_equal(values, other[name], name, strict=True)


@pytest.fixture
def copy(world_file, tmp_path):
    path = tmp_path / "copy.h5"
    path.write_bytes(world_file.read_bytes())
    return path


def test_a_loaded_world_is_the_saved_one(world, world_file):
    assert_same_world(worldgen.load(world_file), world)


def test_a_world_file_rebuilds_its_world(world, world_file):
    assert_same_world(worldgen.generate(world_file), world)


def test_xarray_reads_the_contract(world, world_file):
    with xr.open_dataset(world_file, engine="netcdf4") as dataset:
        assert not [dim for dim in dataset.dims if "phony" in dim]
        for name, unit in CONTRACT.items():
            assert dataset[name].dims == ("face", "y", "x")
            assert dataset[name].attrs.get("units") == unit
            np.testing.assert_array_equal(dataset[name], world[name])
        assert {"Af", "BWh", "EF"} <= set(dataset.koppen.flag_meanings.split())
        assert float(dataset.cell_area.sum()) == pytest.approx(4 * np.pi * 6371**2, rel=1e-5)
    with netCDF4.Dataset(world_file) as dataset:
        assert (dataset.format_version, dataset.config) == (3, world.config)


@given(
    st.lists(st.integers(1, 90), min_size=1, max_size=3), st.sampled_from(["u1", "i2", "f4", "f8"])
)
def test_hdf5_accepts_our_own_filters_and_checksums(shape, dtype):
    values = np.random.default_rng(0).integers(0, 256, shape).astype(dtype)
    with h5py.File("memory", "w", driver="core", backing_store=False) as file:
        for name, data in (("noise", values), ("zeros", values * 0)):
            np.testing.assert_array_equal(write_chunks(file, name, data)[...], data)
            assert file[name].fletcher32


@given(st.lists(st.integers(1, 90), min_size=1, max_size=3), st.sampled_from(["u1", "i2", ">f4"]))
@example([3, 301, 299], "f4")  # whose last chunk is not full
def test_we_read_what_hdf5_itself_writes_over_our_chunks(shape, dtype):
    values = np.random.default_rng(0).integers(0, 256, shape).astype(dtype)
    with h5py.File("memory", "w", driver="core", backing_store=False) as file:
        edited = write_chunks(file, "edited", values * 0)
        edited[...] = values
        repacked = file.create_dataset("repacked", data=values, compression="gzip")
        np.testing.assert_array_equal(read_chunks(edited), values)
        np.testing.assert_array_equal(read_chunks(repacked), values)


@pytest.mark.parametrize("kept", [0.00001, 0.01, 0.5, 0.9999])
def test_a_cut_off_file_says_so(copy, kept):
    os.truncate(copy, int(copy.stat().st_size * kept) + 1)
    with pytest.raises(WorldgenError, match=r"copy\.h5 is cut off"):
        worldgen.load(copy)


@settings(max_examples=60)
@given(st.floats(0, 0.9999), st.integers(0, 7))
def test_a_flipped_bit_never_gives_a_different_world(world, world_file, place, bit):
    data, damaged = bytearray(world_file.read_bytes()), world_file.with_name("damaged.h5")
    data[8 + int(place**4 * (len(data) - 8))] ^= 1 << bit  # headers crowd the start
    damaged.write_bytes(data)
    try:
        loaded = worldgen.load(damaged)
    except WorldgenError as error:
        assert "is corrupt" in str(error)
    else:
        assert_same_world(loaded, world)


def test_other_files_each_get_their_own_message(copy, tmp_path):
    with h5py.File(copy, "r+") as file:
        file.attrs["format_version"] = 99
    with h5py.File(tmp_path / "theirs.h5", "w") as file:
        file["elevation"] = np.zeros((4, 8))
    (tmp_path / "text.h5").write_text("seed = 1")
    (tmp_path / "empty.h5").touch()
    for name, message in {
        "copy.h5": "newer format version 99.*Upgrade",
        "theirs.h5": "an HDF5 file, but not a worldgen world",
        "text.h5": "not a world file",
        "empty.h5": "is empty",
        "missing.h5": "does not exist",
        ".": "is a folder",
    }.items():
        with pytest.raises(WorldgenError, match=message):
            worldgen.load(tmp_path / name)


def test_a_file_cannot_make_us_read_another(copy, world_file):
    with h5py.File(copy, "r+") as file:
        del file["elevation"]
        file["elevation"] = h5py.ExternalLink(str(world_file), "elevation")
    with pytest.raises(WorldgenError, match="corrupt"):
        worldgen.load(copy)


def test_only_the_same_world_is_replaced_without_force(world, copy):
    worldgen.save(world, copy)
    with pytest.raises(WorldgenError, match=r"holds a different world.*--force"):
        worldgen.save(make_world(2), copy)
    assert worldgen.load(copy).seed == 1
    worldgen.save(make_world(2), copy, force=True)
    assert worldgen.load(copy).seed == 2


@pytest.mark.parametrize(
    ("fault", "seen"), [(KeyboardInterrupt, KeyboardInterrupt), (OSError(28, ""), WorldgenError)]
)
def test_an_interrupted_save_leaves_the_old_file_alone(copy, monkeypatch, fault, seen):
    def fail(*_arguments):
        raise fault

    before = copy.read_bytes()
    monkeypatch.setattr(netcdf, "write_chunks", fail)
    with pytest.raises(seen):
        worldgen.save(make_world(2), copy, force=True)
    assert copy.read_bytes() == before
    assert list(copy.parent.iterdir()) == [copy]
