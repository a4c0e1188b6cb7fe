"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

ConfigSource = Annotated[
    str | None,
    typer.Argument(
        metavar="[CONFIG]",
        help="A TOML file, a world file, or a preset: earthlike, pangaea, archipelago, "
        "ocean_world, desert, ice_age.",
        show_default=False,
    ),
]
WorldFile = Annotated[Path, typer.Argument(metavar="WORLD", help="A world.h5 file.")]
Resolution = Annotated[
    int | None, typer.Option(metavar="N", help="Cells along a cube face's edge (default 256).")
]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a config key. May be repeated."),
]
NoImages = Annotated[bool, typer.Option("--no-images", help="Skip map.png and globe.png.")]
