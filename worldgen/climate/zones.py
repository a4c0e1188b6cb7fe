"""The year summed up on the world's grid: means, extremes and Köppen classes."""

import numpy as np

from worldgen.climate.air.vapour import potential_evaporation
from worldgen.climate.body import EARTH_YEAR_DAYS
from worldgen.climate.koppen import classify
from worldgen.climate.refine import BLOCK, Refinement
from worldgen.compute.arrays import Array
from worldgen.compute.threads import over_blocks
from worldgen.core.fields import climate as fields
from worldgen.core.fields.terrain import ELEVATION
from worldgen.core.stage import stage
from worldgen.sphere.grid import Grid

_SUMS = (
    fields.KOPPEN,
    fields.ANNUAL_TEMPERATURE,
    fields.SUMMER_TEMPERATURE,
    fields.WINTER_TEMPERATURE,
    fields.ANNUAL_PRECIPITATION,
    fields.POTENTIAL_EVAPORATION,
    fields.DAILY_RANGE,
)


@stage(
    reads=[
        ELEVATION,
        fields.ICE_THICKNESS,
        fields.COARSE_TEMPERATURE,
        fields.COARSE_LAND_WARMTH,
        fields.COARSE_PRECIPITATION,
        fields.COARSE_FLOW_EAST,
        fields.COARSE_FLOW_NORTH,
        fields.COARSE_SUNLIGHT,
        *fields.COARSE_DAYS,
        fields.DOWNSCALING,
    ],
    writes=_SUMS,
)
def climate_zones(
    grid: Grid, radius_km: float, elevation: Array, **sources: Array
) -> dict[str, Array]:
    """Refine the months at every cell, and keep their sums and the class that they make."""
    monthly = Refinement(sources, elevation, radius_km)
    names = ("temperature", "precipitation", "sunlight", "daily_range")
    monthly.prepare(*names)
    is_land = (elevation.reshape(-1) > 0) | bool(monthly.rules.dry_seas)
    northern = grid.points[2].reshape(-1) >= 0
    sums = {field.name: np.zeros(grid.size, field.dtype) for field in _SUMS}

    def sum_up(start: int, stop: int) -> None:
        block, cells = slice(start, stop), np.arange(start, stop)
        temperature, rain, sunlight, daily_range = (monthly.at(name, cells) for name in names)
        sums["annual_temperature"][block] = temperature.mean(axis=0)
        sums["summer_temperature"][block] = temperature.max(axis=0)
        sums["winter_temperature"][block] = temperature.min(axis=0)
        sums["annual_precipitation"][block] = rain.sum(axis=0)
        sums["daily_range"][block] = daily_range[0]
        demand = potential_evaporation(temperature, daily_range, sunlight).mean(axis=0)
        sums["potential_evaporation"][block] = demand * EARTH_YEAR_DAYS
        land = np.flatnonzero(is_land[block])
        sums["koppen"][start + land] = classify(
            temperature.take(land, 1), rain.take(land, 1), northern[start + land]
        )

    over_blocks(sum_up, grid.size, block=2 * BLOCK)
    return {name: values.reshape(grid.shape) for name, values in sums.items()}
