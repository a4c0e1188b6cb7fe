from functools import partial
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
        typer.Option("--output", "-o", metavar="FILE.pdf", help="Default: beside the world file."),
    ] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The world's name.")] = None,
    projection: Annotated[str, typer.Option(metavar="P", help="As for `map`.")] = "robinson",
    width: Annotated[
        int, typer.Option(metavar="W", help="Of each map, in pixels, from 400 to 6000.")
    ] = 2000,
    places: Annotated[Path | None, typer.Option(metavar="FILE.csv", help="As for `map`.")] = None,
    towns: Annotated[
        bool, typer.Option("--towns", help="Add maps of realms, population and resources.")
    ] = False,
) -> None:
    """Put the main layers and some climate charts in one PDF."""
    make_room(world)
    from worldgen.render.atlas import write_atlas

    output = output or world.with_suffix(".pdf")
    say("Drawing the pages")
    with compile_notice():
        write = partial(
            write_atlas, title=title, projection=projection, width=width, places=places, towns=towns
        )
        with_world(world, lambda loaded: write(loaded, output))
    say(f"Wrote {output}")
