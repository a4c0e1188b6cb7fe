"""The usual frames. Angles are in degrees, but for a region's side."""

from math import pi, radians

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.raster.frame import Frame
from worldgen.raster.projections import (
    AZIMUTHAL_EQUIDISTANT,
    EQUIRECTANGULAR,
    GNOMONIC,
    MERCATOR,
    ORTHOGRAPHIC,
    Bounds,
)

WEB_TILE_SIDE = 256  # pixels


def window(bounds: Bounds, width: int, height: int, *, on_bounds: bool = False) -> Frame:
    """Equirectangular, within west, south, east and north."""
    pixel = radians(bounds[3] - bounds[1]) / (height - on_bounds)
    return Frame(EQUIRECTANGULAR, bounds, width, height, pixel, on_bounds=on_bounds)


def planet(width: int, height: int | None = None, *, on_bounds: bool = False) -> Frame:
    """The whole planet, north first and from 180 W. It is 2:1 unless a height is given."""
    height = height or (width - on_bounds) // 2 + on_bounds
    pixel = 2 * pi / (width - on_bounds)
    return Frame(EQUIRECTANGULAR, EQUIRECTANGULAR.bounds, width, height, pixel, on_bounds=on_bounds)


def region(lat: float, lon: float, side: float, width: int, *, on_bounds: bool = False) -> Frame:
    """An azimuthal equidistant square of `side` radians, with north up at its centre."""
    bounds, pixel = _square(side / 2), side / (width - on_bounds)
    return Frame(AZIMUTHAL_EQUIDISTANT, bounds, width, width, pixel, (lat, lon), on_bounds)


def cube_face(lat: float, lon: float, width: int) -> Frame:
    """The face of a cube map that has this centre."""
    return Frame(GNOMONIC, _square(1), width, width, pi / 2 / width, (lat, lon))


def globe(lat: float, lon: float, width: int, radius: float) -> Frame:
    """The planet from far above a place, as a disc with a radius of so many pixels."""
    return Frame(ORTHOGRAPHIC, _square(width / 2 / radius), width, width, 1 / radius, (lat, lon))


def web_map(zoom: int) -> Frame:
    """All of Web Mercator's tiles at one zoom. Its `pixel` is that at the equator."""
    width = WEB_TILE_SIDE << zoom
    return Frame(MERCATOR, MERCATOR.bounds, width, width, 2 * pi / width)


def pixel_centres(width: int) -> tuple[Array, Array]:
    """The latitude of each row of `planet`, and the longitude of each column."""
    lon, lat = planet(width).plane(np.arange(width // 2) + 0.5, np.arange(width) + 0.5)
    return lat, lon


def _square(half: float) -> Bounds:
    return -half, -half, half, half
