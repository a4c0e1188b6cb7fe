"""From relief and orbit to twelve months of weather.

`seasons` runs the model on a fixed coarse grid, and `climate_zones` refines it to the world's.
Inside the model a field is `(months, cells)`, and a vector is complex: east + i north.
"""

from worldgen.climate.seasons import ClimateParams, seasons
from worldgen.climate.zones import climate_zones

__all__ = ["STAGES", "ClimateParams"]

STAGES = [seasons, climate_zones]
