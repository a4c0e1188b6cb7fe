from pathlib import Path
from typing import Annotated

import typer

from worldgen.cli import pictures
from worldgen.cli.options import WorldFile, option_groups
from worldgen.core.layers import ANTIQUE


@option_groups
def command(
    world: WorldFile,
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A .png, .jpg, .webp or .tif picture; .svg or .pdf, with text and lines; .csv, "
            "for the map's names alone; or for an animation, .gif or .webp.",
        ),
    ],
    layer: Annotated[
        str | None,
        typer.Option(metavar="L", help=f"{ANTIQUE}, {pictures.LAYER_HELP} Default: relief."),
    ] = None,
    projection: Annotated[
        str | None,
        typer.Option(
            metavar="P",
            help="equirectangular, equal_earth, mollweide, robinson, mercator, orthographic, "
            "polar_stereographic, azimuthal_equidistant, cube, or a PROJ string. "
            "Default: equirectangular; with --size-km, azimuthal_equidistant.",
        ),
    ] = None,
    width: Annotated[
        int | None,
        typer.Option(metavar="W", help="In pixels, up to 16384. Default: 2048; animated, 1024."),
    ] = None,
    lat: Annotated[float | None, typer.Option(metavar="D", help="Latitude of the centre.")] = None,
    lon: Annotated[float | None, typer.Option(metavar="D", help="Longitude of the centre.")] = None,
    region: Annotated[
        str | None, typer.Option(metavar="W,S,E,N", help="Show only this window, in degrees.")
    ] = None,
    size_km: Annotated[
        float | None,
        typer.Option(metavar="KM", help="Show only a square of this side, round --lat and --lon."),
    ] = None,
    labels: Annotated[
        bool, typer.Option("--labels", help="Name the seas, lands, mountains and rivers.")
    ] = False,
    places: Annotated[
        Path | None,
        typer.Option(metavar="FILE.csv", help="Your own names and towns: name, lat and lon."),
    ] = None,
    scale_bar: Annotated[bool, typer.Option("--scale-bar", help="Add a scale bar.")] = False,
    towns: Annotated[
        bool, typer.Option("--towns", help="Add towns, roads and realms, and villages close up.")
    ] = False,
    hex_km: Annotated[
        float | None, typer.Option(metavar="KM", help="Add numbered hexes, this far across.")
    ] = None,
    miles: Annotated[bool, typer.Option("--miles", help="Give the scale bar in miles.")] = False,
    *,
    style: pictures.Style,
) -> None:
    """Draw a map, or an animation of one."""
    options = {
        "layer": pictures.choose_layer(layer, style.texture, "relief"),
        "projection": projection,
        "width": (1024 if style.animate else 2048) if width is None else width,
        "lat": lat,
        "lon": lon,
        "region": pictures.numbers(region, "--region", "-20,30,45,70"),
        "size_km": size_km,
        "labels": labels,
        "places": places,
        "scale_bar": scale_bar,
        "towns": towns,
        "hex_km": hex_km,
        "miles": miles,
    }
    pictures.write_picture("map", world, output, style, options)
