"""The land's natural colour from far away, where noise stands in for what the cells hide."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.render.colour import mix
from worldgen.render.layers.ground import Terrain, coarsened, land_texture
from worldgen.render.layers.layer import Look
from worldgen.render.layers.satellite import colours
from worldgen.render.layers.waters import salt_flats
from worldgen.render.sampling.pixels import Pixels, Subset
from worldgen.sphere.calculus import blurred
from worldgen.sphere.noise.fractal import Noise
from worldgen.world import World


class DistantLand:
    """Without a month, every place is shown in its own summer."""

    def __init__(self, world: World, look: Look) -> None:
        elevation, cover = world["elevation"], world["vegetation"]
        self._noise = Noise(world.seed, world.radius_km)
        self._finest_km = max(2.5 * look.pixel * world.radius_km, 1)
        above = coarsened(np.maximum(elevation, 0), look.cells(world.resolution))
        hollow = blurred(above) - above
        hollow /= blurred(abs(hollow)) + 4
        fields = [cover, world["annual_temperature"], hollow, salt_flats(world)]
        if look.month is None:
            fields += [_summer_snow(world)]
        else:
            fields += [world.field("snow", look.month), colours.greenness(world.field, look.month)]
        # A lake's cells have no plants to lend its shore, but they alone know whether it freezes.
        weights = (elevation > 0) * np.where(
            world["lake_depth"] > 0, np.float32(0.01), np.float32(1)
        )
        self._read = land_texture(world, look, fields, weights)

    def __call__(self, pixels: Pixels, terrain: Terrain, ashore: Subset) -> tuple[Array, Array]:
        """The colour of the pixels ashore, and how far their waters are frozen."""
        cover, warmth, hollow, salt, snow, *season = self._read(pixels, ashore)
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
        lush, green = smoothstep(cover, 0.35, 0.85), season[0] if season else None
        colour = colours.overgrown(soil, colours.plant_colour(warmth, lush, wooded, green), cover)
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
            white = colours.snow_colour(shade, trees)
            # Snow slides off the steepest faces.
            cliffs = smoothstep(rugged * (0.45 + 0.3 * grain - 0.8 * shade), 0.2, 1.1)
            colour = mix(colour, white, frost * frost * (1 - trees) * (1 - 0.7 * cliffs))
        return colour, np.maximum(frost, smoothstep(warmth, -16, -22))


def _summer_snow(world: World) -> Array:
    snowy_peaks = smoothstep(world["summer_temperature"], 5, -1)
    return np.maximum(world["ice_sheet"], snowy_peaks * (world["annual_precipitation"] > 20))
