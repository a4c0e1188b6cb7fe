"""A lid's sea, and its rivers. They cut only on a world that had a sea when it was shaped."""

from worldgen.compute.arrays import CellValues
from worldgen.core.fields.terrain import ELEVATION, RAW_HEIGHT
from worldgen.core.stage import stage
from worldgen.sphere.grid import Grid
from worldgen.terrain.surface.erosion import ErosionParams, river_erosion
from worldgen.terrain.surface.sea_level import SeaParams, flood


@stage(reads=[RAW_HEIGHT], writes=[ELEVATION])
def sea_and_rivers(
    grid: Grid, sea: SeaParams, erosion: ErosionParams, radius_km: float, raw_height: CellValues
) -> CellValues:
    """Flood the lid, and cut its valleys. With no sea, heights count from the lowest cell."""
    height = flood(grid, raw_height, sea.water_fraction)
    return river_erosion(grid, erosion, radius_km, height) if sea.water_fraction else height
