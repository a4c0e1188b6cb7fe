"""Where a map's pixels lie on the planet."""

from math import ceil
from typing import Any, NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.bounds import Bounds
from worldgen.imports.formats.source import Source, Unfit, check_size
from worldgen.imports.heightmap.gaps import fill_gaps, fill_with_sea

_SHAPE_TOLERANCE = 0.01  # maps that were cropped or scaled by hand are a few pixels out
_ROWS_PER_CELL = 8  # of the resolution: four pixels to a cell, when a map has to be resampled
_SET_BOUNDS = "--set heightmap.bounds_deg="


class Raster(NamedTuple):
    """Even rows from pole to pole, north first, and even columns eastward round the planet."""

    values: Array
    north: float  # the latitude of the first row's centre; the last row's is its negative
    west: float  # the longitude of the first column's centre


def coordinates_of(
    source: Source, description: dict[str, Any], bounds: Bounds | None
) -> tuple[Array, Array]:
    """The latitude of each row's centre and the longitude of each column's."""
    rows, columns = source.pixels.shape[:2]
    if rows < 2 or columns < 4:
        raise Unfit(f"is only {columns} by {rows} pixels. Give a map of at least 4 by 2.")
    lat, lon = source.lat, source.lon
    if description and lat is None:
        if description.get("coverage") != "planet":
            raise Unfit(
                "is a region or a tile of a world, or a cube map. "
                "Export the whole planet in one piece, with --format heightmap."
            )
        spaced = np.linspace if description["edge_pixels_on_bounds"] else _centres
        lat, lon = spaced(90, -90, rows), spaced(-180, 180, columns)
        lat = lat if description["first_row"] == "north" else -lat
    if bounds:
        # The file still says which way its rows and columns run.
        down = -1 if lat is not None and lat[0] < lat[-1] else 1
        across = -1 if lon is not None and np.median(np.diff(lon)) < 0 else 1
        lat = _centres(bounds.north, bounds.south, rows)[::down]
        return lat, _centres(bounds.west, bounds.east, columns)[::across]
    if lat is None or lon is None:
        usual = _by_shape(rows, columns)
        lat, lon = usual[0] if lat is None else lat, usual[1] if lon is None else lon
    lon = np.unwrap(lon, period=360)
    if not (np.ptp(lon) < 720 and (abs(lat) < 90.01).all()):
        raise Unfit(
            "has coordinates that are not degrees. Reproject it to latitude and longitude, "
            f"or say where its edges lie, as in {_SET_BOUNDS}-180,-90,180,90."
        )
    return lat, lon


def global_raster(
    values: Array, lat: Array, lon: Array, is_bounded: bool, resolution: int
) -> Raster:
    """The whole planet, with no gaps. Beyond the bounds that a user gave lies sea."""
    if lat[0] < lat[-1]:
        values, lat = values[::-1], lat[::-1]
    if lon[0] > lon[-1]:
        values, lon = values[:, ::-1], lon[::-1]
    down, across = -np.diff(lat), np.diff(lon)
    if min(down.min(), across.min()) <= 0:
        raise Unfit("has coordinates that are out of order. Resample it to a regular grid.")
    if np.ptp(across) > across.mean() / 2:
        raise Unfit("has unevenly spaced longitudes. Resample it to a regular grid.")
    step, columns = down.mean(), round(360 / across.mean())
    goes_round = lon.size >= columns * (1 if is_bounded else 1 - _SHAPE_TOLERANCE)
    if not (goes_round or is_bounded):
        west, east = lon[0] - across[0] / 2, lon[-1] + across[-1] / 2
        south, north = max(lat[-1] - down[-1] / 2, -90), min(lat[0] + down[0] / 2, 90)
        raise Unfit(
            f"covers only the longitudes {west:g} to {east:g}. Give a map of the whole planet, "
            f"or set this one in an empty sea with {_SET_BOUNDS}{west:g},{south:g},{east:g},"
            f"{north:g}."
        )
    values, lon = values[:, :columns], lon[:columns]
    is_even = np.ptp(down) < step / 20 and abs(lat[0] + lat[-1]) < step / 20
    if goes_round and is_even and lat[0] > 90 - step:
        fill_gaps(values, lat)
        return Raster(values, float(lat[0]), float(lon[0]))

    if is_bounded:
        fill_gaps(values, lat)
    most_rows = _ROWS_PER_CELL * resolution
    even_lat = _centres(90, -90, min(ceil(180 / np.median(down) - 0.01), most_rows))
    even_lon = lon
    if not goes_round:
        count = min(columns, 2 * most_rows)
        even_lon = lon[0] + np.arange(count) * 360 / count
    check_size((even_lat.size, max(lon.size, even_lon.size)), 0)
    values = _resampled(_resampled(values, -lat, -even_lat).T, lon, even_lon).T
    (fill_with_sea if is_bounded else fill_gaps)(values, even_lat)
    return Raster(values, float(even_lat[0]), float(lon[0]))


def _centres(first_edge: float, last_edge: float, count: int) -> Array:
    return first_edge + (np.arange(count) + 0.5) * (last_edge - first_edge) / count


def _by_shape(rows: int, columns: int) -> tuple[Array, Array]:
    # Sizes such as 361 by 181 and 360 by 181 have pixels on the poles and the date line.
    if rows % 2 and columns - 2 * (rows - 1) in (0, 1) and rows > 2:
        return np.linspace(90, -90, rows), np.arange(columns) * 180 / (rows - 1) - 180
    if abs(columns / rows / 2 - 1) <= _SHAPE_TOLERANCE:
        return _centres(90, -90, rows), _centres(-180, 180, columns)
    advice = (
        "Turn it (transpose it) so that its rows are latitudes."
        if rows == 2 * columns
        else f"Give its west, south, east and north edges: {_SET_BOUNDS}-180,-90,180,90 stretches "
        "it over the whole planet, and with narrower bounds the rest is sea."
    )
    raise Unfit(
        f"is {columns} by {rows} pixels, but an equirectangular map is 2:1, "
        f"twice as wide as it is tall. {advice}"
    )


def _resampled(lines: Array, old: Array, new: Array) -> Array:
    """Lines at other rising coordinates: linear, but the nearest across a shore; NaN outside."""
    result = np.full((new.size, lines.shape[1]), np.nan, np.float32)
    first, last = old[0] - (old[1] - old[0]) * 0.55, old[-1] + (old[-1] - old[-2]) * 0.55
    places = np.interp(new, old, np.arange(old.size))
    for k in np.flatnonzero((first <= new) & (new <= last)):
        place = places[k]
        before, after = lines[int(place)], lines[ceil(place)]
        between = before + (after - before) * np.float32(place % 1)
        result[k] = np.where(before * after > 0, between, lines[round(place)])
    return result
