"""Arguments that several commands share."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any

import typer

ConfigSource = Annotated[
    str | None,
    typer.Argument(
        metavar="[CONFIG]",
        help="A TOML file, a world file, or a preset: earthlike, pangaea, archipelago, "
        "ocean_world, desert, ice_age, snowball, locked, moon, mars, venus, mercury, ice_moon, "
        "lava.",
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
Stages = Annotated[
    list[str] | None,
    typer.Option("--stage", metavar="MODULE:NAME", help="Add your own stage. May be repeated."),
]
Heightmap = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Your own map, in place of the terrain.")
]
Sketch = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="Your drawing of the planet, of a region, or of changes to a world."
    ),
]
NoImages = Annotated[bool, typer.Option("--no-images", help="Skip map.png and globe.png.")]


def option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Let a command take a dataclass as one argument. Typer sees each field as an option."""
    declared = signature(command)
    groups: dict[str, Any] = {
        name: parameter.annotation
        for name, parameter in declared.parameters.items()
        if is_dataclass(parameter.annotation)
    }

    @wraps(command)
    def grouped(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{field.name: given.pop(field.name) for field in fields(group)})
        command(**given)

    flat = [parameter for name, parameter in declared.parameters.items() if name not in groups]
    for group in groups.values():
        members = signature(group).parameters.values()
        flat += [member.replace(kind=Parameter.KEYWORD_ONLY) for member in members]
    grouped.__signature__ = declared.replace(parameters=flat)  # type: ignore[attr-defined]
    grouped.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return grouped
