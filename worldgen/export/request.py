"""What an export is asked for. Each class here is a group of options that several formats take.

This imports no NumPy, so that a mistake is refused before any world is opened.
"""

from collections.abc import Collection
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, ClassVar, NoReturn, TypeVar, cast, dataclass_transform

from worldgen.core.errors import MissingField, WorldgenError
from worldgen.core.files import check_writable
from worldgen.core.limits import MAX_IMAGE_WIDTH
from worldgen.export.option import Option, flag, parse_height_range, parse_places, parse_texture
from worldgen.export.presets import PLAIN, PRESETS, Preset

if TYPE_CHECKING:
    from worldgen.dataset import Dataset

Class = TypeVar("Class", bound=type)

MIN_WIDTH = 16
CONTENT, PLACE, ENGINES, MESHES = "What is shown", "Where", "Game engines", "Meshes"  # help panels
FEATURE_LAYERS = ("coasts", "climate_zones", "lakes", "rivers", "plate_boundaries")  # from below
PEOPLE_LAYERS = ("towns", "roads", "realms", "deposits")  # only when asked for

_PICTURES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".ktx", ".dds")
_PLANET_EXAGGERATION = 20.0
_KM_PER_EXAGGERATION = 250  # mountains of 5 km then stand a fiftieth as tall as the view is wide


@dataclass_transform(frozen_default=True, kw_only_default=True)
def options(group: Class) -> Class:
    return cast(Class, dataclass(frozen=True, kw_only=True)(group))


@options
class Request:
    """A format's class names its module in `formats/`. An option of None is left to the format."""

    stem: ClassVar[str] = "world"  # of the usual name
    suffixes: ClassVar[tuple[str, ...]] = ()  # empty for a folder
    needs: ClassVar[str] = ""  # a package of the `gis` extra

    path: Path = Path()
    width: Annotated[
        int | None,
        Option(
            "Pixels across a map, a tile, a face or a mesh's texture.",
            "W",
            limits=(MIN_WIDTH, MAX_IMAGE_WIDTH),
        ),
    ] = None

    @property
    def format(self) -> str:
        return type(self).__name__.lower()

    @property
    def allowed_suffixes(self) -> tuple[str, ...]:
        return self.suffixes

    @property
    def is_whole_map(self) -> bool:
        """Whether the width is that of a map of the planet, twice as wide as it is tall."""
        return False

    def check(self, given: Collection[str]) -> None:  # noqa: ARG002
        """Refuse options that don't go together. A group that adds to this calls `super()`."""
        if self.needs and not find_spec(self.needs):
            raise WorldgenError(
                f"The {self.format} format needs {self.needs}. "
                'Install it with: pip install "worldgen[gis]"'
            )
        if self.is_whole_map and (self.width or 0) % 2:
            raise WorldgenError(
                f"--width is {self.width}, but a map is twice as wide as it is tall. "
                "Choose an even width."
            )

    def destination(self, path: Path) -> Path:
        """A path that suits the format, and can be written."""
        suffix, wanted = path.suffix.lower(), self.allowed_suffixes
        if not wanted and suffix in _PICTURES:
            raise WorldgenError(
                f"The {self.format} format writes several files. Give a folder's name."
            )
        if wanted and suffix and suffix not in wanted:
            tool = "" if wanted == self.suffixes else " for this preset"
            raise WorldgenError(
                f"The {self.format} format{tool} does not write {suffix} files. "
                f"End the name with {' or '.join(wanted)}."
            )
        check_writable(path if wanted else path / "file")
        return path.with_suffix(wanted[0]) if wanted and not suffix else path

    def write(self, world: "Dataset") -> list[Path]:
        return import_module(f"worldgen.export.formats.{self.format}").export(world, self)


@options
class Placed(Request):
    lat: Annotated[
        float, Option("Latitude of a region's, cap's or section's centre.", "D", PLACE, (-90, 90))
    ] = 0.0
    lon: Annotated[float, Option("Longitude of that centre.", "D", PLACE, (-360, 360))] = 0.0
    size_km: Annotated[
        float | None,
        Option(
            "A square region's side, a cap's diameter or a section's length.",
            "KM",
            PLACE,
            (1, 130_000),
        ),
    ] = None


@options
class PlanetOrRegion(Placed):
    @property
    def is_whole_map(self) -> bool:
        return not self.size_km

    def check(self, given: Collection[str]) -> None:
        super().check(given)
        if {"lat", "lon"} & set(given) and not self.size_km:
            raise WorldgenError(
                "--lat and --lon place a region. Give its side too, with --size-km."
            )


@options
class Detailed(Placed):
    detail: Annotated[
        bool,
        Option("Work out valleys, shores and streams finer than the world's cells.", panel=CONTENT),
    ] = False


@options
class Heights(Detailed):
    ice: Annotated[bool, Option("Give ice sheets' surface, not their bed.", panel=CONTENT)] = False

    def write(self, world: "Dataset") -> list[Path]:
        if self.ice and "ice_thickness" not in world:
            raise MissingField("ice_thickness", " Leave out --ice.")
        return super().write(world)


@options
class Exaggerated(Request):
    exaggeration: Annotated[
        float | None,
        Option(
            "Multiplies heights (default 20 for a planet, less for a part).", "X", MESHES, (0, 1000)
        ),
    ] = None

    def exaggeration_for(self, size_km: float | None) -> float:
        if self.exaggeration is not None:
            return self.exaggeration
        return (
            float(max(round(size_km / _KM_PER_EXAGGERATION), 1))
            if size_km
            else _PLANET_EXAGGERATION
        )


@options
class Section(Detailed, Exaggerated):
    bearing: Annotated[
        float,
        Option("A section's heading, clockwise from north (default 90).", "D", PLACE, (-360, 360)),
    ] = 90.0


@options
class Layered(Request):
    layer: Annotated[
        str | None,
        Option(
            "Any layer that `map` draws (default satellite). A cubemap also takes height, and "
            f"tiles take terrarium. For geojson, one of: {', '.join(FEATURE_LAYERS)} "
            f"(default all of these), or {', '.join(PEOPLE_LAYERS)}.",
            "L",
            CONTENT,
        ),
    ] = None


@options
class Peopled(Request):
    places: Annotated[
        Path | None,
        Option(
            "Your own towns, which roads and realms follow.",
            "FILE.csv",
            CONTENT,
            parse=parse_places,
        ),
    ] = None


@options
class Monthly(Request):
    month: Annotated[
        int | None, Option("From 1 to 12 (default all year).", "M", CONTENT, (1, 12))
    ] = None

    def refuse_month(self, name: str) -> NoReturn:
        raise WorldgenError(f"{name} does not change with the month. Leave out --month.")


@options
class Drawn(Layered, Monthly):
    def check(self, given: Collection[str]) -> None:
        super().check(given)
        if self.layer and self.month:
            from worldgen.render.layers import has_months

            if not has_months(self.layer):
                self.refuse_month(self.layer)


@options
class Coloured(Drawn):
    texture: Annotated[
        Path | None,
        Option(
            "Your own equirectangular image, for the colours.", "FILE", CONTENT, parse=parse_texture
        ),
    ] = None

    def check(self, given: Collection[str]) -> None:
        for other in ("layer", "month"):
            if self.texture and other in given:
                raise WorldgenError(
                    f"--texture takes the place of a layer. Leave out {flag(other)}."
                )
        super().check(given)


@options
class ForEngine(PlanetOrRegion, Heights):
    preset: Annotated[
        str | None,
        Option(f"Sizes and conventions for: {', '.join(PRESETS)}.", "P", ENGINES, choices=PRESETS),
    ] = None
    tiles: Annotated[
        int | None,
        Option("Cut a heightmap or textures into N rows of square tiles.", "N", ENGINES, (1, 16)),
    ] = None
    height_range: Annotated[
        tuple[float, float] | None,
        Option(
            "The heights of black and white, in metres (default: fitted to the export).",
            "MIN,MAX",
            ENGINES,
            parse=parse_height_range,
        ),
    ] = None

    @property
    def conventions(self) -> Preset:
        """Of the tool that `preset` names, or else our own."""
        return PRESETS[self.preset] if self.preset else PLAIN

    @property
    def is_whole_map(self) -> bool:
        return not (self.size_km or self.tiles or self.conventions.widths)

    def check(self, given: Collection[str]) -> None:
        super().check(given)
        if self.width and (widths := self.conventions.widths) and self.width not in widths:
            raise WorldgenError(
                f"--width is {self.width}, which {self.preset} does not take. "
                f"Choose from: {', '.join(map(str, widths))}."
            )
