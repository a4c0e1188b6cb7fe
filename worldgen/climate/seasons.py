"""The coarse model: heat, wind, sea and moisture, each solved in turn until they agree."""

from typing import NamedTuple

from worldgen.climate.air.moisture import Moisture, balance_moisture, first_guess
from worldgen.climate.air.wind import Wind, blow
from worldgen.climate.constants import FITTED, Constants
from worldgen.climate.downscaling import Downscaling
from worldgen.climate.heat import Heat, balance_heat, warm_start
from worldgen.climate.numerics.cells import CLIMATE_GRID
from worldgen.climate.ocean import Ocean, ice_cover
from worldgen.climate.radiation import low_cloud
from worldgen.climate.setting import Relief, Setting
from worldgen.climate.sunlight import DAY_S, MONTH_S
from worldgen.compute.arrays import Array
from worldgen.core.fields.climate import COARSE, COARSE_SUNLIGHT, MONTHLY_SOURCES, MONTHS
from worldgen.core.fields.terrain import ELEVATION
from worldgen.core.params import Params, param
from worldgen.core.planet import PlanetParams
from worldgen.core.stage import stage

# For each pass: rounds of the heat solver, the fewest rounds of the moisture solver, and the share
# of the rain that its budget may then still miss.
_PASSES = ((4, 4, 0.25), *[(3, 4, 0.1)] * 4, (3, 7, 0.01))


class ClimateParams(Params):
    """The air."""

    greenhouse_w_m2: float = param(
        0.0,
        ge=-60,
        le=60,
        help="Heat that the air traps, beyond what Earth's does. Each doubling of CO2 adds 3.7.",
    )


class Year(NamedTuple):
    heat: Heat
    wind: Wind
    ocean: Ocean
    moisture: Moisture


@stage(reads=[ELEVATION], writes=[*MONTHLY_SOURCES, COARSE_SUNLIGHT])
def seasons(planet: PlanetParams, climate: ClimateParams, elevation: Array) -> dict[str, Array]:
    """Twelve months of weather on the climate grid."""
    setting = Setting(Relief(elevation, Downscaling()), planet, climate.greenhouse_w_m2)
    fields = coarse_fields(setting, FITTED, simulate(setting, FITTED))
    return fields | {"coarse_sunlight": setting.sunlight.reshape(MONTHS, *CLIMATE_GRID.shape)}


def simulate(setting: Setting, fit: Constants) -> Year:
    heat = warm_start(setting)
    moisture = first_guess(setting)
    pressure = None
    for heat_rounds, moisture_rounds, tolerance in _PASSES:
        wind = blow(setting, fit, heat.air, heat.aloft, pressure)
        pressure = wind.pressure
        ocean = Ocean(setting, fit, wind.surface)
        heat = balance_heat(setting, fit, heat, wind, ocean, moisture.sky, heat_rounds)
        moisture = balance_moisture(setting, fit, moisture, heat, wind, moisture_rounds, tolerance)
    return Year(heat, wind, ocean, moisture)


def coarse_fields(setting: Setting, fit: Constants, year: Year) -> dict[str, Array]:
    heat, wind, ocean, moisture = year
    vectors = wind.surface, wind.flow, ocean.current
    sheets = low_cloud(setting, heat.sea, heat.aloft, wind.storms)
    clear = (0.9 - 0.75 * moisture.sky.cloud) * (1 - 0.7 * sheets)
    values = (
        heat.air + setting.land * heat.land_warmth + fit.lapse_rate * setting.raised,
        heat.land_warmth,
        moisture.rain * (MONTH_S / DAY_S),
        *(part for vector in vectors for part in (vector.real, vector.imag)),
        ice_cover(heat.sea),
        1 - clear,
    )
    shaped = (part.reshape(MONTHS, *CLIMATE_GRID.shape) for part in values)
    months = {field.name: part for field, part in zip(COARSE, shaped, strict=True)}
    return months | {"downscaling": Downscaling(lapse_rate=fit.lapse_rate).stored()}
