"""The natural colour of each material, at any scale."""

from functools import cache
from math import floor
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import mix, smoothstep
from worldgen.compute.jit import kernel
from worldgen.geology.bedrock import Bedrock
from worldgen.render.colour import Ramp, blended, palette
from worldgen.sphere.grid import flat_input
from worldgen.surface.materials.rules import Land, Season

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
# How plainly each shows its beds.
_BANDING = {"sandstone": 1, "shale": 1, "limestone": 0.7, "folded_beds": 0.6, "basalt": 0.45}
# A column for each rock: its red, green and blue, and its banding.
BEDROCK = np.vstack(
    [
        palette(*(_ROCKS[name] for name in Bedrock._fields)),
        np.array([_BANDING.get(name, 0.15) for name in Bedrock._fields], np.float32),
    ]
)
# Formations, members and single beds: their usual thickness in m, and how far their colours differ.
_BEDS = (110.0, 0.3), (24.0, 0.2), (5.0, 0.17)
_PILE = 61  # beds of each kind, after which their colours repeat
_IRON = np.array([0.25, -0.25, -0.6], np.float32)[:, None]  # a bed's tint, in logarithms of light
# By the year's mean temperature. Warmth turns iron to red oxides.
_SAND = Ramp({-15: "#8f897c", -3: "#a0937b", 8: "#c2ac86", 17: "#dcbb88", 25: "#e6c48e"})
_DUST = Ramp({-15: "#87827a", -3: "#9a8f7c", 8: "#b5a587", 17: "#cfb489", 25: "#dcc090"})
_EARTH = Ramp({-15: "#6c675e", -3: "#756852", 8: "#8f7a5b", 17: "#a8855c", 25: "#bd8c58"})
_DRY_GRASS = Ramp({-12: "#615c47", 0: "#7a7150", 12: "#8c7f53", 25: "#846e46"})
_GRASS = Ramp({-12: "#585b3f", -2: "#56633a", 8: "#5c703a", 18: "#5d6c37", 26: "#5b6533"})
_FOREST = Ramp({-8: "#324229", 0: "#263d25", 9: "#344f29", 18: "#324f26", 26: "#284720"})
_BARE_WOOD, _SNOW, _COLD_SHADOW = palette("#4d4730"), palette("#f1f4f8"), palette("#7b93b6")
_SILT = palette("#97917f")
_YOUNG_WOOD = palette("#4c6631")
_RED_SAND, _BEACH = palette("#cba06a"), palette("#d3c6a4")
_VARNISH, _LICHEN = palette("#80634a"), palette("#6e706e")
_LAVA, _MUD, _CLAY, _SALT = (palette(code) for code in ("#332e2c", "#5e5540", "#bfae90", "#ebe5d8"))
_ICE, _MORAINE = palette("#b5c8d2"), palette("#84827d")
SHRUBS, PACK_ICE = palette("#4a4c30"), palette("#dfe8f0")


def banded(land: Land, bedrock: Array, pixel_m: float) -> Array:
    """The colour of the bed at each place, from columns like those of `BEDROCK`."""
    colour, banding = bedrock[:3], bedrock[3]
    if not land.stratum.any():
        return colour
    tint = np.zeros(colour.shape, np.float32)
    for thickness_m, contrast in _BEDS:
        # Beds are unevenly thick, and blend where a pixel crosses several.
        crossed = land.slope * (pixel_m / thickness_m) + 0.08
        if (shown := contrast * smoothstep(crossed, 1.6, 0.6)).any():
            place = land.stratum / thickness_m
            place = place + 0.3 * np.sin(2.3 * place) + 0.04 * land.grain
            place, crossed, shown = map(flat_input, (place, crossed, shown))
            _add_tones(_tones(thickness_m), place, crossed, shown, tint)
    return colour * np.exp(tint * banding)


@kernel
def _add_tones(tones: Array, place: Array, crossed: Array, shown: Array, tint: Array) -> None:
    """Add to `tint`, `(3, count)`, the `tones` of the two beds at each place in the pile."""
    for i in range(place.size):
        bed = floor(place[i])
        above = min(max((place[i] - bed - 0.5) / crossed[i] + 0.5, 0.0), 1.0)
        for channel in range(3):
            lower, upper = tones[channel, bed % _PILE], tones[channel, (bed + 1) % _PILE]
            tint[channel, i] += (lower + (upper - lower) * above) * shown[i]


@cache
def _tones(thickness_m: float) -> Array:
    rng = np.random.default_rng(int(thickness_m))
    return (rng.normal(size=_PILE) + _IRON * rng.normal(size=_PILE)).astype(np.float32)


def rock(land: Land, bedrock: Array) -> Array:
    """Lichen greys it where it is wet, and a varnish of oxides browns it where it is dry."""
    grey = np.maximum(land.watered.clip(0, 1), smoothstep(land.mean_c, 8, -2))
    coated = blended(bedrock, blended(_VARNISH, _LICHEN, grey), 0.35 + 0.35 * land.watered)
    return blended(coated, _LAVA, land.deposits.lava)


def soil(land: Land, bedrock: Array) -> Array:
    """Pale dust gathers in the hollows, plants darken it, and on slopes the bedrock shows."""
    weathered = smoothstep(
        0.7 * land.stands + 3 * land.plants - 0.9 * land.hollow + 0.4 * land.mosaic, -1.1, 1.9
    )
    earth = blended(_DUST(land.mean_c), _EARTH(land.mean_c), weathered)
    stony = blended(earth, bedrock, 0.25 + 0.45 * land.hilly)
    return blended(stony, _SILT, 0.8 * land.wetness.clip(0, 1))


def sand(land: Land) -> Array:
    """Old desert sand is stained red, and that of wet lands is washed pale."""
    # The wind sorts it too: fine, red grains go to the crests, and dark ones stay in the troughs.
    stained = smoothstep(0.5 * land.stands + 1.6 * land.hilly - 1.5 * land.hollow, -1, 3.5)
    desert = blended(_SAND(land.mean_c), _RED_SAND, 0.7 * stained * smoothstep(land.mean_c, 5, 20))
    desert *= 1 - 0.2 * land.hollow + 0.06 * land.stands
    return blended(desert, _BEACH, np.minimum(land.watered + land.wetness, 1))


def mud(land: Land) -> Array:
    """A salt flat is a crust where it is dry, with a rim of clay."""
    crust = smoothstep(land.deposits.salt + 0.12 * land.grain, 0.5, 1) * (1 - 0.7 * land.watered)
    return blended(blended(_MUD, _CLAY, smoothstep(land.watered, 1, 0.4)), _SALT, crust)


class Grass(NamedTuple):
    straw: Array
    green: Array
    lush: Array  # the share of green, at its best

    def colour(self, greenness: Array | None) -> Array:
        lush = self.lush if greenness is None else np.minimum(self.lush * (0.2 + greenness), 1)
        return blended(self.straw, self.green, lush)


def grass(land: Land) -> Grass:
    """It is greenest in hollows and on the shady side, and turns to straw on dry knolls."""
    damp = 0.2 * land.hollow - 0.15 * land.sunny + 0.07 * (land.grain + land.mosaic)
    lush = smoothstep(land.watered + damp * (1 - 0.7 * land.blur), 0.35, 1.0)
    return Grass(_DRY_GRASS(land.mean_c), _GRASS(land.mean_c), lush)


class Forest(NamedTuple):
    canopy: Array
    evergreen: Array  # the share of its leaves that outlasts the bad season

    def colour(self, greenness: Array | None) -> Array:
        if greenness is None:
            return self.canopy
        return blended(_BARE_WOOD, self.canopy, mix(self.evergreen, 1, greenness))


def forest(land: Land) -> Forest:
    # Conifers and broadleaves mingle, so stands differ as if their climates did.
    kind_c = land.mean_c - 2 * land.stands + land.grain
    # Young, pale growth fills the gaps that storms, floods and landslides leave.
    young = smoothstep(0.8 * land.grain - 0.5 * land.stands + land.hollow + land.wetness, 0, 2.5)
    canopy = blended(_FOREST(kind_c), _YOUNG_WOOD, young * (1 - 0.8 * land.blur))
    return Forest(canopy, np.clip(abs(kind_c - 9) / 16, 0.3, 0.8))  # needles, or the tropics'


def snow(land: Land, season: Season, shade: Array, trees: Array) -> Array:
    """A glacier's tongue is grey and blue, with crevasses along its contours and dirty margins."""
    drifted = 0.1 + 0.02 * land.grain + 0.06 * land.hollow * (1 - land.blur)
    white = blended(_SNOW, _COLD_SHADOW, np.clip(drifted - 1.1 * shade + 0.3 * trees, 0, 1))
    if not season.bare_ice.any():
        return white
    ice = blended(_ICE, _MORAINE, smoothstep(0.35 * land.grain + 2 * land.hollow, 0, 1.5))
    ice *= np.exp(shade + 0.12 * land.grain)
    return blended(white, ice, smoothstep(season.bare_ice + 0.08 * land.grain, 0.5, 0.95))
