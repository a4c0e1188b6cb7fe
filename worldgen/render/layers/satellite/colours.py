"""The natural colour of each material, at any scale."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import mix, smoothstep
from worldgen.geology.bedrock import Bedrock
from worldgen.render.colour import Ramp, palette
from worldgen.surface.materials.rules import Land

# Weathered, as an outcrop shows it.
_ROCKS = {
    "gneiss": "#857462",
    "schist": "#6f685d",
    "granite": "#9d8c7b",
    "folded_beds": "#887862",
    "sandstone": "#ad7a52",
    "shale": "#948065",
    "limestone": "#b3a58a",
    "andesite": "#77665a",
    "basalt": "#514943",
    "alluvium": "#ad9572",
    "anorthosite": "#9c978f",
    "ice": "#d5dadb",
}
BEDROCK = palette(*(_ROCKS[name] for name in Bedrock._fields))
# By the year's mean temperature. Warmth turns iron to red oxides.
_SAND = Ramp({-15: "#8f897c", -3: "#a0937b", 8: "#c2ac86", 17: "#dcbb88", 25: "#e6c48e"})
_DUST = Ramp({-15: "#87827a", -3: "#9a8f7c", 8: "#b5a587", 17: "#cfb489", 25: "#dcc090"})
_EARTH = Ramp({-15: "#6c675e", -3: "#756852", 8: "#8f7a5b", 17: "#a8855c", 25: "#bd8c58"})
_DRY_GRASS = Ramp({-12: "#615c47", 0: "#756c4c", 12: "#85784e", 25: "#846e46"})
_GRASS = Ramp({-12: "#585b3f", -2: "#56633a", 8: "#5c703a", 18: "#5d6c37", 26: "#5b6533"})
_FOREST = Ramp({-8: "#324229", 0: "#253e23", 9: "#315026", 18: "#2e5123", 26: "#22491d"})
_BARE_WOOD, _SNOW, _COLD_SHADOW = palette("#4d4730"), palette("#f1f4f8"), palette("#7b93b6")
_RED_SAND, _BEACH = palette("#d9a066"), palette("#d3c6a4")
_VARNISH, _LICHEN = palette("#80634a"), palette("#737470")
_LAVA, _MUD, _CLAY, _SALT = (palette(code) for code in ("#332e2c", "#5e5540", "#bfae90", "#ebe5d8"))
SHRUBS, PACK_ICE = palette("#4a4c30"), palette("#dfe8f0")


def rock(land: Land, bedrock: Array) -> Array:
    """Lichen greys it where it is wet, and a varnish of oxides browns it where it is dry."""
    coat = mix(_VARNISH, _LICHEN, np.minimum(land.watered, 1))
    return mix(mix(bedrock, coat, 0.35 + 0.35 * land.watered), _LAVA, land.deposits.lava)


def soil(land: Land, bedrock: Array) -> Array:
    """Pale dust gathers in the hollows, plants darken it, and on slopes the bedrock shows."""
    weathered = smoothstep(0.7 * land.stands + 3 * land.plants - 0.7 * land.hollow, -1.1, 1.9)
    earth = mix(_DUST(land.mean_c), _EARTH(land.mean_c), weathered)
    return mix(earth, bedrock, 0.25 + 0.45 * land.hilly)


def sand(land: Land) -> Array:
    """Old desert sand is stained red, and that of wet lands is washed pale."""
    stained = smoothstep(land.stands, -1, 3) * smoothstep(land.mean_c, 5, 20)
    desert = mix(_SAND(land.mean_c), _RED_SAND, stained)
    return mix(desert, _BEACH, np.minimum(land.watered + land.wetness, 1))


def mud(land: Land) -> Array:
    """A salt flat is a crust where it is dry, with a rim of clay."""
    crust = smoothstep(land.deposits.salt + 0.12 * land.grain, 0.5, 1) * (1 - 0.7 * land.watered)
    return mix(mix(_MUD, _CLAY, smoothstep(land.watered, 1, 0.4)), _SALT, crust)


def grass(land: Land, greenness: Array | None) -> Array:
    lush = smoothstep(np.maximum(land.plants, 0.8 * land.watered), 0.35, 0.9)
    if greenness is not None:
        lush = np.minimum(lush * mix(0.2, 1.2, greenness), 1)
    return mix(_DRY_GRASS(land.mean_c), _GRASS(land.mean_c), lush)


def forest(land: Land, greenness: Array | None) -> Array:
    # Conifers and broadleaves mingle, so stands differ as if their climates did.
    kind_c = land.mean_c - 2 * land.stands + land.grain
    if greenness is None:
        return _FOREST(kind_c)
    # Needles and the tropics' evergreens outlast the bad season.
    leafy = mix(np.clip(abs(kind_c - 9) / 16, 0.3, 0.8), 1, greenness)
    return mix(_BARE_WOOD, _FOREST(kind_c), leafy)


def snow(shade: Array, trees: Array) -> Array:
    return mix(_SNOW, _COLD_SHADOW, np.clip(0.08 - 1.1 * shade + 0.3 * trees, 0, 1))
