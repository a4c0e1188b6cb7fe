"""A file of each released format version still opens, whole. These files never change."""

from pathlib import Path

import h5py
import numpy as np
import pytest

import worldgen
from worldgen.store.reading import FORMAT_VERSION


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def stored(request):
    return Path(__file__).parent / "formats" / f"{request.param}.h5"


def test_every_field_is_loaded_as_it_was_stored(stored):
    world = worldgen.load(stored)
    with h5py.File(stored) as file:
        fields = {name: data[...] for name, data in file.items() if not data.is_scale}
    assert len(fields) > 40
    for name, values in fields.items():
        np.testing.assert_array_equal(world[name], values, name)
    assert (world.seed, world.resolution, world.radius_km) == (1, 8, 6371)
    equator, pole = world.sample("temperature", lat=[0, 90], lon=0, month=7)
    assert equator > 15 > 0 > pole


def test_the_commands_take_it(stored, cli, tmp_path):
    assert "29." in cli("info", stored).out
    assert "axial_tilt_deg = 0.0" in cli("config", stored).out
    assert cli("globe", stored, "--size", 64, "-o", tmp_path / "globe.png").status == 0
    export = "--format", "netcdf", "--width", 32, "-o", tmp_path / "world.nc"
    assert cli("export", stored, *export).status == 0
