"""The frame that a map's options ask for."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.errors import WorldgenError
from worldgen.core.limits import MAX_IMAGE_WIDTH, check_range
from worldgen.raster import frames
from worldgen.raster.frame import Frame
from worldgen.raster.projections import (
    PROJECTIONS,
    Bounds,
    Projection,
    facing,
    find_projection,
    turned,
)
from worldgen.render.cartography.view import check_place, check_side
from worldgen.sphere.geometry import (
    from_lat_lon,
)

_SMALLEST_REGION_DEG, _SMALLEST_SIZE_KM = 0.01, 1


def map_frame(
    name: str | None,
    width: int,
    radius_km: float,
    lat: float | None = None,
    lon: float | None = None,
    region: Sequence[float] | None = None,
    size_km: float | None = None,
) -> Frame:
    """`region` is west, south, east and north. It is centred unless `lat` or `lon` is given.

    `size_km` is the side of a square round `lat` and `lon`, in place of a region.
    """
    check_side("The width", width)
    check_place(lat, lon)
    if size_km is not None:
        _check_size(size_km, radius_km, region)
        lat = lat or 0
    if name is None:
        name = "azimuthal_equidistant" if size_km else "equirectangular"
    projection = find_projection(name, radius_km, windowed=region is not None or bool(size_km))
    west, south, east, north = (-180, -90, 180, 90) if region is None else _checked(region)
    if lat is None:
        polar = 90 if south + north >= 0 else -90
        is_azimuthal = projection.name in ("orthographic", "azimuthal_equidistant")
        lat = (south + north) / 2 if is_azimuthal else 0
        lat = polar if projection.name == "polar_stereographic" else lat
    if lon is None:
        # A PROJ string states its own centre.
        lon = (west + east) / 2 if projection.name in PROJECTIONS else 0
    rotation, bounds = facing(lat, lon), projection.bounds
    if region is not None:
        inset = np.linspace(1e-9, 1 - 1e-9, 181)
        box = from_lat_lon((south + inset * (north - south))[:, None], west + inset * (east - west))
        bounds = _window(projection, turned(rotation.T, box))
    if size_km:
        square = frames.region(0, 0, size_km / radius_km, 181, on_bounds=True)
        bounds = _window(projection, square.grid())
    left, bottom, right, top = bounds
    height = max(int(width * (top - bottom) / (right - left) + 0.49), 2)
    if height > MAX_IMAGE_WIDTH:
        raise WorldgenError(
            f"This map would be {height} pixels high, and the limit is {MAX_IMAGE_WIDTH}. "
            f"Choose a width up to {width * MAX_IMAGE_WIDTH // height}."
        )
    frame = Frame(projection, bounds, width, height, np.nan, (lat, lon))
    if not (areas := frame.survey[1]).size:
        raise WorldgenError("The map would show no ground. Check the projection and region.")
    # Rounded, so that it is the same for any centre.
    return replace(frame, pixel=float(f"{np.sqrt(np.percentile(areas, 70)):.4g}"))


def _check_size(size_km: float, radius_km: float, region: Sequence[float] | None) -> None:
    if region is not None:
        raise WorldgenError("A map has either a region or a size in km. Leave one out.")
    check_range("The size in km", size_km, _SMALLEST_SIZE_KM, int(np.pi * radius_km))


def _checked(region: Sequence[float]) -> Bounds:
    if np.shape(region) != (4,):
        raise WorldgenError("A region is four numbers: west, south, east and north, in degrees.")
    west, south, east, north = region
    check_place(south, west, "The region's ")
    check_place(north, east, "The region's ")
    if east < west:  # it crosses the date line
        east += 360
    if not (min(east - west, north - south) >= _SMALLEST_REGION_DEG and east - west <= 360):
        raise WorldgenError(
            f"The region {tuple(region)} must span from {_SMALLEST_REGION_DEG} to 360 degrees each "
            "way. Give it as west, south, east, north."
        )
    return west, south, east, north


def _window(projection: Projection, points: Array) -> Bounds:
    if projection.name == "cube":
        raise WorldgenError("The cube can't show a region. Choose another projection.")
    plane = np.stack(projection.forward(points))
    x, y = plane[:, np.isfinite(plane).all(axis=0)]
    left, bottom, right, top = projection.bounds
    if projection.name == "polar_stereographic":
        left, bottom, right, top = -8, -8, 8, 8
    x, y = np.clip(x, left, right), np.clip(y, bottom, top)
    if not x.size or min(np.ptp(x), np.ptp(y)) == 0:
        raise WorldgenError("The region lies off this map. Change the centre or the projection.")
    return x.min(), y.min(), x.max(), y.max()
