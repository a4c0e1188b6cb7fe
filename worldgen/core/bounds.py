"""The edges of a map, as users give them in a config."""

import re
from typing import Any, NamedTuple


class Bounds(NamedTuple):
    """The outer edges of a map's outer pixels, in degrees. East is above west."""

    west: float
    south: float
    east: float
    north: float


def tidy_bounds(given: Any) -> str | None:
    """Text or a list of numbers, kept as text, which any table or config can hold."""
    if given is None or (isinstance(given, str) and not given):
        return None
    text = ",".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
    return ",".join(f"{edge:.10g}" for edge in parse_bounds(text))


def parse_bounds(text: str) -> Bounds:
    words = re.split(r"[\s,;]+", text.replace("\N{MINUS SIGN}", "-").strip("[]() "))
    try:
        west, south, east, north = map(float, words)
    except ValueError:
        raise ValueError("give west,south,east,north in degrees, as in -180,-56,180,80") from None
    if east < west:  # across the date line
        east += 360
    if not (-90 <= south < north <= 90 and 0 < east - west <= 360 and abs(west) <= 360):
        raise ValueError(
            "give west,south,east,north in that order, with south below north and both within "
            "90 degrees, and at most 360 degrees from west to east"
        )
    return Bounds(west, south, east, north)
