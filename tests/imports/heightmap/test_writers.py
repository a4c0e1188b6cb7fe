"""One relief, written by other people's libraries in many encodings, and read back."""

import sys

import netCDF4
import numpy as np
import OpenEXR
import png
import pytest
import rasterio
import tifffile
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from tests.imports.heightmap.maps import LAT, LON, RANGE, assert_true, heights, read
from worldgen import WorldgenError
from worldgen.imports.formats import decode, read_rgba

pytestmark = pytest.mark.filterwarnings("error::worldgen.core.errors.WorldgenWarning")

# What a writer does to a picture before it tags it with each orientation, by the EXIF standard.
STORED = {
    1: lambda a: a,
    2: np.fliplr,
    3: lambda a: np.rot90(a, 2),
    4: np.flipud,
    5: lambda a: a.swapaxes(0, 1),
    6: np.rot90,
    7: lambda a: np.rot90(a, 2).swapaxes(0, 1),
    8: lambda a: np.rot90(a, -1),
}


def one_of(*choices):
    return st.sampled_from(choices)


def greys(bits):
    return np.rint((heights() + 5000) / 10000 * (2**bits - 1)).astype("u1" if bits <= 8 else "u2")


def with_channels(grey, channels, opaque):
    alpha = [np.full_like(grey, opaque)] if channels in (2, 4) else []
    return np.dstack([grey] * (channels - len(alpha)) + alpha)


def assert_alike_without_imagecodecs(path, is_common=True):
    """A rare kind may be refused instead, with the name of the extra."""
    with_extra = decode(path)
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "imagecodecs", None)
        try:
            plain = decode(path)
        except WorldgenError as error:
            assert not is_common and "worldgen[tiff]" in str(error)
            return
    np.testing.assert_array_equal(plain.pixels, with_extra.pixels, strict=True)
    assert plain.white == with_extra.white


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("written") / "map"


@settings(max_examples=80)
@given(data=st.data())
def test_netcdf(path, data):
    def pick(*choices):
        return data.draw(one_of(*choices))

    format = pick("NETCDF4", "NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET", "NETCDF3_64BIT_DATA")
    lat, lon = LAT[:: pick(1, -1)], (LON + pick(0, 180, 20))[:: pick(1, -1)]
    names, attributes = pick(
        (("lat", "lon"), ({}, {})),
        (("YLAT", "XLON"), ({}, {})),
        (("row", "column"), ({}, {})),
        (("a", "b"), ({"units": "degrees_N"}, {"units": "degreesE"})),
        (("j", "i"), ({"standard_name": "latitude"}, {"axis": "X"})),
        (("latitude", "longitude"), ({"units": "radians"}, {"units": "radians"})),
    )
    unit, metres = pick(("m", 1), ("Meters above sea level", 1), ("km", 1000), ("feet", 0.3048))
    sign, storage, is_curved = pick(1, -1), pick("f4", "f8", "i2", "unsigned"), pick(False, True)
    with netCDF4.Dataset(path, "w", format=format) as file:
        file.createDimension("time", None)
        for name, values in zip(names, (lat, lon), strict=True):
            file.createDimension(name, values.size)
        if is_curved:
            for name, values in (
                ("XLAT", lat[:, None] + 0 * lon),
                ("XLONG", 0 * lat[:, None] + lon),
            ):
                file.createVariable(name, "f4", names)[:] = values
        else:
            for name, values, told in zip(names, (lat, lon), attributes, strict=True):
                axis = file.createVariable(name, pick("f4", "f8"), [name])
                axis.setncatts(told)
                axis[:] = np.radians(values) if told.get("units") == "radians" else values
        group = file.createGroup("surface") if format == "NETCDF4" and pick(True, False) else file
        order = pick(1, -1)
        dtype = "i2" if storage == "unsigned" else storage
        variable = group.createVariable("h", dtype, ("time", *names[::order]), fill_value=32000)
        variable.setncatts({"units": unit, "positive": "up" if sign > 0 else "down"})
        values = sign * heights(lat, lon) / metres
        if dtype == "i2":
            offset = (-9000 if storage == "unsigned" else 100) / metres
            variable.setncatts({"scale_factor": 0.2 / metres, "add_offset": offset})
            variable.setncattr("_Unsigned", str(storage == "unsigned").lower())
            values = np.rint((values - offset) * metres / 0.2).astype(int).astype("i2")
        values[40:42, 30:33] = 32000
        variable.set_auto_maskandscale(False)
        variable[0] = values if order == 1 else values.T
    assert_true(read(path))


@settings(max_examples=60)
@given(
    format=one_of("NETCDF4", "NETCDF3_CLASSIC"),
    dtype=one_of("i1", "i2", "i4", "f4", "f8"),
    fill=one_of(None, 7),
    attributes=st.fixed_dictionaries(
        {},
        optional={
            "missing_value": one_of(3, [3, -4]),
            "valid_range": st.just([-90, 80]),
            "valid_min": st.just(-50),
            "valid_max": st.just(60),
            "scale_factor": one_of(0.5, 1.0),
            "add_offset": one_of(0.0, 10.0),
        },
    ),
)
def test_values_are_masked_and_unpacked_as_netcdf4_does(path, format, dtype, fill, attributes):
    with netCDF4.Dataset(path, "w", format=format) as file:
        file.createDimension("y", 11), file.createDimension("x", 20)
        variable = file.createVariable("z", dtype, ("y", "x"), fill_value=fill)
        variable[: 11 if dtype == "i1" else 10] = np.arange(-100, 120).reshape(11, 20)[
            : 11 if dtype == "i1" else 10
        ]
        variable.setncatts(attributes)
    with netCDF4.Dataset(path) as file:
        theirs = file["z"][:]
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "netCDF4", None)
        ours = decode(path).pixels
    np.testing.assert_array_equal(
        ours.astype(float).filled(np.nan), theirs.astype(float).filled(np.nan)
    )


@pytest.mark.parametrize(
    ("format", "compression"), [("NETCDF3_64BIT_DATA", None), ("NETCDF4", "zstd")]
)
def test_rare_netcdf_names_its_extra(path, monkeypatch, format, compression):
    with netCDF4.Dataset(path, "w", format=format) as file:
        file.createDimension("y", 90), file.createDimension("x", 180)
        file.createVariable("z", "f4", ("y", "x"), compression=compression)[:] = heights()
    assert_true(read(path))
    monkeypatch.setitem(sys.modules, "netCDF4", None)
    monkeypatch.setattr("h5py.h5z.filter_avail", lambda _: False)  # netCDF4 lends h5py its own
    with pytest.raises(WorldgenError, match=r"worldgen\[netcdf\]"):
        read(path)


@settings(max_examples=150)
@given(
    kind=one_of("u1", "u2", "i2", "i4", "f2", "f4", "f8"),
    order=one_of("<", ">"),
    compression=one_of(None, "lzw", "zlib", "packbits", "zstd"),
    channels=one_of(1, 2, 3, 4),
    orientation=one_of(*STORED),
    flags=st.tuples(*[st.booleans()] * 5),
)
def test_tifffile(path, kind, order, compression, channels, orientation, flags):
    is_big, is_tiled, in_planes, white_is_zero, predicted = flags
    is_grey = kind[0] == "u"
    white_is_zero &= is_grey and channels < 3
    values = greys(8 * int(kind[1])) if is_grey else heights().round().astype(kind)
    opaque = np.iinfo(kind).max if is_grey else 1
    pixels = STORED[orientation](
        with_channels(~values if white_is_zero else values, channels, opaque)
    )
    in_planes &= channels > 1
    tifffile.imwrite(
        path,
        np.moveaxis(pixels, -1, 0) if in_planes else pixels.squeeze(),
        byteorder=order,
        bigtiff=is_big,
        photometric="rgb" if channels > 2 else "miniswhite" if white_is_zero else "minisblack",
        planarconfig="separate" if in_planes else "contig" if channels > 1 else None,
        extrasamples=["unassalpha"] if channels in (2, 4) else None,
        tile=(32, 48) if is_tiled else None,
        compression=compression,
        predictor=predicted and compression in ("lzw", "zlib"),
        extratags=[(274, "H", 1, orientation)],
    )
    assert_true(read(path, **(RANGE if is_grey else {})), metres=14 if kind == "u1" else 6)
    is_common = (channels == 1 and kind not in ("f2", "f8")) or (
        is_grey and channels > 2 and not in_planes
    )
    assert_alike_without_imagecodecs(
        path, is_common and not (is_big and order == ">") and not white_is_zero
    )


@settings(max_examples=40)
@given(
    storage=one_of("i2", "f4", "f8", "scaled", "feet", 7, 12, 16),
    compress=one_of("none", "lzw", "deflate", "zstd"),
    endianness=one_of("little", "big"),
    down=one_of(1, -1),
    west=one_of(-180, 0),
    is_tiled=st.booleans(),
    gap=one_of(None, "no-data", "mask"),
)
def test_gdal(path, storage, compress, endianness, down, west, is_tiled, gap):
    values = heights(LAT[::down], LON + 180 + west)
    profile = {"compress": compress, "endianness": endianness, "tiled": is_tiled}
    if is_grey := isinstance(storage, int):
        values = np.rint((values + 5000) / 10000 * (2**storage - 1))
        values, profile["nbits"] = values.astype("u1" if storage < 8 else "u2"), storage
    elif storage == "scaled":
        values = np.rint((values + 5000) * 4).astype("u2")
    else:
        values = values / 0.3048 if storage == "feet" else values.astype(storage)
    known = np.ones(values.shape, bool)
    known[40:42, 30:33] = not gap
    values[~known] = 0
    profile |= {"height": 90, "width": 180, "count": 1, "dtype": values.dtype, "crs": "EPSG:4326"}
    profile["transform"] = rasterio.Affine(2, 0, west, 0, -2 * down, 90 * down)
    with (
        rasterio.Env(GDAL_TIFF_INTERNAL_MASK=True),
        rasterio.open(
            path, "w", "GTiff", nodata=0 if gap == "no-data" else None, **profile
        ) as file,
    ):
        file.write(values, 1)
        if gap == "mask":
            file.write_mask(known)
        if storage == "scaled":
            file.scales, file.offsets = [0.25], [-5000]
        if storage == "feet":
            file.units = ["ft"]
    assert_true(read(path, **(RANGE if is_grey else {})), metres=25 if storage == 7 else 6)


@pytest.mark.parametrize("version", ["1.0", "1.1"])
@pytest.mark.parametrize(
    ("vertical", "metres"), [(5715, -1), (5714, 1), (6358, -0.3048), (6360, 0.3048)]
)
def test_a_vertical_crs_gives_the_direction_and_the_unit(path, version, vertical, metres):
    profile = {
        "height": 90,
        "width": 180,
        "count": 1,
        "dtype": "float32",
        "geotiff_version": version,
    }
    profile |= {"crs": f"EPSG:4326+{vertical}", "transform": rasterio.Affine(2, 0, -180, 0, -2, 90)}
    with rasterio.open(path, "w", "GTiff", **profile) as file:
        file.write(heights() / metres, 1)
    assert_true(read(path))


@given(
    bits=one_of(1, 2, 4, 8, 16),
    channels=one_of(1, 2, 3, 4),
    has_key=st.booleans(),
    seed=st.integers(0, 9),
)
def test_every_bit_of_a_png_is_kept(path, bits, channels, has_key, seed):
    bits = bits if channels == 1 else max(bits, 8)
    pixels = np.random.default_rng(seed).integers(2**bits, size=(4, 8, channels))
    kind = {"greyscale": channels < 3, "alpha": channels in (2, 4)}
    if has_key := has_key and not kind["alpha"] and bits >= 8:
        kind["transparent"] = tuple(pixels[0, 0].tolist())
    with path.open("wb") as file:
        png.Writer(8, 4, bitdepth=bits, **kind).write(file, pixels.reshape(4, -1).tolist())
    source = decode(path)
    found = np.atleast_3d(source.pixels) / source.white
    np.testing.assert_allclose(found[..., 0], pixels[..., 0] / (2**bits - 1))
    if has_key:
        np.testing.assert_array_equal(found[..., -1], (pixels != pixels[0, 0]).any(axis=2))
    else:
        np.testing.assert_allclose(found[..., -1], pixels[..., -1] / (2**bits - 1))


@given(bits=one_of(8, 12, 16), channels=one_of(1, 2, 3, 4), interlace=st.booleans())
def test_pypng(path, bits, channels, interlace):
    pixels = with_channels(greys(bits), channels, 2**bits - 1)
    kind = {"greyscale": channels < 3, "alpha": channels in (2, 4), "interlace": interlace}
    with path.open("wb") as file:
        png.Writer(180, 90, bitdepth=bits, **kind).write(file, pixels.reshape(90, -1).tolist())
    assert_true(read(path, **RANGE), metres=14 if bits == 8 else 6)
    assert abs(read_rgba(path) - with_channels(greys(8), 4, 255).astype(int)).max() <= 1


@settings(max_examples=60)
@given(
    kind=one_of(
        *[(format, "L") for format in ("PNG", "TIFF", "JPEG", "BMP", "GIF", "TGA", "PPM", "PCX")],
        *[(format, "RGB") for format in ("PNG", "TIFF", "JPEG", "BMP", "WEBP", "SGI")],
        *[(format, "I;16") for format in ("PNG", "TIFF", "PPM", "JPEG2000")],
        *[("TIFF", mode) for mode in ("CMYK", "P", "LA")],
    ),
    orientation=one_of(*STORED),
)
def test_pillow(path, kind, orientation):
    (format, mode), exif = kind, Image.Exif()
    exif[274] = orientation = orientation if format in ("PNG", "TIFF", "JPEG", "WEBP") else 1
    image = Image.fromarray(STORED[orientation](greys(16 if mode == "I;16" else 8)))
    quality = {"JPEG": {"quality": 98}, "WEBP": {"lossless": True}}.get(format, {})
    image.convert(mode).save(path, format, exif=exif, **quality)
    assert_true(read(path, **RANGE), metres=6 if mode == "I;16" else 14)


@pytest.mark.parametrize("mode", ["1", "L", "P", "LA", "RGB", "RGBA", "I;16", "I", "F"])
def test_a_paint_programs_lzw_needs_no_extra(path, mode):
    Image.fromarray(greys(8)).convert(mode).save(path, "TIFF", compression="tiff_lzw")
    assert_alike_without_imagecodecs(path)


@given(
    channels=one_of("Y", "R", "Z", "YA", "RGB", "RGBA"),
    dtype=one_of("f2", "f4"),
    compression=one_of("NO", "RLE", "ZIP", "PIZ", "PXR24"),
    in_metres=st.booleans(),
)
def test_openexr(path, channels, dtype, compression, in_metres):
    values = (heights() if in_metres else heights() / 10000 + 0.5).astype(dtype)
    planes = {name: np.ones_like(values) if name == "A" else values for name in channels}
    header = {"compression": getattr(OpenEXR, f"{compression}_COMPRESSION")}
    OpenEXR.File(header, planes).write(str(path))
    assert_true(read(path, **({} if in_metres else RANGE)))


@pytest.mark.parametrize(("suffix", "dtype"), [(".r16", "<u2"), (".RAW", ">u2"), (".r32", "<f4")])
@pytest.mark.parametrize("columns", [180, 181])
def test_raw(path, suffix, dtype, columns):
    values = heights() if columns == 180 else heights(np.linspace(90, -90, 91), [*LON - 1, 180])
    shares = values / 10000 + 0.5
    (shares * (1 if suffix == ".r32" else 65535)).astype(dtype).tofile(path.with_suffix(suffix))
    assert_true(read(path.with_suffix(suffix), **RANGE))
