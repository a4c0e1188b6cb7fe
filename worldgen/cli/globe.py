from pathlib import Path
from typing import Annotated

import typer

from worldgen.cli.options import WorldFile
from worldgen.core.files import atomic_write


def command(
    world: WorldFile,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE")],
    layer: str = "relief",
    lat: float = 20,
    lon: float = 0,
    size: int = 1024,
) -> None:
    """Draw a globe."""
    from worldgen.render import render_globe
    from worldgen.store import load

    with atomic_write(output) as partial:
        render_globe(load(world), layer, lat=lat, lon=lon, size=size).save(
            partial, compress_level=1
        )
