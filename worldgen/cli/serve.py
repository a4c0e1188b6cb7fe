import os
import signal
import sys
from importlib.util import find_spec
from threading import Thread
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
        raise WorldgenError('This needs an extra. Install it with: pip install "worldgen[serve]"')

    import webbrowser

    from worldgen.serve import LOOPBACK, listen, make_server
    from worldgen.store import load

    server = make_server(load(world))
    with listen(port) as socket, compile_notice():
        # The server has nothing to save, so Ctrl-C waits for no tile. Off the main thread,
        # uvicorn leaves the signal to us.
        signal.signal(signal.SIGINT, lambda *_: os._exit(0))
        serving = Thread(target=server.run, args=([socket],), daemon=True)
        serving.start()
        address = f"http://{LOOPBACK}:{socket.getsockname()[1]}/"
        say(f"The globe is at {address}")
        say(f"Tiles are at {address}tiles/LAYER/{{z}}/{{x}}/{{y}}.png. Press Ctrl-C to stop.")
        if _has_desktop():
            webbrowser.open(address)
        while serving.is_alive():
            serving.join(0.1)  # on Windows no signal interrupts an endless wait
    raise WorldgenError("The server has stopped, for the reason above.")


def _has_desktop() -> bool:
    """Without one, a text browser would take over the terminal."""
    has_screen = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)
    return sys.stderr.isatty() and bool(has_screen)
