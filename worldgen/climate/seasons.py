"""The coarse model: heat, wind, sea and moisture, each solved in turn until they agree."""

from typing import NamedTuple

import numpy as np

from worldgen.climate.cells import CLIMATE_GRID
from worldgen.climate.constants import FITTED, Constants
from worldgen.climate.heat import Heat, balance_heat, ice_cover, warm_start
from worldgen.climate.moisture import Moisture, balance_moisture, first_guess
from worldgen.climate.ocean import Ocean
from worldgen.climate.setting import Relief, Setting
from worldgen.climate.sunlight import MONTH_S
from worldgen.climate.wind import DAY_S, Wind, blow
from worldgen.core.fields.climate import COARSE, COARSE_SUNLIGHT, MONTHS
from worldgen.core.fields.terrain import ELEVATION
from worldgen.core.params import Params, param
from worldgen.core.planet import PlanetParams
from worldgen.core.stage import stage
from worldgen.sphere.geometry import Array

# Rounds of the heat and the moisture solver in each pass.
_PASSES = ((8, 5), (6, 5), (6, 12))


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


@stage(reads=[ELEVATION], writes=[*COARSE, COARSE_SUNLIGHT])
def seasons(planet: PlanetParams, climate: ClimateParams, elevation: Array) -> list[Array]:
    setting = Setting(Relief(elevation), planet, climate.greenhouse_w_m2)
    fields = coarse_fields(simulate(setting, FITTED))
    return [*fields.values(), setting.sunlight.reshape(MONTHS, *CLIMATE_GRID.shape)]


def simulate(setting: Setting, fit: Constants) -> Year:
    heat = warm_start(setting)
    moisture = first_guess(heat)
    calm = np.zeros(heat.air.shape, np.complex64)
    ocean = Ocean(setting, fit, calm)
    heat = balance_heat(
        setting, fit, heat, calm, ocean, moisture.cloud, moisture.land_evaporation, 6
    )
    for heat_rounds, moisture_rounds in _PASSES:
        wind = blow(setting, fit, heat.air, heat.aloft, moisture.rain)
        ocean = Ocean(setting, fit, wind.surface)
        heat = balance_heat(
            setting,
            fit,
            heat,
            wind.flow,
            ocean,
            moisture.cloud,
            moisture.land_evaporation,
            heat_rounds,
        )
        moisture = balance_moisture(setting, fit, moisture, heat, wind, moisture_rounds)
    return Year(heat, wind, ocean, moisture)


def coarse_fields(year: Year) -> dict[str, Array]:
    heat, wind, ocean, moisture = year
    vectors = wind.surface, wind.flow, ocean.current
    values = (
        heat.air,
        heat.land_warmth,
        moisture.rain * (MONTH_S / DAY_S),
        *(part for vector in vectors for part in (vector.real, vector.imag)),
        ice_cover(heat.sea),
        moisture.cloud,
    )
    shaped = (part.reshape(MONTHS, *CLIMATE_GRID.shape) for part in values)
    return {field.name: part for field, part in zip(COARSE, shaped, strict=True)}
