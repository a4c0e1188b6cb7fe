from pathlib import Path
from typing import Annotated

import typer

from worldgen.cli.options import WorldFile
from worldgen.core.errors import unknown


def command(
    world: WorldFile,
    format: Annotated[str, typer.Option(metavar="F")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="PATH")],
    width: Annotated[int, typer.Option(metavar="W")] = 720,
) -> None:
    """Write a world in another program's format."""
    from worldgen.export.netcdf import export_netcdf
    from worldgen.store import load

    if format != "netcdf":
        raise unknown("format", format, ["netcdf"])
    export_netcdf(load(world), output, width)
