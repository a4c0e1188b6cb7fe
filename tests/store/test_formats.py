"""A file of each released format version still opens, whole. These files never change."""

import shutil
import tomllib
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


@pytest.mark.parametrize("name", ["history", "impacts", "lid", "people"])
def test_a_stage_whose_name_is_now_ours_is_renamed(name, cli, tmp_path):
    path = shutil.copy(Path(__file__).parent / "formats/2.h5", tmp_path)
    with h5py.File(path, "r+") as file:
        config = file.attrs["config"].decode().replace("[stages]\n", f'[stages]\n{name} = "0"\n')
        file.attrs["config"] = f"{config}\n[{name}]\nshare = 1.5\n"
    world = worldgen.load(path)
    assert tomllib.loads(world.config)[f"user_{name}"] == {"share": 1.5}
    assert world["population_density"].max() > 0
    assert np.isfinite(world.sample("elevation", 0, 0, detail_m=500_000))
    assert cli("config", path).status == 0
