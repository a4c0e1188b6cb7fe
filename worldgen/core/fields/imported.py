"""Fields of a world whose relief came from a heightmap or a sketch."""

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

# What comes from the user's files. A world keeps these, and so rebuilds without the files.
SOURCES = (IMPORTED_HEIGHT, DRAWING, EDITS)
