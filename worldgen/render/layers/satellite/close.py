"""The land's natural colour on the zoom's ground."""

from functools import partial

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import mix, smoothstep
from worldgen.raster.pixels import Pixels, Subset
from worldgen.render.colour import Ramp, palette
from worldgen.render.layers.cover import LandCover
from worldgen.render.layers.layer import MonthlyField
from worldgen.render.layers.satellite import colours
from worldgen.render.layers.satellite.land import LandPainter
from worldgen.sphere.noise.fractal import Noise
from worldgen.surface.base import Terrain
from worldgen.surface.zoomed import ZoomSurface

_CRAG = Ramp({-10: "#66635d", 2: "#7b786c", 12: "#7d7461", 25: "#85694f"})  # by mean temperature
_MEADOW, _BEACH, _SKYLIGHT = palette("#748447"), palette("#c9bc9c"), palette("#0d1219")
_BEACH_M, _CANOPY_LIGHT = 60, 0.3


class CloseLand:
    def __init__(self, surface: ZoomSurface, _field: MonthlyField) -> None:
        self._surface, self._noise = surface, Noise(surface.world.seed, surface.world.radius_km)

    def in_month(self, month: int | None) -> LandPainter:
        return partial(self._paint, month)

    def _paint(
        self, month: int | None, pixels: Pixels, terrain: Terrain, ashore: Subset
    ) -> tuple[Array, Array]:
        land = LandCover(self._surface.under(pixels), terrain, ashore, month)
        shade = ashore.of(terrain.shade)
        near, mean_c = land.near, ashore.of(land.near.habitat.mean_c)
        # Plants gather in hollows, and thin out in patches where water or warmth runs short.
        cover = ashore.of(near.plant_cover)
        cover += (0.12 * land.stands + 0.3 * land.hollow) * (cover + 0.03) * (1.15 - cover)
        soil = _soil(land, mean_c, cover, colours.provinces(self._noise, ashore.of(pixels.points)))
        colour = colours.overgrown(soil, _plants(land, mean_c, cover), cover * (1 - land.crags))
        speckle = 0.05 + 0.12 * land.wooded + 0.15 * land.crags
        colour *= 1 + (0.07 + 0.07 * land.wooded) * land.stands + speckle * land.grain
        # A canopy seen from close by has less shadow in it than a whole forest has.
        colour *= 1 + _CANOPY_LIGHT * land.wooded / (1 + near.pixel_m / 1000)
        beach = smoothstep(ashore.of(terrain.inland), 1.5, 0.5) * (1 - land.hilly)
        colour = mix(colour, _BEACH, beach * min(_BEACH_M / near.pixel_m, 0.7))
        colour = colour * np.exp(1.8 * shade) + _SKYLIGHT
        # Trees stand out of the snow.
        trees = land.wooded * np.clip(0.68 + 0.1 * land.grain, 0, 0.9)
        # In the light, level snow is a little grey, to leave white for the sunny slopes.
        white = colours.snow_colour(shade - 0.28 * land.hilly * (pixels.light is not None), trees)
        colour = mix(colour, white, land.snow**2 * (1 - trees))

        air_c = ashore.of(near.field("temperature", month)) if month else land.summer_c
        glacial = smoothstep(ashore.of(near.ice_cover), 0.4, 0.8)
        return colour, np.maximum(smoothstep(air_c, 0, -4), glacial)


def _soil(land: LandCover, mean_c: Array, cover: Array, provinces: Array) -> Array:
    """Pale sediment in the hollows, darker stone on the slopes, and crags."""
    stony = land.steep * (1 + 0.25 * land.stands) - 0.12 * land.hollow - 0.03 * provinces
    weathered = provinces + 0.4 * land.stands + 3 * cover - 0.7 * land.hollow
    shares = smoothstep(weathered, -1.1, 1.9), smoothstep(stony, -0.05, 0.7)
    soil = mix(colours.soil_colour(mean_c, *shares), _CRAG(mean_c), land.crags)
    return mix(soil, colours.SALT, 0.6 * land.of(land.near.habitat.saline))


def _plants(land: LandCover, mean_c: Array, cover: Array) -> Array:
    green = land.of(colours.greenness(land.near.field, land.month)) if land.month else None
    # Conifers and broadleaves mingle, so stands differ as if their climates did.
    kind_c, lush = mean_c - 2 * land.stands + land.grain, smoothstep(cover, 0.35, 0.85)
    plants = colours.plant_colour(kind_c, lush, land.wooded, green)
    moist = np.maximum(land.of(land.near.riverside), np.maximum(land.hilly, land.valley_floor))
    meadow = 0.6 * (1 - land.wooded) * smoothstep(land.watered, 0.7, 1) * moist
    return mix(plants, _MEADOW, meadow if green is None else meadow * green)
