"""Fields that the terrain stages write."""

from worldgen.core.fields.field import CELLS, DRIFT_CELLS, Field

ELEVATION = Field(
    "elevation",
    "f4",
    CELLS,
    "m",
    "Height above sea level; sea is where it is 0 or below",
    step=1 / 4,
    standard_name="height_above_mean_sea_level",
)
PLATE = Field("plate", "i2", CELLS, "", "Tectonic plate, numbered from the largest")
PLATE_ROTATION = Field(
    "plate_rotation",
    "f4",
    ("xyz", "plate_number"),
    "rad Myr-1",
    "Each plate's Euler vector; x points to 0 N 0 E and z to the north pole",
)
BOUNDARY = Field(
    "boundary",
    "u1",
    CELLS,
    "",
    "Kind of plate boundary, on the cells either side of it",
    classes=("none", "convergent", "divergent", "transform"),
)
CRUST = Field("crust", "u1", CELLS, "", "Kind of crust", classes=("oceanic", "continental"))
CRUST_AGE = Field("crust_age", "f4", CELLS, "Myr", "Time since the crust formed", step=1)
RESURFACED = Field(
    "resurfaced",
    "f4",
    CELLS,
    "1",
    "Share of young ground, which lacks old craters: lava plains, chaos in ice, or sea floor",
    step=1 / 64,
)
CRATER_RELIEF = Field(
    "crater_relief",
    "f4",
    CELLS,
    "m",
    "On a stagnant lid, the part of the elevation that craters, ridges and scarps make",
    step=1,
)

PAINTS = ("clear", "sea", "lake", "lowland", "highland", "mountains", "desert", "forest")
_DRAWING_CELLS = ("face", "drawing_y", "drawing_x")
DRAWING = Field("drawing", "u1", _DRAWING_CELLS, "", "The sketch, as it was read", classes=PAINTS)
EDITS = Field(
    "edits", "u1", ("edit", *_DRAWING_CELLS), "", "Each edit, oldest first", classes=PAINTS
)

HISTORY_TIME = Field("history_time", "f4", ("snapshot",), "Myr", "Time before the present")
HISTORY_ELEVATION = Field(
    "history_elevation",
    "f4",
    ("snapshot", *DRIFT_CELLS),
    "m",
    "Rough height above sea level during the drift, oldest first",
    step=16,
)
HISTORY_PLATE = Field(
    "history_plate", "i2", ("snapshot", *DRIFT_CELLS), "", "Tectonic plate during the drift"
)


def _coarse(name: str, dtype: str, unit: str, description: str) -> Field:
    return Field(name, dtype, DRIFT_CELLS, unit, description, stored=False)


def _fine(name: str, unit: str, description: str) -> Field:
    return Field(name, "f4", CELLS, unit, description, stored=False)


START_CONTINENT = _coarse("start_continent", "?", "", "Continental crust before the drift")
START_THICKNESS = _coarse("start_thickness", "f4", "km", "Crust's thickness before the drift")
START_BELT_AGE = _coarse("start_belt_age", "f4", "Myr", "Age of mountains before the drift")
START_FOLD = _coarse("start_fold", "f4", "km", "Distance across a belt before the drift")
START_PLATE = _coarse("start_plate", "i4", "", "Plate before the drift")
START_AGE = _coarse("start_age", "f4", "Myr", "Crust's age before the drift")
START_ROTATION = Field(
    "start_rotation", "f8", PLATE_ROTATION.dims, "rad Myr-1", "First Euler vectors", stored=False
)

DRIFTED_PLATE = _coarse("drifted_plate", "i4", "", "Plate after the drift")
CONTINENT = _coarse("continent", "?", "", "Continental crust after the drift")
THICKNESS = _coarse("thickness", "f4", "km", "Crust's thickness after the drift")
DRIFTED_AGE = _coarse("drifted_age", "f4", "Myr", "Crust's age after the drift")
BELT_AGE = _coarse("belt_age", "f4", "Myr", "Time since mountains last rose")
FOLD = _coarse("fold", "f4", "km", "Distance across a belt; level lines follow its strike")
PRESENT_PLACE = Field(
    "present_place",
    "f4",
    ("xyz", *DRIFT_CELLS),
    "",
    "Where this crust lies at the end of the drift, as a unit vector",
    stored=False,
)

# A front is a boundary where plates converge: a trench, or a collision.
FRONT_OFFSET = _coarse(
    "front_offset", "f4", "km", "Signed distance to the front; positive on the upper plate"
)
FRONT_DISTANCE = _coarse("front_distance", "f4", "km", "Distance to the nearest front")
SUBDUCTION = _coarse("subduction", "f4", "1", "Subduction rate of the nearest front, 0 to 1")
COLLISION = _coarse("collision", "f4", "1", "Collision rate of the nearest front, 0 to 1")
FRONT_BULK = _coarse("front_bulk", "f4", "1", "1 midway along a long front, and less at its ends")
SPREADING = _coarse("spreading", "f4", "1", "Opening rate of a nearby ridge or rift, 0 to 1")

# A belt is thick crust from past collisions. A range is held up by a front today.
BELT_HEIGHT = _coarse("belt_height", "f4", "m", "Height at which a belt's crust floats")
BELT_SUMMIT = _coarse("belt_summit", "f4", "m", "Height of the belt that a place is in or beside")
BELT_YOUTH = _coarse("belt_youth", "f4", "1", "1 for a new belt, and 0 for an eroded one")
BELT_ACROSS = _coarse("belt_across", "f4", "km", "The fold field, without the grid's steps")
RANGE_HEIGHT = _coarse("range_height", "f4", "m", "Height of the nearest range")
RANGE_INWARD = _coarse("range_inward", "f4", "km", "Distance past the foot of the nearest range")
RANGE_WIDTH = _coarse("range_width", "f4", "km", "Width of the nearest range")
RANGE_SQUEEZE = _coarse("range_squeeze", "f4", "1", "Strain behind a range, which raises others")

ASHORE = _fine("ashore", "km", "Distance inland of the rough shore; negative on the shelf")
LIFT = _coarse("lift", "f4", "1", "Above 1 on a tableland, and negative in a basin")
SHOULDER = _coarse("shoulder", "f4", "1", "1 where an escarpment stands behind the shore")
ROUGHNESS = _coarse("roughness", "f4", "1", "Height of hills, relative to the typical")

PLATE_INTERIOR = _fine("plate_interior", "1", "0 on a boundary, and near 1 some 200 km from it")
FLOOR_AGE = _fine("floor_age", "Myr", "Age of the sea floor, carried on under the continents")
FRACTURE = _fine("fracture", "1", "Relief of fracture zones: troughs are negative")
VOLCANO_HEIGHT = _fine("volcano_height", "m", "Height of volcanoes above their base")
FLOOR_HEIGHT = _fine("floor_height", "m", "Height of the sea floor")
MOUNTAIN_HEIGHT = _fine("mountain_height", "m", "Height of ranges above the plains")
FORELAND = _coarse("foreland", "f4", "1", "How far a range close by weighs the crust down")
INLAND = _fine("inland", "km", "Distance inside the continental crust; negative offshore")
ACTIVE_MARGIN = _coarse("active_margin", "f4", "1", "1 beside an active trench")
PLAIN_HEIGHT = _fine("plain_height", "m", "Height of continents without their ranges")
RIFT_HEIGHT = _fine("rift_height", "m", "Height of rift floors and shoulders above the plains")
DRAWN_ASHORE = _fine("drawn_ashore", "km", "Distance inland of a sketch's coast; negative at sea")
DRAWN_LAKE = _fine("drawn_lake", "km", "Distance inside a sketch's lake; negative outside")
SPRING_FED = Field("spring_fed", "?", CELLS, "", "In a lake that was drawn", stored=False)
DRAWN_RANGE = _coarse("drawn_range", "f4", "km", "Signed distance inside a sketch's mountains")
DRAWN_HIGHLAND = _coarse("drawn_highland", "f4", "1", "Share of a cell that is drawn as highland")
DRAWN_KINDS = Field(
    "drawn_kinds", "?", ("kind",), "", "Whether a sketch has ranges, and highlands", stored=False
)
CRUST_HEIGHT = _fine("crust_height", "m", "Height at which a stagnant lid's crust floats")
THIN_CRUST = _coarse("thin_crust", "f4", "1", "How thin a lid is, in standard deviations")
PLUME_HEIGHT = _fine("plume_height", "m", "Height of the rises over plumes, and their volcanoes")
PLUME_COVER = _fine("plume_cover", "1", "Share of the ground that plumes have buried in lava")
CHASM_DEPTH = _fine("chasm_depth", "m", "Depth of the rifts that cross those rises")
RAW_HEIGHT = _fine("raw_height", "m", "Height above a nominal sea level")
SHELVED_HEIGHT = _fine("shelved_height", "m", "Height above a provisional sea level")
ERODED_HEIGHT = _fine("eroded_height", "m", "Height after erosion")
SUBSIDED_HEIGHT = _fine("subsided_height", "m", "Height once young basins have sunk")
