"""Fields that the water stages write."""

from worldgen.core.fields.field import CELLS, Field

RUNOFF = Field(
    "runoff", "f4", CELLS, "mm year-1", "Precipitation that leaves as water or ice", step=1 / 2
)
DOWNSTREAM = Field(
    "downstream",
    "i4",
    CELLS,
    "",
    "Flat index of the next cell downstream; -1 in the sea and at a closed basin's end",
)
DRAINAGE_AREA = Field(
    "drainage_area", "f4", CELLS, "km2", "Land that drains through the cell, its own included"
)
DISCHARGE = Field(
    "discharge",
    "f4",
    CELLS,
    "m3 s-1",
    "Mean flow through the cell; 0 where water can't be liquid",
    standard_name="water_volume_transport_in_river_channel",
)
WATER_LEVEL = Field(
    "water_level",
    "f4",
    CELLS,
    "m",
    "Height of the river or lake; below the elevation in a gorge, and 0 in the sea",
    step=1 / 4,
)
LAKE_DEPTH = Field("lake_depth", "f4", CELLS, "m", "Depth of the lake, or 0", step=1 / 4)
BASIN = Field("basin", "i4", CELLS, "", "Drainage basin, numbered from the largest; -1 in the sea")
STREAM_ORDER = Field(
    "stream_order", "u1", CELLS, "", "Strahler order of the river; 0 where there is none"
)

RIVER_POINT_COUNT = Field(
    "river_point_count",
    "i4",
    ("river",),
    "",
    "Points on each river's line, which runs downstream; the largest river is first",
)
RIVER_LAT = Field("river_lat", "f4", ("river_point",), "degrees_north", "Latitude along the rivers")
RIVER_LON = Field("river_lon", "f4", ("river_point",), "degrees_east", "Longitude along the rivers")
RIVER_DISCHARGE = Field(
    "river_discharge", "f4", ("river_point",), "m3 s-1", "Mean flow along the rivers", step=1 / 4
)

BIOME = Field(
    "biome",
    "u1",
    CELLS,
    "",
    "What covers the surface",
    classes=(
        "sea",
        "lake",
        "salt_lake",
        "salt_flat",
        "wetland",
        "ice_sheet",
        "polar_desert",
        "tundra",
        "boreal_forest",
        "temperate_forest",
        "temperate_rainforest",
        "mediterranean_scrub",
        "grassland",
        "dry_shrubland",
        "cold_desert",
        "hot_desert",
        "savanna",
        "tropical_seasonal_forest",
        "tropical_rainforest",
    ),
)
VEGETATION = Field(
    "vegetation",
    "f4",
    CELLS,
    "1",
    "Share of the ground under plants in the growing season",
    step=1 / 256,
    standard_name="vegetation_area_fraction",
)
GAZETTEER = Field(
    "gazetteer", "u1", ("gazetteer_byte",), "", "The world's notable places and figures, as JSON"
)

FLOW_ORDER = Field(
    "flow_order", "i4", ("land",), "", "Land cells, each after the one downstream", stored=False
)
LIQUID = Field("liquid", "?", CELLS, "", "Where rivers and lakes can exist", stored=False)
ICE_DISCHARGE = Field(
    "ice_discharge", "f4", CELLS, "m3 s-1", "Flow that an ice sheet carries, as water", stored=False
)
WATER_LOSS = Field(
    "water_loss", "f4", CELLS, "m3 s-1", "Evaporation from rivers and lakes", stored=False
)
SALINE = Field("saline", "?", CELLS, "", "Salt lakes and salt flats", stored=False)
RIVER_LENGTH = Field("river_length", "f4", ("river",), "km", "Length of each line", stored=False)
RIVER_END = Field("river_end", "i4", ("river",), "", "Each line's own last cell", stored=False)
