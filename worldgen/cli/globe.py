from pathlib import Path
from typing import Annotated

import typer

from worldgen.cli import pictures
from worldgen.cli.options import option_groups
from worldgen.core.errors import WorldgenError


@option_groups
def command(
    output: pictures.Output,
    world: Annotated[
        Path | None, typer.Argument(metavar="WORLD", help="A world.h5 file; --texture needs none.")
    ] = None,
    layer: Annotated[
        str | None, typer.Option(metavar="L", help=f"{pictures.LAYER_HELP} Default: satellite.")
    ] = None,
    lat: Annotated[
        float | None, typer.Option(metavar="D", help="Latitude below the viewer.")
    ] = None,
    lon: Annotated[
        float | None,
        typer.Option(metavar="D", help="Longitude. Without both, the side with most land."),
    ] = None,
    size: Annotated[
        int | None,
        typer.Option(metavar="PX", help="In pixels, up to 16384. Default: 1024; animated, 512."),
    ] = None,
    sun: Annotated[
        str | None,
        typer.Option(metavar="LAT,LON", help="Where the sun is overhead. Default: upper left."),
    ] = None,
    *,
    style: pictures.Style,
) -> None:
    """Draw a globe, or an animation of one."""
    if world is None and style.texture is None:
        raise WorldgenError("There is nothing to draw. Give a world.h5 file, or --texture.")
    usual = "relief" if style.animate and style.animate.lower() == "drift" else "satellite"
    options = {
        "layer": pictures.choose_layer(layer, style.texture, usual),
        "lat": lat,
        "lon": lon,
        "size": (512 if style.animate else 1024) if size is None else size,
        "sun": pictures.numbers(sun, "--sun", "23,-40"),
    }
    pictures.write_picture("globe", world, output, style, options)
