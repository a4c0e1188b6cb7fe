from pathlib import Path
from typing import Annotated

import typer

from worldgen.cli.options import WorldFile
from worldgen.core.files import atomic_write


def command(
    world: WorldFile,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE")],
    layer: str = "relief",
    width: int = 2048,
) -> None:
    """Draw a map."""
    from worldgen.render import render_map
    from worldgen.store import load

    with atomic_write(output) as partial:
        render_map(load(world), layer, width=width).save(partial, compress_level=1)
