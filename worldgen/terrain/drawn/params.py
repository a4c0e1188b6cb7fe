"""The config's `[sketch]` section."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from pydantic import field_validator

from worldgen.core.bounds import Bounds, parse_bounds, tidy_bounds
from worldgen.core.params import Params, param

# PROJ's name for each projection that a drawing may have.
PROJECTIONS = {
    "equirectangular": "eqc",
    "mercator": "merc",
    "mollweide": "moll",
    "hammer": "hammer",
    "robinson": "robin",
    "equal_earth": "eqearth",
    "natural_earth": "natearth",
    "winkel_tripel": "wintri",
}
MEANINGS = ("sea", "lake", "river", "lowland", "highland", "mountains", "desert", "forest", "ink")
WHOLE_PLANET = Bounds(-180, -90, 180, 90)

_SYNONYMS = {"land": "lowland", "ocean": "sea", "mountain": "mountains", "sand": "desert"}


class ReadingOptions(NamedTuple):
    """The keys that say how one picture is read. An entry of `edits` has its own, as a query."""

    bounds_deg: str | None = None
    projection: str | None = None
    colours: str | None = None

    @classmethod
    def split(cls, entry: str) -> tuple[str, Self]:
        """The file and the options in text such as "kingdom.png?bounds_deg=0,40,10,50"."""
        file, *query = re.split(rf"[?&]({'|'.join(cls._fields)})=", entry)
        given = dict(zip(query[::2], query[1::2], strict=True))
        return file, cls(*(_TIDY[key](given.get(key)) for key in cls._fields))

    def entry(self, file: str) -> str:
        query = "&".join(f"{key}={value}" for key, value in self._asdict().items() if value)
        return f"{file}?{query}" if query else file

    @property
    def bounds(self) -> Bounds:
        return parse_bounds(self.bounds_deg) if self.bounds_deg else WHOLE_PLANET

    @property
    def is_region(self) -> bool:
        """A map that goes all the way round is a planet's, even if it stops short of the poles."""
        return self.bounds.east - self.bounds.west < 360

    @property
    def meanings(self) -> dict[str, str]:
        """What the user says that some colours mean."""
        return dict(_pairs(self.colours or ""))


def _pairs(text: str) -> list[tuple[str, str]]:
    items = (re.split(r"\s*[=:]\s*", item.strip()) for item in re.split("[,;]", text.lower()))
    return [(item[0], "=".join(item[1:])) for item in items if item[0]]


def _tidy_colours(given: Any) -> str | None:
    from PIL import ImageColor

    if isinstance(given, Mapping):
        given = [f"{colour}={meaning}" for colour, meaning in given.items()]
    text = ",".join(map(str, given)) if isinstance(given, list | tuple) else str(given or "")
    tidied = []
    for colour, meaning in _pairs(text):
        colour = f"#{colour}" if re.fullmatch("[0-9a-f]{6}", colour) else colour
        meaning = _SYNONYMS.get(meaning, meaning)
        is_colour = colour in ImageColor.colormap or re.fullmatch("#([0-9a-f]{3}){1,2}", colour)
        if meaning not in MEANINGS or not is_colour:
            raise ValueError(
                f"write it as '#d8c49e=sea, white=lowland', with any of {', '.join(MEANINGS)}"
            )
        tidied.append(f"{colour}={meaning}")
    return ",".join(tidied) or None


def _tidy_projection(given: Any) -> str | None:
    name = re.sub(r"[\s-]+", "_", str(given or "").strip().lower())
    if name and name not in PROJECTIONS:
        raise ValueError(f"choose from {', '.join(PROJECTIONS)}")
    return name or None


_TIDY = {"bounds_deg": tidy_bounds, "projection": _tidy_projection, "colours": _tidy_colours}


class SketchParams(Params):
    """Your own drawing, in place of the drift, and changes painted over a world."""

    file: str | None = param(
        None,
        help="A picture of the planet. One of a region, or a partly transparent one given with "
        "a world, is added to edits.",
    )
    bounds_deg: str | None = param(
        None, help='The edges of a drawing of a region, as "west,south,east,north".'
    )
    projection: str | None = param(
        None, help=f"The drawing's projection: {', '.join(PROJECTIONS)}. Unset, it is the first."
    )
    colours: str | None = param(
        None,
        help="What colours mean, where the reading is wrong, as in '#d8c49e=sea, white=lowland'. "
        f"The meanings are {', '.join(MEANINGS)}.",
    )
    edits: tuple[str, ...] = param(
        (), help="Regions, and pictures that are transparent but for their changes, oldest first."
    )
    coast_freedom_km: float = param(
        200.0, ge=0, le=400, help="The furthest that a shore may stray from where it was drawn."
    )

    @property
    def options(self) -> ReadingOptions:
        return ReadingOptions(self.bounds_deg, self.projection, self.colours)

    @field_validator(*ReadingOptions._fields, mode="before")
    @classmethod
    def _tidy_option(cls, given: Any, info: Any) -> str | None:
        return (given and _TIDY[info.field_name](given)) or None

    @field_validator("edits", mode="before")
    @classmethod
    def _tidy_edits(cls, entries: Any) -> Any:
        if not isinstance(entries, list | tuple):
            return entries
        parts = (ReadingOptions.split(str(entry)) for entry in entries if entry)
        return tuple(options.entry(file) for file, options in parts)
