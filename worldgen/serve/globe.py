"""A world as the served globe asks for it, a part at a time. page/served.js is the other end."""

import json
from collections.abc import Awaitable, Callable, Sequence
from functools import lru_cache, partial
from math import ceil, log2
from secrets import token_hex
from threading import Lock

from PIL import Image
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from worldgen.compute.arrays import Points
from worldgen.core.errors import WorldgenError, unknown
from worldgen.core.layers import LAYERS
from worldgen.dataset import Dataset
from worldgen.gazetteer.places_file import Place
from worldgen.people.routes import route
from worldgen.people.society import people_of
from worldgen.render.layers import Layer, Look, layers_of
from worldgen.render.viewer.description import describe, legend
from worldgen.render.viewer.document import CODE_PATH, modules
from worldgen.render.viewer.fields import FLOWS, cells_at, packed_flow
from worldgen.render.viewer.names import features_of, packed_names, settlements
from worldgen.render.viewer.packing import Json, webp_bytes
from worldgen.render.viewer.pictures import globe_layer
from worldgen.render.viewer.quadtree import CubeTile, lit_pixels, tile_pixel
from worldgen.serve.requests import HEADERS, month_of, number, place_of
from worldgen.serve.workers import Workers
from worldgen.sphere.geometry import to_lat_lon
from worldgen.surface.base import Surface
from worldgen.surface.selection import is_closeup, surface_for
from worldgen.surface.waters import has_seas
from worldgen.surface.zoom.surface import FINEST_PIXEL_M

TILE_SIDE, HEIGHTS_SIDE = 256, 129  # the second as in page/terrain.js
_MARGIN = 2  # pixels, so that slopes and shores have their neighbours
_WEBP_QUALITY_AND_EFFORT = 90, 0
_SETTLEMENT_LEVELS = 2  # by which their tiles are coarser than pictures, as in page/scene.js
_PEOPLES_LAYERS = "political", "population", "resources"
_LAYERS_KEPT = 16  # a view to the horizon shows a dozen levels of one layer


class Globe:
    """Nothing is worked out until it is asked for, and all of it is freed with this object.

    Without `close_ups` it is a preview, which has no names and stops short of the zoom's ground.
    `places` add to the names or replace them, and may be changed while the globe is shown.
    """

    def __init__(
        self, world: Dataset, *, close_ups: bool = True, places: Sequence[Place] = ()
    ) -> None:
        self.id, self.world, self.places = token_hex(8), world, places
        finest = max(ceil(log2(1000 * world.radius_km * _pixel(0) / FINEST_PIXEL_M)), 0)
        close = next((k for k in range(finest + 1) if is_closeup(world, _pixel(k))), finest + 1)
        self._finest_level = finest if close_ups else max(close - 1, 0)
        self._close_level = close if close_ups else None
        self._surface = lru_cache(_LAYERS_KEPT)(partial(_surface, world))
        self._layers = lru_cache(_LAYERS_KEPT)(partial(_layer, world))
        self._making_layer = Lock()

    def about(self) -> Json:
        return describe(self.world, _layers_of(self.world), TILE_SIDE) | {
            "finestLevel": self._finest_level,
            "closeLevel": self._close_level,
            "hasNames": self._close_level is not None,
        }

    def legend(self, name: str, month: int | None) -> Json:
        return legend(self._layer(name, month, 0))

    def names(self) -> Json:
        return packed_names(features_of(self.world, self.places))

    def settlements(self, tile: CubeTile) -> list[Json]:
        self._check(tile)
        surface = self._surface(tile.level + _SETTLEMENT_LEVELS)
        return settlements(people_of(self.world, self.places), surface, tile)

    def route(self, start: Points, end: Points) -> Json:
        ends = (tuple(map(float, to_lat_lon(point))) for point in (start, end))
        return route(people_of(self.world, self.places), *ends)

    def flow(self, name: str) -> Json:
        if name not in FLOWS.values():
            raise unknown("flow", name, FLOWS.values())
        return packed_flow(self.world, name)

    def cells(self, point: Points, level: int) -> Json:
        self._check(CubeTile(level, 0))
        return cells_at(self._surface(level), point)

    def picture(self, name: str, month: int | None, tile: CubeTile) -> bytes:
        self._check(tile)
        layer, frame = self._layer(name, month, tile.level), tile.frame(TILE_SIDE)
        self._surface(tile.level).prepare(frame.grid(_MARGIN))
        drawn = frame.images(lambda block: {name: layer.srgb(lit_pixels(block))}, _MARGIN)
        return webp_bytes(Image.fromarray(drawn[name]), _WEBP_QUALITY_AND_EFFORT)

    def heights(self, tile: CubeTile) -> bytes:
        """Metres as float32, of whatever meets the air: ground, water or ice."""
        self._check(tile)
        patch = self._surface(tile.level).at(tile.frame(HEIGHTS_SIDE).grid())
        return patch.heights(ice="ice_thickness" in self.world, water=True).astype("<f4").tobytes()

    def _layer(self, name: str, month: int | None, level: int) -> Layer:
        if name not in (offered := [*_layers_of(self.world), "clouds"]):
            raise unknown("layer", name, offered)
        places = tuple(self.places) if name == "political" else ()
        with self._making_layer:  # or each of a view's first tiles would make its own
            return self._layers(name, month, level, places)

    def _check(self, tile: CubeTile) -> None:
        is_there = 0 <= tile.level <= self._finest_level and 0 <= tile.face < 6
        if not (is_there and all(0 <= index < 2**tile.level for index in (tile.y, tile.x))):
            raise WorldgenError(
                f"There is no such tile. Levels run from 0 to {self._finest_level}."
            )


def _pixel(level: int) -> float:
    return tile_pixel(level, TILE_SIDE)


def _surface(world: Dataset, level: int) -> Surface:
    return surface_for(world, _pixel(level))


def _layers_of(world: Dataset) -> list[str]:
    peoples = (name for name in _PEOPLES_LAYERS if LAYERS[name].needs in world and has_seas(world))
    return [*layers_of(world), *peoples]


def _layer(
    world: Dataset, name: str, month: int | None, level: int, places: tuple[Place, ...]
) -> Layer:
    look = Look(_pixel(level), reach=0, month=month, places=places)
    return globe_layer(_surface(world, level), name, look)


Answer = Callable[[Globe, Request], object]

_TILE = "{level}/{face}/{y}/{x}"
_JSON = "application/json"
# Each address below /globe/ID/, with its media type and its answer.
_PARTS: dict[str, tuple[str, Answer]] = {
    "about": (_JSON, lambda globe, _: globe.about()),
    "names": (_JSON, lambda globe, _: globe.names()),
    "cells": (_JSON, lambda globe, ask: globe.cells(place_of(ask, "at"), number(ask, "level"))),
    "route": (_JSON, lambda globe, ask: globe.route(place_of(ask, "from"), place_of(ask, "to"))),
    f"settlements/{_TILE}": (_JSON, lambda globe, ask: globe.settlements(_tile(ask))),
    "flows/{name}": (_JSON, lambda globe, ask: globe.flow(ask.path_params["name"])),
    "legends/{name}": (
        _JSON,
        lambda globe, ask: globe.legend(ask.path_params["name"], month_of(ask)),
    ),
    f"heights/{_TILE}": ("application/octet-stream", lambda globe, ask: globe.heights(_tile(ask))),
    f"pictures/{{name}}/{_TILE}": (
        "image/webp",
        lambda globe, ask: globe.picture(ask.path_params["name"], month_of(ask), _tile(ask)),
    ),
}


def globe_routes(find: Callable[[str], Globe | None], workers: Workers) -> list[Route]:
    """The page's modules, and the parts of any globe that `find` knows by its id."""

    async def module(request: Request) -> Response:
        if (source := modules().get(request.path_params["name"])) is None:
            raise HTTPException(404)
        return Response(source, headers=HEADERS, media_type="text/javascript")

    def endpoint(media_type: str, answer: Answer) -> Callable[[Request], Awaitable[Response]]:
        async def respond(request: Request) -> Response:
            # A page may outlive its server, and must not mix the next one's world into its own.
            if (globe := find(request.path_params["id"])) is None:
                raise HTTPException(409, "This world is no longer served. Reload the page.")

            def compute() -> bytes:
                try:
                    body = answer(globe, request)
                except WorldgenError as error:
                    raise HTTPException(404, str(error)) from None
                return body if isinstance(body, bytes) else json.dumps(body).encode()

            body = await workers.answer(request, (str(request.url), *globe.places), compute)
            return Response(body, headers=HEADERS, media_type=media_type)

        return respond

    parts = (Route(f"/globe/{{id}}/{path}", endpoint(*part)) for path, part in _PARTS.items())
    return [Route(CODE_PATH + "{name}", module), *parts]


def _tile(request: Request) -> CubeTile:
    return CubeTile(*(number(request, name) for name in CubeTile._fields))
