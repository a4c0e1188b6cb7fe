"""The sea's natural colour, with its shallows and its ice."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.render.colour import Ramp, mix, rgb
from worldgen.render.layers.ground import Terrain
from worldgen.render.layers.layer import Look
from worldgen.render.layers.satellite.colours import PACK_ICE
from worldgen.render.sampling.pixels import Pixels, Subset
from worldgen.render.sampling.texture import cube_texture
from worldgen.sphere.noise.fractal import Noise
from worldgen.sphere.resample import resample
from worldgen.world import World

# By height.
_DEEP = Ramp({0: "#1a4b63", -60: "#154266", -200: "#123862", -1500: "#0f305c", -6000: "#0a234b"})
_REEF = Ramp({0: "#2f8f94", -20: "#1e6f86", -60: "#164f70", -160: "#11375f"})
_SAND = rgb("#4f8583")
_SANDY_M, _CLEAR_M = 3, 160  # depths to which sand shows, and to which any floor does


class Sea:
    def __init__(self, world: World, look: Look) -> None:
        self._noise = Noise(world.seed, world.radius_km)
        self._finest_km = max(2.5 * look.pixel * world.radius_km, 0.02 if look.closeup else 1)
        ice = world["coarse_sea_ice"]
        ice = (
            (ice.mean(axis=0) + ice.min(axis=0)) / 2 if look.month is None else ice[look.month - 1]
        )
        self._ice = cube_texture(resample(ice, 96), filter="bilinear")
        self._winter = cube_texture(world["coarse_temperature"].min(axis=0), filter="bilinear")
        self._stride = min(
            max(int(0.008 / look.pixel), 1), 8
        )  # pixels over which ice varies little

    def __call__(self, pixels: Pixels, terrain: Terrain) -> tuple[Array, Array]:
        """Each pixel's colour if it were sea, and its share of open sea."""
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
        colour *= 1 + 0.3 * shade
        if self._ice.sample(pixels.on_cube[:, :: self._stride, :: self._stride]).max() < 0.01:
            return colour, water
        ice = self._ice(pixels)[0]
        if icy := Subset((ice > 0.12) & (water > 0)):
            points, ice = icy.of(pixels.points), icy.of(ice)
            floes = self._noise.fbm("floes", points, 900, self._finest_km, gain=0.62)
            leads = self._noise.ridged("leads", points + 0.004 * floes, 500, self._finest_km, 0.75)
            packed = ice + 0.05 * floes * smoothstep(ice, 0.12, 0.3)
            cover = 0.05 * smoothstep(packed, 0.3, 0.45) + 0.95 * smoothstep(packed, 0.42, 0.47)
            if terrain.closeup:
                broken = packed + 0.035 * icy.of(terrain.closeup.patches("floes", 16, 0.85))
                soft = 0.004 + terrain.closeup.pixel_m / 1e5
                cover = smoothstep(broken, 0.445 - soft, 0.445 + soft)
            thin = smoothstep(leads, 0.4, 2.6) * (1.3 - ice) + 0.45 * smoothstep(packed, 0.95, 0.4)
            icy.blend(colour, PACK_ICE, cover * (1 - 0.7 * np.minimum(thin, 1)))
            icy.put(water, icy.of(water) * (1 - cover))
        return colour, water
