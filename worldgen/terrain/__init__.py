"""From a seed to relief."""

from worldgen.terrain.continents import continents
from worldgen.terrain.sea_level import sea_level

STAGES = [continents, sea_level]
