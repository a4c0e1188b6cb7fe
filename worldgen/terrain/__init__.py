"""From a seed to relief."""

from worldgen.terrain.landforms.hotspots import volcanoes
from worldgen.terrain.landforms.margins import margins
from worldgen.terrain.landforms.mountains import mountains
from worldgen.terrain.landforms.plains import plains
from worldgen.terrain.landforms.provinces import provinces
from worldgen.terrain.landforms.relief import relief
from worldgen.terrain.landforms.rifts import rifts
from worldgen.terrain.landforms.sea_floor import sea_floor
from worldgen.terrain.landforms.uplift import active_ranges, belts
from worldgen.terrain.surface.erosion import river_erosion
from worldgen.terrain.surface.sea_level import sea_level
from worldgen.terrain.surface.shelves import shelves
from worldgen.terrain.surface.subsidence import subsidence
from worldgen.terrain.tectonics.boundaries import boundaries
from worldgen.terrain.tectonics.continents import starting_crust
from worldgen.terrain.tectonics.drift import continental_drift
from worldgen.terrain.tectonics.plates import starting_plates
from worldgen.terrain.tectonics.ridges import ridges

STAGES = [
    starting_crust,
    starting_plates,
    continental_drift,
    boundaries,
    ridges,
    volcanoes,
    sea_floor,
    belts,
    active_ranges,
    mountains,
    margins,
    provinces,
    plains,
    rifts,
    relief,
    shelves,
    river_erosion,
    subsidence,
    sea_level,
]
