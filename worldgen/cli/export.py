from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from worldgen.cli.options import WorldFile, option_groups
from worldgen.cli.progress import long_work, say
from worldgen.cli.slim import with_world
from worldgen.export.checks import check_export
from worldgen.export.formats import FEATURE_LAYERS, FORMATS
from worldgen.export.presets import PRESETS
from worldgen.export.request import Request

if TYPE_CHECKING:
    from worldgen.dataset import Dataset

_CONTENT, _PLACE, _ENGINES, _MESHES = "What is shown", "Where", "Game engines", "Meshes"


def _option(panel: str, metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel=panel, show_default=False)


@dataclass(frozen=True)
class Options:
    width: Annotated[
        int | None,
        typer.Option(metavar="W", help="Pixels across a map, a tile, a face or a mesh's texture."),
    ] = None
    layer: Annotated[
        str | None,
        _option(
            _CONTENT,
            "L",
            "Any layer that `map` draws (default satellite). A cubemap also takes height, "
            "and tiles take terrarium. "
            f"For geojson, one of: {', '.join(FEATURE_LAYERS)} (default all).",
        ),
    ] = None
    texture: Annotated[
        Path | None, _option(_CONTENT, "FILE", "Your own equirectangular image, for the colours.")
    ] = None
    field: Annotated[
        str | None, _option(_CONTENT, "NAME", "The field in a geotiff (default elevation).")
    ] = None
    month: Annotated[int | None, _option(_CONTENT, "M", "From 1 to 12 (default all year).")] = None
    detail: Annotated[
        bool,
        typer.Option(
            "--detail",
            help="Work out valleys, shores and streams finer than the world's cells.",
            rich_help_panel=_CONTENT,
        ),
    ] = False
    ice: Annotated[
        bool,
        typer.Option(
            "--ice", help="Give ice sheets' surface, not their bed.", rich_help_panel=_CONTENT
        ),
    ] = False
    lat: Annotated[
        float | None, _option(_PLACE, "D", "Latitude of a region's, cap's or section's centre.")
    ] = None
    lon: Annotated[float | None, _option(_PLACE, "D", "Longitude of that centre.")] = None
    size_km: Annotated[
        float | None,
        _option(_PLACE, "KM", "A square region's side, a cap's diameter or a section's length."),
    ] = None
    bearing: Annotated[
        float | None,
        _option(_PLACE, "D", "A section's heading, clockwise from north (default 90)."),
    ] = None
    zooms: Annotated[
        str | None, _option(_PLACE, "A-B", "The zoom levels of tiles, such as 0-8.")
    ] = None
    preset: Annotated[
        str | None, _option(_ENGINES, "P", f"Sizes and conventions for: {', '.join(PRESETS)}.")
    ] = None
    tiles: Annotated[
        int | None,
        _option(_ENGINES, "N", "Cut a heightmap or textures into N rows of square tiles."),
    ] = None
    normal_green: Annotated[
        str | None, _option(_ENGINES, "WAY", "Where a normal map's green points: up or down.")
    ] = None
    exaggeration: Annotated[
        float | None,
        _option(_MESHES, "X", "Multiplies heights (default 20 for a planet, less for a part)."),
    ] = None
    shape: Annotated[str | None, _option(_MESHES, "S", "globe (default), cap or section.")] = None
    tessellation: Annotated[
        str | None, _option(_MESHES, "T", "Of a globe: cube (default), latlon or icosahedron.")
    ] = None
    segments: Annotated[
        int | None, _option(_MESHES, "N", "Edges round a globe, across a cap or along a section.")
    ] = None
    sea_floor: Annotated[
        bool,
        typer.Option("--sea-floor", help="Model the sea's floor.", rich_help_panel=_MESHES),
    ] = False


@option_groups
def command(
    world: WorldFile,
    format: Annotated[str, typer.Option(metavar="F", help=f"One of: {', '.join(FORMATS)}.")],
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="PATH",
            help="A file; for textures, cube faces and tiles, a folder.",
        ),
    ],
    options: Options,
) -> None:
    """Write a world for a game engine, a GIS, a 3D program or a printer."""
    request = check_export(format, vars(options), output)
    with_world(world, lambda loaded: _export(loaded, request))


def _export(loaded: "Dataset", request: Request) -> None:
    from worldgen.export.framing import wants_detail

    if request.format == "tiles":
        from worldgen.export.formats.tiles import TilePlan

        say(TilePlan(loaded, request).size())
    with long_work("Exporting"):
        first, *others = request.write(loaded)
    more = f"{len(others)} more files" if len(others) > 1 else "".join(map(str, others))
    say(f"Wrote {first}" + (f" and {more}" if more else ""))
    if wants_detail(loaded, request):
        say("These pixels are far finer than the world's cells. Add --detail to fill them in.")
