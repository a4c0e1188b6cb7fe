"""Fields that describe the grid itself."""

from worldgen.core.fields.field import CELLS, Field

LAT = Field("lat", "f4", CELLS, "degrees_north", "Latitude", standard_name="latitude")
LON = Field("lon", "f4", CELLS, "degrees_east", "Longitude", standard_name="longitude")
CELL_AREA = Field("cell_area", "f4", CELLS, "km2", "Area of the cell", standard_name="cell_area")
