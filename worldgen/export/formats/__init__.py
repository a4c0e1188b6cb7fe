"""One module for each format, named after it, whose `export(world, request)` writes the files."""

from typing import NamedTuple

from worldgen.export.presets import PLAIN


class Format(NamedTuple):
    stem: str  # of its usual name
    suffixes: tuple[str, ...]  # empty for a folder
    options: tuple[str, ...]  # besides the width, which all take
    needs: str = ""  # a package of the `gis` extra


_WINDOW = ("lat", "lon", "size_km")
_COLOUR = ("layer", "texture", "month")
_SOLID = ("shape", "segments", "exaggeration")
_MESH = (*_SOLID, "tessellation", "sea_floor", *_WINDOW, "bearing")

FORMATS = {
    "netcdf": Format("world", (".nc", ".nc4", ".cdf", ".netcdf"), ()),
}
# The options of the mesh formats that apply to each shape.
SHAPES = {
    "globe": (*_SOLID, "tessellation", "sea_floor", *_COLOUR),
    "cap": (*_SOLID, *_WINDOW, "sea_floor", *_COLOUR),
    "section": (*_SOLID, *_WINDOW, "bearing"),
}
FEATURE_LAYERS = ("coasts", "lakes", "rivers", "plate_boundaries", "climate_zones")
