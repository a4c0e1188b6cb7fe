"""From a seed to relief."""

from worldgen.terrain.drawn.coast import drawn_coast, drawn_shelves
from worldgen.terrain.drawn.lakes import drawn_lakes
from worldgen.terrain.drawn.plates import drawn_plates
from worldgen.terrain.drawn.rivers import drawn_valleys
from worldgen.terrain.drawn.uplands import drawn_provinces, drawn_ranges, drawn_uplands
from worldgen.terrain.landforms.hotspots import volcanoes
from worldgen.terrain.landforms.margins import margins
from worldgen.terrain.landforms.mountains import mountains
from worldgen.terrain.landforms.plains import plains
from worldgen.terrain.landforms.provinces import provinces
from worldgen.terrain.landforms.relief import relief
from worldgen.terrain.landforms.rifts import rifts
from worldgen.terrain.landforms.sea_floor import sea_floor
from worldgen.terrain.landforms.uplift import active_ranges, belts
from worldgen.terrain.lid.crust import lid_crust
from worldgen.terrain.lid.plumes import plumes
from worldgen.terrain.lid.resurfacing import resurfacing
from worldgen.terrain.lid.sea import sea_and_rivers
from worldgen.terrain.surface.erosion import river_erosion
from worldgen.terrain.surface.sea_level import sea_level
from worldgen.terrain.surface.shelves import shelves
from worldgen.terrain.surface.subsidence import subsidence
from worldgen.terrain.tectonics.boundaries import boundaries
from worldgen.terrain.tectonics.continents import starting_crust
from worldgen.terrain.tectonics.drift import continental_drift
from worldgen.terrain.tectonics.plates import starting_plates
from worldgen.terrain.tectonics.ridges import ridges

_SEA_FLOOR_AND_UPLIFT = [boundaries, ridges, volcanoes, sea_floor, belts, active_ranges]

STAGES = [
    *(starting_crust, starting_plates, continental_drift),
    *_SEA_FLOOR_AND_UPLIFT,
    *(mountains, margins, provinces),
    *(plains, rifts, relief, shelves),
    *(river_erosion, subsidence, sea_level),
]

LID_STAGES = [lid_crust, plumes, resurfacing, sea_and_rivers]

# The same landforms, steered by a drawing.
SKETCH_STAGES = [
    *(drawn_coast, drawn_uplands, drawn_plates),
    *_SEA_FLOOR_AND_UPLIFT,
    *(drawn_ranges, mountains, margins, provinces),
    *(drawn_provinces, plains, rifts, relief, drawn_shelves),
    *(river_erosion, subsidence, drawn_lakes, drawn_valleys),
]
