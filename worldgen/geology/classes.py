"""Rock and soil on the world's own grid."""

from collections.abc import Callable

import numpy as np

from worldgen.compute.arrays import Array, CellValues, Indices, Mask, Points
from worldgen.compute.threads import over_blocks
from worldgen.core.fields.geology import ROCK
from worldgen.core.fields.water import BIOME
from worldgen.geology.model import ASHEN_VOLCANISM, CLIMATE_FIELDS, DEEP_SAND, Fields, Geology
from worldgen.geology.soil import Site, classify_soil
from worldgen.sphere.grid import Grid

ROCK_SOURCES = ("elevation", "biome", *CLIMATE_FIELDS)
SOIL_SOURCES = ("annual_temperature", "summer_temperature", "winter_temperature", "discharge")
FLOODPLAIN_KM_PER_ROOT_FLOW = 0.15  # its width, for each square root of a m3/s


def rock_map(geology: Geology, fields: Fields, land: Mask) -> CellValues:
    return _on_land(land, lambda cells, points: _rock(geology, fields, cells, points))


def soil_map(geology: Geology, fields: Fields, land: Mask, liquid: Mask) -> CellValues:
    cell_km = Grid(fields["elevation"].shape[-1]).spacing * geology.radius_km

    def soil(cells: Indices, points: Points) -> Array:
        def at(name: str) -> Array:
            return fields[name].take(cells)

        rock, (ruggedness_m, wetness) = (
            _rock(geology, fields, cells, points),
            geology.terrain(points),
        )
        floodplain_km = FLOODPLAIN_KM_PER_ROOT_FLOW * np.sqrt(at("discharge"))
        flooded = (floodplain_km > cell_km / 2) & (rock == ROCK.classes.index("alluvium"))
        site = Site(
            rock=rock,
            biome=at("biome"),
            mean_c=at("annual_temperature"),
            summer_c=at("summer_temperature"),
            humidity=at("annual_precipitation") / np.maximum(at("potential_evaporation"), 1),
            height_m=at("elevation"),
            ruggedness_m=ruggedness_m,
            wetness=wetness,
            thaws=liquid.flat[cells],
            shifting=flooded | (geology.sand_depth(points) > DEEP_SAND),
            ash=geology.structure(points).volcanism > ASHEN_VOLCANISM,
        )
        return classify_soil(site)

    return _on_land(land, soil)


def _rock(geology: Geology, fields: Fields, cells: Indices, points: Points) -> Array:
    is_salt = fields["biome"].take(cells) == BIOME.classes.index("salt_flat")
    return np.where(is_salt, np.uint8(ROCK.classes.index("salt")), geology.rock(points))


def _on_land(is_land: Mask, classify: Callable[[Indices, Points], Array]) -> CellValues:
    """Classes on the cells of land, and 0 in the sea."""
    points, land = Grid(is_land.shape[-1]).points.reshape(3, -1), np.flatnonzero(is_land)
    classes = np.zeros(is_land.size, np.uint8)

    def fill(start: int, stop: int) -> None:
        cells = land[start:stop]
        classes[cells] = classify(cells, points[:, cells])

    fill(0, 1)  # the work that all blocks share is done first, on all threads
    over_blocks(fill, land.size)
    return classes.reshape(is_land.shape)
