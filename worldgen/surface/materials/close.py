"""The cover on the zoom's ground."""

from collections.abc import Callable
from typing import cast

import numpy as np

from worldgen.compute.arrays import Array, PointValues, Raster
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

    def _dry(self, pixels: Pixels) -> Closeup:
        """The pixels `ashore`, in a row."""
        key = Closeup, self.surface
        return pixels.once(key, lambda _: self._near(pixels).part(self.ashore(pixels).of))

    def _land(self, pixels: Pixels) -> Land:
        near, dry, of = self._near(pixels), self._dry(pixels), self.ashore(pixels).of
        habitat, ground = dry.habitat, dry.ground
        tidal = 1.25 * smoothstep(ground.height, *_TIDAL_M) * has_seas(dry.world)
        watered = _watered(habitat)
        bare = smoothstep(watered, 0.25, 0.05) * smoothstep(dry.steepness, 0.25, 0.05)
        sand = np.maximum(ground.sand, _sand_sheets(dry, bare * (ground.sand < 1)))
        return Land(
            mean_c=habitat.mean_c,
            summer_c=habitat.summer_c,
            watered=watered,
            slope=dry.underfoot(of(_slope(pixels, near))),
            hollow=_hollow(dry, of(_hillside_hollow(near)), self.blur),
            sunny=of(_sunny(pixels, near)),
            wetness=np.maximum(0.9 * dry.riverside, tidal),
            cliff=ground.cliff,
            stratum=ground.stratum,
            deposits=Deposits(
                sand, ground.gravel, ground.talus, ground.lava, dry.salt, ground.alluvium
            ),
            stands=1.3 * dry.patches("stands", 380, 0.95),
            grain=dry.patches("grain", 0.6, 0.97) + _speckle(dry),
            blur=self.blur,
        )

    def season(self, month: int | None) -> Callable[[Pixels], Season]:
        def season(pixels: Pixels) -> Season:
            dry = self._dry(pixels)
            if month:
                air_c, snow = (dry.field(name, month) for name in ("temperature", "snow"))
            else:
                air_c = self.land(pixels).summer_c
                snow = summer_snow(air_c, dry.field("annual_precipitation"))
            ice = dry.ice_cover
            frozen = np.maximum(smoothstep(air_c, 0, -4), smoothstep(ice, 0.4, 0.8))
            green = greenness(dry.field, month) if month else None
            return Season(np.maximum(snow, ice), green, (ice - snow).clip(0), frozen)

        return season

    def over_bedrock(self, table: Array) -> Callable[[Pixels], Array]:
        return lambda pixels: np.einsum("ck,kn->cn", table, self._dry(pixels).geology.bedrock)

    def _submerged(self, pixels: Pixels) -> tuple[Array, Array, Array]:
        ground = self._near(pixels).ground
        return ground.cover, ground.water_level - ground.height, ground.slope + ground.reef


def _watered(habitat: Habitat) -> PointValues:
    """The plant cover on open ground in a mild summer, and a little over 1 in a rainforest."""
    never, mild_c = np.zeros_like(habitat.lake), np.maximum(habitat.summer_c, _MILD_SUMMER_C)
    mild = habitat._replace(summer_c=mild_c, lake=never, saline=never, ice=0 * habitat.ice)
    rainy = smoothstep(habitat.moisture, *_RAINFOREST_MOISTURE)
    return plant_cover(mild) * (1 + _RAINFOREST_COVER * rainy)


def _slope(pixels: Pixels, near: Closeup) -> Raster:
    """That of the heights themselves, so that the splats fit the heightmap."""
    return np.hypot(*pixels.slopes(*pixels.steps(near.top))) / (1000 * near.world.radius_km)


def _hillside_hollow(near: Closeup) -> Raster:
    """Fine pixels show rills and ledges, but plants and snow also answer to the whole hillside."""
    if (share := 1 - 6 * near.pixel_m / _HILLSIDE_M) <= 0:
        return hollowness(near)
    return hollowness(near) + share * (near.top_in_pixels(_HILLSIDE_M) - near.top) / _HOLLOW_M


def _hollow(near: Closeup, finest: PointValues, blur: float) -> PointValues:
    # On a plain, water and dust find the slightest dip.
    level = (1 - blur) / (1 + near.steepness / _PLAIN)
    return np.tanh(finest * (1 + _PLAINS_HOLLOW * level) + _swales(near) * level**2)


def _swales(near: Closeup) -> PointValues:
    """From 0 to 1 in old channels, too shallow for the heights to show, that wind over plains."""
    swales, points, scale = 0 * near.steepness, near.points, _scale(near)
    for bend_m in (each for each in _SWALE_BENDS_M if _SWALE_WIDTH * each > near.pixel_m):
        across = scale.noise("swales", points, bend_m, 3, gain=0.33)
        kept = scale.noise("silted", points, 1.5 * bend_m)
        channel = smoothstep(abs(across), 0.24, 0.1) * smoothstep(kept, -0.5, 0.8)
        swales = np.maximum(swales, channel)
    return 1.3 * swales


def _sand_sheets(near: Closeup, bare: PointValues) -> PointValues:
    """The wind draws thin sand out in streaks across a bare plain. Values over 0.5 are sand."""
    sheets, on = np.zeros_like(bare), np.flatnonzero(bare)
    if not on.size:
        return sheets
    points, scale = near.points.take(on, 1), _scale(near)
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


def _speckle(near: Closeup) -> PointValues | float:
    octaves = int(np.log2(_SPECKLE_M / max(near.pixel_m, FINEST_PIXEL_M)))
    if octaves <= 0:
        return 0
    return _SPECKLE * _scale(near).noise("speckle", near.points, _SPECKLE_M, octaves, gain=1)


def _sunny(pixels: Pixels, near: Closeup) -> Raster:
    """How steeply the ground falls towards the equator, from -1 to 1."""
    rise = pixels.slopes(*pixels.steps(near.broad_top / (1000 * near.world.radius_km)))
    north = np.array(pixels.slopes(pixels.across[2], pixels.down[2]))
    poleward = (rise[0] * north[0] + rise[1] * north[1]) * np.tanh(pixels.points[2] / _TROPICS)
    return np.tanh(poleward / _STEEP)
