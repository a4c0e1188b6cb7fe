from typing import Annotated

import typer

from worldgen.cli import pictures
from worldgen.cli.options import WorldFile, option_groups


@option_groups
def command(
    world: WorldFile,
    output: pictures.Output,
    layer: Annotated[
        str | None, typer.Option(metavar="L", help=f"{pictures.LAYER_HELP} Default: relief.")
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
    }
    pictures.write_picture("map", world, output, style, options)
