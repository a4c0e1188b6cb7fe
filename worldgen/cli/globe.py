from pathlib import Path
from typing import Annotated

import typer

from worldgen.cli import pictures
from worldgen.core.errors import WorldgenError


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
    month: pictures.Month = None,
    clouds: pictures.Clouds = False,
    no_hillshade: pictures.NoHillshade = False,
    texture: pictures.TextureFile = None,
    filter: pictures.Filter = "auto",
    graticule: pictures.Graticule = False,
    legend: pictures.Legend = False,
    title: pictures.Title = None,
    transparent: pictures.Transparent = False,
    animate: pictures.Animate = None,
    frames: pictures.Frames = None,
) -> None:
    """Draw a globe, or an animation of one."""
    if world is None and texture is None:
        raise WorldgenError("There is nothing to draw. Give a world.h5 file, or --texture.")
    usual = "relief" if animate and animate.lower() == "drift" else "satellite"
    options = {
        "layer": pictures.choose_layer(layer, texture, usual),
        "lat": lat,
        "lon": lon,
        "size": (512 if animate else 1024) if size is None else size,
        "sun": pictures.numbers(sun, "--sun", "23,-40"),
        "month": month,
        "clouds": clouds,
        "hillshade": not no_hillshade,
        "texture": texture,
        "filter": filter,
        "graticule": graticule,
        "legend": legend,
        "title": title,
        "transparent": transparent,
    }
    pictures.write_picture("globe", world, output, animate, frames, options)
