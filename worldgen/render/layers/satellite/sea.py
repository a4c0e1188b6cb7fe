"""The sea's natural colour, with its shallows and its ice."""

from collections.abc import Callable

import numpy as np

from worldgen.compute.arrays import Array, CellValues, PointValues, Raster
from worldgen.compute.curves import mix, smoothstep
from worldgen.raster.pixels import Pixels, Subset
from worldgen.raster.texture import Texture, cube_texture
from worldgen.render.colour import Ramp, palette, rgb
from worldgen.render.layers.satellite.colours import PACK_ICE
from worldgen.sphere.noise.fractal import Noise
from worldgen.sphere.resample import resample
from worldgen.surface.base import Surface, Terrain
from worldgen.surface.zoomed import ZoomSurface

# By height.
_DEEP = Ramp({0: "#1a4b63", -60: "#154266", -200: "#123862", -1500: "#0f305c", -6000: "#0a234b"})
_REEF = Ramp({0: "#2f8f94", -20: "#1e6f86", -60: "#164f70", -160: "#11375f"})
_FRESH_WATER, _FRESH_SHALLOWS = palette("#12344c"), palette("#4f7a74")
_FRESH_CLEAR_M = 6  # how far down a lake's or a river's bed shows
_REEF_FLAT, _CORAL = palette("#74bdb0"), palette("#55806f")
_SAND = rgb("#4f8583")
_SANDY_M, _CLEAR_M = 3, 160  # depths to which sand shows, and to which any floor does
_THINNEST_ICE = 0.12  # the least share of ice that shows


def _ice_texture(share: CellValues) -> Texture:
    return cube_texture(resample(share, 96), filter="bilinear")


class Sea:
    finest_km = 1.0  # of the noise in its ice

    def __init__(self, surface: Surface) -> None:
        world = surface.world
        self._noise = Noise(world.seed, world.radius_km)
        self._finest_km = max(2.5 * surface.pixel * world.radius_km, self.finest_km)
        self._ice = world["coarse_sea_ice"]
        self._winter = cube_texture(world["coarse_temperature"].min(axis=0), filter="bilinear")
        self._most_ice = _ice_texture(self._ice.max(axis=0))

    def in_month(self, month: int | None) -> Callable[[Pixels, Terrain], tuple[Array, Array]]:
        """What gives each pixel's colour if it were sea, and its share of open sea."""
        year = self._ice
        share = year[month - 1] if month else (year.mean(axis=0) + year.min(axis=0)) / 2
        ice = _ice_texture(share)

        def paint(pixels: Pixels, terrain: Terrain) -> tuple[Array, Array]:
            colour = pixels.once(self, lambda _: self._open_water(pixels, terrain)).copy()
            water = 1 - terrain.land
            if cold := pixels.once((self, "cold"), lambda _: self._ever_icy(pixels, water)):
                is_icy = (packed := ice(pixels, cold)[0]) > _THINNEST_ICE
                self._freeze(pixels, cold.where(is_icy), packed[is_icy], colour, water)
            return colour, water

        return paint

    def fresh_water(self, _pixels: Pixels, _wet: Subset) -> Array:
        """The colour of lakes and rivers."""
        return _FRESH_WATER

    def _open_water(self, pixels: Pixels, terrain: Terrain) -> Array:
        water = 1 - terrain.land
        return self._tint(pixels, terrain.height, water) * (1 + 0.3 * terrain.shade * water)

    def _tint(self, pixels: Pixels, height: Raster, water: Raster) -> Array:
        colour = _DEEP(height)
        if shallow := Subset((height > -_CLEAR_M) & ((water > 0) | (height < 0))):
            # Warm seas are clear, and their floor is pale.
            clear = smoothstep(self._winter(pixels, shallow)[0], 14, 24)
            shallow.blend(colour, _REEF(shallow.of(height)), 0.75 * clear)
        return colour

    def _ice_cover(self, _pixels: Pixels, _icy: Subset, packed: PointValues) -> PointValues:
        return 0.05 * smoothstep(packed, 0.3, 0.45) + 0.95 * smoothstep(packed, 0.42, 0.47)

    def _ever_icy(self, pixels: Pixels, water: Raster) -> Subset:
        return Subset((self._most_ice(pixels)[0] > _THINNEST_ICE) & (water > 0))

    def _freeze(self, pixels: Pixels, icy: Subset, ice: Array, colour: Array, water: Array) -> None:
        """Lay floes on `colour`, and take them off `water`, for a smooth share of `ice`."""
        if icy:
            floes, leads = self._floes(pixels, icy)
            packed = ice + 0.05 * floes * smoothstep(ice, _THINNEST_ICE, 0.3)
            cover = self._ice_cover(pixels, icy, packed)
            thin = smoothstep(leads, 0.4, 2.6) * (1.3 - ice) + 0.45 * smoothstep(packed, 0.95, 0.4)
            icy.blend(colour, PACK_ICE, cover * (1 - 0.7 * np.minimum(thin, 1)))
            icy.put(water, icy.of(water) * (1 - cover))

    def _floes(self, pixels: Pixels, icy: Subset) -> Array:
        """The noise of floes and of leads, worked out once for all the months that need it."""
        known = pixels.once(
            (self, "floes"), lambda _: np.full((2, *pixels.shape), np.nan, np.float32)
        )
        if new := icy.where(np.isnan(icy.of(known[0]))):
            points = new.of(pixels.points)
            floes = self._noise.fbm("floes", points, 900, self._finest_km, gain=0.62)
            leads = self._noise.ridged("leads", points + 0.004 * floes, 500, self._finest_km, 0.75)
            new.put(known, np.stack([floes, leads]))
        return icy.of(known)


class CloseSea(Sea):
    """From close by, beds show through shallow water, and the pack ice breaks into floes."""

    finest_km = 0.02

    def __init__(self, surface: ZoomSurface) -> None:
        super().__init__(surface)
        self._under = surface.under

    def fresh_water(self, pixels: Pixels, wet: Subset) -> Array:
        ground = self._under(pixels).ground
        depth = wet.of(ground.water_level) - wet.of(ground.height)
        return mix(_FRESH_WATER, _FRESH_SHALLOWS, np.exp(-depth / _FRESH_CLEAR_M))

    def _open_water(self, pixels: Pixels, terrain: Terrain) -> Array:
        height, water = terrain.height, 1 - terrain.land
        if banks := Subset((height > -_CLEAR_M) & (height < 0)):
            # Sand and weed mottle the shallows, as if their depth varied.
            mottle = banks.of(self._under(pixels).patches("banks", 12, 0.8))
            height, shoal = height.copy(), banks.of(height)
            banks.put(height, shoal * np.exp(0.3 * mottle * (1 + shoal / _CLEAR_M)))
        floor = np.minimum(height, 0)
        colour = mix(self._tint(pixels, height, water), _SAND, 0.45 * np.exp(floor / _SANDY_M))
        near = self._under(pixels)
        if reefs := Subset(near.ground.reef > 0):
            # Heads of coral darken the pale sand of a reef's flat.
            coral = smoothstep(reefs.of(near.patches("coral", 0.5, 0.9)), -0.3, 0.8)
            reefs.blend(colour, mix(_REEF_FLAT, _CORAL, coral), 0.8 * reefs.of(near.ground.reef))
        return colour * (1 + 0.3 * terrain.shade * water * (0.35 + np.exp(floor / 40)))

    def _ice_cover(self, pixels: Pixels, icy: Subset, packed: PointValues) -> PointValues:
        near = self._under(pixels)
        broken = packed + 0.035 * icy.of(near.patches("floes", 16, 0.85))
        soft = 0.004 + near.pixel_m / 1e5
        return smoothstep(broken, 0.445 - soft, 0.445 + soft)
