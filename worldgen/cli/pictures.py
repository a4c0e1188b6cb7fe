"""What the commands that draw have in common."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from worldgen.cli.progress import long_work, say
from worldgen.cli.slim import make_room, with_world
from worldgen.core.errors import WorldgenError
from worldgen.core.files import check_readable
from worldgen.core.layers import LAYERS

if TYPE_CHECKING:
    from worldgen.dataset import Dataset

LAYER_HELP = f"{', '.join(LAYERS)}, or a field's name."

Output = Annotated[
    Path,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="A .png, .jpg, .webp or .tif file; for an animation, .gif or .webp.",
    ),
]


@dataclass(frozen=True)
class Style:
    """The options that maps and globes share."""

    month: Annotated[
        int | None, typer.Option(metavar="M", help="From 1 to 12. Default: the whole year.")
    ] = None
    clouds: Annotated[
        bool, typer.Option("--clouds", help="Add clouds that follow the climate.")
    ] = False
    no_hillshade: Annotated[
        bool, typer.Option("--no-hillshade", help="Leave the relief unlit.")
    ] = False
    texture: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Your own equirectangular image, in place of a layer."),
    ] = None
    filter: Annotated[
        str,
        typer.Option(
            metavar="F",
            help="auto, nearest, bilinear, bicubic, supersampled, trilinear or anisotropic.",
        ),
    ] = "auto"
    graticule: Annotated[
        bool, typer.Option("--graticule", help="Draw parallels and meridians.")
    ] = False
    legend: Annotated[bool, typer.Option("--legend", help="Add a legend below.")] = False
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="Add a title above.")] = None
    transparent: Annotated[
        bool, typer.Option("--transparent", help="Leave the background clear.")
    ] = False
    animate: Annotated[
        str | None, typer.Option(metavar="KIND", help="Make an animation: spin, seasons or drift.")
    ] = None
    frames: Annotated[
        int | None, typer.Option(metavar="N", help="Frames in a spin (default 90) or a drift (60).")
    ] = None


def numbers(text: str | None, flag: str, example: str) -> tuple[float, ...] | None:
    """Numbers with commas between them, as many as in the example."""
    if text is None:
        return None
    try:
        values = tuple(map(float, text.replace("\N{MINUS SIGN}", "-").split(",")))
    except ValueError:
        values = ()
    if len(values) != (count := example.count(",") + 1):
        raise WorldgenError(f"{flag} is {text!r}. Give {count} numbers, as in {flag}={example}.")
    return values


def choose_layer(layer: str | None, texture: Path | None, usual: str) -> str:
    if layer and texture:
        raise WorldgenError("--texture takes the place of a layer. Leave out --layer.")
    return layer or usual


def write_picture(
    kind: str,
    world_file: Path | None,
    output: Path,
    style: Style,
    options: dict[str, Any],
) -> None:
    """Draw a "map" or a "globe". The options are the rest of `render_map`'s or `render_globe`'s."""
    if world_file and options.get("size_km"):
        make_room(world_file)
    from worldgen.render import draw_globe, draw_map
    from worldgen.render.animations import animate
    from worldgen.render.cartography.view import choose_view
    from worldgen.render.documents import DOCUMENTS, write_document
    from worldgen.render.output.files import check_picture, save_picture

    options = options | vars(style)
    options["hillshade"] = not options.pop("no_hillshade")
    animation, frames = options.pop("animate"), options.pop("frames")
    if frames is not None and animation is None:
        raise WorldgenError("--frames is for an animation. Add --animate, or leave it out.")
    side = options["width" if kind == "map" else "size"]
    documents = DOCUMENTS if kind == "map" else ()
    if style.texture:
        check_readable(style.texture, "texture")
    check_picture(
        output, side, animated=animation is not None, transparent=style.transparent, also=documents
    )
    draw: Any = draw_map if kind == "map" else draw_globe

    def write(world: "Dataset | None") -> None:
        with long_work("Drawing"):
            if kind == "globe":
                options["lat"], options["lon"] = choose_view(world, options["lat"], options["lon"])
            if world and output.suffix.lower() in documents:
                write_document(world, output, **options)
            elif animation is None:
                save_picture(draw(world, **options), output)
            else:
                say("Drawing the frames")
                animate(draw, world, animation, frames, output, options)

    if world_file is None:
        write(None)
    else:
        with_world(world_file, write)
    say(f"Wrote {output}")
