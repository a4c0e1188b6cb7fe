import os
import sys
from contextlib import suppress
from importlib.util import find_spec
from typing import Annotated

import typer

from worldgen.cli.options import WorldFile
from worldgen.cli.progress import compile_notice, say
from worldgen.core.errors import WorldgenError
from worldgen.core.limits import check_range


def command(
    world: WorldFile,
    port: Annotated[int, typer.Option(metavar="N", help="0 takes any that is free.")] = 8000,
) -> None:
    """Serve a globe that sharpens down to the valleys, and tiles for web maps and GIS."""
    check_range("--port", port, 0, 65535)
    if not all(map(find_spec, ("cachetools", "starlette", "uvicorn"))):
        raise WorldgenError("This needs an extra. Install it with: pip install 'worldgen[serve]'")

    import webbrowser

    from worldgen.serve import LOOPBACK, listen, make_server
    from worldgen.store import load

    server = make_server(load(world))
    with listen(port) as socket, compile_notice(), suppress(KeyboardInterrupt):
        address = f"http://{LOOPBACK}:{socket.getsockname()[1]}/"
        say(f"The globe is at {address}")
        say(f"Tiles are at {address}tiles/LAYER/{{z}}/{{x}}/{{y}}.png. Press Ctrl-C to stop.")
        if _has_desktop():
            webbrowser.open(address)
        server.run(sockets=[socket])


def _has_desktop() -> bool:
    """Without one, a text browser would take over the terminal."""
    has_screen = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)
    return sys.stderr.isatty() and bool(has_screen)
