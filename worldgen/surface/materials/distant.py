"""The cover from far away, where noise stands in for what the cells hide."""

from collections.abc import Callable

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.compute.sharing import shared
from worldgen.core.fields.water import BIOME
from worldgen.dataset import Dataset, geology_of
from worldgen.raster.pixels import Pixels
from worldgen.raster.texture import Texture, coarsened, cube_texture
from worldgen.sphere.calculus import blurred
from worldgen.sphere.noise.fractal import Noise
from worldgen.sphere.resample import resample
from worldgen.surface.grid import GridSurface
from worldgen.surface.materials.cover import Cover, MonthlyField, greenness
from worldgen.surface.materials.rules import Deposits, Land, Season, summer_snow
from worldgen.surface.waters import land_cells, open_lakes

_SLOPE_PER_RUGGED = 0.6
_PEAKS_M, _PEAK_CHILL_K = (800, 3000), 6.0  # a high, rugged cell has summits colder than its mean


@shared
def _bedrock_texture(world: Dataset, n: int, table: Array) -> Texture:
    means = np.tensordot(table, np.array(geology_of(world).bedrock_of_cells()), 1)
    return cube_texture(*(coarsened(mean, n) for mean in means), filter="bilinear")


class DistantCover(Cover):
    surface: GridSurface

    def __init__(self, surface: GridSurface, field: MonthlyField) -> None:
        super().__init__(surface)
        world, self._field, self.blur = surface.world, field, 1.0
        elevation, summer_c = world["elevation"], world["summer_temperature"]
        self._noise = Noise(world.seed, world.radius_km)
        above = coarsened(elevation * land_cells(world), surface.mipmap)
        hollow = blurred(above) - above
        hollow /= blurred(abs(hollow)) + 4
        # A lake's cells have no plants to lend its shore, but they alone know whether it freezes.
        self._weights = land_cells(world) * np.where(
            open_lakes(world), np.float32(0.01), np.float32(1)
        )
        watered = np.minimum(world["vegetation"] / (smoothstep(summer_c, 0, 15) + 1e-3), 1)
        is_salt = world["biome"] == BIOME.classes.index("salt_flat")
        sand = resample(geology_of(world).sand_depth_of_cells, surface.mipmap)
        fields = [world["annual_temperature"], summer_c, watered, hollow, is_salt, sand]
        self._read = surface.land_texture(fields, self._weights)

    def _land(self, pixels: Pixels) -> Land:
        terrain, ashore = self.terrain(pixels), self.ashore(pixels)
        mean_c, summer_c, watered, hollow, salt, sand = self._read(pixels, ashore)
        points, rugged = ashore.of(pixels.points), ashore.of(terrain.rugged)
        finest_km = max(2.5 * self.surface.pixel_m / 1000, 1)
        stands = 0.6 * self._noise.fbm("stands", points, 1000, max(finest_km, 200), gain=0.8)
        # Flat ground is even, and broken ground is mottled.
        rough = np.sqrt(rugged)
        grain = 0.6 * self._noise.fbm("grain", points, 130, finest_km, gain=0.8)
        relief = rugged * np.maximum(1 + 0.35 * grain - 0.3 * hollow, 0)
        peaks = np.tanh(relief) * smoothstep(ashore.of(terrain.height), *_PEAKS_M)
        none = np.zeros_like(rugged)
        salt = 0.85 * smoothstep(salt * (1 + 0.45 * grain), 0.4, 1.2)
        return Land(
            mean_c=mean_c,
            summer_c=summer_c - _PEAK_CHILL_K * peaks,
            watered=watered,
            slope=_SLOPE_PER_RUGGED * relief,
            hollow=np.tanh(hollow) * np.minimum(rough, 1),
            sunny=none,
            wetness=none,
            cliff=none,
            stratum=none,
            deposits=Deposits(0.5 + 1.3 * sand + 0.1 * grain, none, none, none, salt, none),
            stands=stands,
            grain=grain * (0.35 + rough),
            blur=self.blur,
        )

    def season(self, month: int | None) -> Callable[[Pixels], Season]:
        world = self.surface.world
        if month:
            fields = [self._field("snow", month), greenness(self._field, month)]
        else:
            fields = [world["ice_sheet"], world["annual_precipitation"]]
        read = self.surface.land_texture(fields, self._weights)

        def season(pixels: Pixels) -> Season:
            land, (snow, other) = self.land(pixels), read(pixels, self.ashore(pixels))
            if not month:
                snow = np.maximum(snow, summer_snow(land.summer_c, other))
            frozen = np.maximum(smoothstep(snow, 0.15, 0.95), smoothstep(land.mean_c, -16, -22))
            return Season(snow, other if month else None, np.zeros_like(snow), frozen)

        return season

    def over_bedrock(self, table: Array) -> Callable[[Pixels], Array]:
        texture = _bedrock_texture(self.surface.world, self.surface.mipmap, table)
        return lambda pixels: texture(pixels, self.ashore(pixels))

    def _submerged(self, pixels: Pixels) -> tuple[Array, Array, Array]:
        terrain = self.terrain(pixels)
        return 1 - terrain.land, -terrain.height, np.zeros_like(terrain.height)
