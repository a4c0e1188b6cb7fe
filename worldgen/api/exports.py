"""A world in other programs' formats."""

import re
from collections.abc import Callable
from inspect import Parameter, cleandoc, formatannotation, signature
from pathlib import Path
from typing import Any, TypeVar

from worldgen.api.validation import public
from worldgen.api.world import World
from worldgen.core.files import PathLike
from worldgen.core.statistics import warn_of_climate
from worldgen.export.formats import FORMATS, OPTIONS, check_export, options_of

Function = TypeVar("Function", bound=Callable[..., Any])


def _with_options(function: Function) -> Function:
    """Spell out `**options` in the signature and the docstring, from their one declaration."""
    declared, entries = signature(function), []
    parameters = [*declared.parameters.values()][:-1]
    for name, (kind, option) in OPTIONS.items():
        default = False if kind is bool else None
        parameters.append(Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=kind))
        spelled = re.sub(r"\w+\.| \| None", "", formatannotation(kind))
        takers = ", ".join(each for each in FORMATS if name in options_of(FORMATS[each]))
        entries.append(f"{name} : {spelled}, optional\n    {option.help} For {takers}.")
    vars(function)["__signature__"] = declared.replace(parameters=parameters)
    function.__doc__ = cleandoc(function.__doc__ or "").replace("**options", "\n".join(entries))
    return function


@_with_options
@public
def export_world(world: World, path: PathLike, format: str, **options: Any) -> list[Path]:
    """Write a world for another program.

    The options are the flags of `worldgen export`. One that the format does not use is an error.

    Parameters
    ----------
    world : World
        The world to export.
    path : str or Path
        The file to write, or the folder for a format that writes many.
    format : str
        netcdf, geotiff, geojson, hexes, heightmap, textures, cubemap, glb, obj, stl, profile or
        tiles.
    **options

    Returns
    -------
    list of Path
        The files that were written. Any description of them comes last.
    """
    request = check_export(format, options, path)
    warn_of_climate(world)
    return request.write(world)
