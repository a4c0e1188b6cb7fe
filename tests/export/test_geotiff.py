import numpy as np
import pyproj
import pytest
import rasterio
import xarray as xr

import worldgen


def read(path):
    with rasterio.open(path) as file:
        rows, columns = np.indices(file.shape)
        x, y = np.reshape(file.xy(rows.ravel(), columns.ravel()), (2, *file.shape))
        lon, lat = (x, y) if file.crs.is_geographic else pyproj.Proj(file.crs)(x, y, inverse=True)
        return file.read(), lat, lon


@pytest.mark.parametrize("window", [{}, {"lat": 75, "lon": -170, "size_km": 6000}])
def test_pixels_are_the_world_where_gdal_places_them(export, world, window):
    [path] = export("geotiff", width=200, **window)
    [values], lat, lon = read(path)
    assert values == pytest.approx(world.sample("elevation", lat, lon), abs=0.5)
    with rasterio.open(path) as file:
        sphere = pyproj.CRS(file.crs).ellipsoid
        assert sphere.semi_major_metre == sphere.semi_minor_metre == 1000 * world.radius_km
        assert file.units == ("m",)
        assert window or file.bounds == pytest.approx((-180, -90, 180, 90))


def test_a_monthly_field_has_a_band_for_each_month(export, world):
    year, lat, lon = read(export("geotiff", field="temperature", width=100)[0])
    [july], *_ = read(export("geotiff", field="temperature", month=7, width=100)[0])
    assert len(year) == 12
    assert np.array_equal(year[6], july)
    assert july == pytest.approx(world.sample("temperature", lat, lon, 7), abs=0.01)


def test_classes_are_not_blended_and_are_named(export, world):
    [path] = export("geotiff", field="koppen", width=64)
    [values], lat, lon = read(path)
    assert (values == world.sample("koppen", lat, lon)).mean() > 0.98
    with rasterio.open(path) as file:
        assert file.tags()["flag_meanings"].startswith("sea Af")


def test_wide_pixels_agree_with_netcdf(export):
    [values], *_ = read(export("geotiff", width=48)[0])
    other = xr.load_dataset(export("netcdf", width=48)[0]).elevation.values
    assert abs(values - other).mean() < 0.02 * other.std()


@pytest.mark.parametrize("format", ["geotiff", "netcdf"])
def test_an_export_in_metres_is_a_heightmap(export, world, format):
    again = worldgen.generate(heightmap=export(format, width=384)[0], resolution=48)
    assert np.corrcoef(again["elevation"].ravel(), world["elevation"].ravel())[0, 1] > 0.99


def test_classes_come_with_the_maps_colours(export):
    with rasterio.open(export("geotiff", field="koppen", width=32)[0]) as file:
        names, table = file.tags()["flag_meanings"].split(), file.colormap(1)
    assert table[names.index("Af")] == (0, 0, 255, 255)
    assert table[names.index("BWh")] == (255, 0, 0, 255)


@pytest.mark.parametrize("field", ["elevation", "koppen"])
def test_it_is_cloud_optimised_and_its_overviews_mix_no_classes(export, field):
    (path,) = export("geotiff", field=field, width=1100)
    with rasterio.open(path) as file:
        assert file.tags(ns="IMAGE_STRUCTURE")["LAYOUT"] == "COG"
        assert file.overviews(1) == [2, 4]
        small, full = file.read(1, out_shape=(275, 550)), file.read(1)
    assert field == "elevation" or set(small.flat) <= set(full.flat)
