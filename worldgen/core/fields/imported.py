"""Fields of a world whose relief came from a heightmap."""

from worldgen.core.fields.field import CELLS, Field
from worldgen.core.fields.terrain import ELEVATION

IMPORTED_HEIGHT = Field(
    "imported_height",
    "f4",
    CELLS,
    "m",
    "The heightmap on this grid, above its own sea level",
    step=ELEVATION.step,
)
