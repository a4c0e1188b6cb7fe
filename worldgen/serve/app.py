"""The routes of `serve`. Each answer is computed from the world, and no address names a file."""

import json
from collections.abc import Callable
from functools import partial

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from worldgen.core.errors import WorldgenError
from worldgen.dataset import Dataset
from worldgen.render.pyramid import MapTile, Pyramid
from worldgen.render.viewer.document import served_page
from worldgen.serve.globe import Globe, globe_routes
from worldgen.serve.requests import HEADERS, month_of, number
from worldgen.serve.workers import Workers

# Without it any website could read a local server, by pointing its own name at this machine.
HOST_CHECK = Middleware(
    TrustedHostMiddleware, allowed_hosts=["localhost", "127.0.0.1"], www_redirect=False
)
# Pages that this machine serves. Not "null", for a page on disk: any site can send that too.
_ORIGINS = r"https?://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?"


def make_app(world: Dataset) -> Starlette:
    globe, pyramid, workers = Globe(world), Pyramid(world), Workers()

    async def respond(request: Request, media_type: str, make: Callable[[], bytes]) -> Response:
        body = await workers.answer(request, str(request.url), make)
        return Response(body, headers=HEADERS, media_type=media_type)

    async def page(_request: Request) -> Response:
        return HTMLResponse(served_page(f"World {world.seed}", globe.id), headers=HEADERS)

    async def tile(request: Request) -> Response:
        address = MapTile(*(number(request, name) for name in MapTile._fields))
        pyramid.check(address)
        draw = partial(pyramid.png, request.path_params["layer"], address, month_of(request))
        return await respond(request, "image/png", draw)

    async def tile_json(request: Request) -> Response:
        layer, month = request.path_params["layer"], month_of(request)
        url = f"{request.base_url}tiles/{layer}/{{z}}/{{x}}/{{y}}.png"
        url += f"?month={month}" if month else ""
        describe = partial(pyramid.tile_json, layer, month, url, (0, pyramid.finest_zoom))
        return await respond(request, "application/json", lambda: json.dumps(describe()).encode())

    return Starlette(
        routes=[
            Route("/", page),
            Route("/tiles/{layer}/{z}/{x}/{y}.png", tile),
            Route("/tiles/{layer}.json", tile_json),
            *globe_routes({globe.id: globe}.get, workers),
        ],
        middleware=[HOST_CHECK, Middleware(CORSMiddleware, allow_origin_regex=_ORIGINS)],
        exception_handlers={WorldgenError: _not_found},
    )


def _not_found(_request: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error), 404, HEADERS)
