"""Square tiles in Web Mercator, addressed as web maps do: zoom, column and row from the north-west.

The mapping is the usual one on any planet, since it turns only on latitude and longitude.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil, log2, pi
from typing import Any, NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, Raster
from worldgen.compute.curves import smoothstep
from worldgen.core.errors import WorldgenError
from worldgen.dataset import Dataset
from worldgen.raster import frames
from worldgen.raster.frame import Block, Frame, Images
from worldgen.raster.pixels import UPPER_LEFT, Pixels
from worldgen.render.layers import Layer, Look, make_layer
from worldgen.render.output.png import png_bytes
from worldgen.sphere.geometry import from_lat_lon
from worldgen.surface.selection import surface_for
from worldgen.surface.zoom.surface import FINEST_PIXEL_M
from worldgen.surface.zoomed import ZoomSurface

SIDE = frames.WEB_TILE_SIDE
TERRARIUM = "terrarium"
LAT_LIMIT = float(np.degrees(np.arctan(np.sinh(pi))))
WHOLE_MAP = (-180.0, -LAT_LIMIT, 180.0, LAT_LIMIT)

_MARGIN = 2  # pixels, so that slopes and shores have their neighbours
_STRIP = 128  # rows for one thread
_OVERZOOM = 3  # levels that only interpolate, for clients that can't enlarge the last real one
# The ground depends on the size of the pixel, so neighbours must share one. But Mercator's pixels
# shrink towards the poles. Past each of these latitudes, a zoom draws at the next finer level.
_BAND_EDGES_DEG = (45.0, 69.0, 80.0)
_BLEND_PIXELS = 32  # across a band's edge
_FIRST_BANDED_ZOOM = 4
_LAYERS_KEPT = 8


class MapTile(NamedTuple):
    z: int
    x: int
    y: int


class Pyramid:
    """A world's tiles. Each depends only on its address, and any thread may ask for one."""

    def __init__(self, world: Dataset) -> None:
        self._world = world
        self._layer = lru_cache(_LAYERS_KEPT)(self._new_layer)
        self.finest_zoom = ceil(log2(self.pixel_m(0) / FINEST_PIXEL_M))
        self.last_zoom = self.finest_zoom + _OVERZOOM

    def pixel_m(self, level: int) -> float:
        return 1000 * self._world.radius_km * pixel_at(level)

    def check(self, tile: MapTile) -> None:
        if not 0 <= tile.z <= self.last_zoom:
            raise WorldgenError(f"The zoom is {tile.z}. Choose one from 0 to {self.last_zoom}.")
        if not (0 <= tile.x < 2**tile.z and 0 <= tile.y < 2**tile.z):
            raise WorldgenError(f"At zoom {tile.z}, x and y run from 0 to {2**tile.z - 1}.")

    def title(self, layer: str, month: int | None = None) -> str:
        """This refuses a layer that the world lacks, or a month that the layer does."""
        if layer != TERRARIUM:
            return self._layer(layer, month, 0).title
        if month is not None:
            raise WorldgenError("Heights have no months. Leave the month out.")
        return "Heights"

    def png(self, layer: str, tile: MapTile, month: int | None = None) -> bytes:
        self.check(tile)
        frame = frames.web_map(tile.z).tile(tile.y * SIDE, tile.x * SIDE, SIDE, SIDE)
        levels = _levels(tile)
        total: Any = 0
        for level in range(int(levels.min()), ceil(levels.max()) + 1):
            share = np.maximum(1 - abs(levels - level), 0)[:, None, None]
            total = total + share * self._drawn(layer, month, level, frame)
        return png_bytes(_terrarium(total) if layer == TERRARIUM else total.round().astype("u1"))

    def tile_json(
        self,
        layer: str,
        month: int | None,
        url: str,
        zooms: tuple[int, int],
        bounds: Sequence[float] = WHOLE_MAP,
    ) -> dict[str, Any]:
        """TileJSON 3.0. `url` has {z}, {x} and {y} in it. MapLibre reads the last two keys."""
        return {
            "tilejson": "3.0.0",
            "name": f"World {self._world.seed}: {self.title(layer, month)}",
            "tiles": [url],
            "scheme": "xyz",
            "minzoom": zooms[0],
            "maxzoom": zooms[1],
            "bounds": list(bounds),
            "tileSize": SIDE,
            **({"encoding": TERRARIUM} if layer == TERRARIUM else {}),
        }

    def _drawn(self, name: str, month: int | None, level: int, frame: Frame) -> Raster:
        """`(rows, columns, channels)`: heights in metres, or sRGB bytes."""
        if name == TERRARIUM:
            self.title(name, month)
            patch = ZoomSurface(self._world, pixel_at(level)).at(frame.grid())
            return patch.heights(ice=False, water=False)[..., None]
        layer = self._layer(name, month, level)
        surface_for(self._world, pixel_at(level)).prepare(frame.grid(_MARGIN))

        def paint(block: Block) -> Images:
            return {name: layer.srgb(Pixels(block.points, UPPER_LEFT))}

        return frame.images(paint, _MARGIN, (_STRIP, SIDE))[name]

    def _new_layer(self, name: str, month: int | None, level: int) -> Layer:
        # Long streamlines are laid out for the whole planet, which only coarse levels afford.
        pixel, reach = pixel_at(level), pi if level < _FIRST_BANDED_ZOOM else 0
        return make_layer(
            surface_for(self._world, pixel), name, Look(pixel, reach=reach, month=month)
        )


def pixel_at(level: int) -> float:
    """In radians, at the equator."""
    return frames.web_map(level).pixel


def map_place(lat: float, lon: float) -> tuple[float, float]:
    """Shares of the way across the map and down it. Longitudes may pass 180 degrees."""
    return lon / 360 + 0.5, float(frames.web_map(0).places(from_lat_lon(lat, 0)).imag) / SIDE


def _levels(tile: MapTile) -> Array:
    """The level of detail for each row of pixels, which is fractional at a band's edge."""
    levels, height = np.full(SIDE, float(tile.z)), SIDE * 2**tile.z
    from_equator = abs(tile.y * SIDE + np.arange(SIDE) + 0.5 - height / 2)
    for lat in _BAND_EDGES_DEG if tile.z >= _FIRST_BANDED_ZOOM else ():
        # In the middle of a row of tiles, so that only that row is drawn twice.
        edge = (height * (0.5 - map_place(lat, 0)[1]) // SIDE + 0.5) * SIDE
        levels += smoothstep(from_equator, edge - _BLEND_PIXELS / 2, edge + _BLEND_PIXELS / 2)
    return levels


def _terrarium(metres: Array) -> Array:
    """metres = red * 256 + green + blue / 256 - 32768, in eighths of a metre, which pack better.

    Rounding up keeps the shore where it is.
    """
    steps = np.clip(np.ceil(metres * 8) * 32 + (32768 << 8), 0, 2**24 - 1).astype(np.uint32)
    return (steps >> np.array([16, 8, 0], np.uint32)).astype(np.uint8)
