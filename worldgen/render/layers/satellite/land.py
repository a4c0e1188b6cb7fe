"""The land's natural colour from far away, where noise stands in for what the cells hide."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import mix, smoothstep
from worldgen.core.fields.water import BIOME
from worldgen.dataset import Dataset
from worldgen.raster.pixels import Pixels, Subset
from worldgen.raster.texture import coarsened
from worldgen.render.layers.layer import MonthlyField
from worldgen.render.layers.satellite import colours
from worldgen.sphere.calculus import blurred
from worldgen.sphere.noise.fractal import Noise
from worldgen.surface.base import Terrain
from worldgen.surface.grid import GridSurface

# Gives the colour of the pixels ashore, and how far their waters are frozen.
LandPainter = Callable[[Pixels, Terrain, Subset], tuple[Array, Array]]


class _Perennial(NamedTuple):
    """What the pixels ashore are like all year."""

    mean_c: Array
    soil: Array
    cover: Array  # of plants
    lush: Array
    wooded: Array
    light: Array  # multiplies the colour
    drifts: Array  # how much a patchy snow is thicker here
    snowcap: Array  # the snow that peaks add
    white: Array  # the colour of snow
    whitened: Array  # the most of a pixel that it hides


class DistantLand:
    def __init__(self, surface: GridSurface, field: MonthlyField) -> None:
        self._surface, self._field, world = surface, field, surface.world
        elevation, cover = world["elevation"], world["vegetation"]
        self._noise = Noise(world.seed, world.radius_km)
        self._finest_km = max(2.5 * surface.pixel * world.radius_km, 1)
        above = coarsened(np.maximum(elevation, 0), surface.mipmap)
        hollow = blurred(above) - above
        hollow /= blurred(abs(hollow)) + 4
        # A lake's cells have no plants to lend its shore, but they alone know whether it freezes.
        self._weights = (elevation > 0) * np.where(
            world["lake_depth"] > 0, np.float32(0.01), np.float32(1)
        )
        is_salt = world["biome"] == BIOME.classes.index("salt_flat")
        fields = [cover, world["annual_temperature"], hollow, is_salt]
        self._read = surface.land_texture(fields, self._weights)

    def in_month(self, month: int | None) -> LandPainter:
        world, field = self._surface.world, self._field
        fields = (
            [field("snow", month), colours.greenness(field, month)]
            if month
            else [_summer_snow(world)]
        )
        read = self._surface.land_texture(fields, self._weights)

        def paint(pixels: Pixels, terrain: Terrain, ashore: Subset) -> tuple[Array, Array]:
            land = pixels.once(self, lambda _: self._perennial(pixels, terrain, ashore))
            snow, *green = read(pixels, ashore)
            plants = colours.plant_colour(land.mean_c, land.lush, land.wooded, *green)
            colour = colours.overgrown(land.soil, plants, land.cover) * land.light
            snow = snow + land.drifts * np.minimum(3 * snow, 1.2 - snow) + land.snowcap
            if (frost := smoothstep(snow, 0.15, 0.95)).any():
                colour = mix(colour, land.white, frost * frost * land.whitened)
            return colour, np.maximum(frost, smoothstep(land.mean_c, -16, -22))

        return paint

    def _perennial(self, pixels: Pixels, terrain: Terrain, ashore: Subset) -> _Perennial:
        cover, warmth, hollow, salt = self._read(pixels, ashore)
        points, height, rugged = map(ashore.of, (pixels.points, terrain.height, terrain.rugged))
        grain = self._noise.fbm("grain", points, 130, self._finest_km, gain=0.8) * 0.6
        regions = colours.provinces(self._noise, points, self._finest_km)
        # Flat ground is even, and broken ground is mottled.
        rough = np.sqrt(rugged)
        patches = 0.5 * regions + grain * (0.35 + rough)

        stony = smoothstep(rough + 0.14 * (grain - regions) - 0.11 * hollow * rough, 0.15, 1.15)
        weathered = smoothstep(regions + 0.2 * grain + 3 * cover - 0.15 * hollow, -1.1, 1.9)
        soil = colours.soil_colour(warmth, weathered, stony)
        soil = mix(soil, colours.SALT, 0.5 * smoothstep(salt * (1 + 0.45 * grain), 0.4, 1.2))

        # Plants gather in hollows, and thin out in patches where water or warmth runs short.
        cover = cover + (0.2 * patches + 0.3 * hollow * rough) * (cover + 0.03) * (1.15 - cover)
        # Hills hold woods where plains hold grass, and the highest crags are bare.
        wooded = smoothstep(cover + 0.2 * np.minimum(rough, 0.7) - 0.07 + 0.02 * grain, 0.72, 1.02)
        peaks = rugged * (0.9 + 0.45 * grain - 0.4 * hollow) * smoothstep(height, 800, 3000)
        cover *= 1 - smoothstep(peaks, 0.25, 1.3) * smoothstep(warmth, 14, 0)

        # Trees stand out of the snow, and it slides off the steepest faces.
        shade = ashore.of(terrain.shade)
        trees = wooded * np.clip(0.6 + 0.07 * patches + 0.06 * hollow, 0, 0.9)
        cliffs = smoothstep(rugged * (0.45 + 0.3 * grain - 0.8 * shade), 0.2, 1.1)
        return _Perennial(
            mean_c=warmth,
            soil=soil,
            cover=cover,
            lush=smoothstep(cover, 0.35, 0.85),
            wooded=wooded,
            light=(1 + 0.07 * patches) * np.exp(shade * (1.2 + 0.5 * wooded)),
            drifts=0.2 * regions + 0.1 * grain - 0.2 * hollow * rough,
            snowcap=0.8 * np.tanh(peaks) * smoothstep(warmth, 7, -5),
            white=colours.snow_colour(shade, trees),
            whitened=(1 - trees) * (1 - 0.7 * cliffs),
        )


def _summer_snow(world: Dataset) -> Array:
    snowy_peaks = smoothstep(world["summer_temperature"], 5, -1)
    return np.maximum(world["ice_sheet"], snowy_peaks * (world["annual_precipitation"] > 20))
