"""The frame that an export's options ask for."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from worldgen.core.errors import WorldgenError
from worldgen.dataset import Dataset
from worldgen.export.formats import FORMATS
from worldgen.export.request import Request
from worldgen.raster.frames import MapFrame, Planet, Region
from worldgen.surface.closeup import is_closeup

_WIDEST_DEFAULT, _REGION_WIDTH = 8192, 1024


def default_width(world: Dataset) -> int:
    """Two pixels to a cell, which is what it takes to keep a coast."""
    return min(8 * world.resolution, _WIDEST_DEFAULT)


def region_for(world: Dataset, request: Request, size_km: float, width: int) -> Region:
    widest = int(np.pi * world.radius_km)
    if size_km > widest:
        raise WorldgenError(
            f"--size-km is {size_km:g}, more than half way round this planet. "
            f"Choose at most {widest}."
        )
    return Region(width, width, request.lat, request.lon, size_km / world.radius_km)


def frame_for(world: Dataset, request: Request) -> MapFrame:
    """The planet or the region that was asked for; with tiles, all of them together."""
    preset = request.conventions
    usual = 1025 if request.tiles else _REGION_WIDTH if request.size_km else default_width(world)
    width = request.width or preset.width or usual
    on_bounds = preset.on_bounds or bool(request.tiles)
    steps = (width - on_bounds) * (request.tiles or 1)
    if request.size_km:
        region = region_for(world, request, request.size_km, steps + on_bounds)
        return replace(region, on_bounds=on_bounds)
    if request.tiles:
        return Planet(steps + 1, 2 * steps + 1, on_bounds=True)
    return Planet(width if preset.square else steps // 2 + on_bounds, width, on_bounds=on_bounds)


def tiles_of(frame: MapFrame, request: Request) -> dict[str, MapFrame]:
    """Each tile by the end of its files' names, or else the whole frame."""
    if not request.tiles:
        return {"": frame}
    step = frame.steps[0] // request.tiles
    return {
        f"_x{column}_y{row}": frame.tile(row, column, step + 1)
        for row in range(request.tiles)
        for column in range(frame.steps[1] // step)
    }


def listed(tiles: Mapping[str, MapFrame], key: str, radius_km: float) -> list[dict[str, Any]]:
    """Each tile's name, and how far its north-west corner lies from that of the whole."""
    return [
        {
            key: name,
            "east_m": tile.shown[1][0] * tile.pixel_size_m(radius_km)[0],
            "south_m": tile.shown[0][0] * tile.pixel_size_m(radius_km)[1],
        }
        for name, tile in tiles.items()
    ]


def wants_detail(world: Dataset, request: Request) -> bool:
    """Whether an export that could have had the zoom's detail is a blur without it."""
    could = "detail" in FORMATS[request.format].options and not request.detail
    if not could or (request.shape == "globe" and "shape" in FORMATS[request.format].options):
        return False
    if request.format == "geojson" and not request.size_km:
        return False
    across = request.size_km / world.radius_km if request.size_km else 2 * np.pi
    usual = _REGION_WIDTH if request.size_km else default_width(world)
    pixel = across / (request.width or usual) / (request.tiles or 1)
    return is_closeup(world, pixel, regional=bool(request.size_km))
