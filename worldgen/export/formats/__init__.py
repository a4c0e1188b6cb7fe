"""The formats and their options. Each has a module of its name, with `export(world, request)`.

They are declared here, because the command's help must not wait for those modules' imports.
"""

from collections.abc import Collection, Mapping
from dataclasses import fields, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, get_args

from worldgen.core.errors import WorldgenError, unknown
from worldgen.core.files import PathLike, check_writable
from worldgen.export.option import Option, flag, parse_url, parse_zooms
from worldgen.export.presets import PLAIN
from worldgen.export.request import (
    CONTENT,
    ENGINES,
    FEATURE_LAYERS,
    MESHES,
    PEOPLE_LAYERS,
    PLACE,
    Coloured,
    Detailed,
    Drawn,
    Exaggerated,
    ForEngine,
    Heights,
    Layered,
    Monthly,
    Peopled,
    PlanetOrRegion,
    Request,
    Section,
    options,
)

MIN_SEGMENTS, MAX_SEGMENTS = 8, 2048

# The options of the mesh formats that each shape does not take.
_NOT_FOR_SHAPE = {
    "globe": ("lat", "lon", "size_km", "bearing", "detail"),
    "cap": ("tessellation", "bearing"),
    "section": ("tessellation", "sea_floor", "ice", "layer", "texture", "month"),
}


@options
class NetCdf(Request):
    suffixes = ".nc", ".nc4", ".cdf", ".netcdf"

    @property
    def is_whole_map(self) -> bool:
        return True


@options
class GeoTiff(PlanetOrRegion, Detailed, Monthly):
    suffixes, needs = (".tif", ".tiff"), "rasterio"

    field: Annotated[
        str, Option("The field in a geotiff (default elevation).", "NAME", CONTENT)
    ] = "elevation"

    def check(self, given: Collection[str]) -> None:
        """Only the world can refuse the field's name, which may be that of a user's own."""
        super().check(given)
        if self.month:
            from worldgen.core.fields import FIELDS

            if not (self.field in FIELDS and "month" in FIELDS[self.field].dims):
                self.refuse_month(self.field)


@options
class GeoJson(PlanetOrRegion, Detailed, Layered, Peopled):
    suffixes, needs = (".geojson", ".json"), "shapely"

    @property
    def is_whole_map(self) -> bool:
        return False

    def check(self, given: Collection[str]) -> None:
        if self.detail and not self.size_km:
            raise WorldgenError(
                "GeoJSON has --detail only for a region. Give its side with --size-km."
            )
        if self.layer and self.layer not in (layers := FEATURE_LAYERS + PEOPLE_LAYERS):
            raise unknown("geojson layer", self.layer, layers)
        if self.places and self.layer not in ("towns", "roads", "realms"):
            raise WorldgenError(
                "--places changes towns, roads and realms. Choose one with --layer."
            )
        super().check(given)


@options
class Hexes(PlanetOrRegion, Peopled):
    stem, suffixes = "hexes", (".geojson", ".json", ".csv")

    hex_km: Annotated[
        float | None,
        Option(
            "From one hex's centre to the next (default: 40 fit across).",
            "KM",
            CONTENT,
            (0.5, 10_000),
        ),
    ] = None

    def check(self, given: Collection[str]) -> None:
        if self.hex_km and self.width:
            raise WorldgenError("--width counts the hexes across, so give either it or --hex-km.")
        super().check(given)


@options
class Heightmap(ForEngine):
    stem, suffixes = "heightmap", PLAIN.suffixes

    @property
    def allowed_suffixes(self) -> tuple[str, ...]:
        return self.conventions.suffixes

    def destination(self, path: Path) -> Path:
        path = super().destination(path)
        if path.suffix.lower() == ".exr" and not find_spec("OpenEXR"):
            raise WorldgenError(
                'An .exr needs OpenEXR. Install it with: pip install "worldgen[exr]"'
            )
        return path


@options
class Textures(ForEngine, Coloured, Exaggerated):
    stem = "textures"

    normal_green: Annotated[
        str | None,
        Option(
            "Where a normal map's green points: up or down.", "WAY", ENGINES, choices=("up", "down")
        ),
    ] = None


@options
class CubeMap(Coloured):
    stem = "cubemap"

    def destination(self, path: Path) -> Path:
        """A folder of faces, or one picture of a cross."""
        return check_writable(path) if path.suffix.lower() == ".png" else super().destination(path)


@options
class Solid3D(Heights, Section):
    shape: Annotated[
        str, Option("globe (default), cap or section.", "S", MESHES, choices=_NOT_FOR_SHAPE)
    ] = "globe"
    tessellation: Annotated[
        str,
        Option(
            "Of a globe: cube (default), latlon or icosahedron.",
            "T",
            MESHES,
            choices=("cube", "latlon", "icosahedron"),
        ),
    ] = "cube"
    segments: Annotated[
        int | None,
        Option(
            "Edges round a globe, across a cap or along a section.",
            "N",
            MESHES,
            (MIN_SEGMENTS, MAX_SEGMENTS),
        ),
    ] = None
    sea_floor: Annotated[bool, Option("Model the sea's floor.", panel=MESHES)] = False

    def check(self, given: Collection[str]) -> None:
        takes = [name for name in options_of(type(self)) if name not in _NOT_FOR_SHAPE[self.shape]]
        _check_applies(given, takes, f"--shape {self.shape}")
        has_map = isinstance(self, Coloured) and self.shape != "section"
        if self.width and self.segments and not has_map:
            raise WorldgenError("This mesh has no map on it, so give either --width or --segments.")
        super().check(given)


@options
class Model3D(Solid3D, Coloured):
    @property
    def is_whole_map(self) -> bool:
        return self.shape == "globe"


@options
class Glb(Model3D):
    suffixes = (".glb",)


@options
class Obj(Model3D):
    suffixes = (".obj",)


@options
class Stl(Solid3D):
    suffixes = (".stl",)


@options
class Profile(Section):
    stem, suffixes = "profile", (".png",)


@options
class Tiles(PlanetOrRegion, Drawn):
    stem = "tiles"

    zooms: Annotated[
        tuple[int, int] | None,
        Option("The zoom levels of tiles, such as 0-8.", "A-B", PLACE, parse=parse_zooms),
    ] = None
    url: Annotated[
        str,
        Option(
            "Where the tiles' folder will be hosted (default http://localhost:8000).",
            "URL",
            PLACE,
            parse=parse_url,
        ),
    ] = "http://localhost:8000"

    @property
    def is_whole_map(self) -> bool:
        return False

    def check(self, given: Collection[str]) -> None:
        if self.width and self.zooms:
            raise WorldgenError("--width chooses the last zoom, so give either it or --zooms.")
        super().check(given)


FORMATS: dict[str, type[Request]] = {
    kind.__name__.lower(): kind
    for kind in (
        NetCdf,
        GeoTiff,
        GeoJson,
        Hexes,
        Heightmap,
        Textures,
        CubeMap,
        Glb,
        Obj,
        Stl,
        Profile,
        Tiles,
    )
}


def options_of(kind: type[Request]) -> dict[str, tuple[Any, Option]]:
    """Each one's type and declaration, by its name."""
    return {each.name: get_args(each.type) for each in fields(kind) if each.name != "path"}


OPTIONS = {name: each for kind in FORMATS.values() for name, each in options_of(kind).items()}


def check_export(format: str, values: Mapping[str, Any], path: PathLike | None = None) -> Request:
    """The request, ready to `write`. With no path it takes the format's usual name."""
    if (kind := FORMATS.get(str(format).strip().lower())) is None:
        raise unknown("format", format, FORMATS)
    given = {}
    for name, value in values.items():
        if name not in OPTIONS:
            raise unknown("export option", name, OPTIONS)
        value_type, option = OPTIONS[name]
        if value is not None and not (value_type is bool and value is False):
            given[name] = option.checked(name, value_type, value)
    _check_applies(given, options_of(kind), f"the {kind.__name__.lower()} format")
    request = kind(**given)
    request.check(given)
    usual = Path(kind.stem + "".join(request.allowed_suffixes[:1]))
    return replace(request, path=usual if path is None else request.destination(Path(path)))


def _check_applies(given: Collection[str], takes: Collection[str], subject: str) -> None:
    for name in given:
        if name not in takes:
            raise WorldgenError(
                f"{flag(name)} does not apply to {subject}, "
                f"which takes {', '.join(map(flag, takes))}."
            )
