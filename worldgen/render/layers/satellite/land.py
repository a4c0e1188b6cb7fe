"""The land's natural colour: that of each material, by its share."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, Points, PointValues
from worldgen.compute.curves import mix, smoothstep
from worldgen.raster.pixels import Pixels
from worldgen.render.colour import blended, palette
from worldgen.render.layers.satellite import colours
from worldgen.render.layers.satellite.scatter import Scatter
from worldgen.sphere.geometry import normalised
from worldgen.surface.materials.cover import Cover
from worldgen.surface.materials.rules import Land

_TREES, _SHRUBS, _BOULDERS = Scatter(10.0, 0.6), Scatter(7.0, 0.36), Scatter(5.5, 0.4)
_UNDERSTOREY = 0.5  # the light in the gaps of a closed canopy
_SKYLIGHT = palette("#0d1219")  # it fills the shadows, from close by
_NEAR_M = 8000.0  # in finer pixels, hillshade is deeper and a canopy lighter
_CANOPY_LIGHT = 0.3


class _Perennial(NamedTuple):
    """What some pixels are like all year. Colours are the square roots of light."""

    bare: Array  # the sum of the colours that no month changes, each times its share
    grass: PointValues  # its share, times the root of its brightness
    forest: PointValues
    trees: PointValues  # the share of a pixel in which they hide the snow
    light: PointValues  # multiplies all but the snow


class LandPainter:
    """Colours are mixed as roots, since a little dark green already looks like much."""

    def __init__(self, cover: Cover) -> None:
        self._cover, self._pixel_m = cover, cover.surface.pixel_m
        self._bedrock = cover.over_bedrock(colours.BEDROCK)
        self._nearness = 1 / (1 + self._pixel_m / _NEAR_M)

    def in_month(self, month: int | None) -> Callable[[Pixels], tuple[Array, PointValues]]:
        """What gives the colour of the pixels ashore, and how far their waters are frozen."""
        cover, season_at = self._cover, self._cover.season(month)

        def paint(pixels: Pixels) -> tuple[Array, PointValues]:
            land, season = cover.land(pixels), season_at(pixels)
            all_year = pixels.once(self, self._perennial)
            grass, forest = pixels.once(
                (self, "plants"), lambda _: (colours.grass(land), colours.forest(land))
            )
            root = all_year.bare + all_year.grass * np.sqrt(grass.colour(season.greenness))
            root += all_year.forest * np.sqrt(forest.colour(season.greenness))
            colour = root * root * all_year.light + _SKYLIGHT * self._nearness**2
            if season.snow.max() > 0:
                shade = cover.ashore(pixels).of(cover.terrain(pixels).shade)
                if pixels.light is not None:  # level snow is grey, to leave white for sunny slopes
                    shade = shade - 0.28 * self._nearness * land.hilly
                white = colours.snow(land, season, shade, all_year.trees)
                colour = blended(colour, white, land.snow(season) ** 2 * (1 - all_year.trees))
            return colour, season.frozen

        return paint

    def _perennial(self, pixels: Pixels) -> _Perennial:
        cover = self._cover
        land, ashore = cover.land(pixels), cover.ashore(pixels)
        bare = _bare(land, colours.banded(land, self._bedrock(pixels), self._pixel_m))
        grass, forest = land.snowless.grass, land.snowless.forest
        shade = ashore.of(cover.terrain(pixels).shade)
        stony = land.snowless.rock + land.snowless.scree
        speckle = 0.05 + self._nearness * (0.03 + 0.07 * forest + 0.06 * stony)
        speckle *= 1 - 0.75 * land.snowless.sand
        light = 1 + 0.05 * (1 + forest) * land.stands + speckle * land.grain
        # A canopy seen from close by has less shadow in it than a whole forest has.
        light *= 1 + _CANOPY_LIGHT / (1 + self._pixel_m / 1000) * forest
        light *= np.exp(shade * mix(0.95 + 0.7 * forest, 1.8, self._nearness))
        trees = forest * np.clip(0.65 + 0.08 * land.grain, 0, 0.9)
        return self._with_things(pixels, land, _Perennial(bare, grass, forest, trees, light))

    def _with_things(self, pixels: Pixels, land: Land, mean: _Perennial) -> _Perennial:
        """Break the means up into boulders, shrubs and trees, as far as the pixels show them."""
        if not (seen := _TREES.visibility(self._pixel_m)):
            return mean
        ashore, shares = self._cover.ashore(pixels), land.snowless
        places_m = ashore.of(pixels.exact_points) * (1000 * self._cover.surface.world.radius_km)
        view = places_m, ashore.of(_to_light(pixels))

        stones = 0.6 * shares.scree + 0.5 * shares.rock + 0.12 * shares.soil
        boulders = _BOULDERS(*view, stones, self._pixel_m)
        light = mix(
            1, 0.85 * boulders.light, 0.5 * _BOULDERS.visibility(self._pixel_m) * boulders.cover
        )

        # Shrubs dot the lands that are too dry for turf, and stand thickest along their washes.
        scrub = smoothstep(land.plants, 0, 0.35) * smoothstep(land.watered, 1.05, 0.5)
        scrub *= (1 - shares.rock - shares.mud - 0.8 * shares.sand) * (0.6 + 0.3 * land.grain)
        shrubs = _SHRUBS(*view, scrub, self._pixel_m)
        hidden = 0.8 * _SHRUBS.visibility(self._pixel_m) * shrubs.cover
        bare = blended(mean.bare, np.sqrt(colours.SHRUBS * shrubs.light.clip(0.3)), hidden)

        crowns = _TREES(*view, 1.3 * mean.forest, self._pixel_m)
        gaps = (1 - crowns.cover) * smoothstep(mean.forest, 0.3, 1)
        canopy = mix(mean.forest, crowns.cover + gaps, seen)
        lit = crowns.cover * np.sqrt(1.2 * crowns.light.clip(0.2)) + gaps * _UNDERSTOREY**0.5
        open_ground = (1 - canopy) / np.maximum(1 - mean.forest, 1e-6)
        return _Perennial(
            bare=bare * np.minimum(open_ground, 1) + mean.bare * np.maximum(open_ground - 1, 0),
            grass=mean.grass * (1 - hidden) * open_ground,
            forest=mix(mean.forest * (1 - hidden), lit, seen),
            trees=mix(mean.trees, crowns.cover, seen),
            light=mean.light * light,
        )


def _bare(land: Land, bedrock: Array) -> Array:
    shares = land.snowless
    rock, soil = np.sqrt(colours.rock(land, bedrock)), np.sqrt(colours.soil(land, bedrock))
    # Scree is broken rock with dust between.
    bare = rock * (0.88 * shares.rock + 0.78 * shares.scree) + soil * (
        shares.soil + 0.28 * shares.scree
    )
    if shares.sand.any():
        bare += np.sqrt(colours.sand(land)) * shares.sand
    if shares.mud.any():
        bare += np.sqrt(colours.mud(land)) * shares.mud
    return bare


def _to_light(pixels: Pixels) -> Points:
    """Unit tangents, or zeros in an unlit picture."""
    right, down = pixels.light or (0, 0)
    return normalised(pixels.across * right + pixels.down * down)
