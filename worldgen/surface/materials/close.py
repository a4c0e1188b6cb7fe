"""The cover on the zoom's ground."""

from collections.abc import Callable
from typing import cast

import numpy as np

from worldgen.compute.arrays import Array, Raster
from worldgen.compute.curves import smoothstep
from worldgen.dataset import geology_of
from worldgen.raster.pixels import Pixels
from worldgen.surface.closeup import Closeup
from worldgen.surface.materials.cover import Cover, greenness
from worldgen.surface.materials.rules import Deposits, Land, Season, summer_snow
from worldgen.water.biomes import plant_cover

_RAINFOREST_MOISTURE, _RAINFOREST_COVER = (1.0, 1.8), 0.08  # where trees leave no glades
_STEEP = 0.6  # a slope that turns fully to the sun, or from it
_TROPICS = 0.5  # the sine of the latitude within which the sun shines on both sides
_MILD_SUMMER_C = 15.0  # no plant lacks warmth in it


class CloseCover(Cover):
    def _near(self, pixels: Pixels) -> Closeup:
        return cast(Closeup, self.surface.under(pixels))

    def _land(self, pixels: Pixels) -> Land:
        near, terrain, of = self._near(pixels), self.terrain(pixels), self.ashore(pixels).of
        habitat, slope = near.habitat, of(near.steepness)
        never = np.zeros_like(habitat.lake)
        mild_c = np.maximum(habitat.summer_c, _MILD_SUMMER_C)
        open_ground = habitat._replace(
            summer_c=mild_c, lake=never, saline=never, ice=0 * habitat.ice
        )
        rainy = smoothstep(of(habitat.moisture), *_RAINFOREST_MOISTURE)
        none = np.zeros_like(slope)
        sand = geology_of(near.world).dunes(of(near.points)).share
        return Land(
            mean_c=of(habitat.mean_c),
            summer_c=of(habitat.summer_c),
            watered=of(plant_cover(open_ground)) * (1 + _RAINFOREST_COVER * rainy),
            slope=slope,
            hollow=of(terrain.hollow),
            sunny=of(_sunny(pixels, near)),
            wetness=of(near.riverside),
            cliff=none,
            stratum=none,
            deposits=Deposits(sand, none, none, none, of(near.salt), none),
            stands=of(near.patches("stands", 24, 0.9)),
            grain=of(near.patches("grain", 0.6, 0.97)),
            blur=self.blur,
        )

    def season(self, month: int | None) -> Callable[[Pixels], Season]:
        def season(pixels: Pixels) -> Season:
            near, of = self._near(pixels), self.ashore(pixels).of
            if month:
                air_c, snow = (of(near.field(name, month)) for name in ("temperature", "snow"))
            else:
                air_c = self.land(pixels).summer_c
                snow = summer_snow(air_c, of(near.field("annual_precipitation")))
            ice = of(near.ice_cover)
            frozen = np.maximum(smoothstep(air_c, 0, -4), smoothstep(ice, 0.4, 0.8))
            green = of(greenness(near.field, month)) if month else None
            return Season(np.maximum(snow, ice), green, frozen)

        return season

    def over_bedrock(self, table: Array) -> Callable[[Pixels], Array]:
        def read(pixels: Pixels) -> Array:
            shares = self.ashore(pixels).of(np.array(self._near(pixels).geology.bedrock))
            return np.einsum("ck,kn->cn", table, shares)

        return read

    def _submerged(self, pixels: Pixels) -> tuple[Array, Array, Array]:
        ground = self._near(pixels).ground
        return ground.cover, ground.water_level - ground.height, ground.slope


def _sunny(pixels: Pixels, near: Closeup) -> Raster:
    """How steeply the ground falls towards the equator, from -1 to 1."""
    rise = pixels.slopes(*pixels.steps(near.broad_top / (1000 * near.world.radius_km)))
    north = np.array(pixels.slopes(pixels.across[2], pixels.down[2]))
    poleward = (rise[0] * north[0] + rise[1] * north[1]) * np.tanh(pixels.points[2] / _TROPICS)
    return np.tanh(poleward / _STEEP)
