"""The share of the rain that the land does not give back to the air."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.threads import over_blocks
from worldgen.core.fields.climate import (
    ANNUAL_PRECIPITATION,
    ICE_SHEET,
    POTENTIAL_EVAPORATION,
    UNDER_ICE,
)
from worldgen.core.fields.terrain import ELEVATION
from worldgen.core.fields.water import LIQUID, RUNOFF
from worldgen.core.stage import stage

SECONDS_A_YEAR = 365.25 * 86400
# From a depth in mm a year over an area in km2, to m3/s.
TO_FLOW = 1e3 / SECONDS_A_YEAR

_BUDYKO_EXPONENT = 1.8  # for large catchments (Choudhury 1999)


@stage(
    reads=[ELEVATION, ANNUAL_PRECIPITATION, POTENTIAL_EVAPORATION, ICE_SHEET, LIQUID],
    writes=[RUNOFF],
)
def runoff(
    elevation: Array,
    annual_precipitation: Array,
    potential_evaporation: Array,
    ice_sheet: Array,
    liquid: Array,
) -> Array:
    """Precipitation P less evaporation E, by Budyko's curve: E = P / (1 + (P / E0)^n)^(1/n)."""
    result = np.zeros(elevation.shape, np.float32)
    drains = ((elevation > 0) & (liquid | (ice_sheet > UNDER_ICE))).ravel()

    def fill(start: int, stop: int) -> None:
        land = start + np.flatnonzero(drains[start:stop])
        rain = annual_precipitation.ravel()[land]
        wetness = rain / np.maximum(potential_evaporation.ravel()[land], 1e-3)
        kept = (1 + wetness**_BUDYKO_EXPONENT) ** (-1 / _BUDYKO_EXPONENT)
        result.ravel()[land] = rain * (1 - kept)

    over_blocks(fill, result.size)
    return result
