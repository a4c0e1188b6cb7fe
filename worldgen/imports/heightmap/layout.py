"""Where a map's pixels lie on the planet."""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.imports.heightmap.source import Source, Unfit, check_size

_SHAPE_TOLERANCE = 0.01  # maps that were cropped or scaled by hand are a few pixels out


class Raster(NamedTuple):
    """Even rows from pole to pole, north first, and even columns eastward round the planet."""

    values: Array
    north: float  # the latitude of the first row's centre; the last row's is its negative
    west: float  # the longitude of the first column's centre

    @property
    def lat(self) -> Array:
        return np.linspace(self.north, -self.north, len(self.values))


def laid_out(source: Source) -> Raster:
    rows, columns = source.values.shape
    if rows < 2 or columns < 4:
        raise Unfit(f"is only {columns} by {rows} pixels. Give a map of at least 4 by 2.")
    if source.lat is None or source.lon is None:
        return _by_shape(source.values)
    if not (np.isfinite(source.lon).all() and (abs(source.lat) < 90.01).all()):
        raise Unfit("has coordinates that are not degrees. Reproject it to latitude and longitude.")
    values, west = _round_the_planet(source.values, source.lon)
    values, north = _pole_to_pole(values, source.lat)
    return Raster(values, north, west)


def _by_shape(values: Array) -> Raster:
    rows, columns = values.shape
    # Sizes such as 361 by 181 and 360 by 181 have pixels on the poles and the date line.
    if rows % 2 and columns - 2 * (rows - 1) in (0, 1) and rows > 2:
        return Raster(values[:, : 2 * (rows - 1)], 90, -180)
    if abs(columns / rows / 2 - 1) <= _SHAPE_TOLERANCE:
        return Raster(values, 90 - 90 / rows, 180 / columns - 180)
    cure = (
        "Turn it (transpose it) so that its rows are latitudes."
        if rows == 2 * columns
        else f"If it shows the whole planet, stretch it to {2 * rows} by {rows}; "
        "if it shows a part, pad it with sea to that shape."
    )
    raise Unfit(
        f"is {columns} by {rows} pixels, but an equirectangular map is 2:1, "
        f"twice as wide as it is tall. {cure}"
    )


def _round_the_planet(values: Array, lon: Array) -> tuple[Array, float]:
    lon = np.unwrap(lon, period=360)
    if lon[0] > lon[-1]:
        values, lon = values[:, ::-1], lon[::-1]
    step = (lon[-1] - lon[0]) / (lon.size - 1)
    if step == 0 or abs(np.diff(lon) - step).max() > step / 4:
        raise Unfit("has unevenly spaced longitudes. Resample it to a regular grid.")
    columns = round(360 / step)
    if lon.size < columns * (1 - _SHAPE_TOLERANCE):
        raise Unfit(
            f"covers only the longitudes {lon[0]:g} to {lon[-1]:g}. Give a map of the whole "
            "planet: pad a region with no-data, as `gdalwarp -te -180 -90 180 90` does."
        )
    return values[:, :columns], float(lon[0])


def _pole_to_pole(values: Array, lat: Array) -> tuple[Array, float]:
    if lat[0] < lat[-1]:
        values, lat = values[::-1], lat[::-1]
    steps = -np.diff(lat)
    if steps.min() <= 0:
        raise Unfit("has latitudes that are out of order. Resample it to a regular grid.")
    step = float(steps.mean())
    if np.ptp(steps) < step / 20 and abs(lat[0] + lat[-1]) < step / 20 and lat[0] > 90 - step:
        return values, float(lat[0])
    # The rows are uneven or stop short of a pole: take the nearest, and leave the caps empty.
    rows = round(180 / step)
    check_size((rows, values.shape[1]))
    even = 90 - (np.arange(rows) + 0.5) * 180 / rows
    values = values[np.interp(-even, -lat, np.arange(lat.size)).round().astype(int)]
    values[(even > lat[0] + steps[0] * 0.75) | (even < lat[-1] - steps[-1] * 0.75)] = np.nan
    return values, float(even[0])
