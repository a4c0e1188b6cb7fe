"""From relief and rain to rivers, lakes and living land."""

from worldgen.water.biomes import biomes
from worldgen.water.flow import rivers_and_lakes
from worldgen.water.gazetteer import gazetteer
from worldgen.water.liquid import liquid_water
from worldgen.water.network import basins, river_lines
from worldgen.water.params import WaterParams
from worldgen.water.runoff import runoff

__all__ = ["STAGES", "WaterParams"]

STAGES = [liquid_water, runoff, rivers_and_lakes, basins, river_lines, biomes, gazetteer]
