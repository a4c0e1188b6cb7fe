"""What grows where, from warmth and moisture."""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.compute.threads import over_blocks
from worldgen.core.fields import climate
from worldgen.core.fields import water as fields
from worldgen.core.fields.grid import CELL_AREA
from worldgen.core.fields.terrain import ELEVATION
from worldgen.core.stage import stage
from worldgen.sphere.grid import Grid
from worldgen.water.runoff import TO_FLOW

TREE_LINE_C, _BARREN_C = 10.0, 3.0  # of the warmest month
_FROST_FREE_C = 8.0  # of the coldest month's nights
_KILLING_FROST_C = -20.0, -5.0  # of the warmest month's nights: nothing grows, and all can
# Ground is waterlogged below this slope where 1 m2/s passes over it; more water allows more.
_WETLAND_SLOPE, _WETLAND_EXPONENT = 8e-4, 0.25
_PLAIN_SLOPE = 6e-4  # of ground that a map leaves dead level, as a painted one does
_DISSECTION_M = 2e6  # valleys too fine for the grid give land a slope of its height over this
# Trees fail at the first of each pair, and all plants by the second.
_HOT_YEAR_C, _HOT_DAYS_C = (36.0, 44.0), (55.0, 75.0)  # the year's mean, and summer's afternoons
_DIM_DEMAND = 5.0  # mm a year for each K above -5 C, under the 40 W/m2 that a forest needs
_HALF_COVER_MOISTURE = 0.36  # plants cover half the ground at this moisture


class Habitat(NamedTuple):
    """The conditions on some cells of land."""

    moisture: Array  # the water that plants get, as a share of the potential evaporation
    mean_c: Array
    summer_c: Array
    winter_c: Array
    koppen: Array
    ice: Array
    lake: Array
    saline: Array
    waterlogged: Array
    daily_range: Array | float = climate.USUAL_DAILY_RANGE

    @property
    def heat_stress(self) -> Array:
        """From 0 where trees bear the heat to 1 where nothing does."""
        by_day = smoothstep(self.summer_c + self.daily_range / 2, *_HOT_DAYS_C)
        return np.maximum(smoothstep(self.mean_c, *_HOT_YEAR_C), by_day)


@stage(
    reads=[
        ELEVATION,
        CELL_AREA,
        climate.KOPPEN,
        climate.ANNUAL_TEMPERATURE,
        climate.SUMMER_TEMPERATURE,
        climate.WINTER_TEMPERATURE,
        climate.ANNUAL_PRECIPITATION,
        climate.POTENTIAL_EVAPORATION,
        climate.DAILY_RANGE,
        climate.ICE_SHEET,
        fields.DISCHARGE,
        fields.LAKE_DEPTH,
        fields.WATER_LOSS,
        fields.SALINE,
        fields.LIQUID,
    ],
    writes=[fields.BIOME, fields.VEGETATION],
)
def biomes(
    grid: Grid,
    elevation: Array,
    cell_area: Array,
    koppen: Array,
    annual_temperature: Array,
    summer_temperature: Array,
    winter_temperature: Array,
    annual_precipitation: Array,
    potential_evaporation: Array,
    daily_range: Array,
    ice_sheet: Array,
    discharge: Array,
    lake_depth: Array,
    water_loss: Array,
    saline: Array,
    liquid: Array,
) -> dict[str, Array]:
    """Rivers water the deserts that they cross, so their valleys are green."""
    biome, vegetation = np.zeros(grid.size, np.uint8), np.zeros(grid.size, np.float32)
    land = np.flatnonzero(koppen)  # which takes in the beds of seas that have boiled away

    def fill(start: int, stop: int) -> None:
        cells = land[start:stop]
        area, height = cell_area.take(cells), np.maximum(elevation.take(cells), 0)
        watered = np.maximum(water_loss.take(cells), 0) / (area * TO_FLOW)
        demand, summer = potential_evaporation.take(cells), summer_temperature.take(cells)
        side_m = 1000 * np.sqrt(area)
        rises = abs(np.maximum(elevation.take(grid.side_neighbours[cells].T), 0) - height)
        is_level = (rises == 0).sum(axis=0) >= 2
        slope = np.where(is_level, _PLAIN_SLOPE, height / _DISSECTION_M)
        slope = np.maximum(slope, rises.max(axis=0) / side_m)
        passing = discharge.take(cells) / side_m
        water = (annual_precipitation.take(cells) + watered) * liquid.take(cells)
        habitat = Habitat(
            moisture=usable_moisture(water, demand, summer),
            mean_c=annual_temperature.take(cells),
            summer_c=summer,
            winter_c=winter_temperature.take(cells),
            koppen=koppen.take(cells),
            ice=ice_sheet.take(cells),
            lake=lake_depth.take(cells) > 0,
            saline=saline.take(cells),
            waterlogged=slope < _WETLAND_SLOPE * passing**_WETLAND_EXPONENT,
            daily_range=daily_range.take(cells),
        )
        biome[cells], vegetation[cells] = classify(habitat), plant_cover(habitat)

    over_blocks(fill, land.size)
    return {"biome": biome.reshape(grid.shape), "vegetation": vegetation.reshape(grid.shape)}


def usable_moisture(water: Array, demand: Array, summer_c: Array) -> Array:
    """Water over the potential evaporation, both in mm a year, as far as there is light to use it.

    Sunlight drives that evaporation, so ground that is warm and has none lies in lasting night.
    """
    light = demand / (_DIM_DEMAND * np.maximum(summer_c + 5, 1))
    return np.minimum(water / np.maximum(demand, 1), light**3)


def classify(land: Habitat) -> Array:
    """The first biome whose conditions hold. The dry bounds are close to UNEP's aridity classes."""
    moisture, tropical = land.moisture, land.winter_c - land.daily_range / 2 >= _FROST_FREE_C
    summer_nights, heat = land.summer_c - land.daily_range / 2, land.heat_stress
    treeless = (land.summer_c < TREE_LINE_C) | (summer_nights < _KILLING_FROST_C[1])
    barren = (land.summer_c < _BARREN_C) | (summer_nights < _KILLING_FROST_C[0])
    boreal, scorched = land.mean_c < 3, heat > 0.8
    rules = {
        "ice_sheet": land.ice > climate.UNDER_ICE,
        "salt_lake": land.lake & land.saline,
        "lake": land.lake,
        "salt_flat": land.saline,
        "hot_desert": scorched | ((moisture < 0.2) & (land.mean_c >= 18)),
        "polar_desert": barren | (treeless & (moisture < 0.2)),
        "tundra": treeless,
        "wetland": land.waterlogged & (moisture > 0.65),
        "cold_desert": moisture < 0.2,
        "mediterranean_scrub": _has_climate(land, "Cs") & (moisture < 1),
        "dry_shrubland": (moisture < 0.35) | (heat > 0),
        "savanna": tropical & (moisture < 0.85),
        "tropical_rainforest": tropical & _has_climate(land, "Af", "Am") & (moisture > 1.1),
        "tropical_seasonal_forest": tropical,
        "grassland": moisture < np.where(boreal, 0.55, 0.65),
        "boreal_forest": boreal,
        "temperate_rainforest": (moisture > 2) & (land.winter_c > 0),
    }
    number = fields.BIOME.classes.index
    choices = [np.uint8(number(name)) for name in rules]
    return np.select(list(rules.values()), choices, np.uint8(number("temperate_forest")))


def plant_cover(land: Habitat) -> Array:
    """Rises smoothly with moisture and summer's warmth, until heat or night frost kills."""
    watered = 1 - np.exp2(-np.minimum((land.moisture / _HALF_COVER_MOISTURE) ** 1.6, 30))
    warm = smoothstep(land.summer_c, 0, 15) * (1 - land.heat_stress)
    warm *= smoothstep(land.summer_c - land.daily_range / 2, *_KILLING_FROST_C)
    return watered * warm * (1 - land.ice) * ~(land.lake | land.saline)


def _has_climate(land: Habitat, *prefixes: str) -> Array:
    return np.array([name.startswith(prefixes) for name in climate.KOPPEN.classes])[land.koppen]
