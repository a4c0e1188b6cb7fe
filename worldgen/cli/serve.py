import os
import signal
import sys
from collections.abc import Callable
from importlib.util import find_spec
from threading import Thread
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from worldgen.cli.options import WorldFile
from worldgen.cli.progress import compile_notice, say
from worldgen.core.errors import WorldgenError
from worldgen.core.limits import check_range

if TYPE_CHECKING:
    import uvicorn


def command(
    world: WorldFile,
    port: Annotated[int, typer.Option(metavar="N", help="0 takes any that is free.")] = 8000,
) -> None:
    """Serve a globe that sharpens down to the valleys, and tiles for web maps and GIS."""
    check_can_serve(port)

    from worldgen.core.statistics import warn_of_climate
    from worldgen.serve import make_server
    from worldgen.store import load

    def greet(address: str) -> str:
        say(f"The globe is at {address}")
        say(f"Tiles are at {address}tiles/LAYER/{{z}}/{{x}}/{{y}}.png. Press Ctrl-C to stop.")
        return address

    loaded = load(world)
    warn_of_climate(loaded)
    run_server(make_server(loaded), port, greet)


def check_can_serve(port: int) -> None:
    check_range("--port", port, 0, 65535)
    if not all(map(find_spec, ("cachetools", "starlette", "uvicorn"))):
        raise WorldgenError('This needs an extra. Install it with: pip install "worldgen[serve]"')


def run_server(server: "uvicorn.Server", port: int, greet: Callable[[str], str]) -> NoReturn:
    """Serve until Ctrl-C. `greet` is given the server's address, and returns the page to open."""
    import webbrowser

    from worldgen.serve import LOOPBACK, listen

    with listen(port) as socket, compile_notice():
        # The server has nothing to save, so Ctrl-C waits for no tile. Off the main thread,
        # uvicorn leaves the signal to us.
        signal.signal(signal.SIGINT, lambda *_: os._exit(0))
        serving = Thread(target=server.run, args=([socket],), daemon=True)
        serving.start()
        page = greet(f"http://{LOOPBACK}:{socket.getsockname()[1]}/")
        if _has_desktop():
            webbrowser.open(page)
        while serving.is_alive():
            serving.join(0.1)  # on Windows no signal interrupts an endless wait
    raise WorldgenError("The server has stopped, for the reason above.")


def _has_desktop() -> bool:
    """Without one, a text browser would take over the terminal."""
    has_screen = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)
    return sys.stderr.isatty() and bool(has_screen)
