"""Fields that record what users brought to a world, and how they changed it."""

from worldgen.core.fields.field import CELLS, Field
from worldgen.core.fields.terrain import DRAWING, EDITS, ELEVATION

IMPORTED_HEIGHT = Field(
    "imported_height",
    "f4",
    CELLS,
    "m",
    "The heightmap on this grid, above its own sea level",
    step=ELEVATION.step,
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
SOURCES = (IMPORTED_HEIGHT, DRAWING, EDITS)
