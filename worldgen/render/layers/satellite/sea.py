"""The sea's natural colour, with its shallows and its ice."""

from collections.abc import Callable

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.dataset import Dataset
from worldgen.render.colour import Ramp, mix, rgb
from worldgen.render.layers.ground import Terrain
from worldgen.render.layers.layer import Look
from worldgen.render.layers.satellite.colours import PACK_ICE
from worldgen.render.sampling.pixels import Pixels, Subset
from worldgen.render.sampling.texture import cube_texture
from worldgen.sphere.noise.fractal import Noise
from worldgen.sphere.resample import resample

# By height.
_DEEP = Ramp({0: "#1a4b63", -60: "#154266", -200: "#123862", -1500: "#0f305c", -6000: "#0a234b"})
_REEF = Ramp({0: "#2f8f94", -20: "#1e6f86", -60: "#164f70", -160: "#11375f"})
_SAND = rgb("#4f8583")
_SANDY_M, _CLEAR_M = 3, 160  # depths to which sand shows, and to which any floor does
_EVEN_ICE = 0.008  # radians over which ice varies little


class Sea:
    def __init__(self, world: Dataset, look: Look) -> None:
        self._noise = Noise(world.seed, world.radius_km)
        self._finest_km = max(2.5 * look.pixel * world.radius_km, 0.02 if look.closeup else 1)
        self._ice = world["coarse_sea_ice"]
        self._winter = cube_texture(world["coarse_temperature"].min(axis=0), filter="bilinear")
        self._stride = min(max(int(_EVEN_ICE / look.pixel), 1), 8)

    def in_month(self, month: int | None) -> Callable[[Pixels, Terrain], tuple[Array, Array]]:
        """What gives each pixel's colour if it were sea, and its share of open sea."""
        year = self._ice
        share = year[month - 1] if month else (year.mean(axis=0) + year.min(axis=0)) / 2
        ice = cube_texture(resample(share, 96), filter="bilinear")

        def paint(pixels: Pixels, terrain: Terrain) -> tuple[Array, Array]:
            colour = pixels.once(self, lambda _: self._open_water(pixels, terrain)).copy()
            water, few = 1 - terrain.land, slice(None, None, self._stride)
            if ice.sample(pixels.on_cube[:, few, few]).max() >= 0.01:
                self._freeze(pixels, terrain, ice(pixels)[0], colour, water)
            return colour, water

        return paint

    def _open_water(self, pixels: Pixels, terrain: Terrain) -> Array:
        height, water = terrain.height, 1 - terrain.land
        if terrain.closeup and (banks := Subset((height > -_CLEAR_M) & (height < 0))):
            # Sand and weed mottle the shallows, as if their depth varied.
            mottle = banks.of(terrain.closeup.patches("banks", 12, 0.8))
            height, shoal = height.copy(), banks.of(height)
            banks.put(height, shoal * np.exp(0.3 * mottle * (1 + shoal / _CLEAR_M)))
        colour = _DEEP(height)
        if shallow := Subset((height > -_CLEAR_M) & ((water > 0) | (height < 0))):
            # Warm seas are clear, and their floor is pale.
            clear = smoothstep(self._winter(pixels, shallow)[0], 14, 24)
            shallow.blend(colour, _REEF(shallow.of(height)), 0.75 * clear)
        shade = terrain.shade * water
        if terrain.closeup:
            # From close by, sand shows at the water's edge, and deep water hides the floor.
            colour = mix(colour, _SAND, 0.45 * np.exp(np.minimum(height, 0) / _SANDY_M))
            shade *= 0.35 + np.exp(np.minimum(height, 0) / 40)
        return colour * (1 + 0.3 * shade)

    def _freeze(
        self, pixels: Pixels, terrain: Terrain, ice: Array, colour: Array, water: Array
    ) -> None:
        """Lay floes on `colour`, and take them off `water`, for a smooth share of `ice`."""
        if icy := Subset((ice > 0.12) & (water > 0)):
            ice, (floes, leads) = icy.of(ice), self._floes(pixels, icy)
            packed = ice + 0.05 * floes * smoothstep(ice, 0.12, 0.3)
            cover = 0.05 * smoothstep(packed, 0.3, 0.45) + 0.95 * smoothstep(packed, 0.42, 0.47)
            if terrain.closeup:
                broken = packed + 0.035 * icy.of(terrain.closeup.patches("floes", 16, 0.85))
                soft = 0.004 + terrain.closeup.pixel_m / 1e5
                cover = smoothstep(broken, 0.445 - soft, 0.445 + soft)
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
