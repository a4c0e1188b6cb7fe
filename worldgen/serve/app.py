"""The routes. Each answer is computed from the world, and no address names a file."""

import json
from collections.abc import Callable
from functools import partial
from secrets import token_hex
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from worldgen.core.errors import WorldgenError, unknown
from worldgen.core.fields.climate import MONTHS
from worldgen.dataset import Dataset
from worldgen.render.pyramid import MapTile, Pyramid
from worldgen.render.viewer.packing import webp_bytes
from worldgen.render.viewer.pictures import draw_pictures, widths_of
from worldgen.serve.globe import facts_at, served_page
from worldgen.serve.workers import Workers

_HOSTS = ["localhost", "127.0.0.1"]
# Pages that this machine serves. Not "null", for a page on disk: any site can send that too.
_ORIGINS = r"https?://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?"
# The next world to be served may have the same address.
_HEADERS = {"Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff"}


def make_app(world: Dataset) -> Starlette:
    pyramid, widths, workers = Pyramid(world), widths_of(world), Workers()
    session = token_hex(8)

    async def respond(request: Request, kind: str, make: Callable[[], bytes]) -> Response:
        # The globe names the server that it came from, which may since have given up its port.
        if request.query_params.get("session", session) != session:
            raise HTTPException(409, "Another world is served here now. Reload the page.")
        body = await workers.answer(request, str(request.url), make)
        return Response(body, headers=_HEADERS, media_type=kind)

    async def tile(request: Request) -> Response:
        address = MapTile(
            *(_number(int, name, request.path_params[name]) for name in MapTile._fields)
        )
        pyramid.check(address)
        draw = partial(pyramid.png, request.path_params["layer"], address, _month(request))
        return await respond(request, "image/png", draw)

    async def tile_json(request: Request) -> Response:
        layer, month = request.path_params["layer"], _month(request)
        url = f"{request.base_url}tiles/{layer}/{{z}}/{{x}}/{{y}}.png"
        url += f"?month={month}" if month else ""
        describe = partial(pyramid.tile_json, layer, month, url, (0, pyramid.finest_zoom))
        return await respond(request, "application/json", lambda: json.dumps(describe()).encode())

    async def globe(request: Request) -> Response:
        def page() -> bytes:
            tag = f'<meta name="session" content="{session}">'
            return served_page(world, pyramid).replace("<title>", f"{tag}<title>", 1).encode()

        return await respond(request, "text/html", page)

    async def picture(request: Request) -> Response:
        if (name := request.path_params["name"]) not in widths:
            raise unknown("picture", name, widths)
        draw = partial(draw_pictures, world, world.field, {name: widths[name]})
        return await respond(request, "image/webp", lambda: webp_bytes(draw()[name]))

    async def place(request: Request) -> Response:
        lat, lon, level = (
            _number(kind, name, request.query_params.get(name, ""))
            for kind, name in ((float, "lat"), (float, "lon"), (int, "level"))
        )
        if not (abs(lat) <= 90 and abs(lon) <= 360 and 0 <= level <= pyramid.last_zoom):
            raise HTTPException(400, "There is no such place or level.")
        facts = partial(facts_at, world, lat, lon, pyramid.pixel_m(level))
        return await respond(request, "application/json", lambda: json.dumps(facts()).encode())

    return Starlette(
        routes=[
            Route("/", globe),
            Route("/tiles/{layer}/{z}/{x}/{y}.png", tile),
            Route("/tiles/{layer}.json", tile_json),
            # These two belong to the page, and change with it.
            Route("/globe/pictures/{name}.webp", picture),
            Route("/globe/place", place),
        ],
        middleware=[
            # Or any web site could read this server, by pointing its own name at this machine.
            Middleware(TrustedHostMiddleware, allowed_hosts=_HOSTS, www_redirect=False),
            Middleware(CORSMiddleware, allow_origin_regex=_ORIGINS),
        ],
        exception_handlers={WorldgenError: _not_found},
    )


def _number(kind: type, name: str, text: str) -> Any:
    try:
        return kind(text)
    except ValueError:
        raise HTTPException(400, f"{name} is {text!r:.40}. Give a number.") from None


def _month(request: Request) -> int | None:
    if "month" not in request.query_params:
        return None
    month = _number(int, "month", request.query_params["month"])
    if not 1 <= month <= MONTHS:
        raise HTTPException(400, f"Choose a month from 1 to {MONTHS}.")
    return month


def _not_found(_request: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error), 404, _HEADERS)
