"""How many people the land feeds without engines: by crops, herds and fish."""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, CellValues, Indices
from worldgen.compute.curves import smoothstep
from worldgen.compute.lazy import once
from worldgen.compute.threads import ahead_of_time
from worldgen.core.errors import MissingField
from worldgen.core.fields import Field
from worldgen.core.fields.climate import MONTHS
from worldgen.core.fields.geology import ROCK, SOIL
from worldgen.dataset import Dataset, OnRequest, field_table
from worldgen.people.geography import NAVIGABLE_M3_S, Geography, geography_of
from worldgen.water.liquid import liquid

POPULATION_DENSITY = Field(
    "population_density", unit="km-2", description="People that the land feeds, before engines"
)
_SOURCES = (
    *("temperature", "potential_evaporation", "ice_sheet", "biome", "rock", "soil"),
    *("lake_depth", "downstream", "discharge", "drainage_area"),
)

# Crops, by a month's mean temperature.
GROWTH_C = (0.0, 9.0)  # from none to full growth
HEAT_STRESS_C = (27.0, 42.0)  # from full growth to none
SOIL_WATER_MM = 150.0  # what the roots can reach
WILTING = (0.2, 0.7)  # growth runs from none to full as this share of the demand for water is met
RIPENING_MONTHS = (3.0, 7.0)  # of full growth: from no harvest to a sure one
FARMERS_KM2 = 20.0  # fed by one sure harvest on level, average ground

# The harvest on each soil, and on rock that makes a soil better or worse, against an average one.
FERTILITY = {
    "none": 0.0,
    "gelisol": 0.1,
    "histosol": 0.3,
    "spodosol": 0.5,
    "oxisol": 0.4,
    "ultisol": 1.1,
    "andisol": 1.5,
    "vertisol": 1.0,
    "mollisol": 1.5,
    "alfisol": 1.0,
}
ROCK_FERTILITY = {"alluvium": 1.5, "sand": 0.1, "salt": 0.0}
STEEP_RELIEF_M = 1400.0  # local relief at which half of the land is too steep to plough
LEACHING = 0.3  # the loss of yield, in e-folds, for each metre a year of rain over the demand

IRRIGATION_SHARE = 0.1  # of a river's flow, which each 100 km of its valley can draw
FLOODPLAIN_KM = 20.0  # the widest strip that canals water
FLOODPLAIN_RELIEF_M = 300.0  # local relief at which the strip is half as wide
IRRIGATED_YIELD = 2.0  # against a rain-fed harvest

HERDERS_KM2 = 1.6  # on the best pasture
PASTURE_MM = 150.0  # of water that grass uses in a year, at which pasture is near its best
FISHERS_KM = 35.0  # along a kilometre of shore

# Hardships and help. Losses and gains are in e-folds.
FEVER_WINTER_C = (12.0, 24.0)  # of the coldest month: no cool season checks tropical disease
FEVER_LOSS = 1.8
HARD_WINTER_C = (-8.0, -32.0)  # fodder and fuel take the harvest
HARD_WINTER_LOSS = 3.0
SHIPPING_KM = 250.0  # this near a sea or a great river, grain that boats bring evens out famines
SHIPPING_GAIN = 0.5
INTENSIVE_KM2 = 30.0  # at this density, more labour on each field doubles its yield (Boserup 1965)
BREATHABLE_BAR = (0.15, 0.4)
DEADLY_C = (36.0, 46.0)  # of the warmest month
_CELLS_AT_ONCE = 16_384


class Food(NamedTuple):
    """The people that a km2 feeds by each means, in every dry cell."""

    rain_fed: Array
    irrigated: Array
    herds: Array
    fish: Array


class Seasons(NamedTuple):
    """What a year's weather gives, in every dry cell."""

    warm_months: Array  # of full growth, if there were water enough
    growing_months: Array  # with only the rain
    grass_mm: Array  # water that plants use
    coldest_c: Array
    warmest_c: Array


def seasons_of(land: Geography) -> Seasons:
    """A few cells at a time, since twelve months of them all would take much memory."""
    parts = np.array_split(land.dry_cells, land.dry_cells.size // _CELLS_AT_ONCE + 1)
    return Seasons(*np.hstack([_seasons_at(land, cells) for cells in parts]))


def _seasons_at(land: Geography, cells: Indices) -> Seasons:
    """A bucket of soil water (Manabe 1969) fills with rain, and empties as plants draw on it."""
    warmth, rain = (land.world.months_at(name, cells) for name in ("temperature", "precipitation"))
    thirst = np.maximum(warmth + 3, 0.01)
    demand = land["potential_evaporation"][cells] * thirst / thirst.sum(axis=0) + 0.01
    stored, used = np.zeros_like(rain[0]), np.empty_like(rain)
    for month in [*range(MONTHS)] * 2:  # the first year only fills the soil
        used[month] = np.minimum(demand[month], stored + rain[month])
        stored = np.minimum(stored + rain[month] - used[month], SOIL_WATER_MM)
    growth = smoothstep(warmth, *GROWTH_C) * (1 - smoothstep(warmth, *HEAT_STRESS_C))
    watered = growth * smoothstep(used / demand, *WILTING)
    warm_months, growing_months, grass_mm = np.sum([growth, watered, growth * used], axis=1)
    return Seasons(warm_months, growing_months, grass_mm, warmth.min(axis=0), warmth.max(axis=0))


def food_of(land: Geography, seasons: Seasons) -> Food:
    cells, relief = land.dry_cells, land.relief_m[land.dry_cells]
    demand_m, rain_m = (
        land[name][cells] / 1000 for name in ("potential_evaporation", "annual_precipitation")
    )
    fertility = _by_class(land, SOIL, FERTILITY) * _by_class(land, ROCK, ROCK_FERTILITY)
    fertility *= np.exp(-LEACHING * np.maximum(rain_m - demand_m, 0))
    rain_fed = _harvest(seasons.growing_months) * fertility / (1 + (relief / STEEP_RELIEF_M) ** 2)

    # A river waters a strip as wide as its flow and its valley allow.
    drawn_km3 = IRRIGATION_SHARE * land["discharge"][cells] * 0.0316  # 1 m3/s is 0.0316 km3 a year
    strip_km = drawn_km3 / 100 / (np.maximum(demand_m, 0.3) / 1000)
    strip_km = np.minimum(strip_km, FLOODPLAIN_KM / (1 + (relief / FLOODPLAIN_RELIEF_M) ** 2))
    gain = _harvest(seasons.warm_months) - _harvest(seasons.growing_months)
    irrigated = IRRIGATED_YIELD * gain * np.minimum(strip_km / land.cell_km, 1)

    herds = HERDERS_KM2 * np.tanh(seasons.grass_mm / PASTURE_MM) ** 3
    is_shore = land.beside(~land.is_dry)[cells] * smoothstep(seasons.warmest_c, 2, 12)
    fish = FISHERS_KM / max(land.cell_km, 10) * is_shore
    return Food(FARMERS_KM2 * rain_fed, FARMERS_KM2 * irrigated, herds, fish)


def density_of(land: Geography, seasons: Seasons) -> CellValues:
    cells, world = land.dry_cells, land.world
    is_waterway = land.is_sea | (land["discharge"] > 10 * NAVIGABLE_M3_S)
    shipping = np.sqrt(land.mean_within(is_waterway, SHIPPING_KM)[cells].clip(0, 0.5) / 0.5)
    is_humid = smoothstep(seasons.growing_months, 4, 10)
    hardship = FEVER_LOSS * smoothstep(seasons.coldest_c, *FEVER_WINTER_C) * is_humid
    hardship += HARD_WINTER_LOSS * smoothstep(seasons.coldest_c, *HARD_WINTER_C)
    density = sum(food_of(land, seasons)) * np.exp(SHIPPING_GAIN * (shipping - 1) - hardship)
    density *= 1 + density / INTENSIVE_KM2

    density *= liquid(world).ravel()[cells] * (1 - smoothstep(seasons.warmest_c, *DEADLY_C))
    density *= smoothstep(np.array(land.pressure_bar), *BREATHABLE_BAR) * land.params.crowding
    if land.planet.tidally_locked:  # nothing grows on the night side
        density *= smoothstep(land.centres(cells)[0], 0, 0.15)
    return land.on_grid(density.astype(np.float32)).reshape(land.grid.shape)


def _harvest(months: Array) -> Array:
    return smoothstep(months, *RIPENING_MONTHS)


def _by_class(land: Geography, field: Field, factors: dict[str, float]) -> Array:
    """1 for a class that is not listed, and everywhere if the user's own field has this name."""
    if field_table(land.world)[field.name] != field:
        return np.ones(land.dry_cells.size, np.float32)
    table = np.array([factors.get(name, 1) for name in field.classes], np.float32)
    return table[land[field.name][land.dry_cells]]


@once
def population_density(world: Dataset) -> CellValues:
    """Ours, even where a user's field has taken its name."""
    if missing := [name for name in _SOURCES if name not in world]:
        raise MissingField(missing[0])
    land = geography_of(world)
    seasons = ahead_of_time(lambda: seasons_of(land))
    land[SOIL.name]  # meanwhile
    return density_of(land, seasons())


def _has_sources(world: Dataset) -> bool:
    return all(name in world for name in _SOURCES)


class Inhabited(Dataset):
    """A world that offers `population_density` too."""

    on_request = (
        *Dataset.on_request,
        OnRequest(POPULATION_DENSITY, _has_sources, population_density),
    )
