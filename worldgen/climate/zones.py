"""The year summed up on the world's grid: means, extremes, ice and Köppen classes."""

import numpy as np

from worldgen.climate.air.moisture import potential_evaporation
from worldgen.climate.koppen import classify
from worldgen.climate.refine import BLOCK, Refinement
from worldgen.climate.snow import ice_sheet
from worldgen.compute.arrays import Array
from worldgen.compute.threads import over_blocks
from worldgen.core.fields import climate as fields
from worldgen.core.fields.terrain import ELEVATION
from worldgen.core.stage import stage
from worldgen.sphere.grid import Grid

_DAYS_IN_YEAR = 365.2422
_NO_ICE_ABOVE = 12  # degC in the warmest month, at which melt outruns any snowfall


@stage(
    reads=[
        ELEVATION,
        fields.COARSE_TEMPERATURE,
        fields.COARSE_LAND_WARMTH,
        fields.COARSE_PRECIPITATION,
        fields.COARSE_FLOW_EAST,
        fields.COARSE_FLOW_NORTH,
        fields.COARSE_SUNLIGHT,
        fields.DOWNSCALING,
    ],
    writes=[
        fields.KOPPEN,
        fields.ANNUAL_TEMPERATURE,
        fields.SUMMER_TEMPERATURE,
        fields.WINTER_TEMPERATURE,
        fields.ANNUAL_PRECIPITATION,
        fields.POTENTIAL_EVAPORATION,
        fields.ICE_SHEET,
    ],
)
def climate_zones(
    grid: Grid,
    radius_km: float,
    elevation: Array,
    coarse_temperature: Array,
    coarse_land_warmth: Array,
    coarse_precipitation: Array,
    coarse_flow_east: Array,
    coarse_flow_north: Array,
    coarse_sunlight: Array,
    downscaling: Array,
) -> list[Array]:
    coarse = {
        "coarse_temperature": coarse_temperature,
        "coarse_land_warmth": coarse_land_warmth,
        "coarse_precipitation": coarse_precipitation,
        "coarse_flow_east": coarse_flow_east,
        "coarse_flow_north": coarse_flow_north,
        "coarse_sunlight": coarse_sunlight,
        "downscaling": downscaling,
    }
    monthly = Refinement(coarse, elevation, radius_km)
    names = ("temperature", "precipitation", "sunlight")
    monthly.prepare(*names)
    is_land, northern = elevation.reshape(-1) > 0, grid.points[2].reshape(-1) >= 0
    koppen = np.zeros(grid.size, np.uint8)
    mean, summer, winter, total, demand, ice = (np.empty(grid.size, np.float32) for _ in range(6))

    def sum_up(start: int, stop: int) -> None:
        block, cells = slice(start, stop), np.arange(start, stop)
        temperature, rain, sunlight = (monthly.at(name, cells) for name in names)
        mean[block], total[block] = temperature.mean(axis=0), rain.sum(axis=0)
        summer[block], winter[block] = temperature.max(axis=0), temperature.min(axis=0)
        demand[block] = potential_evaporation(temperature, sunlight).mean(axis=0) * _DAYS_IN_YEAR
        land = np.flatnonzero(is_land[block])
        koppen[start + land] = classify(
            temperature.take(land, 1), rain.take(land, 1), northern[start + land]
        )
        cold = land[summer[start + land] < _NO_ICE_ABOVE]
        ice[block] = 0
        ice[start + cold] = ice_sheet(temperature.take(cold, 1), rain.take(cold, 1), monthly.rules)

    over_blocks(sum_up, grid.size, block=3 * BLOCK)
    return [part.reshape(grid.shape) for part in (koppen, mean, summer, winter, total, demand, ice)]
