"""Soil orders from the factors of Jenny (1941): climate, plants, relief, parent rock and time."""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, Mask
from worldgen.core.fields.geology import ROCK, SOIL
from worldgen.core.fields.water import BIOME

# Of the year's mean temperature.
PERMAFROST_C = -6.0
BOREAL_C = -1.5
COOL_C = 6.0
SUBTROPICAL_C = 14.5
TROPICAL_C = 20.0
PODZOL_SUMMER_C = 17.0  # of the warmest month: conifers and heath, whose litter is acid

# Of the leaching: the rain over the potential evaporation, scaled by the rock and the slope.
ARID = 0.38
COLD_ARID = 0.45
CRACKING = 0.48  # clays swell and crack between wet and dry seasons
STEPPE = 0.56
COLD_STEPPE = 0.93
DEEPLY_WEATHERED = 0.68
BROWN_EARTH = 0.75
HUMID = 0.85
PODZOLIC = 1.08
# Acid, porous rock is leached as if the climate were wetter, and rock rich in bases as if drier.
LEACHING_BY_ROCK = {"granite": 1.08, "gneiss": 1.04, "limestone": 0.93, "basalt": 0.92}
LEACHING_PER_WETNESS = 0.06

# Of the ruggedness. Erosion keeps the soil of steep ground young, and strips it from the steepest.
STABLE_M, UPLAND_M = (45.0, 110.0), (0, 1000)  # a raised surface is an old one, though dissected
HILLY_M = 170.0
STEEP_M = 500.0
VALLEY_FLOOR = 0.3  # of the wetness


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
    arid = leaching < np.interp(mean_c, (COOL_C, SUBTROPICAL_C), (COLD_ARID, ARID))
    steppe = leaching < np.interp(mean_c, (BOREAL_C, SUBTROPICAL_C), (COLD_STEPPE, STEPPE))
    cool, warm, tropical = mean_c < COOL_C, mean_c > SUBTROPICAL_C, mean_c > TROPICAL_C
    bottomland = on("alluvium") & (site.wetness > VALLEY_FLOOR)
    ancient = (rugged < np.interp(site.height_m, UPLAND_M, STABLE_M)) & ~bottomland
    acid = on("granite", "gneiss") | (site.summer_c < PODZOL_SUMMER_C)
    rules = [
        ("none", under("sea", "lake", "salt_lake", "ice_sheet") | on("ice") | ~site.thaws),
        ("gelisol", mean_c < PERMAFROST_C),
        ("entisol", site.shifting | (rugged > STEEP_M) & (leaching < HUMID)),
        ("histosol", (under("wetland") | bottomland & (leaching > 1)) & (mean_c < BOREAL_C)),
        ("aridisol", arid | on("salt")),
        ("andisol", site.ash),
        ("inceptisol", rugged > STEEP_M),
        ("spodosol", cool & acid & (leaching > PODZOLIC)),
        ("vertisol", tropical & (leaching < CRACKING) & on("basalt", "shale", "alluvium")),
        ("oxisol", tropical & ancient & (leaching > DEEPLY_WEATHERED)),
        ("ultisol", warm & (leaching > HUMID)),
        ("inceptisol", rugged > HILLY_M),
        ("mollisol", steppe & ~warm & (mean_c > BOREAL_C)),
        ("inceptisol", ~cool & ~warm & (leaching > BROWN_EARTH)),
    ]
    orders = [np.uint8(SOIL.classes.index(name)) for name, _ in rules]
    return np.select([holds for _, holds in rules], orders, np.uint8(SOIL.classes.index("alfisol")))
