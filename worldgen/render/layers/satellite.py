"""Natural colour: soil, plants, snow, ice and water, as they look from orbit."""

import numpy as np

from worldgen.render.colour import Ramp, mix, palette, rgb, smoothstep
from worldgen.render.layers.ground import Ground, Place, blurred, land_texture
from worldgen.render.layers.layer import Layer, Look, Surface
from worldgen.render.layers.waters import Waters, salt_flats
from worldgen.render.pixels import Pixels
from worldgen.render.texture import cube_texture
from worldgen.sphere.geometry import Array
from worldgen.sphere.interpolate import resample
from worldgen.sphere.noise import Noise
from worldgen.world import World

# By the year's mean temperature.
_SAND = Ramp({-15: "#8f897c", -3: "#9f917a", 8: "#bba783", 17: "#d6b98a", 25: "#e6c793"})
_EARTH = Ramp({-15: "#6c675e", -3: "#7d705a", 8: "#99805d", 17: "#b08657", 25: "#c48a52"})
_ROCK = Ramp({-15: "#58554f", 0: "#6b5f50", 12: "#7a654d", 25: "#846548"})
_DRY_GRASS = Ramp({-12: "#66604a", 0: "#7c7350", 12: "#8d7f4f", 25: "#8c7546"})
_GRASS = Ramp({-12: "#55573a", -2: "#4f5c30", 8: "#526a2e", 18: "#586c2d", 26: "#53652a"})
_FOREST = Ramp({-8: "#2b3d22", 0: "#1f381c", 9: "#28481e", 18: "#244a1b", 26: "#1a4015"})
# By height.
_DEEP = Ramp({0: "#1b5470", -40: "#174a6e", -160: "#123a68", -1200: "#0e2b5c", -6000: "#091d48"})
_REEF = Ramp({0: "#38a3a5", -25: "#22849a", -70: "#175c80", -160: "#123a68"})
_BARE_WOOD, _SALT, _SNOW, _PACK_ICE = palette("#4a4230", "#e9e2d2", "#f1f4f8", "#dde7f0").T[
    ..., None
]
_FRESH_WATER = rgb("#143650")


def satellite(world: World, look: Look) -> Layer:
    ground, waters = Ground(world, look, crags=True), Waters(world, look, 0.6, choosiness=4)
    land, sea = _Land(world, look), _Sea(world, look)

    def paint(pixels: Pixels) -> Surface:
        place = ground(pixels)
        colour, water = sea(pixels, place)
        if (ashore := place.land > 0).any():
            wet = waters(pixels, place.land)
            soil, frost = land(pixels, place, ashore)
            open_water = np.maximum(wet.lake, 0.8 * wet.river)[ashore] * (1 - frost)
            soil = mix(soil, _PACK_ICE, wet.lake[ashore] * frost)
            soil = mix(soil, _FRESH_WATER[..., 0], open_water)
            colour[:, ashore] = mix(colour[:, ashore], soil, place.land[ashore])
            water[ashore] += open_water
        return Surface(colour, water)

    return Layer("Satellite view", paint, natural=True)


class _Land:
    """Without a month, every place is shown in its own summer."""

    def __init__(self, world: World, look: Look) -> None:
        elevation, cover = world["elevation"], world["vegetation"]
        self._noise = Noise(world.seed, world.radius_km)
        self._finest_km = max(2.5 * look.pixel * world.radius_km, 1)
        above = np.maximum(elevation, 0)
        hollow = blurred(above) - above
        hollow /= blurred(abs(hollow)) + 4
        fields = [cover, world["annual_temperature"], hollow, salt_flats(world)]
        fields += _summer(world) if look.month is None else _season(world, look.month)
        self._read = land_texture(world, look, fields, (elevation > 0) & (world["lake_depth"] == 0))
        self._seasonal = look.month is not None

    def __call__(self, pixels: Pixels, place: Place, ashore: Array) -> tuple[Array, Array]:
        """The colour of the pixels ashore, and how far their waters are frozen."""
        cover, warmth, hollow, salt, snow, *season = self._read(pixels, ashore)
        points, rugged = pixels.points[:, ashore], place.rugged[ashore]
        patches = self._noise.fbm("patches", points, 500, self._finest_km, gain=0.85) * 0.55
        bent = points + 0.012 * patches
        geology = self._noise.fbm("geology", bent, 2000, max(self._finest_km, 30), gain=0.68) * 0.7

        stony = smoothstep(0.0, 0.9, rugged**0.7 + 0.16 * (patches - geology) - 0.16 * hollow)
        weathered = smoothstep(-0.7, 1.6, geology + 0.25 * patches + 3 * cover - 0.2 * hollow)
        soil = mix(mix(_SAND(warmth), _EARTH(warmth), weathered), _ROCK(warmth), 0.85 * stony)
        soil = mix(soil, _SALT, 0.7 * smoothstep(0.3, 0.9, salt + 0.1 * patches))

        # Plants gather in hollows, and thin out in patches where water or warmth runs short.
        cover = cover + (0.2 * patches + 0.14 * hollow) * (cover + 0.05) * (1.12 - cover)
        wooded = smoothstep(0.66, 1.0, cover + 0.03 * geology)
        lush, leafy = smoothstep(0.3, 0.78, cover), np.ones_like(cover)
        if self._seasonal:
            lush = lush * mix(0.15, 1.15, season[0])
            # Needles and the tropics' evergreens outlast the bad season.
            leafy = mix(np.clip(abs(warmth - 9) / 16, 0.15, 0.8), 1, season[0])
        plants = mix(_DRY_GRASS(warmth), _GRASS(warmth), np.minimum(lush, 1))
        plants = mix(plants, mix(_BARE_WOOD, _FOREST(warmth), leafy), wooded)
        # Mixed as roots, since a little dark green already looks like much.
        colour = mix(np.sqrt(soil), np.sqrt(plants), smoothstep(-0.05, 0.6, cover)) ** 2
        colour *= 1 + 0.07 * patches

        lying = snow + (0.13 * patches - 0.16 * hollow * rugged) * np.minimum(4 * snow, 1.25 - snow)
        frost = smoothstep(0.25, 0.8, lying)
        # Trees stand out of the snow.
        colour = mix(colour, _SNOW, frost * frost * (1 - 0.62 * wooded))
        shade = place.shade[ashore]
        return colour * (1 + shade * np.where(shade > 0, 0.9 - 0.75 * frost, 0.85)), frost


def _summer(world: World) -> list[Array]:
    snowy_peaks = smoothstep(5, -1, world["summer_temperature"])
    return [np.maximum(world["ice_sheet"], snowy_peaks * (world["annual_precipitation"] > 20))]


def _season(world: World, month: int) -> list[Array]:
    """Snow, and how green the plants are. They lag the rain."""
    warmth, before = world.field("temperature", month), (month - 2) % 12 + 1
    rain = (world.field("precipitation", month) + world.field("precipitation", before)) / 2
    # Plants thirst when a month's mm of rain fall below twice its degrees (Gaussen's rule).
    watered = smoothstep(0.1, 1.3, rain / (2 * np.maximum(warmth, 0) + 8))
    return [world.field("snow", month), watered * smoothstep(2, 12, warmth)]


class _Sea:
    def __init__(self, world: World, look: Look) -> None:
        self._noise = Noise(world.seed, world.radius_km)
        self._finest_km = max(2.5 * look.pixel * world.radius_km, 1)
        ice = world["coarse_sea_ice"]
        ice = (
            (ice.mean(axis=0) + ice.min(axis=0)) / 2 if look.month is None else ice[look.month - 1]
        )
        fields = ice, world["coarse_temperature"].min(axis=0)
        self._climate = cube_texture(*(resample(f, 96) for f in fields), filter="bilinear")

    def __call__(self, pixels: Pixels, place: Place) -> tuple[Array, Array]:
        """Each pixel's colour if it were sea, and its share of open sea."""
        ice, winter = self._climate(pixels)
        colour, water = _DEEP(place.height), 1 - place.land
        if (shallow := (place.height > -160) & (water > 0) & (winter > 14)).any():
            # Warm seas are clear, and their floor is pale.
            reef, clear = _REEF(place.height[shallow]), smoothstep(14, 24, winter[shallow])
            colour[:, shallow] = mix(colour[:, shallow], reef, 0.7 * clear)
        colour *= 1 + 0.2 * place.shade * water
        if (icy := (ice > 0.02) & (water > 0)).any():
            points, ice = pixels.points[:, icy], ice[icy]
            floes = self._noise.fbm("floes", points, 900, self._finest_km, gain=0.72)
            leads = self._noise.ridged("leads", points + 0.004 * floes, 500, self._finest_km, 0.75)
            packed = ice + 0.075 * floes * np.minimum(5 * ice, 1)
            cover = 0.12 * smoothstep(0.22, 0.42, packed) + 0.88 * smoothstep(0.36, 0.52, packed)
            thin = smoothstep(0.6, 3, leads) * (1.3 - ice) + 0.25 * smoothstep(1, 0.4, packed)
            colour[:, icy] = mix(colour[:, icy], _PACK_ICE, cover * (1 - 0.7 * np.minimum(thin, 1)))
            water[icy] *= 1 - cover
        return colour, water
