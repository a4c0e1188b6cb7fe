from dataclasses import make_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from worldgen.cli.options import WorldFile, option_groups
from worldgen.cli.progress import long_work, say
from worldgen.cli.slim import with_world
from worldgen.export.formats import FORMATS, OPTIONS, Tiles, check_export
from worldgen.export.option import flag
from worldgen.export.request import Request

if TYPE_CHECKING:
    from worldgen.dataset import Dataset


def _flag(name: str) -> tuple[str, Any, Any]:
    """An option as a field that Typer can read: its name, its type and its default."""
    kind, option = OPTIONS[name]
    shown: Any = {"help": option.help, "rich_help_panel": option.panel, "show_default": False}
    if kind is bool:
        return name, Annotated[bool, typer.Option(flag(name), **shown)], False
    typed = (str if option.parse else kind) | None
    return name, Annotated[typed, typer.Option(metavar=option.metavar, **shown)], None


Options: Any = make_dataclass("Options", map(_flag, OPTIONS), frozen=True)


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

    if isinstance(request, Tiles):
        from worldgen.export.formats.tiles import TilePlan

        say(TilePlan(loaded, request).size())
    with long_work("Exporting"):
        first, *others = request.write(loaded)
    more = f"{len(others)} more files" if len(others) > 1 else "".join(map(str, others))
    say(f"Wrote {first}" + (f" and {more}" if more else ""))
    if wants_detail(loaded, request):
        say("These pixels are far finer than the world's cells. Add --detail to fill them in.")
