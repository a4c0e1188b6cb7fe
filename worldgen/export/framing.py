"""The frame that an export's options ask for."""

from dataclasses import replace

import numpy as np

from worldgen.core.errors import WorldgenError
from worldgen.export.presets import PLAIN, PRESETS
from worldgen.export.request import Request
from worldgen.world import World
from worldgen.zoom.frames import MapFrame, Planet, Region

_WIDEST_DEFAULT = 8192


def default_width(world: World) -> int:
    """Two pixels to a cell, which is what it takes to keep a coast."""
    return min(8 * world.resolution, _WIDEST_DEFAULT)


def region_for(world: World, request: Request, size_km: float, width: int) -> Region:
    widest = int(np.pi * world.radius_km)
    if size_km > widest:
        raise WorldgenError(
            f"--size-km is {size_km:g}, more than half way round this planet. "
            f"Choose at most {widest}."
        )
    return Region(width, width, request.lat, request.lon, size_km / world.radius_km)


def frame_for(world: World, request: Request) -> MapFrame:
    """The planet or the region that was asked for; with tiles, all of them together."""
    preset = PRESETS.get(request.preset or "", PLAIN)
    usual = 1025 if request.tiles else 1024 if request.size_km else default_width(world)
    width = request.width or preset.width or usual
    on_bounds = preset.on_bounds or bool(request.tiles)
    steps = (width - on_bounds) * (request.tiles or 1)
    if request.size_km:
        region = region_for(world, request, request.size_km, steps + on_bounds)
        return replace(region, on_bounds=on_bounds)
    if request.tiles:
        return Planet(steps + 1, 2 * steps + 1, on_bounds=True)
    return Planet(width if preset.square else steps // 2 + on_bounds, width, on_bounds=on_bounds)
