"""The year summed up on the world's grid: means, extremes and Köppen classes."""

import numpy as np

from worldgen.climate.air.vapour import potential_evaporation
from worldgen.climate.body import EARTH_YEAR_DAYS
from worldgen.climate.koppen import classify
from worldgen.climate.refine import BLOCK, Refinement
from worldgen.compute.arrays import Array
from worldgen.compute.jit import inlined, kernel
from worldgen.compute.threads import filled, over_blocks
from worldgen.core.fields import climate as fields
from worldgen.core.fields.terrain import ELEVATION
from worldgen.core.stage import stage
from worldgen.sphere.grid import Grid

_SUMS = (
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
    writes=[fields.KOPPEN, *_SUMS],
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
    koppen = filled(grid.size, 0, np.uint8)
    sums = [np.empty(grid.size, np.float32) for _ in _SUMS]

    def sum_up(start: int, stop: int) -> None:
        block, cells = slice(start, stop), np.arange(start, stop)
        temperature, rain, sunlight, daily_range = (monthly.at(name, cells) for name in names)
        _sum_months(temperature, rain, sunlight, daily_range[0], *(part[block] for part in sums))
        land = np.flatnonzero(is_land[block])
        koppen[start + land] = classify(
            temperature.take(land, 1), rain.take(land, 1), northern[start + land]
        )

    over_blocks(sum_up, grid.size, block=4 * BLOCK)
    named = zip((fields.KOPPEN, *_SUMS), (koppen, *sums), strict=True)
    return {field.name: values.reshape(grid.shape) for field, values in named}


_potential_evaporation = inlined(potential_evaporation)


@kernel
def _sum_months(
    temperature: Array,
    rain: Array,
    sunlight: Array,
    daily_range: Array,
    mean: Array,
    warmest: Array,
    coldest: Array,
    total_rain: Array,
    demand: Array,
    mean_range: Array,
) -> None:
    """Fill `_SUMS` from three arrays of `(months, cells)`. All others are `(cells,)`."""
    months = len(temperature)
    for i in range(mean.size):
        mean[i], total_rain[i], demand[i], mean_range[i] = 0, 0, 0, daily_range[i]
        warmest[i] = coldest[i] = temperature[0, i]
    # Loops over few arrays vectorise.
    for month in range(months):
        for i in range(mean.size):
            warmth = temperature[month, i]
            mean[i] += warmth / np.float32(months)
            warmest[i], coldest[i] = max(warmest[i], warmth), min(coldest[i], warmth)
        for i in range(mean.size):
            total_rain[i] += rain[month, i]
            daily = _potential_evaporation(
                temperature[month, i], daily_range[i], sunlight[month, i]
            )
            demand[i] += daily * (EARTH_YEAR_DAYS / months)
