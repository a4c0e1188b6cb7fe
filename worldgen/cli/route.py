import json
from typing import Annotated

import typer

from worldgen.cli.options import WorldFile
from worldgen.cli.places import (
    AsJson,
    Miles,
    PlacesFile,
    distance,
    plain_position,
    with_miles,
    with_people,
)

CONTEXT_SETTINGS = {"ignore_unknown_options": True}  # or -33.9,18.4 would be taken for an option
_END = "A town's or a feature's name, or LAT,LON."


def command(
    world: WorldFile,
    start: Annotated[str, typer.Argument(metavar="FROM", help=_END, show_default=False)],
    end: Annotated[str, typer.Argument(metavar="TO", help=_END, show_default=False)],
    overland: Annotated[bool, typer.Option("--overland", help="Take no boat.")] = False,
    places: PlacesFile = None,
    miles: Miles = False,
    as_json: AsJson = False,
) -> None:
    """Find the quickest way between two places, with its length and its days."""
    from worldgen.people.routes import route

    found = with_people(world, places, lambda people: route(people, start, end, overland=overland))
    if as_json:
        typer.echo(json.dumps(with_miles(found) if miles else found, indent=2))
        return
    first, last = (found[key]["name"] or plain_position(found[key]) for key in ("from", "to"))
    typer.echo(
        f"{first} to {last}: {distance(found['length_km'], miles)} in {found['days']:,.1f} days"
    )
    for leg in found["legs"]:
        far, towns = distance(leg["length_km"], miles), ", ".join(leg["via"])
        typer.echo(f"  {leg['by']:<14}{far:>12}{leg['days']:7.1f} days  {towns}".rstrip())
