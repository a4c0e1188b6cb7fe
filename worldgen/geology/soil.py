"""Soil orders from the factors of Jenny (1941): climate, plants, relief, parent rock and time."""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, Mask
from worldgen.core.fields.geology import ROCK, SOIL
from worldgen.core.fields.water import BIOME

# Of the year's mean temperature.
PERMAFROST_C, BOREAL_C, COOL_C, SUBTROPICAL_C, TROPICAL_C = -6.5, -2.5, 7.0, 13.0, 20.5
HOTTEST_STEPPE_C = 17.0  # in more heat, humus rots faster than grass can lay it down
# Of the warmest month: cooler summers grow conifers and heath, and hotter ones grass.
ACID_LITTER_C, STEPPE_SUMMER_C = 19.5, (17.0, 21.0)

# Of the leaching: the rain over the potential evaporation, scaled by the rock and the slope.
COLD_ARID, ARID = 0.47, 0.38
CRACKING = 0.25, 0.56  # clays swell and crack between wet and dry seasons
STEPPE, WARM_STEPPE_SHARE = (0.56, 1.07), 0.7  # the first is at each of those summers
SEMI_ARID, DEEPLY_WEATHERED, BROWN_EARTH, HUMID, PODZOLIC = 0.55, 0.68, 0.75, 0.8, 1.28
# Acid, porous rock is leached as if the climate were wetter, and rock rich in bases as if drier.
LEACHING_BY_ROCK = {"granite": 1.08, "gneiss": 1.04, "limestone": 0.93, "basalt": 0.92}
LEACHING_PER_WETNESS = 0.06

# Of the ruggedness. Erosion keeps the soil of steep ground young, and strips it from the steepest.
ROLLING_M, COLD_HILLY_M, HILLY_M, STEEP_M = 38.0, 70.0, 170.0, 520.0
STABLE_M, UPLAND_M = (35.0, 110.0), (0, 700)  # a raised surface is an old one, though dissected
VALLEY_FLOOR = 0.3  # of the wetness
DELTA_M = 70.0  # alluvium this low is young


class Site(NamedTuple):
    """The conditions at some places on land."""

    rock: Array  # classes of `ROCK`
    biome: Array
    mean_c: Array
    summer_c: Array
    humidity: Array  # the rain over the potential evaporation
    height_m: Array
    ruggedness_m: Array
    wetness: Array  # from -1 on a hilltop to 1 on a valley's floor
    thaws: Mask  # water can be liquid, without which the ground stays bare regolith
    shifting: Mask  # floods or the wind bury the ground faster than soil can form
    ash: Mask  # volcanoes dust it


def classify_soil(site: Site) -> Array:
    """The first order whose conditions hold, much as in the key to the Soil Taxonomy."""

    def on(*rocks: str) -> Mask:
        return np.isin(site.rock, [ROCK.classes.index(name) for name in rocks])

    def under(*biomes: str) -> Mask:
        return np.isin(site.biome, [BIOME.classes.index(name) for name in biomes])

    by_rock = np.array([LEACHING_BY_ROCK.get(name, 1) for name in ROCK.classes], np.float32)
    leaching = site.humidity * by_rock[site.rock] * (1 + LEACHING_PER_WETNESS * site.wetness)
    mean_c, rugged = site.mean_c, site.ruggedness_m
    boreal, cool = mean_c < BOREAL_C, mean_c < COOL_C
    warm, tropical = mean_c > SUBTROPICAL_C, mean_c > TROPICAL_C
    arid = leaching < np.interp(mean_c, (COOL_C, SUBTROPICAL_C), (COLD_ARID, ARID))
    warm_steppe = np.interp(mean_c, (COOL_C, HOTTEST_STEPPE_C), (1, WARM_STEPPE_SHARE))
    steppe = leaching < np.interp(site.summer_c, STEPPE_SUMMER_C, STEPPE) * warm_steppe
    bottomland = on("alluvium") & (site.wetness > VALLEY_FLOOR)
    delta = on("alluvium") & (site.height_m < DELTA_M)
    ancient = (rugged < np.interp(site.height_m, UPLAND_M, STABLE_M)) & ~bottomland
    clay = on("basalt") | on("shale", "alluvium") & (site.wetness > 0)
    acid = on("granite", "gneiss") | (site.summer_c < ACID_LITTER_C)
    rules = [
        ("none", under("sea", "lake", "salt_lake", "ice_sheet") | on("ice") | ~site.thaws),
        ("gelisol", mean_c < PERMAFROST_C),
        ("entisol", site.shifting | (rugged > STEEP_M) & (leaching < HUMID)),
        ("histosol", cool & under("wetland") & (leaching > PODZOLIC) | boreal & bottomland & ~arid),
        ("vertisol", tropical & clay & (leaching > CRACKING[0]) & (leaching < CRACKING[1])),
        ("aridisol", arid | on("salt")),
        ("andisol", site.ash),
        ("inceptisol", rugged > np.where(boreal, COLD_HILLY_M, STEEP_M)),
        ("spodosol", cool & acid & (leaching > PODZOLIC)),
        ("inceptisol", warm & delta & (leaching > SEMI_ARID)),
        ("oxisol", tropical & ancient & (leaching > DEEPLY_WEATHERED)),
        ("ultisol", warm & (leaching > HUMID)),
        ("inceptisol", rugged > HILLY_M),
        ("mollisol", steppe & ~boreal & (mean_c < HOTTEST_STEPPE_C)),
        ("inceptisol", ~cool & ~warm & (leaching > BROWN_EARTH) & (rugged > ROLLING_M)),
    ]
    orders = [np.uint8(SOIL.classes.index(name)) for name, _ in rules]
    return np.select([holds for _, holds in rules], orders, np.uint8(SOIL.classes.index("alfisol")))
