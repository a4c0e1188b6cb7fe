from typing import Annotated

import typer

from worldgen.cli import pictures
from worldgen.cli.options import WorldFile


def command(
    world: WorldFile,
    output: pictures.Output,
    layer: Annotated[
        str | None, typer.Option(metavar="L", help=f"{pictures.LAYER_HELP} Default: relief.")
    ] = None,
    projection: Annotated[
        str,
        typer.Option(
            metavar="P",
            help="equirectangular, equal_earth, mollweide, robinson, mercator, orthographic, "
            "polar_stereographic, cube, or a PROJ string.",
        ),
    ] = "equirectangular",
    width: Annotated[
        int | None,
        typer.Option(metavar="W", help="In pixels, up to 16384. Default: 2048; animated, 1024."),
    ] = None,
    lat: Annotated[float | None, typer.Option(metavar="D", help="Latitude of the centre.")] = None,
    lon: Annotated[float | None, typer.Option(metavar="D", help="Longitude of the centre.")] = None,
    region: Annotated[
        str | None, typer.Option(metavar="W,S,E,N", help="Show only this window, in degrees.")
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
    """Draw a map, or an animation of one."""
    options = {
        "layer": pictures.choose_layer(layer, texture, "relief"),
        "projection": projection,
        "width": (1024 if animate else 2048) if width is None else width,
        "lat": lat,
        "lon": lon,
        "region": pictures.numbers(region, "--region", "-20,30,45,70"),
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
    pictures.write_picture("map", world, output, animate, frames, options)
