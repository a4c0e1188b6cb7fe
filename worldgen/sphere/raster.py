"""Cube fields as equirectangular rasters: cell-centred, north first, from 180 W."""

from math import ceil

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.threads import BLOCK, over_blocks
from worldgen.sphere.geometry import from_lat_lon
from worldgen.sphere.grid import locate
from worldgen.sphere.interpolate import Interpolator


def pixel_centres(width: int) -> tuple[Array, Array]:
    """The latitude of each row and the longitude of each column. `width` is even."""
    rows = width // 2
    return 90 - (np.arange(rows) + 0.5) * 180 / rows, (np.arange(width) + 0.5) * 360 / width - 180


def to_raster(values: Array, width: int, *, nearest: bool = False) -> Array:
    """Bilinear, or averaged where a pixel spans two cells or more. Classes want `nearest`."""
    cells_per_pixel = 4 * values.shape[-1] / width
    samples = ceil(cells_per_pixel) if cells_per_pixel >= 2 and not nearest else 1
    lat, lon = (axis.astype(np.float32) for axis in pixel_centres(width * samples))
    field = Interpolator(values)
    raster = np.empty((width // 2, width), values.dtype if nearest else np.float32)

    def draw(top: int, bottom: int) -> None:
        strip_lat = lat[top * samples : bottom * samples, None]
        sites = locate(from_lat_lon(strip_lat, lon))
        if nearest:
            raster[top:bottom] = field.nearest(sites)
            return
        weight = np.cos(np.radians(strip_lat)).reshape(-1, samples, 1, 1)
        weight /= weight.sum(axis=1, keepdims=True) * samples
        pixels = field.linear(sites).reshape(-1, samples, width, samples)
        raster[top:bottom] = (pixels * weight).sum(axis=(1, 3))

    over_blocks(draw, len(raster), block=max(BLOCK // (width * samples**2), 1))
    return raster
