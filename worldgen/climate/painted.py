"""A painted desert or forest is its author's wish, so the rain there is scaled to suit it."""

import numpy as np

from worldgen.climate.zones import climate_zones
from worldgen.compute.arrays import Array, CellValues
from worldgen.core.fields.imported import DRAWN_WETNESS, RAIN_FACTOR
from worldgen.core.stage import stage
from worldgen.sphere.grid import Grid

# Rain as a share of the potential evaporation: arid land has under 0.2, and humid over 0.65 (UNEP).
DESERT_ARIDITY, FOREST_ARIDITY = 0.07, 1.25
# Köppen's deserts get under 10 mm a year for each degree C, in whichever season.
DESERT_MM_C, DRIEST_MM = 7, 15
MOST_FACTOR = 200


@stage(reads=[*climate_zones.reads, DRAWN_WETNESS], writes=[*climate_zones.writes, RAIN_FACTOR])
def painted_climate_zones(
    grid: Grid, radius_km: float, drawn_wetness: CellValues, **sources: Array
) -> dict[str, Array]:
    """The year's sums and classes. Rain that is already dry or wet enough is left as it is."""
    natural = climate_zones(grid, radius_km, **sources)
    if not drawn_wetness.any():
        return natural
    rain, demand = np.maximum(natural["annual_precipitation"], 1), natural["potential_evaporation"]
    desert = np.minimum(DESERT_ARIDITY * demand, DESERT_MM_C * natural["annual_temperature"])
    drier = np.minimum(np.maximum(desert, DRIEST_MM) / rain, 1)
    wetter = (FOREST_ARIDITY * demand / rain).clip(1, MOST_FACTOR)
    factor = RAIN_FACTOR.finished(np.where(drawn_wetness < 0, drier, wetter) ** abs(drawn_wetness))
    return climate_zones(grid, radius_km, **sources, rain_factor=factor) | {"rain_factor": factor}
