from pathlib import Path
from typing import Annotated

import typer

from worldgen.cli.progress import say
from worldgen.cli.serve import check_can_serve, run_server


def command(
    world: Annotated[
        str | None,
        typer.Argument(
            metavar="[WORLD]",
            help="A world.h5 file, which is left as it is; a preset; or a studio's folder.",
            show_default=False,
        ),
    ] = None,
    port: Annotated[int, typer.Option(metavar="N", help="0 takes any that is free.")] = 0,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="DIR",
            help="Where the work is saved: a new folder, or one to resume. Default: in outputs/.",
        ),
    ] = None,
) -> None:
    """Make a planet by hand, in the browser: roll it, paint it, name it and export it."""
    check_can_serve(port)

    from worldgen.serve import server_for
    from worldgen.serve.studio import open_studio

    def greet(address: str) -> str:
        page = f"{address}{studio.token}/"
        say(f"The studio is at {page}")
        kept = "Resuming the work in" if studio.is_resumed else "Every change is saved in"
        say(f"{kept} {studio.folder}. Press Ctrl-C to stop.")
        return page

    with open_studio(world, output) as studio:
        run_server(server_for(studio.app), port, greet)
