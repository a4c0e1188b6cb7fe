"""Natural colour: soil, plants, snow, ice and water, as they look from orbit."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.render.colour import Ramp, mix, palette
from worldgen.render.layers.ground import Terrain, Topography, coarsened, land_texture
from worldgen.render.layers.layer import Layer, Look, Paint
from worldgen.render.layers.waters import Waters, salt_flats
from worldgen.render.sampling.pixels import Pixels, Subset
from worldgen.render.sampling.texture import cube_texture
from worldgen.sphere.calculus import blurred
from worldgen.sphere.noise.fractal import Noise
from worldgen.sphere.resample import resample
from worldgen.world import World

# By the year's mean temperature.
_SAND = Ramp({-15: "#8f897c", -3: "#a0937b", 8: "#bcaa88", 17: "#d5bb90", 25: "#e3c898"})
_EARTH = Ramp({-15: "#6c675e", -3: "#7b6e58", 8: "#9a8464", 17: "#ad8a60", 25: "#c0935e"})
_ROCK = Ramp({-15: "#58554f", 0: "#665a4a", 12: "#75624b", 25: "#80654a"})
_DRY_GRASS = Ramp({-12: "#615c47", 0: "#756c4c", 12: "#85784e", 25: "#846e46"})
_GRASS = Ramp({-12: "#585b3f", -2: "#525d36", 8: "#586b38", 18: "#5d6c37", 26: "#5b6533"})
_FOREST = Ramp({-8: "#324229", 0: "#253e23", 9: "#315026", 18: "#2e5123", 26: "#22491d"})
# By height.
_DEEP = Ramp({0: "#1a4b63", -60: "#154266", -200: "#123862", -1500: "#0f305c", -6000: "#0a234b"})
_REEF = Ramp({0: "#2f8f94", -20: "#1e6f86", -60: "#164f70", -160: "#11375f"})
_BARE_WOOD, _SALT, _FRESH_WATER = palette("#4d4730"), palette("#e6dfcf"), palette("#12344c")
_SNOW, _PACK_ICE, _COLD_SHADOW = palette("#f1f4f8"), palette("#dfe8f0"), palette("#7b93b6")


def satellite(world: World, look: Look) -> Layer:
    ground, waters = Topography(world, look, crags=True), Waters(world, look, 0.6, flow_scale=6)
    land, sea = _Land(world, look), _Sea(world, look)

    def paint(pixels: Pixels) -> Paint:
        terrain = ground(pixels)
        colour, water = sea(pixels, terrain)
        if ashore := Subset(terrain.land > 0):
            wet = waters(pixels, terrain.land)
            soil, frost = land(pixels, terrain, ashore)
            open_water = ashore.of(np.maximum(wet.lake, 0.8 * wet.river)) * (1 - frost)
            soil = mix(mix(soil, _PACK_ICE, ashore.of(wet.lake) * frost), _FRESH_WATER, open_water)
            ashore.blend(colour, soil, ashore.of(terrain.land))
            ashore.put(water, ashore.of(water) + open_water)
        return Paint(colour, water)

    return Layer("Satellite view", paint, natural=True)


class _Land:
    """Without a month, every place is shown in its own summer."""

    def __init__(self, world: World, look: Look) -> None:
        elevation, cover = world["elevation"], world["vegetation"]
        self._noise = Noise(world.seed, world.radius_km)
        self._finest_km = max(2.5 * look.pixel * world.radius_km, 1)
        above = coarsened(np.maximum(elevation, 0), look.cells(world.resolution))
        hollow = blurred(above) - above
        hollow /= blurred(abs(hollow)) + 4
        fields = [cover, world["annual_temperature"], hollow, salt_flats(world)]
        fields += _summer(world) if look.month is None else _season(world, look.month)
        # A lake's cells have no plants to lend its shore, but they alone know whether it freezes.
        weights = (elevation > 0) * np.where(
            world["lake_depth"] > 0, np.float32(0.01), np.float32(1)
        )
        self._read = land_texture(world, look, fields, weights)
        self._seasonal = look.month is not None

    def __call__(self, pixels: Pixels, terrain: Terrain, ashore: Subset) -> tuple[Array, Array]:
        """The colour of the pixels ashore, and how far their waters are frozen."""
        cover, warmth, hollow, salt, snow, *season = self._read(pixels, ashore)
        points, height, rugged = map(ashore.of, (pixels.points, terrain.height, terrain.rugged))
        grain = self._noise.fbm("grain", points, 130, self._finest_km, gain=0.8) * 0.6
        regions = self._noise.fbm("regions", points, 2000, max(self._finest_km, 60), 0.72) * 0.7
        # Flat ground is even, and broken ground is mottled.
        rough = np.sqrt(rugged)
        patches = 0.5 * regions + grain * (0.35 + rough)

        stony = smoothstep(rough + 0.14 * (grain - regions) - 0.11 * hollow * rough, 0.15, 1.15)
        weathered = smoothstep(regions + 0.2 * grain + 3 * cover - 0.15 * hollow, -1.1, 1.9)
        soil = mix(mix(_SAND(warmth), _EARTH(warmth), weathered), _ROCK(warmth), 0.9 * stony)
        soil = mix(soil, _SALT, 0.5 * smoothstep(salt * (1 + 0.45 * grain), 0.4, 1.2))

        # Plants gather in hollows, and thin out in patches where water or warmth runs short.
        cover = cover + (0.2 * patches + 0.3 * hollow * rough) * (cover + 0.03) * (1.15 - cover)
        # Hills hold woods where plains hold grass, and the highest crags are bare.
        wooded = smoothstep(cover + 0.2 * np.minimum(rough, 0.7) - 0.07 + 0.02 * grain, 0.72, 1.02)
        peaks = rugged * (0.9 + 0.45 * grain - 0.4 * hollow) * smoothstep(height, 800, 3000)
        cover *= 1 - smoothstep(peaks, 0.25, 1.3) * smoothstep(warmth, 14, 0)
        lush, leafy = smoothstep(cover, 0.35, 0.85), np.ones_like(cover)
        if self._seasonal:
            lush = lush * mix(0.2, 1.2, season[0])
            # Needles and the tropics' evergreens outlast the bad season.
            leafy = mix(np.clip(abs(warmth - 9) / 16, 0.3, 0.8), 1, season[0])
        plants = mix(_DRY_GRASS(warmth), _GRASS(warmth), np.minimum(lush, 1))
        plants = mix(plants, mix(_BARE_WOOD, _FOREST(warmth), leafy), wooded)
        # Mixed as roots, since a little dark green already looks like much.
        colour = mix(np.sqrt(soil), np.sqrt(plants), smoothstep(cover, -0.08, 0.66)) ** 2
        shade = ashore.of(terrain.shade)
        colour *= (1 + 0.07 * patches) * np.exp(shade * (1.2 + 0.5 * wooded))

        uneven = (0.2 * regions + 0.1 * grain - 0.2 * hollow * rough) * np.minimum(
            3 * snow, 1.2 - snow
        )
        frost = smoothstep(
            snow + uneven + 0.8 * np.tanh(peaks) * smoothstep(warmth, 7, -5), 0.15, 0.95
        )
        if frost.any():
            # Trees stand out of the snow.
            trees = wooded * np.clip(0.6 + 0.07 * patches + 0.06 * hollow, 0, 0.9)
            white = mix(_SNOW, _COLD_SHADOW, np.clip(0.08 - 1.1 * shade + 0.3 * trees, 0, 1))
            # Snow slides off the steepest faces.
            cliffs = smoothstep(rugged * (0.45 + 0.3 * grain - 0.8 * shade), 0.2, 1.1)
            colour = mix(colour, white, frost * frost * (1 - trees) * (1 - 0.7 * cliffs))
        return colour, np.maximum(frost, smoothstep(warmth, -16, -22))


def _summer(world: World) -> list[Array]:
    snowy_peaks = smoothstep(world["summer_temperature"], 5, -1)
    return [np.maximum(world["ice_sheet"], snowy_peaks * (world["annual_precipitation"] > 20))]


def _season(world: World, month: int) -> list[Array]:
    """Snow, and how green the plants are. They lag the rain."""
    warmth, before = world.field("temperature", month), (month - 2) % 12 + 1
    rain = (world.field("precipitation", month) + world.field("precipitation", before)) / 2
    # Plants thirst when a month's mm of rain fall below twice its degrees.
    watered = smoothstep(rain / (2 * np.maximum(warmth, 0) + 8), 0.1, 1.3)
    return [world.field("snow", month), watered * smoothstep(warmth, 2, 12)]


class _Sea:
    def __init__(self, world: World, look: Look) -> None:
        self._noise = Noise(world.seed, world.radius_km)
        self._finest_km = max(2.5 * look.pixel * world.radius_km, 1)
        ice = world["coarse_sea_ice"]
        ice = (
            (ice.mean(axis=0) + ice.min(axis=0)) / 2 if look.month is None else ice[look.month - 1]
        )
        self._ice = cube_texture(resample(ice, 96), filter="bilinear")
        self._winter = cube_texture(world["coarse_temperature"].min(axis=0), filter="bilinear")
        self._ice_stride = min(
            max(int(0.008 / look.pixel), 1), 8
        )  # pixels in which ice changes little

    def __call__(self, pixels: Pixels, terrain: Terrain) -> tuple[Array, Array]:
        """Each pixel's colour if it were sea, and its share of open sea."""
        colour, water = _DEEP(terrain.height), 1 - terrain.land
        if shallow := Subset((terrain.height > -160) & (water > 0)):
            # Warm seas are clear, and their floor is pale.
            clear = smoothstep(self._winter.sample(shallow.of(pixels.on_cube))[0], 14, 24)
            shallow.blend(colour, _REEF(shallow.of(terrain.height)), 0.75 * clear)
        colour *= 1 + 0.3 * terrain.shade * water
        if (
            self._ice.sample(pixels.on_cube[:, :: self._ice_stride, :: self._ice_stride]).max()
            < 0.01
        ):
            return colour, water
        ice = self._ice(pixels)[0]
        if icy := Subset((ice > 0.12) & (water > 0)):
            points, ice = icy.of(pixels.points), icy.of(ice)
            floes = self._noise.fbm("floes", points, 900, self._finest_km, gain=0.62)
            leads = self._noise.ridged("leads", points + 0.004 * floes, 500, self._finest_km, 0.75)
            packed = ice + 0.05 * floes * smoothstep(ice, 0.12, 0.3)
            cover = 0.05 * smoothstep(packed, 0.3, 0.45) + 0.95 * smoothstep(packed, 0.42, 0.47)
            thin = smoothstep(leads, 0.4, 2.6) * (1.3 - ice) + 0.45 * smoothstep(packed, 0.95, 0.4)
            icy.blend(colour, _PACK_ICE, cover * (1 - 0.7 * np.minimum(thin, 1)))
            icy.put(water, icy.of(water) * (1 - cover))
        return colour, water
