from pathlib import Path
from typing import Annotated

import typer

from worldgen.cli.options import WorldFile
from worldgen.cli.progress import compile_notice, say
from worldgen.cli.slim import make_room, with_world


def command(
    world: WorldFile,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE.html", help="Default: beside the world file."),
    ] = None,
) -> None:
    """Write an interactive globe as one HTML file, which works offline."""
    make_room(world)
    from worldgen.render.viewer import write_viewer

    output = output or world.with_suffix(".html")
    say("Drawing every layer and month")
    with compile_notice():
        with_world(world, lambda loaded: write_viewer(loaded, output))
    say(f"Wrote {output}. Open it in a browser.")
