"""The land's natural colour on the zoom's ground: woods, meadows, rock and snow."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.render.colour import Ramp, mix, palette
from worldgen.render.layers.ground import Terrain
from worldgen.render.layers.layer import Look
from worldgen.render.layers.satellite import colours
from worldgen.render.sampling.pixels import Pixels, Subset
from worldgen.sphere.noise.fractal import Noise
from worldgen.water.biomes import TREE_LINE_C, plant_cover
from worldgen.world import World

_CRAG = Ramp({-10: "#6f6c69", 2: "#86817a", 12: "#8a7d6c", 25: "#8f7358"})  # by mean temperature
_MEADOW, _BEACH = palette("#6f7f42"), palette("#c9bc9c")
_SNOW_LINE_C = 3.5  # in the warmest month


class CloseLand:
    """Without a month, every place is shown in its own summer."""

    def __init__(self, world: World, look: Look) -> None:
        self._noise, self._month = Noise(world.seed, world.radius_km), look.month
        # A coarse pixel holds both sides of a wood's or a snowfield's edge.
        self._blur = float(np.clip(0.1 * (look.pixel * world.radius_km / 0.03) ** 0.4, 0.1, 0.7))

    def __call__(self, _pixels: Pixels, terrain: Terrain, ashore: Subset) -> tuple[Array, Array]:
        """The colour of the pixels ashore, and how far their waters are frozen."""
        assert terrain.closeup and terrain.hollow is not None
        near = terrain.closeup
        land, hollow, shade = near.habitat, ashore.of(terrain.hollow), ashore.of(terrain.shade)
        mild = land._replace(
            summer_c=land.summer_c + 30, lake=np.zeros_like(land.lake), ice=0 * land.ice
        )
        mean_c, summer_c, steep, cover, watered, riverside = map(
            ashore.of,
            (
                land.mean_c,
                land.summer_c,
                near.steepness,
                near.plant_cover,
                plant_cover(mild),
                near.riverside,
            ),
        )
        stands, grain = (
            ashore.of(near.patches(*kind)) for kind in (("stands", 24, 0.86), ("grain", 0.6, 0.97))
        )
        regions = 0.7 * self._noise.fbm("regions", ashore.of(near.points), 2000, 60, 0.72)
        hilly = smoothstep(steep, 0.02, 0.45)

        # Bare ground: pale sediment in the hollows, dark stone on the slopes, and crags.
        stony = smoothstep(steep * (1 + 0.2 * stands) - 0.12 * hollow - 0.03 * regions, -0.05, 0.6)
        weathered = smoothstep(regions + 0.3 * stands + 3 * cover - 0.7 * hollow, -1.1, 1.9)
        soil = colours.soil_colour(mean_c, weathered, stony)
        frost_shattered = smoothstep(summer_c + 1.5 * hollow, 9, 4.5)
        crags = smoothstep(
            steep + 0.06 * grain + 0.05 * stands - 0.12 * hollow + 0.55 * frost_shattered, 0.78, 1.1
        )
        soil = mix(soil, _CRAG(mean_c), crags)
        soil = mix(soil, colours.SALT, 0.6 * ashore.of(land.saline))

        # Plants gather in hollows. Slopes and river banks hold woods where plains hold grass.
        cover = cover + (0.1 * stands + 0.3 * hollow) * (cover + 0.03) * (1.15 - cover)
        cover *= 1 - crags
        woodland = (
            watered - 0.87 + 0.12 * hilly - 0.075 + 0.1 * hollow + 0.04 * stands + 0.012 * grain
        )
        wooded = smoothstep(woodland, -0.3 * self._blur - 0.03, 0.3 * self._blur + 0.03)
        above_trees = TREE_LINE_C - summer_c - 0.25 * grain + 0.5 * hollow
        wooded *= smoothstep(above_trees, 0.2 + self._blur, -0.2 - self._blur)
        green = colours.greenness(near.field, self._month) if self._month else None
        green = None if green is None else ashore.of(green)
        plants = colours.plant_colour(mean_c, smoothstep(cover, 0.35, 0.85), wooded, green)
        meadow = (1 - wooded) * smoothstep(watered, 0.7, 1) * np.maximum(riverside, hilly)
        plants = mix(plants, _MEADOW, 0.6 * meadow * (1 if green is None else green))
        colour = colours.overgrown(soil, plants, cover)
        colour *= 1 + 0.05 * stands + grain * (0.03 + 0.09 * wooded + 0.08 * crags)
        beach = smoothstep(ashore.of(abs(terrain.inland)) * near.pixel_m, 70, 15) * (1 - hilly)
        colour = mix(colour, _BEACH, beach * min(60 / near.pixel_m, 0.7))
        colour *= np.exp(shade * (1.35 + 0.3 * wooded))

        # Snow lingers in hollows, and slides off the steepest faces.
        ice = ashore.of(land.ice)
        if self._month:
            snow, air_c = (
                ashore.of(near.field(name, self._month)) for name in ("snow", "temperature")
            )
        else:
            falls = smoothstep(ashore.of(near.field("annual_precipitation")), 10, 300)
            snow, air_c = smoothstep(summer_c, _SNOW_LINE_C + 4, _SNOW_LINE_C - 4) * falls, summer_c
        snow = np.maximum(snow, ice)
        lying = snow + (0.3 * hollow + 0.05 * stands + 0.03 * grain) * np.minimum(
            4 * snow, 1.3 - snow
        )
        lying -= 0.7 * smoothstep(steep + 0.05 * grain - 0.1 * hollow, 0.6, 1.25)
        white = smoothstep(lying, 0.47 - 0.5 * self._blur, 0.53 + 0.5 * self._blur)
        trees = wooded * np.clip(0.68 + 0.08 * grain, 0, 0.9)
        colour = mix(colour, colours.snow_colour(shade, trees), white * white * (1 - trees))
        return colour, np.maximum(smoothstep(air_c, 0, -4), smoothstep(ice, 0.4, 0.8))
