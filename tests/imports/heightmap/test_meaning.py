"""Units, bounds, warnings and memory."""

import sys
import tracemalloc

import numpy as np
import OpenEXR
import pytest
import tifffile
import xarray as xr
from PIL import Image

from tests.imports.heightmap.maps import (
    GRID,
    LAT,
    LON,
    RANGE,
    assert_true,
    greys,
    heights,
    read,
    read_array,
    truth,
)
from worldgen import WorldgenError
from worldgen.config.settings import flattened, to_config
from worldgen.core.errors import WorldgenWarning
from worldgen.imports.formats.source import WORKING_BYTES


def netcdf(folder, values, lat=LAT, lon=LON, **attributes):
    data = xr.Dataset({"z": (("lat", "lon"), values, attributes)}, {"lat": lat, "lon": lon})
    data.to_netcdf(folder / "m.nc")
    return folder / "m.nc"


@pytest.mark.parametrize("unit", ["m s-1", "m2", "K", "hPa", "1", "miles", "m below sea level"])
def test_an_unknown_unit_is_never_taken_for_metres(tmp_path, unit):
    with pytest.raises(WorldgenError, match=f"'{unit}'"):
        read(netcdf(tmp_path, heights(), units=unit))


@pytest.mark.parametrize(("unit", "metres"), [("m a.s.l.", 1), ("mm", 0.001), ("ftUS", 0.3048)])
def test_units_as_people_spell_them(tmp_path, unit, metres):
    assert_true(read(netcdf(tmp_path, heights() / metres, units=unit)))


@pytest.mark.parametrize("sign", [1, -1])
def test_what_is_called_a_depth_is_mostly_under_water(tmp_path, sign):
    assert_true(read(netcdf(tmp_path, sign * heights(), long_name="Water depth")))


def test_a_unit_or_a_direction_that_is_told_in_another_way(tmp_path):
    assert_true(read(netcdf(tmp_path, heights() / 1000, Units="km")))
    assert_true(read(netcdf(tmp_path, heights(), lon=("lon", -LON, {"units": "degrees_west"}))))
    with pytest.raises(WorldgenError, match="m2 s-2"):
        read(netcdf(tmp_path, heights(), standard_name="surface_geopotential"))
    shares = (0.5 - heights() / 10000).astype("f4")
    tifffile.imwrite(tmp_path / "m.tif", shares, photometric="miniswhite")
    assert_true(read(tmp_path / "m.tif", **RANGE))


def test_a_tiny_classic_file_is_read_unless_it_is_cut_off(tmp_path):
    lat, lon = LAT[2::5], LON[2::5]
    values = {"z": (("lat", "lon"), heights(lat, lon).astype("i2"))}
    data = xr.Dataset(values, {"lat": lat, "lon": lon}, {"history": "long " * 1000})
    data.to_netcdf(path := tmp_path / "m.nc", format="NETCDF3_CLASSIC")
    assert np.array_equal(read(path), read_array(tmp_path, data.z.values))
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(WorldgenError, match="cut off"):
        read(path)


def test_values_outside_the_valid_range_are_missing(tmp_path):
    values = heights()
    values[40:42, 30:33] = 20_000
    assert_true(read(netcdf(tmp_path, values, valid_range=[-9000.0, 9000.0])))


@pytest.mark.parametrize(
    ("values", "words"),
    [
        (heights() + 5000, "no sea.*heightmap.flood"),
        (heights() - 5000, "no land.*heightmap.flood"),
        (heights() * 10, "absurdly high.*metres"),
        (heights() / 1000, "absurdly flat.*metres"),
    ],
)
def test_an_unlikely_world_is_warned_of(tmp_path, values, words):
    with pytest.warns(WorldgenWarning, match=words):
        read_array(tmp_path, values)


def test_a_white_sea_is_told_to_invert(tmp_path):
    land = np.maximum(heights(), 0)
    Image.fromarray(~np.ceil(land / land.max() * 255).astype("u1")).save(path := tmp_path / "m.png")
    with pytest.raises(WorldgenError, match="invert=true"):
        read(path)
    with pytest.warns(WorldgenWarning, match="invert=true"):
        read(path, min_m=0, max_m=land.max())
    found = read(path, min_m=0, max_m=land.max(), invert=True)
    assert np.array_equal(found > 0, read_array(tmp_path, heights()) > 0)


def test_inverting_turns_depths_into_heights(tmp_path):
    assert_true(read_array(tmp_path, -heights(), invert=True))


def test_a_black_sea_in_a_jpeg_is_warned_of(tmp_path):
    Image.fromarray((heights().clip(0) / 20).astype("u1")).save(path := tmp_path / "m.jpg")
    with pytest.warns(WorldgenWarning, match="JPEG.*sea_grey"):
        read(path, min_m=0, max_m=5000)


@pytest.mark.parametrize("pixels", [70, 1500])
@pytest.mark.parametrize("edges", [(-31.3, -20.7, 75, 61), (130, -80, 250, 10)])
def test_bounds_place_a_region_to_a_fraction_of_a_pixel(tmp_path, edges, pixels):
    west, south, east, north = edges
    along = (np.arange(pixels) + 0.5) / pixels
    values = heights(north + (south - north) * along, west + (east - west) * along) + 6000
    found = read_array(
        tmp_path, values, bounds_deg=f"{west} {south} {(east + 180) % 360 - 180} {north}"
    )
    lat, lon = GRID.lat_lon
    inset = np.min([lat - south, north - lat, (lon - west + 30) % 360 - 30], axis=0)
    inset = np.minimum(inset, east - west - ((lon - west + 30) % 360 - 30))
    assert abs(found - 6000 - truth(lat, lon))[inset > 12].mean() < 5
    assert found[inset < -8].max() < 0


def test_a_regional_file_is_offered_its_own_bounds(tmp_path):
    lat, lon = np.arange(1.0, 60, 2), np.arange(11.0, 100, 2)
    path = netcdf(tmp_path, heights(lat, lon), lat, lon)
    with pytest.raises(WorldgenError, match=r"bounds_deg=10,0,100,60\."):
        read(path)
    found, (lat, lon) = read(path, bounds_deg="10,0,100,60"), GRID.lat_lon
    assert abs(found - truth(lat, lon))[(abs(lat - 30) < 22) & (abs(lon - 55) < 35)].mean() < 10


@pytest.mark.parametrize("bounds", ["1,2,3", "80,-56,-180,180", "0,0,0,10", "0,nan,5,9", 7])
def test_bad_bounds_are_refused_with_their_order(bounds):
    with pytest.raises(WorldgenError, match="west,south,east,north"):
        to_config(flattened({"heightmap.bounds_deg": bounds}))


@pytest.mark.parametrize("shape", [(181, 181), (180, 180)], ids=["16 bits", "8 bits"])
def test_a_square_raw_is_not_taken_for_a_map(tmp_path, shape):
    values = heights(np.linspace(90, -90, shape[0]), np.linspace(-180, 180, shape[1])) / 40 + 128
    values.astype("u2" if shape[0] % 2 else "u1").tofile(path := tmp_path / "m.raw")
    with pytest.raises(WorldgenError, match="not a 2:1 map"):
        read(path, **RANGE)


def test_a_second_band_is_not_taken_for_transparency(tmp_path):
    bands = np.stack([heights(), -heights()]).astype("f4")
    tifffile.imwrite(tmp_path / "m.tif", bands, photometric="minisblack", planarconfig="separate")
    with pytest.raises(WorldgenError, match="2 bands"):
        read(tmp_path / "m.tif")


def test_a_plain_tiff_needs_no_extra(tmp_path, monkeypatch):
    tifffile.imwrite(path := tmp_path / "m.tif", greys(np.uint16), compression="lzw")
    monkeypatch.setitem(sys.modules, "rasterio", None)
    assert_true(read(path, **RANGE))


def test_openexr_channels_damage_and_the_extra(tmp_path, monkeypatch):
    path, values = tmp_path / "m.exr", heights().astype("f4")
    OpenEXR.File({}, {"height": values, "flow": values * 0}).write(str(path))
    with pytest.raises(WorldgenError, match=r"flow, height.*heightmap\.variable"):
        read(path)
    assert_true(read(path, variable="height"))
    path.write_bytes(path.read_bytes()[:-2000])
    with pytest.raises(WorldgenError, match="cut off"):
        read(path, variable="height")
    monkeypatch.setitem(sys.modules, "OpenEXR", None)
    with pytest.raises(WorldgenError, match=r"worldgen\[exr\]"):
        read(path)


@pytest.mark.parametrize("missing", [0.1, 0.9])
def test_filling_gaps_takes_no_more_memory_than_was_checked_for(tmp_path, missing):
    values = np.kron(heights(), np.ones((10, 10))).astype("f4")
    values[np.random.default_rng(0).random(values.shape) < missing] = np.nan
    read_array(tmp_path, values[::10, ::10])  # loads the kernels
    np.save(path := tmp_path / "big.npy", values)
    tracemalloc.start()
    try:
        read(path)
        assert tracemalloc.get_traced_memory()[1] < WORKING_BYTES * values.size
    finally:
        tracemalloc.stop()
