"""Fields that record what users brought to a world, and how they changed it."""

from worldgen.core.fields.field import CELLS, DRIFT_CELLS, Field
from worldgen.core.fields.terrain import DRAWING, EDITS, ELEVATION, PAINTS

IMPORTED_HEIGHT = Field(
    "imported_height",
    "f4",
    CELLS,
    "m",
    "The heightmap on this grid, above its own sea level",
    step=ELEVATION.step,
)
DRAWN_RIVERS = Field(
    "drawn_rivers",
    "f4",
    ("drawn_river_part", "drawn_river_point"),
    "",
    "Points along drawn rivers: the picture (0, or an edit's number), latitude, longitude, and "
    "which of that picture's points each joins, or -1",
)
REGION_BOUNDS = Field(
    "region_bounds",
    "f8",
    ("drawn_region", "region_bound"),
    "",
    "For each drawn region: its edit's number, and its west, south, east and north in degrees",
)
REGION_PAINTS = Field(
    "region_paints",
    "u1",
    ("drawn_region", "region_y", "region_x"),
    "",
    "Each drawn region, as it was read",
    classes=PAINTS,
)
RAIN_FACTOR = Field(
    "rain_factor",
    "f4",
    CELLS,
    "1",
    "Precipitation over the climate's own, where a desert or a forest was painted",
    step=2**-12,
)
DRAWN_COURSES = Field(
    "drawn_courses", "i4", ("end", "reach"), "", "Drawn rivers' cells, and the next", stored=False
)
DRAWN_WETNESS = Field(
    "drawn_wetness", "f4", CELLS, "1", "-1 in a painted desert, and 1 in a forest", stored=False
)
DRAWN_DESERT = Field(
    "drawn_desert", "f4", DRIFT_CELLS, "1", "Share of a cell that is drawn as sand", stored=False
)
STEP_CHANGE = Field(
    "step_change",
    "f4",
    ("history_step", *CELLS),
    "m",
    "What each step of the config's history added to the elevation",
    step=ELEVATION.step,
)

# What comes from the user's files. A world keeps these, and so rebuilds without the files.
SOURCES = (IMPORTED_HEIGHT, DRAWING, EDITS, DRAWN_RIVERS, REGION_BOUNDS, REGION_PAINTS)
