"""From a seed to relief."""

from worldgen.terrain.boundaries import boundaries
from worldgen.terrain.continents import starting_crust
from worldgen.terrain.drift import continental_drift
from worldgen.terrain.erosion import river_erosion
from worldgen.terrain.hotspots import volcanoes
from worldgen.terrain.mountains import mountains
from worldgen.terrain.plates import starting_plates
from worldgen.terrain.relief import relief
from worldgen.terrain.ridges import ridges
from worldgen.terrain.sea_floor import sea_floor
from worldgen.terrain.sea_level import sea_level
from worldgen.terrain.shelves import shelves

STAGES = [
    starting_crust,
    starting_plates,
    continental_drift,
    boundaries,
    ridges,
    volcanoes,
    sea_floor,
    mountains,
    relief,
    shelves,
    river_erosion,
    sea_level,
]
