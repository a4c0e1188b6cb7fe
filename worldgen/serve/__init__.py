"""A world over HTTP, for this machine alone: the globe, and tiles for any web map."""

import socket

import uvicorn
from starlette.types import ASGIApp

from worldgen.core.errors import WorldgenError
from worldgen.dataset import Dataset
from worldgen.serve.app import make_app

LOOPBACK = "127.0.0.1"


def listen(port: int) -> socket.socket:
    """Port 0 is any that is free. Requests wait here until a server runs on it."""
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        reason = (error.strerror or "").partition(" (")[0].lower()
        raise WorldgenError(
            f"Can't listen on port {port}: {reason}. Choose another with --port, or 0 for any."
        ) from None
    # asyncio turns off Nagle's algorithm only on a socket that names its protocol. With it, a
    # small body waits 40 ms for the client to acknowledge the headers.
    return socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP, listener.detach())


def make_server(world: Dataset) -> uvicorn.Server:
    return server_for(make_app(world))


def server_for(app: ASGIApp) -> uvicorn.Server:
    """Start it with `run(sockets=[listen(port)])`."""
    config = uvicorn.Config(app, log_level="error", lifespan="off", ws="none", proxy_headers=False)
    return uvicorn.Server(config)
