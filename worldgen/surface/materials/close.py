"""The cover on the zoom's ground."""

from collections.abc import Callable
from typing import cast

import numpy as np

from worldgen.compute.arrays import Array, Points, PointValues, Raster
from worldgen.compute.curves import smoothstep
from worldgen.dataset import geology_of
from worldgen.raster.pixels import Pixels
from worldgen.surface.closeup import Closeup
from worldgen.surface.closeup_terrain import hollowness
from worldgen.surface.materials.cover import Cover, greenness
from worldgen.surface.materials.rules import Deposits, Land, Season, summer_snow
from worldgen.surface.waters import has_seas
from worldgen.surface.zoom.noise import Scale
from worldgen.surface.zoom.surface import FINEST_PIXEL_M
from worldgen.water.biomes import Habitat, plant_cover

_RAINFOREST_MOISTURE, _RAINFOREST_COVER = (1.0, 1.8), 0.08  # where trees leave no glades
_HILLSIDE_M, _HOLLOW_M = 150.0, 35.0  # a pixel that shows whole hillsides, and a hollow in one
_SPECKLE_M, _SPECKLE = 12.0, 0.4  # the longest wave of the noise that only fine pixels show
_TIDAL_M = (1.6, 0.0)  # heights from salt marsh to mud flat
_PLAIN, _PLAINS_HOLLOW = 0.05, 7.0  # a plain's slope, and how many times more a dip counts there
_SWALE_BENDS_M, _SWALE_WIDTH = (3200.0, 900.0), 0.04  # their width is this share of a bend
_STREAKS_M = 16_000.0, 2600.0, 420.0, 70.0  # the widths of streaks of sand
_STEEP = 0.6  # a slope that turns fully to the sun, or from it
_TROPICS = 0.5  # the sine of the latitude within which the sun shines on both sides
_MILD_SUMMER_C = 15.0  # no plant lacks warmth in it


class CloseCover(Cover):
    def _near(self, pixels: Pixels) -> Closeup:
        return cast(Closeup, self.surface.under(pixels))

    def _land(self, pixels: Pixels) -> Land:
        near, of = self._near(pixels), self.ashore(pixels).of
        habitat, ground = near.habitat, near.ground
        tidal = 1.25 * smoothstep(of(ground.height), *_TIDAL_M) * has_seas(near.world)
        points, watered = of(near.points), of(_watered(habitat))
        bare = smoothstep(watered, 0.25, 0.05) * smoothstep(of(near.steepness), 0.25, 0.05)
        sand = np.maximum(of(ground.sand), _sand_sheets(near, points, bare * (of(ground.sand) < 1)))
        deposits = ground.gravel, ground.talus, ground.lava, near.salt, ground.alluvium
        return Land(
            mean_c=of(habitat.mean_c),
            summer_c=of(habitat.summer_c),
            watered=watered,
            slope=of(near.underfoot(_slope(pixels, near))),
            hollow=of(_hollow(near, hollowness(near), self.blur)),
            sunny=of(_sunny(pixels, near)),
            wetness=np.maximum(0.9 * of(near.riverside), tidal),
            cliff=of(ground.cliff),
            stratum=of(ground.stratum),
            deposits=Deposits(sand, *map(of, deposits)),
            stands=of(1.3 * near.patches("stands", 380, 0.95)),
            grain=of(near.patches("grain", 0.6, 0.97)) + _speckle(near, points),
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
            return Season(np.maximum(snow, ice), green, (ice - snow).clip(0), frozen)

        return season

    def over_bedrock(self, table: Array) -> Callable[[Pixels], Array]:
        def read(pixels: Pixels) -> Array:
            shares = self.ashore(pixels).of(np.array(self._near(pixels).geology.bedrock))
            return np.einsum("ck,kn->cn", table, shares)

        return read

    def _submerged(self, pixels: Pixels) -> tuple[Array, Array, Array]:
        ground = self._near(pixels).ground
        return ground.cover, ground.water_level - ground.height, ground.slope + ground.reef


def _watered(habitat: Habitat) -> Raster:
    """The plant cover on open ground in a mild summer, and a little over 1 in a rainforest."""
    never, mild_c = np.zeros_like(habitat.lake), np.maximum(habitat.summer_c, _MILD_SUMMER_C)
    mild = habitat._replace(summer_c=mild_c, lake=never, saline=never, ice=0 * habitat.ice)
    rainy = smoothstep(habitat.moisture, *_RAINFOREST_MOISTURE)
    return plant_cover(mild) * (1 + _RAINFOREST_COVER * rainy)


def _slope(pixels: Pixels, near: Closeup) -> Raster:
    """That of the heights themselves, so that the splats fit the heightmap."""
    return np.hypot(*pixels.slopes(*pixels.steps(near.top))) / (1000 * near.world.radius_km)


def _hollow(near: Closeup, finest: Raster, blur: float) -> Raster:
    """Fine pixels show rills and ledges, but plants and snow also answer to the whole hillside."""
    if (share := 1 - 6 * near.pixel_m / _HILLSIDE_M) > 0:
        depth_m = near.top_in_pixels(_HILLSIDE_M) - near.top
        finest = finest + share * depth_m / _HOLLOW_M
    # On a plain, water and dust find the slightest dip.
    level = (1 - blur) / (1 + near.steepness / _PLAIN)
    return np.tanh(finest * (1 + _PLAINS_HOLLOW * level) + _swales(near) * level**2)


def _swales(near: Closeup) -> Raster:
    """From 0 to 1 in old channels, too shallow for the heights to show, that wind over plains."""
    swales, points, scale = 0 * near.steepness, near.points.reshape(3, -1), _scale(near)
    for bend_m in (each for each in _SWALE_BENDS_M if _SWALE_WIDTH * each > near.pixel_m):
        across = scale.noise("swales", points, bend_m, 3, gain=0.33).reshape(swales.shape)
        kept = scale.noise("silted", points, 1.5 * bend_m).reshape(swales.shape)
        channel = smoothstep(abs(across), 0.24, 0.1) * smoothstep(kept, -0.5, 0.8)
        swales = np.maximum(swales, channel)
    return 1.3 * swales


def _sand_sheets(near: Closeup, points: Points, bare: PointValues) -> PointValues:
    """The wind draws thin sand out in streaks across a bare plain. Values over 0.5 are sand."""
    sheets, on = np.zeros_like(bare), np.flatnonzero(bare)
    if not on.size:
        return sheets
    points, scale = points[:, on], _scale(near)
    dunes = geology_of(near.world).dunes(points)
    streaks = np.zeros(on.size, np.float32)
    for width_m in (width_m for width_m in _STREAKS_M if width_m > 3 * near.pixel_m):
        step = dunes.drift * (0.3 * width_m / scale.radius_m)
        taps = (scale.noise("streaks", points + k * step, width_m) for k in range(-4, 5))
        streaks += sum(taps) / 6
    sheets[on] = (0.3 + 0.15 * streaks).clip(0, 0.62) * smoothstep(dunes.steadiness, 0, 0.05)
    return sheets * bare


def _scale(near: Closeup) -> Scale:
    return Scale(near.world.seed, 1000 * near.world.radius_km, near.pixel_m)


def _speckle(near: Closeup, points: Points) -> PointValues | float:
    octaves = int(np.log2(_SPECKLE_M / max(near.pixel_m, FINEST_PIXEL_M)))
    if octaves <= 0:
        return 0
    return _SPECKLE * _scale(near).noise("speckle", points, _SPECKLE_M, octaves, gain=1)


def _sunny(pixels: Pixels, near: Closeup) -> Raster:
    """How steeply the ground falls towards the equator, from -1 to 1."""
    rise = pixels.slopes(*pixels.steps(near.broad_top / (1000 * near.world.radius_km)))
    north = np.array(pixels.slopes(pixels.across[2], pixels.down[2]))
    poleward = (rise[0] * north[0] + rise[1] * north[1]) * np.tanh(pixels.points[2] / _TROPICS)
    return np.tanh(poleward / _STEEP)
