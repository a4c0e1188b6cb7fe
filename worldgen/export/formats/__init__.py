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
_MESH = (*_SOLID, "tessellation", "sea_floor", *_WINDOW, "bearing", "detail", "ice")

FORMATS = {
    "netcdf": Format("world", (".nc", ".nc4", ".cdf", ".netcdf"), ()),
    "geotiff": Format(
        "world", (".tif", ".tiff"), ("field", "month", "detail", *_WINDOW), "rasterio"
    ),
    "geojson": Format("world", (".geojson", ".json"), ("layer", "detail", *_WINDOW), "shapely"),
    "heightmap": Format(
        "heightmap", PLAIN.suffixes, ("preset", "tiles", "detail", "ice", *_WINDOW)
    ),
    "textures": Format(
        "textures",
        (),
        ("preset", "tiles", "normal_green", "exaggeration", "detail", "ice", *_COLOUR, *_WINDOW),
    ),
    "cubemap": Format("cubemap", (), _COLOUR),
    "glb": Format("world", (".glb",), (*_MESH, *_COLOUR)),
    "obj": Format("world", (".obj",), (*_MESH, *_COLOUR)),
    "stl": Format("world", (".stl",), _MESH),
    "profile": Format("profile", (".png",), (*_WINDOW, "bearing", "exaggeration", "detail")),
    "tiles": Format("tiles", (), ("layer", "month", "zooms", *_WINDOW)),
}
# The options of the mesh formats that apply to each shape.
SHAPES = {
    "globe": (*_SOLID, "tessellation", "sea_floor", "ice", *_COLOUR),
    "cap": (*_SOLID, *_WINDOW, "sea_floor", "detail", "ice", *_COLOUR),
    "section": (*_SOLID, *_WINDOW, "bearing", "detail"),
}
FEATURE_LAYERS = ("coasts", "lakes", "rivers", "plate_boundaries", "climate_zones")
