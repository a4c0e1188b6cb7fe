"""An export's options, each checked on its own."""

import os
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from importlib import import_module
from numbers import Integral, Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

from worldgen.core.errors import MissingField, WorldgenError, unknown
from worldgen.core.files import check_readable
from worldgen.core.limits import MAX_IMAGE_WIDTH, check_range
from worldgen.core.text import tidy_name
from worldgen.export.formats import SHAPES
from worldgen.export.presets import PLAIN, PRESETS, Preset

if TYPE_CHECKING:
    from worldgen.compute.arrays import Array
    from worldgen.dataset import Dataset

MIN_WIDTH = 16
MIN_SEGMENTS, MAX_SEGMENTS = 8, 2048

_WHOLE_NUMBERS = {
    "width": (MIN_WIDTH, MAX_IMAGE_WIDTH),
    "month": (1, 12),
    "tiles": (1, 16),
    "segments": (MIN_SEGMENTS, MAX_SEGMENTS),
}
_NUMBERS = {
    "lat": (-90, 90),
    "lon": (-360, 360),
    "size_km": (1, 130_000),
    "bearing": (-360, 360),
    "exaggeration": (0, 1000),
}
_CHOICES: dict[str, Collection[str]] = {
    "preset": PRESETS,
    "normal_green": ("up", "down"),
    "shape": SHAPES,
    "tessellation": ("cube", "latlon", "icosahedron"),
}
_SWITCHES = ("sea_floor", "detail", "ice")
OPTIONS = (*_WHOLE_NUMBERS, *_NUMBERS, *_CHOICES, *_SWITCHES, "layer", "field", "texture", "zooms")


@dataclass(frozen=True)
class Request:
    """What to write and where. None leaves the choice to the format."""

    format: str
    path: Path
    width: int | None = None
    layer: str | None = None
    texture: Path | None = None
    field: str | None = None
    month: int | None = None
    lat: float = 0.0
    lon: float = 0.0
    size_km: float | None = None
    bearing: float = 90.0
    preset: str | None = None
    tiles: int | None = None
    normal_green: str | None = None
    exaggeration: float | None = None
    shape: str = "globe"
    tessellation: str = "cube"
    segments: int | None = None
    sea_floor: bool = False
    detail: bool = False
    zooms: tuple[int, int] | None = None  # the first and the last
    ice: bool = False

    @property
    def conventions(self) -> Preset:
        """Of the tool that `preset` names, or else our own."""
        return PRESETS[self.preset] if self.preset else PLAIN

    @property
    def green(self) -> str:
        """Which way the green of normal and flow maps points."""
        return self.normal_green or self.conventions.normal_green

    def elevation(self, world: "Dataset") -> "Array":
        """The cells' heights that are asked for."""
        from worldgen.surface.heights import ice_surface

        return ice_surface(world) if self.ice else world["elevation"]

    def write(self, world: "Dataset") -> list[Path]:
        if self.ice and "ice_thickness" not in world:
            raise MissingField("ice_thickness", " Leave out --ice.")
        return import_module(f"worldgen.export.formats.{self.format}").export(world, self)


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def checked_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that are set, each of its proper type and within its range."""
    for name in options:
        if name not in OPTIONS:
            raise unknown("export option", name, OPTIONS)
    return {
        name: _checked(name, value)
        for name, value in options.items()
        if value is not None and not (name in _SWITCHES and value is False)
    }


def _checked(name: str, value: Any) -> Any:
    if name in _SWITCHES:
        _require(name, value, bool, "true or false")
        return value
    if name == "texture":
        _require(name, value, (str, os.PathLike), "an image's path")
        return check_readable(value, "texture")
    if name == "zooms":
        return _zooms(value)
    if name in _WHOLE_NUMBERS:
        _require(name, value, Integral, "a whole number")
        check_range(flag(name), value, *_WHOLE_NUMBERS[name])
        return int(value)
    if name in _NUMBERS:
        _require(name, value, Real, "a number")
        check_range(flag(name), value, *_NUMBERS[name])
        return float(value)
    _require(name, value, str, "a name")
    value = tidy_name(value)
    if name in _CHOICES and value not in _CHOICES[name]:
        raise unknown(flag(name), value, _CHOICES[name])
    return value


def _zooms(value: Any) -> tuple[int, int]:
    text = "-".join(map(str, value)) if isinstance(value, tuple | list) else str(value)
    found = re.fullmatch(r"\s*(\d{1,2})(?:\s*(?:[-:\N{EN DASH}]|\.\.)\s*(\d{1,2}))?\s*", text)
    if not found or int(found[1]) > int(found[2] or found[1]):
        raise WorldgenError(f"--zooms is {value!r:.60}. Give one zoom, or a range such as 0-8.")
    return int(found[1]), int(found[2] or found[1])


def _require(name: str, value: Any, kind: Any, wanted: str) -> None:
    if not isinstance(value, kind) or (isinstance(value, bool) and kind is not bool):
        raise WorldgenError(f"{flag(name)} is {value!r:.60}. Give {wanted}.")
