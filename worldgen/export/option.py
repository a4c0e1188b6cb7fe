"""One option of an export: how the command shows it, and which values it takes."""

import os
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from math import isfinite
from pathlib import Path
from typing import Annotated, Any, get_args

from worldgen.core.errors import WorldgenError, unknown
from worldgen.core.files import check_readable
from worldgen.core.text import tidy_name

_WANTED = {int: "a whole number", float: "a number", bool: "true or false", str: "a name"}


@dataclass(frozen=True, eq=False)
class Option:
    """It annotates a field of a request. The flag, the keyword and their help are made from it."""

    help: str
    metavar: str | None = None
    panel: str | None = None  # of the command's help
    limits: tuple[float, float] | tuple[None, None] = None, None
    choices: Collection[str] = ()
    parse: Callable[[Any], Any] | None = None  # for a value that is no single number or name

    def checked(self, name: str, kind: Any, value: Any) -> Any:
        """The value as its field holds it. pydantic is imported late, to keep `--help` quick."""
        from pydantic import Field, TypeAdapter, ValidationError

        if self.parse:
            return self.parse(value)
        kind, (low, high) = (*get_args(kind), kind)[0], self.limits
        plain = value.item() if getattr(value, "ndim", None) == 0 else value  # NumPy's scalars
        try:
            adapter: Any = TypeAdapter(Annotated[kind, Field(ge=low, le=high)])
            value = adapter.validate_python(plain, strict=True)
        except ValidationError as error:
            is_wrong_type = error.errors()[0]["type"].endswith("_type")
            cure = (
                f"Give {_WANTED[kind]}" if is_wrong_type else f"Choose a value from {low} to {high}"
            )
            raise WorldgenError(f"{flag(name)} is {plain!r:.60}. {cure}.") from None
        if kind is str:
            value = tidy_name(value)
        if self.choices and value not in self.choices:
            raise unknown(flag(name), value, self.choices)
        return value


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def parse_texture(value: Any) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise WorldgenError(f"--texture is {value!r:.60}. Give an image's path.")
    return check_readable(value, "texture")


def parse_places(value: Any) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise WorldgenError(f"--places is {value!r:.60}. Give a CSV file's path.")
    return check_readable(value, "places file")


def parse_zooms(value: Any) -> tuple[int, int]:
    text = "-".join(map(str, value)) if isinstance(value, tuple | list) else str(value)
    found = re.fullmatch(r"\s*(\d{1,2})(?:\s*(?:[-:\N{EN DASH}]|\.\.)\s*(\d{1,2}))?\s*", text)
    if not found or int(found[1]) > int(found[2] or found[1]):
        raise WorldgenError(f"--zooms is {value!r:.60}. Give one zoom, or a range such as 0-8.")
    return int(found[1]), int(found[2] or found[1])


def parse_height_range(value: Any) -> tuple[float, float]:
    parts = value.replace("\N{MINUS SIGN}", "-").split(",") if isinstance(value, str) else value
    with suppress(TypeError, ValueError):
        low, high = map(float, parts)
        if isfinite(high - low) and low < high:
            return low, high
    raise WorldgenError(
        f"--height-range is {value!r:.60}. Give the lowest and then the highest height in metres, "
        "as in --height-range=-200,3000."
    )


def parse_url(value: Any) -> str:
    if not (isinstance(value, str) and re.fullmatch(r"[a-zA-Z][\w+.-]*://[^\s{}?#]+", value)):
        raise WorldgenError(f"--url is {value!r:.60}. Give a whole address, with its https://.")
    return value.rstrip("/")
