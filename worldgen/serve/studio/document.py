"""All that the user has made, as plain data, and the changes that the page asks for."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from worldgen.build.pipeline import READING_KEYS
from worldgen.config.presets import PRESETS
from worldgen.config.schema import config_keys
from worldgen.core.errors import unknown
from worldgen.gazetteer.feature import KINDS
from worldgen.gazetteer.places_file import LONGEST_NAME
from worldgen.imports.heightmap import HeightmapParams
from worldgen.terrain.drawn.paint import COLOURS

STORED = "world.h5"  # the base of a document that began from a stored world
MAX_STROKE_POINTS = 2000
MAX_BRUSH_DEG = 30
MAX_PICTURES = 16
PAINTS = ("eraser", *COLOURS)

# The keys that say how each kind of picture is read.
PICTURE_KEYS = {
    "planet": READING_KEYS,
    "region": READING_KEYS,
    "changes": ("sketch.colours",),
    "heightmap": tuple(
        f"heightmap.{name}" for name in HeightmapParams.model_fields if name != "file"
    ),
}
# The page can't set a key that names a file. Those follow from the pictures and the strokes.
_DERIVED_KEYS = ("history", "heightmap.file", "sketch.file", "sketch.edits")
KEYS = tuple(key for key in config_keys() if key not in _DERIVED_KEYS)


def _one_of(kind: str, choices: tuple[str, ...]) -> AfterValidator:
    def checked(name: str) -> str:
        if name not in choices:
            raise unknown(kind, name[:40], choices)
        return name

    return AfterValidator(checked)


Latitude = Annotated[float, Field(ge=-90, le=90)]
Longitude = Annotated[float, Field(ge=-360, le=360)]
Key = Annotated[str, _one_of("key", KEYS)]
Value = bool | int | float | Annotated[str, Field(max_length=2000)]


class Message(BaseModel):
    """Anything that comes from the page, or from a journal."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Stroke(Message):
    paint: Annotated[str, _one_of("paint", PAINTS)]
    radius_deg: float = Field(ge=0, le=MAX_BRUSH_DEG)
    points: tuple[tuple[Latitude, Longitude], ...] = Field(
        min_length=1, max_length=MAX_STROKE_POINTS
    )


class Picture(Message):
    """A file of the user's. One of the planet, or a heightmap, takes the place of the drift."""

    file: str  # as `Folder.keep` named it
    role: Literal["planet", "region", "changes", "heightmap"]
    settings: dict[Key, Value] = {}  # of its role's `PICTURE_KEYS`


class Row(Message):
    """A place of the user's. `origin` is where the world had it, if it is one of the world's."""

    name: str = Field(max_length=LONGEST_NAME)
    lat: Latitude
    lon: Longitude
    kind: Annotated[str, _one_of("kind", KINDS)]
    origin: tuple[Latitude, Longitude] | None = None


class Change(Message):
    """One step of undo. Its parts apply in the order in which they are listed."""

    label: str = Field(max_length=200)
    gesture: str = Field(default="", max_length=40)  # changes of one drag of a slider are one step
    clear: tuple[Literal["settings", "strokes", "places"], ...] = ()
    base: Annotated[str, _one_of("preset", (*PRESETS, STORED))] | None = None
    settings: dict[Key, Value | None] = {}  # None gives a key back to the base
    pictures: Annotated[tuple[Picture, ...], Field(max_length=MAX_PICTURES)] | None = None
    stroke: Stroke | None = None
    drop_places: tuple[Row, ...] = ()
    add_places: tuple[Row, ...] = ()


@dataclass(frozen=True)
class Document:
    base: str = "earthlike"  # a preset, or `STORED`
    settings: dict[str, Value] = field(default_factory=dict)
    pictures: tuple[Picture, ...] = ()
    strokes: tuple[Stroke, ...] = ()
    places: tuple[Row, ...] = ()

    def changed(self, change: Change) -> "Document":
        kept = replace(self, **{part: getattr(Document(), part) for part in change.clear})
        settings, dropped = kept.settings | change.settings, set(change.drop_places)
        places = kept.places
        if dropped:
            places = tuple(row for row in places if row not in dropped)
        return Document(
            change.base or kept.base,
            {key: value for key, value in settings.items() if value is not None},
            kept.pictures if change.pictures is None else change.pictures,
            (*kept.strokes, change.stroke) if change.stroke else kept.strokes,
            places + change.add_places,
        )
