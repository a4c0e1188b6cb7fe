"""Refuse a bad export before any work, with no world at hand."""

from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from worldgen.core.errors import WorldgenError, unknown
from worldgen.core.files import PathLike, check_writable
from worldgen.export.formats import FEATURE_LAYERS, FORMATS, SHAPES
from worldgen.export.presets import PLAIN, PRESETS
from worldgen.export.request import Request, checked_options, flag


def check_export(format: str, options: Mapping[str, Any], path: PathLike | None = None) -> Request:
    """The request, ready to `write`. With no path it takes the format's usual name."""
    name = str(format).strip().lower()
    if name not in FORMATS:
        raise unknown("format", format, FORMATS)
    kind, given = FORMATS[name], checked_options(options)
    _check_applies(name, given)
    _check_together(name, given)
    if name == "geotiff":
        _check_field(given.get("field", "elevation"), given.get("month"))
    if "layer" in given:
        _check_layer(name, given["layer"], given.get("month"))
    if kind.needs and not find_spec(kind.needs):
        raise WorldgenError(
            f"The {name} format needs {kind.needs}. Install it with: pip install 'worldgen[gis]'"
        )
    suffixes = kind.suffixes
    if name == "heightmap" and "preset" in given:
        suffixes = PRESETS[given["preset"]].suffixes
    usual_suffix = suffixes[0] if suffixes else ""
    if path is None:
        return Request(name, Path(kind.stem + usual_suffix), **given)
    path = Path(path)
    _check_suffix(name, given, path, suffixes)
    if path.suffix.lower() == ".exr" and not find_spec("OpenEXR"):
        raise WorldgenError("An .exr needs OpenEXR. Install it with: pip install 'worldgen[exr]'")
    is_folder = not suffixes and path.suffix.lower() != ".png"
    check_writable(path / "file" if is_folder else path)
    return Request(
        name, path if is_folder or path.suffix else path.with_suffix(usual_suffix), **given
    )


def _check_applies(name: str, given: Mapping[str, Any]) -> None:
    takes, subject = ("width", *FORMATS[name].options), f"the {name} format"
    if "shape" in takes and set(given) <= set(takes):
        shape = given.get("shape", "globe")
        takes = tuple(option for option in takes if option in ("width", *SHAPES[shape]))
        subject = f"--shape {shape}"
    for option in given:
        if option not in takes:
            raise WorldgenError(
                f"{flag(option)} does not apply to {subject}, "
                f"which takes {', '.join(map(flag, takes))}."
            )


def _check_together(name: str, given: Mapping[str, Any]) -> None:
    is_raster = name in ("netcdf", "geotiff", "heightmap", "textures")
    if name == "geojson" and "detail" in given and "size_km" not in given:
        raise WorldgenError("GeoJSON has --detail only for a region. Give its side with --size-km.")
    takes_region = is_raster or name in ("geojson", "tiles")
    if takes_region and {"lat", "lon"} & set(given) and "size_km" not in given:
        raise WorldgenError("--lat and --lon place a region. Give its side too, with --size-km.")
    for other in ("layer", "month"):
        if "texture" in given and other in given:
            raise WorldgenError(f"--texture takes the place of a layer. Leave out {flag(other)}.")
    if (name == "stl" or given.get("shape") == "section") and {"width", "segments"} <= set(given):
        raise WorldgenError("This mesh has no map on it, so give either --width or --segments.")
    if {"width", "zooms"} <= set(given):
        raise WorldgenError("--width chooses the last zoom, so give either it or --zooms.")
    if "width" not in given:
        return
    width, preset = given["width"], PRESETS.get(given.get("preset", ""), PLAIN)
    if preset.widths and width not in preset.widths:
        raise WorldgenError(
            f"--width is {width}, which {given['preset']} does not take. "
            f"Choose from: {', '.join(map(str, preset.widths))}."
        )
    is_map = is_raster or (name in ("glb", "obj") and given.get("shape", "globe") == "globe")
    if is_map and width % 2 and not (preset.widths or {"size_km", "tiles"} & set(given)):
        raise WorldgenError(
            f"--width is {width}, but a map is twice as wide as it is tall. Choose an even width."
        )


def _check_field(field: str, month: int | None) -> None:
    """Only the world can refuse the name, which may be that of a user's own field."""
    from worldgen.core.fields import FIELDS

    if month and not (field in FIELDS and "month" in FIELDS[field].dims):
        raise _timeless(field)


def _check_layer(name: str, layer: str, month: int | None) -> None:
    if name == "geojson":
        if layer not in FEATURE_LAYERS:
            raise unknown("geojson layer", layer, FEATURE_LAYERS)
        return
    from worldgen.render.layers import has_months

    if month and not has_months(layer):
        raise _timeless(layer)


def _timeless(name: str) -> WorldgenError:
    return WorldgenError(f"{name} does not change with the month. Leave out --month.")


def _check_suffix(name: str, given: Mapping[str, Any], path: Path, wanted: tuple[str, ...]) -> None:
    suffix = path.suffix.lower()
    if wanted and suffix and suffix not in wanted:
        tool = f" for {given['preset']}" if "preset" in given else ""
        raise WorldgenError(
            f"The {name} format{tool} does not write {suffix} files. "
            f"End the name with {' or '.join(wanted)}."
        )
    is_cross = name == "cubemap" and suffix == ".png"
    is_image = suffix in (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".ktx", ".dds")
    if not wanted and not is_cross and is_image:
        cross = ", or a .png for a cross" if name == "cubemap" else ""
        raise WorldgenError(f"The {name} format writes several files. Give a folder's name{cross}.")
