"""TIFF: the pixels from tifffile, and from GDAL where they lie and what they measure."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import tifffile
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, PREDICTOR

from worldgen.compute.arrays import Array
from worldgen.core.files import check_readable
from worldgen.imports.formats.pictures import read_picture, tiff_samples
from worldgen.imports.formats.source import (
    Source,
    Unfit,
    check_size,
    needs_extra,
    upright,
    white_of,
)

_PLAIN = (PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.MINISWHITE, PHOTOMETRIC.RGB, PHOTOMETRIC.PALETTE)
_CYLINDRICAL = ("eqc", "cea", "merc", "webmerc", "mill")
# What tifffile decodes without imagecodecs.
_BUILT_IN = {COMPRESSION[name] for name in ("NONE", "DEFLATE", "ADOBE_DEFLATE", "PACKBITS", "LZMA")}
_BUILT_IN_BITS = 1, 8, 16, 32, 64


def read_tiff(path: Path) -> Source:
    with tifffile.TiffFile(path) as file:
        page: Any = file.pages.first
        is_geotiff = page.is_geotiff or page.is_gdal
        # Pillow knows the colour spaces of print and video.
        source = _decoded(path, page) if page.photometric in _PLAIN else read_picture(path)
    if find_spec("rasterio"):
        return _georeferenced(path, source, is_geotiff)
    if is_geotiff:
        raise needs_extra("is a GeoTIFF", "gis")
    return source


def _decoded(path: Path, page: Any) -> Source:
    bands, bits = page.samplesperpixel, page.bitspersample
    check_size((page.imagelength, page.imagewidth), page.nbytes * bands // page.size)
    pixels = _samples(path, page)
    is_alpha = bool(page.extrasamples) and page.extrasamples[-1] != EXTRASAMPLE.UNSPECIFIED
    # A last band of two values is a mask, though its writer did not say so.
    if bands > 4 or (bands in (2, 4) and not is_alpha and np.unique(pixels[..., -1]).size > 2):
        raise Unfit(f"has {bands} bands. Save the band of heights alone.")
    if pixels.dtype.kind not in "buif":
        raise Unfit(f"holds {pixels.dtype} values. Save plain heights or greys.")

    white = 2**bits - 1 if pixels.dtype.kind in "bu" else None
    if page.photometric == PHOTOMETRIC.PALETTE:
        colours = (page.colormap.T >> (8 if page.colormap.max() > 255 else 0)).astype(np.uint8)
        first, *alpha = np.moveaxis(np.atleast_3d(pixels), -1, 0)
        pixels, white = np.dstack([colours[first.astype(np.uint16)], *alpha]), 255
    elif white and bits < 8:
        pixels, white = (pixels * np.float32(255 / white)).round().astype(np.uint8), 255
    if page.photometric == PHOTOMETRIC.MINISWHITE:
        grey = np.atleast_3d(pixels)[..., 0]
        if white or 0 <= np.nanmin(grey) <= np.nanmax(grey) <= 1:
            np.subtract(white or 1, grey, out=grey)
    return Source(pixels, white, is_picture=bool(white) and bits <= 16)


def _samples(path: Path, page: Any) -> Array:
    """The stored numbers, upright, with the bands last."""
    is_built_in = (
        page.compression in _BUILT_IN
        and page.predictor in (PREDICTOR.NONE, PREDICTOR.HORIZONTAL)
        and page.bitspersample in _BUILT_IN_BITS
    )
    if is_built_in or find_spec("imagecodecs"):
        pixels = page.asarray()
        if "S" in page.axes:
            pixels = np.moveaxis(pixels, page.axes.index("S"), -1)
        return upright(pixels, page.tags.valueof("Orientation", 1))
    try:
        return tiff_samples(path, page)
    except (OSError, LookupError):
        raise needs_extra("is damaged, or is a rare kind of TIFF", "tiff") from None


def _georeferenced(path: Path, source: Source, is_geotiff: bool) -> Source:
    import rasterio

    try:
        # Or GDAL would drop the vertical part of the CRS from a file of GeoTIFF 1.0.
        with rasterio.Env(GTIFF_REPORT_COMPD_CS=True):
            dataset = rasterio.open(path.resolve(), driver="GTiff")
    except rasterio.RasterioIOError:
        if is_geotiff:
            raise
        return source
    with dataset:
        for sidecar in dataset.files[1:]:
            check_readable(sidecar, "heightmap's sidecar")
        pixels, (lat, lon) = source.pixels, _coordinates(dataset)
        if dataset.mask_flag_enums[0] != [rasterio.enums.MaskFlags.all_valid]:
            missing = dataset.dataset_mask() == 0
            if pixels.ndim == 2:
                pixels = np.ma.masked_array(pixels, missing)
            elif pixels.shape[2] == 3:
                pixels = np.ma.masked_array(pixels, np.dstack([missing] * 3))
        scale, offset, unit = dataset.scales[0], dataset.offsets[0], dataset.units[0] or ""
        if vertical := _vertical_axis(dataset):
            unit = unit or vertical.unit_name
            if vertical.direction == "down":
                scale, offset = -scale, -offset
    if (scale, offset) != (1, 0):
        pixels = pixels.astype(np.float32) * np.float32(scale) + np.float32(offset)
    is_measured = bool(unit) or (lat is not None and pixels.ndim == 2 and source.white != 255)
    white = source.white if white_of(pixels) else None
    is_picture = source.is_picture and bool(white) and not is_measured
    return Source(pixels, white, is_picture, unit, lat, lon, source.is_lossy)


def _vertical_axis(dataset: Any) -> Any:
    """The axis of heights or depths, if the CRS has one."""
    from pyproj import CRS

    axes = CRS(dataset.crs.to_wkt(version="WKT2_2019")).axis_info if dataset.crs else []
    return next((axis for axis in axes if axis.direction in ("up", "down")), None)


def _coordinates(dataset: Any) -> tuple[Array, Array] | tuple[None, None]:
    transform = dataset.transform
    if transform.is_identity:
        return None, None
    x = transform.c + transform.a * (np.arange(dataset.width) + 0.5)
    y = transform.f + transform.e * (np.arange(dataset.height) + 0.5)
    is_square = transform.b == transform.d == 0
    if is_square and (not dataset.crs or dataset.crs.is_geographic):
        return y, x
    if is_square and dataset.crs.to_dict().get("proj") in _CYLINDRICAL:
        from pyproj import Proj

        projection = Proj(dataset.crs.to_wkt())
        return projection(0 * y, y, inverse=True)[1], projection(x, 0 * x, inverse=True)[0]
    raise Unfit(
        "is rotated, or in a projection whose rows are not latitudes. "
        "Reproject it to latitude and longitude, as gdalwarp does."
    )
