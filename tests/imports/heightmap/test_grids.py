import sys

import numpy as np
import pytest
import rasterio
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tests.imports.heightmap.maps import (
    LAT,
    LON,
    RANGE,
    assert_true,
    greys,
    heights,
    read,
    read_array,
)
from worldgen import WorldgenError

WHOLE = rasterio.Affine(2, 0, -180, 0, -2, 90)


def dataset(lat=LAT, lon=LON):
    return xr.Dataset({"z": (("lat", "lon"), heights(lat, lon))}, {"lat": lat, "lon": lon})


def geotiff(path, values, transform=WHOLE, crs="EPSG:4326", **profile):
    size = {"height": values.shape[0], "width": values.shape[1], "count": 1, "dtype": values.dtype}
    with rasterio.open(path, "w", "GTiff", crs=crs, transform=transform, **size, **profile) as file:
        file.write(values, 1)
    return path


@pytest.mark.parametrize("dtype", ["f2", "f4", ">f8", "i2", "i8"])
def test_arrays_are_metres(tmp_path, dtype):
    assert_true(read_array(tmp_path, np.asfortranarray(heights().astype(dtype))))


@pytest.mark.parametrize("columns", [180, 181])
def test_an_odd_count_of_rows_runs_from_pole_to_pole(tmp_path, columns):
    assert_true(
        read_array(tmp_path, heights(np.linspace(90, -90, 91), 2.0 * np.arange(columns) - 180))
    )


@pytest.mark.parametrize("format", ["NETCDF4", "NETCDF3_CLASSIC"])
@pytest.mark.parametrize(
    ("lat", "lon"),
    [
        (LAT[::-1], LON),
        (LAT, LON + 180),
        (LAT, LON[::-1]),
        (LAT, LON % 360),
        (np.linspace(-90, 90, 91), np.linspace(0, 360, 181)),
        (LAT, np.arange(20.0, 380, 1.5)),
    ],
)
def test_netcdf_coordinates_are_honoured(tmp_path, format, lat, lon):
    dataset(lat, lon).to_netcdf(path := tmp_path / "m.nc", format=format)
    assert_true(read(path))


def test_gaussian_latitudes(tmp_path):
    lat = np.degrees(np.arcsin(np.polynomial.legendre.leggauss(96)[0]))
    dataset(lat).to_netcdf(path := tmp_path / "m.nc")
    assert_true(read(path), metres=10)


def test_netcdf_may_be_packed_transposed_and_in_km(tmp_path):
    data = (dataset() / 1000).transpose().expand_dims("time").rename(lat="Latitude", lon="X")
    data.z.attrs["units"] = "km"
    data.z.values[0, 50:53, 40:43] = np.nan
    packing = {"dtype": "i2", "scale_factor": 0.001, "add_offset": 2.0, "_FillValue": 77}
    data.to_netcdf(path := tmp_path / "m.nc", encoding={"z": packing})
    assert_true(read(path))


def test_of_several_variables_one_is_named(tmp_path):
    data = dataset().rename(z="bed").assign(ice=lambda data: 0 * data.bed)
    data.to_netcdf(path := tmp_path / "m.nc")
    with pytest.raises(WorldgenError, match=r"bed, ice.*heightmap\.variable"):
        read(path)
    with pytest.raises(WorldgenError, match="Did you mean 'bed'"):
        read(path, variable="bedd")
    assert_true(read(path, variable="bed"))


@pytest.mark.parametrize("dtype", ["i2", "f4", "f8"])
def test_geotiff_with_no_data(tmp_path, dtype):
    values = heights().astype(dtype)
    values[20:23, 100:104] = -12345
    assert_true(read(geotiff(tmp_path / "m.tif", values, nodata=-12345, compress="lzw")))


def test_geotiff_transforms_are_honoured(tmp_path):
    south_first = rasterio.Affine(2, 0, 0, 0, 2, -90)
    assert_true(read(geotiff(tmp_path / "a.tif", heights(LAT[::-1], LON + 180), south_first)))
    metres = rasterio.Affine.scale(3396190 * np.pi / 180)
    in_metres = rasterio.Affine(*np.multiply(WHOLE[:6], metres.a))
    crs = "+proj=eqc +lon_0=180 +R=3396190"
    assert_true(read(geotiff(tmp_path / "b.tif", heights(LAT, LON + 180), in_metres, crs)))


def test_geotiff_without_the_extra_gives_the_install_command(tmp_path, monkeypatch):
    path = geotiff(tmp_path / "m.tif", heights().astype("f4"))
    monkeypatch.setitem(sys.modules, "rasterio", None)
    with pytest.raises(WorldgenError, match=r"worldgen\[gis\]"):
        read(path)


@pytest.mark.parametrize(
    ("transform", "crs", "words"),
    [
        (rasterio.Affine(0.1, 0, 5, 0, -0.1, 50), "EPSG:4326", "covers only"),
        (rasterio.Affine(30, 0, 5e5, 0, -30, 5e6), "EPSG:32633", "Reproject"),
    ],
)
def test_a_regional_geotiff_is_not_stretched_over_the_planet(tmp_path, transform, crs, words):
    with pytest.raises(WorldgenError, match=words):
        read(geotiff(tmp_path / "m.tif", heights(), transform, crs))


@pytest.mark.parametrize("marker", [np.nan, np.inf, -9999, -32768, -3.4e38, 9.97e36])
def test_undeclared_no_data_is_filled_from_its_rim(tmp_path, marker):
    values = heights()
    values[30:34, :3] = values[60:63, 120:123] = marker
    assert_true(read_array(tmp_path, values))


@pytest.mark.parametrize(
    ("values", "settings", "words"),
    [
        (np.zeros(8), {}, "shape"),
        (np.zeros((12, 90, 180)), {}, "shape"),
        (np.zeros((0, 0)), {}, "at least 4 by 2"),
        (np.array([[None] * 4] * 2), {}, "Python objects"),
        (heights() > 0, {}, "bool"),
        (heights() * np.nan, {}, "no data"),
        (heights() + 6.371e6, {}, "above sea level"),
        (heights(), RANGE, "in metres already"),
    ],
)
def test_an_unfit_array_is_told_what_to_do(tmp_path, values, settings, words):
    with pytest.raises(WorldgenError, match=words):
        read_array(tmp_path, values, **settings)


@pytest.mark.parametrize(
    ("content", "words"), [(b"", "empty"), (b"PK\3\4", "archive"), (b"<svg/>", "no format")]
)
def test_other_files_are_named_for_what_they_are(tmp_path, content, words):
    (path := tmp_path / "m.png").write_bytes(content)
    with pytest.raises(WorldgenError, match=words):
        read(path)


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    np.save(folder / "m.npy", heights())
    dataset().to_netcdf(folder / "m.nc")
    dataset().to_netcdf(folder / "classic.nc", format="NETCDF3_CLASSIC")
    geotiff(folder / "geo.tif", heights().astype("f4"))
    for suffix in ("png", "jpg", "tif"):
        Image.fromarray(greys(np.uint8)).save(folder / f"grey.{suffix}")
    return folder


@pytest.mark.parametrize(
    "name", ["m.npy", "m.nc", "classic.nc", "geo.tif", "grey.png", "grey.jpg", "grey.tif"]
)
@given(st.floats(0, 0.9))
def test_a_cut_off_file_is_refused(samples, name, share):
    data = (samples / name).read_bytes()
    (path := samples / "cut").write_bytes(data[: int(share**3 * len(data))])
    with pytest.raises(WorldgenError):
        read(path, **(RANGE if name.startswith("grey") else {}))


def test_a_garbled_array_header_is_refused(samples):
    (path := samples / "garbled").write_bytes(
        (samples / "m.npy").read_bytes().replace(b"}", b" ", 1)
    )
    with pytest.raises(WorldgenError, match="damaged"):
        read(path)
