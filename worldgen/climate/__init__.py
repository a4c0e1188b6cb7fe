"""From relief and orbit to twelve months of weather.

`seasons` runs the model on a fixed coarse grid. `ice_sheets` and `climate_zones` refine it to the
world's. Inside the model a field is `(months, cells)`, and a vector is complex: east + i north.
"""

from worldgen.climate.glaciers import ice_sheets
from worldgen.climate.params import ClimateParams
from worldgen.climate.seasons import seasons
from worldgen.climate.zones import climate_zones

__all__ = ["STAGES", "ClimateParams"]

STAGES = [seasons, ice_sheets, climate_zones]
