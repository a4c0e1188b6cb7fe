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

ERODED_HEIGHT = Field("eroded_height", "f4", CELLS, "m", "Height after erosion", stored=False)
