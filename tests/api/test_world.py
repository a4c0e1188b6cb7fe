import json
from io import BytesIO

import numpy as np
import pytest
import xarray
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import worldgen
from worldgen.climate.refine import MONTHLY
from worldgen.compute.threads import thread_limit
from worldgen.core.errors import WorldgenError
from worldgen.core.statistics import STATISTICS
from worldgen.dataset import stored_fields


@pytest.mark.parametrize("name", MONTHLY)
def test_a_month_is_part_of_the_year_and_no_month_is_the_mean(world, name):
    year = world[name]
    assert year.shape == (12, *world["elevation"].shape)
    assert (world.field(name, 7) == year[6]).all()
    assert np.allclose(world.field(name), year.mean(axis=0), atol=1e-4)


@pytest.mark.parametrize("name", MONTHLY)
def test_a_loaded_world_has_the_same_months_on_any_threads(world, world_file, name):
    with thread_limit(3):
        assert (worldgen.load(world_file)[name] == world[name]).all()


@pytest.mark.parametrize("step", [1, 97])
@pytest.mark.parametrize(
    ("name", "month"), [("elevation", None), ("koppen", None), *((name, 2) for name in MONTHLY)]
)
def test_a_sample_at_a_cells_centre_is_that_cell(world, name, month, step):
    lat, lon, values = (
        part.ravel()[::step] for part in (world["lat"], world["lon"], world.field(name, month))
    )
    error = abs(world.sample(name, lat, lon, month) - values.astype(float))
    assert error.max() <= 0.003 * np.ptp(values) * (name != "koppen")


@given(st.floats(-90, 90), st.floats(-720, 720))
def test_a_sample_of_a_known_field_is_its_value(world, lat, lon):
    known = np.cos(np.radians(world["lat"])) * np.sin(np.radians(world["lon"]))
    sample = worldgen.World(world.config, {"elevation": known}).sample("elevation", lat, lon)
    assert sample == pytest.approx(np.cos(np.radians(lat)) * np.sin(np.radians(lon)), abs=1e-3)


@pytest.mark.parametrize("name", ["temperature", "snow", "wind_east", "elevation", "koppen"])
def test_samples_take_the_shape_of_their_places(world, name):
    assert np.isscalar(world.sample(name, lat=48.2, lon=16.4))
    assert world.sample(name, [[0], [10]], [1, 2, 3]).shape == (2, 3)
    assert world.sample(name, [], []).shape == (0,)


def test_july_is_summer_in_the_north_only(world):
    lon = np.arange(-180, 180, 10)
    july, january = (world.sample("temperature", [[50], [-50]], lon, month) for month in (7, 1))
    assert ((july > january) == [[True], [False]]).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("temprature", 0, 0), "temperature"),
        (("temperature", 91, 0), "-90 to 90"),
        (("temperature", np.nan, 0), "-90 to 90"),
        (("temperature", 0, np.inf), "finite"),
        (("temperature", "north", 0), "numbers in degrees"),
        (("temperature", [1, 2], [1, 2, 3]), "shapes match"),
        *((("temperature", 0, 0, month), "1 to 12") for month in (0, 13, 1.5, True, "May")),
        (("elevation", 0, 0, 1), "has no months"),
        (("coarse_cloud", 0, 0), "not on the world's grid"),
    ],
)
def test_a_bad_request_names_its_cure(world, arguments, message):
    with pytest.raises(WorldgenError, match=message):
        world.sample(*arguments)


def test_every_field_is_read_only(world):
    assert {"elevation", *MONTHLY} < set(world)
    assert not any(world[name].flags.writeable for name in world)
    assert not world.field("temperature", 1).flags.writeable


def test_a_notebook_shows_a_map(world):
    picture = Image.open(BytesIO(world._repr_png_()))
    assert picture.width > 1.5 * picture.height > 300
    assert len(np.unique(np.asarray(picture.convert("L")))) > 50


def test_statistics_and_classes_have_names(world):
    land = np.average(world["elevation"] > 0, weights=world["cell_area"])
    assert world.statistics["land_percent"] == pytest.approx(100 * land, abs=0.01)
    assert world.statistics.keys() == STATISTICS.keys()
    assert world.classes("koppen")[10] == "Cfb"
    for name, message in (("elevation", "These fields do: .*koppen"), ("kopen", "Did you mean")):
        with pytest.raises(WorldgenError, match=message):
            world.classes(name)


def test_xarray_has_the_cube_grid_with_its_months_and_attributes(world):
    data = world.to_xarray()
    assert data.temperature.dims == ("month", "face", "y", "x")
    assert {"lat", "lon", "cell_area", "month"} == set(data.coords)
    np.testing.assert_array_equal(data.temperature.sel(month=7), world.field("temperature", 7))
    np.testing.assert_array_equal(data.snow[[8, 2], 4, ::-3, 5], world["snow"][[8, 2], 4, ::-3, 5])
    land = float((data.elevation > 0).weighted(data.cell_area).mean())
    assert 100 * land == pytest.approx(world.statistics["land_percent"], abs=0.01)
    assert (data.elevation.units, data.koppen.flag_meanings.split()[10]) == ("m", "Cfb")
    assert data.config == world.config


def test_xarray_with_a_width_agrees_with_the_netcdf_export(world, tmp_path):
    data = world.to_xarray(width=36)
    worldgen.export_world(world, tmp_path / "world.nc", "netcdf", width=36)
    with xarray.open_dataset(tmp_path / "world.nc") as exported:
        for name in ("elevation", "koppen", "precipitation"):
            xarray.testing.assert_allclose(data[name], exported[name], rtol=1e-4)
    data[["elevation", "koppen", "snow"]].to_netcdf(tmp_path / "own.nc")
    for width in (35, 0, 2.5, "wide", 10**6):
        with pytest.raises(WorldgenError, match="even number"):
            world.to_xarray(width)


def test_a_climates_warning_survives_saving(world, cli, tmp_path):
    report = json.loads(world["gazetteer"].tobytes()) | {"warning": "Too hot to trust."}
    gazetteer = np.frombuffer(json.dumps(report).encode(), np.uint8)
    doubtful = worldgen.World(world.config, {**stored_fields(world), "gazetteer": gazetteer})
    worldgen.save(doubtful, path := tmp_path / "world.h5")
    with pytest.warns(worldgen.WorldgenWarning, match="Too hot") as caught:
        loaded = worldgen.load(path)
    assert caught[0].filename == __file__
    assert loaded.climate_warning == loaded.to_xarray().climate_warning == "Too hot to trust."
    assert world.climate_warning == ""
    export = "--format", "netcdf", "--width", 16, "-o", tmp_path / "world.nc"
    assert "Warning: Too hot" in cli("export", path, *export).err
