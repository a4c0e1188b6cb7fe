"""Fields that the climate stages write."""

from worldgen.core.fields.field import CELLS, CLIMATE_CELLS, Field

MONTHS = 12
UNDER_ICE = 0.5  # a cell with more `ice_sheet` than this counts as covered
USUAL_DAILY_RANGE = 10.0  # K on Earth's land, and on a world that was stored without its own

_KOPPEN_CLASSES = (
    "sea Af Am As Aw BWh BWk BSh BSk Cfa Cfb Cfc Csa Csb Csc Cwa Cwb Cwc "
    "Dfa Dfb Dfc Dfd Dsa Dsb Dsc Dsd Dwa Dwb Dwc Dwd ET EF"
)
KOPPEN = Field(
    "koppen", "u1", CELLS, "", "Köppen-Geiger climate", classes=tuple(_KOPPEN_CLASSES.split())
)
ANNUAL_TEMPERATURE = Field(
    "annual_temperature", "f4", CELLS, "degC", "Mean air temperature of the year", step=1 / 16
)
SUMMER_TEMPERATURE = Field(
    "summer_temperature", "f4", CELLS, "degC", "Air temperature of the warmest month", step=1 / 16
)
WINTER_TEMPERATURE = Field(
    "winter_temperature", "f4", CELLS, "degC", "Air temperature of the coldest month", step=1 / 16
)
ANNUAL_PRECIPITATION = Field(
    "annual_precipitation", "f4", CELLS, "mm year-1", "Rain and snow in a year, as water", step=1
)
DAILY_RANGE = Field(
    "daily_range", "f4", CELLS, "K", "The day's warmest less its coldest, over the year", step=1 / 4
)
POTENTIAL_EVAPORATION = Field(
    "potential_evaporation",
    "f4",
    CELLS,
    "mm year-1",
    "What would evaporate in a year from ground that never dried",
    step=2,
)
ICE_SHEET = Field(
    "ice_sheet",
    "f4",
    CELLS,
    "1",
    "Share of the land under lasting ice",
    step=1 / 64,
    standard_name="land_ice_area_fraction",
)
ICE_THICKNESS = Field(
    "ice_thickness",
    "f4",
    CELLS,
    "m",
    "Of the ice that lies on `elevation`; 0 for an imported map, which includes its ice",
    step=1,
    standard_name="land_ice_thickness",
)
CLIMATE_REPORT = Field(
    "climate_report",
    "u1",
    ("climate_report_byte",),
    "",
    "The climate's global figures, its residuals and any warning, as JSON",
)


def _monthly(name: str, unit: str, description: str, standard_name: str) -> Field:
    """A field that a world refines from the coarse ones when it is asked for."""
    dims = ("month", *CELLS)
    return Field(name, "f4", dims, unit, description, standard_name=standard_name, stored=False)


TEMPERATURE = _monthly("temperature", "degC", "Air temperature at the ground", "air_temperature")
TEMPERATURE_HIGH = _monthly(
    "temperature_high",
    "degC",
    "Mean of each day's warmest; of the ground, if airless",
    "air_temperature",
)
TEMPERATURE_LOW = _monthly(
    "temperature_low",
    "degC",
    "Mean of each day's coldest; of the ground, if airless",
    "air_temperature",
)
PRECIPITATION = _monthly(
    "precipitation", "mm month-1", "Rain and snow, as water", "lwe_precipitation_rate"
)
WIND_EAST = _monthly("wind_east", "m s-1", "Surface wind towards the east", "eastward_wind")
WIND_NORTH = _monthly("wind_north", "m s-1", "Surface wind towards the north", "northward_wind")
CURRENT_EAST = _monthly(
    "current_east", "m s-1", "Sea current towards the east", "eastward_sea_water_velocity"
)
CURRENT_NORTH = _monthly(
    "current_north", "m s-1", "Sea current towards the north", "northward_sea_water_velocity"
)
SEA_ICE = _monthly("sea_ice", "1", "Share of the sea under ice", "sea_ice_area_fraction")
SNOW = _monthly(
    "snow", "1", "Share of the land under snow or CO2 frost", "surface_snow_area_fraction"
)
CLOUD = _monthly("cloud", "1", "Share of the sky under cloud", "cloud_area_fraction")
SEA_TEMPERATURE = _monthly(
    "sea_temperature", "degC", "Temperature of the sea's surface water", "sea_surface_temperature"
)
EVAPORATION = _monthly(
    "evaporation",
    "mm month-1",
    "Water that land and sea give to the air",
    "lwe_water_evaporation_rate",
)
ABSORBED_SUNLIGHT = _monthly(
    "absorbed_sunlight",
    "W m-2",
    "Sunlight that is not reflected to space",
    "toa_net_downward_shortwave_flux",
)
OUTGOING_RADIATION = _monthly(
    "outgoing_radiation", "W m-2", "Heat sent to space", "toa_outgoing_longwave_flux"
)


def _coarse(name: str, unit: str, description: str, step: float, stored: bool = True) -> Field:
    dims, description = ("month", *CLIMATE_CELLS), f"{description}, on the climate grid"
    return Field(f"coarse_{name}", "f4", dims, unit, description, step=step, stored=stored)


COARSE_TEMPERATURE = _coarse("temperature", "degC", "Air temperature at sea level", 1 / 64)
COARSE_LAND_WARMTH = _coarse("land_warmth", "K", "How much warmer land is than sea", 1 / 16)
COARSE_PRECIPITATION = _coarse("precipitation", "mm month-1", "Rain and snow", 1 / 256)
COARSE_WIND_EAST = _coarse("wind_east", "m s-1", "Surface wind towards the east", 1 / 64)
COARSE_WIND_NORTH = _coarse("wind_north", "m s-1", "Surface wind towards the north", 1 / 64)
COARSE_FLOW_EAST = _coarse("flow_east", "m s-1", "Wind at cloud level, to the east", 1 / 16)
COARSE_FLOW_NORTH = _coarse("flow_north", "m s-1", "Wind at cloud level, to the north", 1 / 16)
COARSE_CURRENT_EAST = _coarse("current_east", "m s-1", "Sea current towards the east", 1 / 1024)
COARSE_CURRENT_NORTH = _coarse("current_north", "m s-1", "Sea current towards the north", 1 / 1024)
COARSE_SEA_ICE = _coarse("sea_ice", "1", "Share of the sea under ice", 1 / 256)
COARSE_CLOUD = _coarse("cloud", "1", "Share of the sky under cloud", 1 / 256)
COARSE_SEA_TEMPERATURE = _coarse("sea_temperature", "degC", "Temperature of the sea", 1 / 32)
COARSE_EVAPORATION = _coarse("evaporation", "mm month-1", "Evaporation", 1 / 256)
COARSE_ABSORBED_SUNLIGHT = _coarse("absorbed_sunlight", "W m-2", "Sunlight absorbed", 1 / 64)
COARSE_OUTGOING_RADIATION = _coarse("outgoing_radiation", "W m-2", "Heat sent to space", 1 / 64)
COARSE_DAY_WARMING = _coarse("day_warming", "K", "The day's warmest over its mean, on land", 1 / 16)
COARSE_NIGHT_COOLING = _coarse("night_cooling", "K", "The mean over its coldest, on land", 1 / 16)
COARSE_SEA_DAILY_RANGE = _coarse("sea_daily_range", "K", "Warmest less coldest, at sea", 1 / 16)
COARSE_ICE_THICKNESS = Field(
    "coarse_ice_thickness", "f4", CLIMATE_CELLS, "m", "Of ice, on the climate grid", stored=False
)
COARSE_SUNLIGHT = _coarse("sunlight", "W m-2", "Sunlight above the air", 1 / 16, stored=False)

DOWNSCALING = Field(
    "downscaling", "u1", ("downscaling_byte",), "", "The constants that refine the months, as JSON"
)

# Every world with months has these.
COARSE = (
    COARSE_TEMPERATURE,
    COARSE_LAND_WARMTH,
    COARSE_PRECIPITATION,
    COARSE_WIND_EAST,
    COARSE_WIND_NORTH,
    COARSE_FLOW_EAST,
    COARSE_FLOW_NORTH,
    COARSE_CURRENT_EAST,
    COARSE_CURRENT_NORTH,
    COARSE_SEA_ICE,
    COARSE_CLOUD,
)
# Worlds of format 1 lack these.
COARSE_BUDGETS = (
    COARSE_SEA_TEMPERATURE,
    COARSE_EVAPORATION,
    COARSE_ABSORBED_SUNLIGHT,
    COARSE_OUTGOING_RADIATION,
)
# Worlds of formats 1 and 2 lack these.
COARSE_DAYS = (COARSE_DAY_WARMING, COARSE_NIGHT_COOLING, COARSE_SEA_DAILY_RANGE)
# With `elevation`, these are all that it takes to work out the monthly fields.
MONTHLY_SOURCES = (*COARSE, *COARSE_BUDGETS, *COARSE_DAYS, DOWNSCALING, ICE_THICKNESS)
