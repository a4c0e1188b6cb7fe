"""TIFF: a plain picture through Pillow, or a GeoTIFF through rasterio."""

import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.imports.heightmap.images import grey_of, opened, read_image
from worldgen.imports.heightmap.source import Source, Unfit, check_size, metres_per, white_of

# Pixel scale, tie points, transformation, and GDAL's metadata and no-data value.
_GIS_TAGS = {33550, 33922, 34264, 42112, 42113}
_PLANAR_CONFIGURATION = 284


def read_tiff(path: Path) -> Source:
    # Pillow can't open some layouts, such as 64-bit floats, and GDAL can.
    with suppress(OSError), opened(path) as image:
        in_planes = image.tag_v2.get(_PLANAR_CONFIGURATION) == 2
        if not _GIS_TAGS & set(image.tag_v2) and not in_planes:
            return read_image(path)
    try:
        import rasterio
    except ImportError:
        raise Unfit(
            "is a GeoTIFF, or a TIFF that only GDAL reads. "
            "Install the reader with: pip install 'worldgen[gis]'"
        ) from None
    with (
        warnings.catch_warnings(action="ignore"),
        rasterio.open(path.resolve(), driver="GTiff") as dataset,
    ):
        return _read_dataset(dataset)


def _read_dataset(dataset: Any) -> Source:
    check_size(dataset.shape)
    if dataset.count > 4:
        raise Unfit(f"has {dataset.count} bands. Save the band of heights alone.")
    lat, lon = _coordinates(dataset)
    pixels = dataset.read(1) if dataset.count == 1 else np.moveaxis(dataset.read(), 0, -1)
    missing = pixels == dataset.nodata if dataset.count == 1 else None
    if dataset.colorinterp[0].name == "palette":
        palette = dataset.colormap(1)
        pixels = np.array([palette[index] for index in range(len(palette))], np.uint8)[pixels]
    values, white = grey_of(pixels), white_of(pixels)
    values[dataset.dataset_mask() == 0 if missing is None else missing] = np.nan
    unit = metres_per(dataset.units[0] or "")
    scale, offset = dataset.scales[0] * unit, dataset.offsets[0] * unit
    if (scale, offset) != (1, 0):
        return Source(values * np.float32(scale) + np.float32(offset), lat=lat, lon=lon)
    is_picture = white == 255 or bool(white and (lat is None or dataset.count > 1))
    return Source(values, white, is_picture, lat=lat, lon=lon)


def _coordinates(dataset: Any) -> tuple[Array, Array] | tuple[None, None]:
    transform = dataset.transform
    if transform.is_identity:
        return None, None
    x = transform.c + transform.a * (np.arange(dataset.width) + 0.5)
    y = transform.f + transform.e * (np.arange(dataset.height) + 0.5)
    upright = transform.b == transform.d == 0
    if upright and (not dataset.crs or dataset.crs.is_geographic):
        return y, x
    if upright and dataset.crs.to_dict().get("proj") in ("eqc", "cea", "merc", "mill"):
        from pyproj import Proj

        projection = Proj(dataset.crs.to_wkt())
        return projection(0 * y, y, inverse=True)[1], projection(x, 0 * x, inverse=True)[0]
    raise Unfit(
        "is rotated, or in a projection whose rows are not latitudes. "
        "Reproject it to latitude and longitude, as gdalwarp does."
    )
