"""The studio's routes. They all lie under the run's token."""

import asyncio
from functools import partial
from pathlib import Path

from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from worldgen.core.errors import WorldgenError
from worldgen.serve.app import HOST_CHECK
from worldgen.serve.globe import globe_routes
from worldgen.serve.studio.document import Change, Picture
from worldgen.serve.studio.downloads import Downloads, Order
from worldgen.serve.studio.forms import forms
from worldgen.serve.studio.guard import MAX_UPLOAD_BYTES, Guard, body_of
from worldgen.serve.studio.journal import ENTRY
from worldgen.serve.studio.places import places_in
from worldgen.serve.studio.plan import plan_for
from worldgen.serve.studio.readings import reading_of
from worldgen.serve.studio.session import PREVIEW_RESOLUTION, Session
from worldgen.serve.studio.state import state_of
from worldgen.serve.studio.thumbnails import thumbnail
from worldgen.serve.workers import Workers

_PAGE = Path(__file__).with_name("page")
_LONG_POLL_S = 25


def make_app(session: Session, token: str) -> Starlette:
    folder, workers, downloads = session.folder, Workers(), Downloads(session)
    uploading = asyncio.Lock()

    async def state(request: Request) -> Response:
        """With `after`, it waits for a later revision than that."""
        await session.wait_for_news(request.query_params.get("after"), _LONG_POLL_S)
        return JSONResponse(state_of(session), headers={"Cache-Control": "no-store"})

    async def change(request: Request) -> Response:
        await session.apply(ENTRY.validate_json(await body_of(request)))
        return JSONResponse(state_of(session))

    async def draw_thumbnail(request: Request) -> Response:
        wanted = Change.model_validate_json(await body_of(request))
        plan = plan_for(session.draft.document.changed(wanted), folder)
        plan, as_globe = plan.coarse(folder, PREVIEW_RESOLUTION), wanted.base is not None
        draw = partial(thumbnail, session.builder, plan, as_globe)
        picture = await workers.answer(request, (plan, as_globe), draw)
        return Response(picture, media_type="image/png")

    async def upload(request: Request) -> Response:
        async with uploading:  # so that only one is in memory
            content = await body_of(request, MAX_UPLOAD_BYTES)
            name = request.query_params.get("name", "")
            return JSONResponse(await asyncio.to_thread(folder.keep, name, content))

    async def kept_picture(request: Request) -> Response:
        # An upload may be a web page, which must not run with the studio's rights.
        return FileResponse(folder.file(request.path_params["name"]), media_type="image/png")

    async def reading(request: Request) -> Response:
        picture = Picture.model_validate_json(body := await body_of(request))
        answer = await workers.answer(request, body, partial(reading_of, picture, folder))
        return Response(answer, media_type="application/json")

    async def places(request: Request) -> Response:
        file = folder.file(request.query_params.get("file"))
        return JSONResponse(await asyncio.to_thread(places_in, file))

    async def download_command(request: Request) -> Response:
        order = Order.model_validate_json(await body_of(request))
        return JSONResponse(order.command(session.draft))

    async def make_download(request: Request) -> Response:
        file, notices = await downloads.make(Order.model_validate_json(await body_of(request)))
        url = file.relative_to(folder.path).as_posix()
        return JSONResponse({"url": url, "bytes": file.stat().st_size, "notices": notices})

    async def cancel_download(_: Request) -> Response:
        downloads.cancel()
        return JSONResponse(None)

    post = partial(Route, methods=["POST"])
    routes = [
        *globe_routes(session.globe, workers),
        Route("/forms", lambda _: JSONResponse(forms(session.journal.first.base))),
        Route("/state", state),
        post("/change", change),
        post("/thumbnail", draw_thumbnail),
        post("/upload", upload),
        Route("/files/{name:path}", kept_picture),
        post("/reading", reading),
        Route("/places", places),
        post("/download/command", download_command),
        post("/download/make", make_download),
        post("/download/cancel", cancel_download),
        Mount("/downloads", StaticFiles(directory=folder.downloads)),
        Mount("/", StaticFiles(directory=_PAGE, html=True)),
    ]
    return Starlette(
        routes=[Mount(f"/{token}", routes=routes)],
        middleware=[HOST_CHECK, Middleware(Guard, token)],
        exception_handlers={WorldgenError: _refused, ValidationError: _refused},
    )


def _refused(_request: Request, error: Exception) -> Response:
    if not isinstance(error, ValidationError):
        return PlainTextResponse(str(error), 400)
    fault = error.errors()[0]
    subject = ".".join(str(part)[:40] for part in fault["loc"]) or "The request"
    return PlainTextResponse(f"{subject}: {fault['msg'].removeprefix('Value error, ')}", 400)
