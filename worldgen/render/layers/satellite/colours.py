"""The natural colours of soil, plants and snow, at any scale."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import mix, smoothstep
from worldgen.render.colour import Ramp, palette
from worldgen.render.layers.layer import MonthlyField
from worldgen.sphere.noise.fractal import Noise

# By the year's mean temperature.
_SAND = Ramp({-15: "#8f897c", -3: "#a0937b", 8: "#bcaa88", 17: "#d5bb90", 25: "#e3c898"})
_EARTH = Ramp({-15: "#6c675e", -3: "#7b6e58", 8: "#9a8464", 17: "#ad8a60", 25: "#c0935e"})
_ROCK = Ramp({-15: "#58554f", 0: "#665a4a", 12: "#75624b", 25: "#80654a"})
_DRY_GRASS = Ramp({-12: "#615c47", 0: "#756c4c", 12: "#85784e", 25: "#846e46"})
_GRASS = Ramp({-12: "#585b3f", -2: "#525d36", 8: "#586b38", 18: "#5d6c37", 26: "#5b6533"})
_FOREST = Ramp({-8: "#324229", 0: "#253e23", 9: "#315026", 18: "#2e5123", 26: "#22491d"})
_BARE_WOOD, _SNOW, _COLD_SHADOW = palette("#4d4730"), palette("#f1f4f8"), palette("#7b93b6")
SALT, PACK_ICE = palette("#e6dfcf"), palette("#dfe8f0")


def provinces(noise: Noise, points: Array, finest_km: float = 0) -> Array:
    """About 1 either way: how the rock differs from one region to the next."""
    return noise.fbm("regions", points, 2000, max(finest_km, 60), 0.72) * 0.7


def soil_colour(mean_c: Array, weathered: Array, stony: Array) -> Array:
    """Sand, earth and rock, in shares from 0 to 1."""
    return mix(mix(_SAND(mean_c), _EARTH(mean_c), weathered), _ROCK(mean_c), 0.9 * stony)


def plant_colour(mean_c: Array, lush: Array, wooded: Array, green: Array | None = None) -> Array:
    """Grass and trees. `green` is the season's `greenness`, or None at its best."""
    leafy = np.ones_like(lush)
    if green is not None:
        lush = lush * mix(0.2, 1.2, green)
        # Needles and the tropics' evergreens outlast the bad season.
        leafy = mix(np.clip(abs(mean_c - 9) / 16, 0.3, 0.8), 1, green)
    grass = mix(_DRY_GRASS(mean_c), _GRASS(mean_c), np.minimum(lush, 1))
    return mix(grass, mix(_BARE_WOOD, _FOREST(mean_c), leafy), wooded)


def overgrown(soil: Array, plants: Array, cover: Array) -> Array:
    """Mixed as roots, since a little dark green already looks like much."""
    return mix(np.sqrt(soil), np.sqrt(plants), smoothstep(cover, -0.08, 0.66)) ** 2


def snow_colour(shade: Array, trees: Array) -> Array:
    return mix(_SNOW, _COLD_SHADOW, np.clip(0.08 - 1.1 * shade + 0.3 * trees, 0, 1))


def greenness(field: MonthlyField, month: int) -> Array:
    """From 0 to 1. Plants lag the rain."""
    warmth, before = field("temperature", month), (month - 2) % 12 + 1
    rain = (field("precipitation", month) + field("precipitation", before)) / 2
    # Plants wilt when a month's mm of rain fall below twice its degrees.
    watered = smoothstep(rain / (2 * np.maximum(warmth, 0) + 8), 0.1, 1.3)
    return watered * smoothstep(warmth, 2, 12)
