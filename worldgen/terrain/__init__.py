"""From a seed to relief."""

from worldgen.terrain.boundaries import boundaries
from worldgen.terrain.continents import starting_crust
from worldgen.terrain.drift import continental_drift
from worldgen.terrain.erosion import river_erosion
from worldgen.terrain.hotspots import volcanoes
from worldgen.terrain.margins import margins
from worldgen.terrain.mountains import mountains
from worldgen.terrain.plains import plains
from worldgen.terrain.plates import starting_plates
from worldgen.terrain.relief import relief
from worldgen.terrain.ridges import ridges
from worldgen.terrain.rifts import rifts
from worldgen.terrain.sea_floor import sea_floor
from worldgen.terrain.sea_level import sea_level
from worldgen.terrain.shelves import shelves
from worldgen.terrain.subsidence import subsidence

STAGES = [
    starting_crust,
    starting_plates,
    continental_drift,
    boundaries,
    ridges,
    volcanoes,
    sea_floor,
    mountains,
    margins,
    plains,
    rifts,
    relief,
    shelves,
    river_erosion,
    subsidence,
    sea_level,
]
