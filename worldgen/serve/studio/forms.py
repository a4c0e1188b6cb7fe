"""The page's controls, made from the config's schema and from the exports' declarations."""

from math import isfinite
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from worldgen.config.presets import PRESETS
from worldgen.config.schema import config_keys
from worldgen.config.text import bounds
from worldgen.core.layers import ANTIQUE, HEIGHT_LAYERS, LAYERS
from worldgen.core.limits import MAX_IMAGE_WIDTH
from worldgen.export.formats import FORMATS, OPTIONS, GeoJson, options_of
from worldgen.export.option import Option
from worldgen.export.request import FEATURE_LAYERS, PEOPLE_LAYERS
from worldgen.gazetteer.feature import SETTLEMENTS
from worldgen.raster.projections import PROJECTIONS
from worldgen.render.cartography.view import MIN_SIDE
from worldgen.render.viewer.packing import Json
from worldgen.serve.studio.document import KEYS, PICTURE_KEYS, STORED
from worldgen.terrain.drawn.paint import COLOURS
from worldgen.terrain.drawn.params import MEANINGS
from worldgen.terrain.drawn.params import PROJECTIONS as DRAWN_PROJECTIONS

Options = dict[str, tuple[Any, Option]]  # each one's type and declaration, by its name

MAP, WORLD = "map", "world"  # what can be downloaded besides the export formats

_LAYERS = *LAYERS, "rock", "soil"
# The flags of `worldgen map` that the page offers, and `file_type` for its output's suffix.
_MAP_OPTIONS: Options = {
    "layer": (str, Option("What the map shows.", choices=(ANTIQUE, *_LAYERS))),
    "title": (str, Option("Set above the map.", parse=str)),
    "labels": (bool, Option("Name the seas, lands, mountains and rivers.")),
    "towns": (bool, Option("Add towns, roads and realms.")),
    "scale_bar": (bool, Option("Add a scale bar.")),
    "miles": (bool, Option("Give the scale bar in miles.")),
    "hex_km": (float, Option("Add numbered hexes, this far across.")),
    "legend": (bool, Option("Add a legend below.")),
    "graticule": (bool, Option("Draw parallels and meridians.")),
    "clouds": (bool, Option("Add clouds that follow the climate.")),
    "width": (int, Option("In pixels (default 2048).", limits=(MIN_SIDE, MAX_IMAGE_WIDTH))),
    "file_type": (
        str,
        Option("SVG and PDF keep text as text.", choices=("png", "jpg", "webp", "svg", "pdf")),
    ),
    "projection": (str, Option("How the sphere is laid flat.", choices=PROJECTIONS)),
    **{name: OPTIONS[name] for name in ("month", "lat", "lon", "size_km")},
}


def download_options(kind: str) -> Options:
    """None of them names a file."""
    if kind in (MAP, WORLD):
        return _MAP_OPTIONS if kind == MAP else {}
    options = options_of(FORMATS[kind]).items()
    safe = {name: each for name, each in options if Path not in (each[0], *get_args(each[0]))}
    if "layer" in safe:  # its declaration is shared by formats that take different layers
        heights = (name for name, format in HEIGHT_LAYERS.items() if format == kind)
        layers = (
            FEATURE_LAYERS + PEOPLE_LAYERS if FORMATS[kind] is GeoJson else (*_LAYERS, *heights)
        )
        safe["layer"] = str, Option("What it shows.", choices=layers)
    return safe


def forms(first_base: str) -> Json:
    keys = {key: _key_control(config_keys()[key]) for key in KEYS}
    keys["sketch.projection"]["choices"] = list(DRAWN_PROJECTIONS)
    return {
        "presets": {name: _first_comment(path) for name, path in PRESETS.items()},
        "stored": STORED if first_base == STORED else None,
        "townKinds": SETTLEMENTS,
        "keys": keys,
        "paints": COLOURS,
        "meanings": MEANINGS,
        "pictureKeys": PICTURE_KEYS,
        "downloads": {
            kind: {name: _option_control(*each) for name, each in download_options(kind).items()}
            for kind in (MAP, *FORMATS, WORLD)
        },
    }


def _first_comment(preset: Path) -> str:
    return preset.read_text(encoding="utf-8").partition("\n")[0].removeprefix("#").strip()


def _key_control(info: FieldInfo) -> Json:
    low, high = (bound if isfinite(bound) else None for bound in bounds(info))
    choices = get_args(info.annotation) if get_origin(info.annotation) is Literal else ()
    control = {"help": info.description, "choices": choices, "low": low, "high": high}
    return control | {"type": _type_name(info.annotation), "usual": info.default}


def _option_control(kind: Any, option: Option) -> Json:
    low, high = option.limits
    control = {"help": option.help, "choices": list(option.choices), "low": low, "high": high}
    return control | {"type": "str" if option.parse else _type_name(kind)}


def _type_name(kind: Any) -> str:
    kinds = (kind, *get_args(kind))
    return next((each.__name__ for each in (bool, int, float) if each in kinds), "str")
