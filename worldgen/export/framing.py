"""The frame and the surface that an export's options ask for."""

from collections.abc import Mapping

import numpy as np

from worldgen.core.errors import WorldgenError
from worldgen.dataset import Dataset
from worldgen.export.formats import GeoJson, Solid3D
from worldgen.export.output import Description
from worldgen.export.request import Detailed, ForEngine, Placed, Request
from worldgen.raster import frames
from worldgen.raster.frame import Frame
from worldgen.surface.base import Surface
from worldgen.surface.grid import GridSurface
from worldgen.surface.selection import is_closeup
from worldgen.surface.zoomed import ZoomSurface

_WIDEST_DEFAULT, _REGION_WIDTH, _TILE_WIDTH = 8192, 1024, 1025


def default_width(world: Dataset) -> int:
    """Two pixels to a cell, which is what it takes to keep a coast."""
    return min(8 * world.resolution, _WIDEST_DEFAULT)


def region_for(
    world: Dataset, request: Placed, size_km: float, width: int, *, on_bounds: bool = False
) -> Frame:
    widest = int(np.pi * world.radius_km)
    if size_km > widest:
        raise WorldgenError(
            f"--size-km is {size_km:g}, more than half way round this planet. "
            f"Choose at most {widest}."
        )
    side = size_km / world.radius_km
    return frames.region(request.lat, request.lon, side, width, on_bounds=on_bounds)


def frame_for(world: Dataset, request: Placed) -> Frame:
    """The planet or the region that was asked for."""
    if request.size_km:
        return region_for(world, request, request.size_km, request.width or _REGION_WIDTH)
    return frames.planet(request.width or default_width(world))


def tiles_for(world: Dataset, request: ForEngine) -> dict[str, Frame]:
    """Each tile by the end of its files' names, or else the whole frame."""
    preset, count = request.conventions, request.tiles or 1
    usual = _TILE_WIDTH if request.tiles else frame_for(world, request).width
    side, on_bounds = (
        request.width or preset.width or usual,
        preset.on_bounds or bool(request.tiles),
    )
    shared = on_bounds and preset.tiles_share_edges  # rows that two tiles both have
    step = side - shared
    across = count * step + shared
    if request.size_km:
        whole = region_for(world, request, request.size_km, across, on_bounds=on_bounds)
    elif request.tiles:
        whole = frames.planet(2 * count * step + shared, across, on_bounds=True)
    else:
        whole = frames.planet(side, side if preset.square else None, on_bounds=on_bounds)
    if not request.tiles:
        return {"": whole}
    return {
        f"_x{column}_y{row}": whole.tile(row * step, column * step, side, side)
        for row in range(count)
        for column in range(whole.width // step)
    }


def export_surface(world: Dataset, request: Request, pixel: float, *, smooth: bool) -> Surface:
    if isinstance(request, Detailed) and request.detail:
        return ZoomSurface(world, pixel)
    return GridSurface(world, pixel, smooth=smooth)


def size_m(frame: Frame, radius_km: float) -> tuple[float, float]:
    """From west to east, and from north to south."""
    left, bottom, right, top = np.radians(frame.bounds) if frame.wraps else frame.bounds
    return float(1000 * radius_km * (right - left)), float(1000 * radius_km * (top - bottom))


def pixel_size_m(frame: Frame, radius_km: float) -> tuple[float, float]:
    across, down = size_m(frame, radius_km)
    return across / frame.steps[1], down / frame.steps[0]


def crs(frame: Frame, radius_km: float) -> str:
    """As a PROJ string."""
    radius, (lat, lon) = f"+R={1000 * radius_km:.3f}", frame.centre
    if frame.wraps:
        return f"+proj=longlat {radius} +no_defs"
    return f"+proj=aeqd +lat_0={lat} +lon_0={lon} {radius} +units=m +no_defs"


def described_frame(frame: Frame, radius_km: float) -> Description:
    bounds = dict(zip(("west", "south", "east", "north"), frame.bounds, strict=True))
    planet = {"coverage": "planet", "projection": "equirectangular", "bounds_deg": bounds}
    region = {
        "coverage": "region",
        "projection": "azimuthal equidistant",
        "centre_deg": dict(zip(("lat", "lon"), frame.centre, strict=True)),
        "size_km": round(size_m(frame, radius_km)[0] / 1000, 6),
    }
    return {
        **(planet if frame.wraps else region),
        "crs": crs(frame, radius_km),
        "width": frame.shape[1],
        "height": frame.shape[0],
        "first_row": "north",
        "first_column": "west",
        "edge_pixels_on_bounds": frame.on_bounds,
        "pixel_size_m": list(pixel_size_m(frame, radius_km)),
    }


def described_tiles(tiles: Mapping[str, Frame], key: str, radius_km: float) -> list[Description]:
    """Each tile's name, and how far its north-west corner lies from that of the whole."""
    return [
        {
            key: name,
            "east_m": tile.shown[1][0] * pixel_size_m(tile, radius_km)[0],
            "south_m": tile.shown[0][0] * pixel_size_m(tile, radius_km)[1],
        }
        for name, tile in tiles.items()
    ]


def wants_detail(world: Dataset, request: Request) -> bool:
    """Whether an export that could have had the zoom's detail is a blur without it."""
    if not isinstance(request, Detailed) or request.detail:
        return False
    is_globe = isinstance(request, Solid3D) and request.shape == "globe"
    if is_globe or (isinstance(request, GeoJson) and not request.size_km):
        return False
    across = request.size_km / world.radius_km if request.size_km else 2 * np.pi
    usual = _REGION_WIDTH if request.size_km else default_width(world)
    tiles = request.tiles if isinstance(request, ForEngine) else None
    pixel = across / (request.width or usual) / (tiles or 1)
    return is_closeup(world, pixel, regional=bool(request.size_km))
