"""The natural colour of a lid with no sea: rock or ice, with rays, dust, frost and glowing lava."""

import tomllib
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, Raster
from worldgen.compute.curves import mix, smoothstep
from worldgen.raster.pixels import Pixels
from worldgen.render.colour import Ramp, rgb
from worldgen.render.layers.layer import Layer, Look, Paint, Solid
from worldgen.sphere.calculus import smooth
from worldgen.sphere.grid import Grid, Sites, locate
from worldgen.sphere.interpolate import Interpolator
from worldgen.sphere.noise.fractal import Noise
from worldgen.sphere.resample import resample
from worldgen.surface.barren import Landscape, barren_ground, lid_of
from worldgen.surface.base import Surface
from worldgen.surface.materials.cover import MonthlyField
from worldgen.terrain.impacts.laws import MOON_GRAVITY, exposure
from worldgen.terrain.lid.params import LidParams
from worldgen.terrain.surface.sea_level import shore

# Colours are for an albedo of 0.12, as a camera that is exposed for the Moon shows it.
_USUAL_ALBEDO, _BASALT_ALBEDO, _DUST_ALBEDO = 0.12, 0.062, 0.29
_HIGHLAND_ALBEDOS = 0.05, 0.3  # the least and the most
_HIGHLAND, _OLD_BASALT, _BLUE_BASALT = rgb("#98948e"), rgb("#96928d"), rgb("#8f9194")
_EJECTA, _FROST = rgb("#e4e4e6"), rgb("#f4efea")
_DUST, _THIN_DUST, _SWEPT = rgb("#cf9260"), rgb("#a56a45"), rgb("#675040")
_ICE, _TANNED_ICE, _SALTS = rgb("#d6dadb"), rgb("#cdc3b0"), rgb("#8d5632")
_HAZY_LIGHT = rgb("#ffab45")  # what a thick haze lets through
_MIXING = 17.0  # the exposure to impacts over which plains lose their contrast
_SUN_COTANGENT = 2.75  # on a map, the sun stands 20 degrees high
_ROUGH_BRIGHTENING = 1.0  # e-folds; under a haze rough ground is bright, as radar shows Venus
_SLOPE_BRIGHTENING = 1.0  # steep slopes shed their weathered soil

# The light of hot rock, by its temperature in degC. It melts at the third of these.
_GLOW = Ramp({550: "#000000", 850: "#4d0600", 1150: "#c92c02", 1400: "#ff7d12", 1900: "#ffe9a8"})
_MELTING_C, _LAVA_C, _HOT_GYR = 1150.0, 1450.0, 0.005  # plains younger than the last still erupt

_FROSTED = (0.36, 0.46)  # shares of the ground, or of the year
_COARSE = Grid(64)
_EASTWARDS = np.array([1, 1, 1.9], np.float32)  # winds draw dust out along the parallels


class _Lasting(NamedTuple):
    """What a block is like all year."""

    ground: Landscape
    colour: Array
    sites: Sites
    patchy: Raster  # noise with a deviation near 1
    regions: Raster  # the same, but broad


class BarrenSatellite:
    """A world's views in any month. Painted on one block, they share all that lasts the year."""

    def __init__(self, surface: Surface, look: Look, field: MonthlyField) -> None:
        world = self._world = surface.world
        config = tomllib.loads(world.config)
        lid, air = lid_of(world), config["climate"]
        assert lid is not None
        self._lid, self._field, self._pixel = lid, field, look.pixel
        self._ground, self._noise = barren_ground(world), Noise(world.seed, 1)
        self._haze, self._has_air = air.get("haze_albedo", 0), air["pressure_bar"] > 0
        radius_m = 1000 * world.radius_km
        self._radii_per_m = _exaggeration(look.pixel, config["planet"], lid) / radius_m
        # Later impacts mix paler rock into the plains, and a haze hides their contrast.
        self._contrast = float(np.exp(-((exposure(lid.resurfacing_gyr) / _MIXING) ** 2)))
        self._contrast *= 1 - self._haze
        # The highlands have what is left of the planet's albedo, after its dust and its basalt.
        dust = min(lid.dust_fraction, 0.9)
        plains = min(lid.resurfaced_fraction, 0.8) * self._contrast
        rock = (air.get("ground_albedo", 0.19) - dust * _DUST_ALBEDO) / (1 - dust)
        highland = (rock - plains * _BASALT_ALBEDO) / (1 - plains)
        self._highland_albedo = float(np.clip(highland, *_HIGHLAND_ALBEDOS))
        self._dust = self._dustiness() if lid.dust_fraction else None

    def layer(self, month: int | None) -> Layer:
        """Without a month, frost lies where it does for most of the year."""
        frost = self._in_month("snow", month) if self._has_air else None
        annual = self._world["annual_temperature"]
        warmth = self._in_month("temperature", month) if month else Interpolator(annual)
        is_hot = warmth.values.max() > _GLOW.low or self._lid.resurfacing_gyr < _HOT_GYR

        def solid(pixels: Pixels) -> Solid:
            block = pixels.once(self, self._lasting)
            if not is_hot or self._lid.crust == "ice":
                return Solid(block.ground.height)
            glow = pixels.once((self, month), lambda _: self._glow(pixels, block, warmth))
            return Solid(block.ground.height, glow)

        def paint(pixels: Pixels) -> Paint:
            block = pixels.once(self, self._lasting)
            colour, (height, glow) = block.colour, solid(pixels)
            if frost and frost.values.any():
                cover = frost.cubic(block.sites) * (1 + 0.04 * block.patchy + 0.05 * block.regions)
                cover -= cover * np.tanh(block.ground.craters / 1500) / 6  # it lingers in craters
                colour = mix(colour, _FROST, smoothstep(cover, *_FROSTED))
            if glow is not None:  # the eye adapts to the glow, and the rock looks dark
                colour = colour * 0.16 * np.exp(-3 * glow[0])
            if pixels.light is not None:
                colour = colour * _sunlit(pixels, height * self._radii_per_m)
                # Compress the highlights, so that fresh ejecta in full sun is not clipped.
                colour = colour / np.sqrt(1 + np.square(colour.max(axis=0)))
            return Paint(colour if glow is None else colour + glow)

        return Layer(
            "Satellite view", paint, natural=True, solid=solid, radii_per_m=self._radii_per_m
        )

    def _in_month(self, name: str, month: int | None) -> Interpolator:
        return Interpolator(self._field(name, month) if month else self._world.field(name))

    def _lasting(self, pixels: Pixels) -> _Lasting:
        points, sites = pixels.exact_points, locate(pixels.points)
        ground = self._ground.at(points, self._pixel)
        patchy = 0.65 * self._fbm("patches", pixels.points, 0.12, gain=0.76)
        regions = self._fbm("regions", pixels.points, 0.7, gain=0.55, shortest=0.02)
        if self._lid.crust == "ice":
            colour = _ice(ground, patchy, regions)
        else:
            colour = self._rock(ground, patchy, regions)
            steepness = np.hypot(*pixels.slopes(*pixels.steps(ground.height * self._radii_per_m)))
            colour = colour * (1 + _SLOPE_BRIGHTENING * np.minimum(steepness, 0.35))
            if self._haze:
                rough = np.log(ground.roughness + 0.3) + 0.06 * patchy
                flows = smoothstep(rough + 0.1 * patchy, -0.06, 0) - 1  # smooth lava is darkest
                rough = np.tanh(rough - 0.6) + 0.18 * flows
                colour = colour * np.exp(_ROUGH_BRIGHTENING * self._haze * rough)
        if self._dust:
            streaks = self._fbm("dust", pixels.points * _EASTWARDS[:, None, None], 0.3, gain=0.72)
            # Dark sand gathers on the floors of craters.
            depth = self._dust.cubic(sites) + 0.16 * streaks + 0.3 * np.tanh(ground.craters / 900)
            colour = mix(_SWEPT * (1 + 0.1 * patchy), _THIN_DUST, smoothstep(depth, -0.9, 0.35))
            colour = mix(colour, _DUST, smoothstep(depth + 0.15 * patchy, 0, 2.2))
            colour = colour * (1 + 0.05 * regions + 0.035 * patchy)
        rays = self._ground.landforms.craters.rays(points, self._pixel)
        colour = mix(colour, np.maximum(colour, _EJECTA), rays * (0.15 if self._dust else 0.75))
        return _Lasting(ground, colour * mix(1, _HAZY_LIGHT, self._haze), sites, patchy, regions)

    def _rock(self, ground: Landscape, patchy: Raster, regions: Raster) -> Array:
        """Basalt differs from flow to flow. Later craters dig through it to paler rock."""
        highland = _HIGHLAND * (self._highland_albedo / _USUAL_ALBEDO) ** 0.9
        # What impacts have mixed into the highlands darkens some regions of them.
        highland = highland * np.exp((0.2 - 0.14 * self._contrast) * regions + 0.08 * patchy)
        flows = smoothstep(regions + 0.3 * patchy, -0.6, 0.6)
        basalt = mix(_OLD_BASALT, 0.8 * _BLUE_BASALT, flows) * (_BASALT_ALBEDO / _USUAL_ALBEDO)
        cover = ground.resurfaced * (1 + 0.13 * patchy) - np.maximum(ground.craters, 0) / 5000
        return mix(
            highland, basalt * (1 + 0.06 * patchy), self._contrast * smoothstep(cover, 0.1, 0.95)
        )

    def _dustiness(self) -> Interpolator:
        """Positive under dust. It settles on rises and plains, and old highlands shed it."""
        young = smooth(resample(self._world["resurfaced"], _COARSE.n), 0.05)
        high = smoothstep(resample(self._world["elevation"], _COARSE.n), 10_000, 20_000)
        drifts = self._noise.fbm(
            "drifts", _COARSE.points * _EASTWARDS[:, None, None, None], 1.7, 0.3
        )
        depth = 0.6 * drifts + 1.3 * young * (1 + high)
        return Interpolator(depth - shore(_COARSE, depth, 1 - self._lid.dust_fraction)[0])

    def _glow(self, pixels: Pixels, block: _Lasting, warmth: Interpolator) -> Array:
        """Lava shows through the cracks in its crust, which melts away where the sun is high."""
        ground_c, plains = warmth.cubic(block.sites), block.ground.resurfaced
        cracks = abs(self._fbm("cracks", pixels.points, 0.3, gain=0.5))
        cracks = np.minimum(cracks, 2.2 * abs(self._fbm("rafts", pixels.points, 0.075, gain=0.48)))
        molten = smoothstep(ground_c + 250 * plains + 20 * block.patchy, _MELTING_C, _LAVA_C + 250)
        active = (
            plains * smoothstep(block.patchy, -1.2, 1.5) * (self._lid.resurfacing_gyr < _HOT_GYR)
        )
        width = 0.2 * active + molten * molten * (0.5 + 1.3 * plains)
        exposed = np.exp(-cracks / (width + 1e-3)) * smoothstep(width, 0, 0.12)
        crust_c = np.minimum(ground_c, 0.7 * ground_c + 20 * block.patchy - 260 * (1 - plains))
        return _GLOW(mix(np.maximum(crust_c, 450), np.maximum(ground_c + 250, _LAVA_C), exposed))

    def _fbm(
        self, name: str, points: Array, longest: float, gain: float, shortest: float = 2e-5
    ) -> Raster:
        """Wavelengths are in radians."""
        return self._noise.fbm(name, points, longest, max(2.5 * self._pixel, shortest), gain)


def _sunlit(pixels: Pixels, radii: Raster) -> Raster:
    """Lambert's law under a map's low sun, relative to level ground."""
    assert pixels.light is not None
    right, down = pixels.slopes(*pixels.steps(radii))
    facing = 1 - _SUN_COTANGENT * (right * pixels.light[0] + down * pixels.light[1])
    lit = (facing + np.sqrt(facing * facing + 0.03)) / (
        2 * np.sqrt(1 + right * right + down * down)
    )
    return 0.03 + 0.78 * lit * np.minimum(lit, 1) ** 0.6


def _exaggeration(pixel: float, planet: dict[str, float], lid: LidParams) -> float:
    """Slopes flatten over longer steps, and more so on a weak or heavy crust. A view from close by
    is true to scale, and one from far away shows as much relief as the Moon's."""
    steps = max(pixel * planet["radius_km"] / 0.15, 1)
    flatness = max(planet["gravity_m_s2"] / MOON_GRAVITY, 1) * (3 if lid.crust == "ice" else 1)
    return steps ** (0.25 + 0.17 * np.log(flatness).item())


def _ice(ground: Landscape, patchy: Raster, regions: Raster) -> Array:
    """Radiation tans old ice, and salts from below stain its cracks and its chaos."""
    colour = mix(_ICE, _TANNED_ICE, smoothstep(regions + 0.25 * patchy, -1.4, 1.2))
    chaos = smoothstep(ground.resurfaced * (1 + 0.3 * patchy), 0.25, 0.6) * smoothstep(
        patchy, -2.6, 2.4
    )
    stain = 1 - (1 - np.minimum(1.5 * ground.stain, 0.95)) * (1 - 0.85 * chaos)
    return mix(colour, _SALTS, stain) * (1 + 0.03 * patchy)
