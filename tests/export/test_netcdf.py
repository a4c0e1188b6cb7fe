import numpy as np
import pytest
import xarray as xr

import worldgen


@pytest.fixture(scope="module")
def dataset(world, tmp_path_factory):
    [path] = worldgen.export_world(world, tmp_path_factory.mktemp("nc") / "w", "netcdf", width=240)
    assert path.name == "w.nc"
    return xr.load_dataset(path, engine="netcdf4")


def test_the_grid_is_cell_centred_north_first_from_180_west(dataset, world):
    assert dataset.lat.values == pytest.approx(np.arange(89.25, -90, -1.5))
    assert dataset.lon.values == pytest.approx(np.arange(-179.25, 180, 1.5))
    assert dataset.month.values.tolist() == list(range(1, 13))
    assert dataset.crs.earth_radius == 1000 * world.radius_km
    assert dataset.config == world.config


def test_every_map_is_the_world_at_its_pixels(dataset, world):
    lat, lon = dataset.lat.values[:, None], dataset.lon.values
    maps = [name for name, variable in dataset.items() if variable.dims == ("lat", "lon")]
    assert {"elevation", "koppen", "plate", "discharge", "lake_depth", "biome"} <= set(maps)
    for name in maps:
        wanted, values = world.sample(name, lat, lon), dataset[name].values
        if values.dtype.kind == "f":
            assert abs(values - wanted).max() <= 1e-4 * abs(wanted).max(), name
        else:
            assert (values == wanted).mean() > 0.99, name  # some pixels lie on a cell's edge


@pytest.mark.parametrize("name", ["temperature", "precipitation", "wind_east", "wind_north"])
def test_monthly_fields_start_in_january_and_are_unpacked(dataset, world, name):
    variable = dataset[name]
    assert variable.dims == ("month", "lat", "lon")
    assert variable.encoding["dtype"] == np.float32
    assert "scale_factor" not in variable.encoding
    for month in (1, 7):
        wanted = world.sample(name, dataset.lat.values[:, None], dataset.lon.values, month)
        assert abs(variable.values[month - 1] - wanted).max() < 1e-4 * abs(wanted).max()


def test_units_and_classes_are_named(dataset):
    assert (dataset.elevation.units, dataset.temperature.units) == ("m", "degC")
    classes = dataset.koppen.flag_meanings.split()
    assert {"Af", "BWh", "EF"} < set(classes)
    assert dataset.koppen.flag_values.tolist() == list(range(len(classes)))


def test_wide_pixels_average_their_cells(world, tmp_path):
    [path] = worldgen.export_world(world, tmp_path / "w.nc", "netcdf", width=16)
    row, column = (90 - world["lat"]) // 22.5, (world["lon"] + 180) // 22.5
    pixel, area = (16 * row + column).astype(int).ravel(), world["cell_area"].ravel()
    means = np.bincount(pixel, area * world["elevation"].ravel()) / np.bincount(pixel, area)
    found = xr.load_dataset(path, engine="netcdf4").elevation.values.ravel()
    assert abs(found - means).mean() < 50
