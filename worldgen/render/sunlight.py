"""How sunlight and air colour a globe. Vectors point to the viewer, rightwards and up."""

import tomllib
from typing import NamedTuple, Self

import numpy as np

from worldgen.compute.arrays import Array, Points, Raster
from worldgen.compute.curves import mix, smoothstep
from worldgen.dataset import Dataset
from worldgen.render.colour import rgb
from worldgen.sphere.geometry import dot, normalised
from worldgen.sphere.grid import locate
from worldgen.sphere.interpolate import Interpolator

AIR_DEPTH = 0.06  # radii, past which the halo is too faint to see

# Clear air scatters as the inverse fourth power of wavelength. This is Earth's, whose column has
# this mass, in bar over m/s2. Thicker air is drawn thinner than it is, so that the ground shows.
_OPTICAL_DEPTH, _EARTH_COLUMN = np.array([0.014, 0.036, 0.066], np.float32), 1.013 / 9.81
_THICKEST = 1.8
_SKY, _NIGHT, _GLINT = rgb("#b9d6ff"), rgb("#1a2130"), rgb("#e6f6f2")
_LIMB, _OUTER_AIR = rgb("#8fbcf5"), rgb("#2f62d0")
# Dust and haze scatter all colours alike, and lend the sky their own.
_DUST_DEPTH, _DUSTY_SKY, _HAZE_DEPTH, _HAZY_SKY = 0.035, rgb("#dcb99b"), 0.45, rgb("#fbd596")
_LEAST_AIR_BAR = 1e-4

_REGOLITH = 0.62  # the weight of Lommel and Seeliger's law against Lambert's (McEwen 1991)
_LOW_SUN, _SHADOW_STEPS, _LONGEST_SHADOW = 0.22, 7, 0.09  # the sine of its height; in radians


class Air(NamedTuple):
    optical_depth: Array = _OPTICAL_DEPTH[:, None, None]  # straight down, by colour
    sky: Array = _SKY
    limb: Array = _LIMB
    outer: Array = _OUTER_AIR
    density: float = 1.0  # of the halo, from 0 with no air to 1

    @classmethod
    def of(cls, world: Dataset | None) -> Self:
        config = tomllib.loads(world.config) if world else {}
        climate, gravity = config.get("climate", {}), config.get("planet", {}).get("gravity_m_s2")
        if "pressure_bar" not in climate or not gravity:
            return cls()
        has_air = climate["pressure_bar"] >= _LEAST_AIR_BAR
        gas = has_air * min(climate["pressure_bar"] / gravity / _EARTH_COLUMN, _THICKEST)
        is_lid = config.get("plates", {}).get("count") == 1
        dust = has_air * is_lid * _DUST_DEPTH * config.get("lid", {}).get("dust_fraction", 0)
        haze = has_air * _HAZE_DEPTH * climate.get("haze_albedo", 0)
        depth = gas * _OPTICAL_DEPTH[:, None, None] * (1 - climate.get("haze_albedo", 0))
        tint = (dust * _DUSTY_SKY + haze * _HAZY_SKY) / max(dust + haze, 1e-9)
        share = float((dust + haze) / max(dust + haze + depth.mean(), 1e-9))
        sky, limb, outer = (mix(clear, tint, share) for clear in (_SKY, _LIMB, _OUTER_AIR))
        return cls(depth + dust + haze, sky, limb, outer, min(gas + 10 * (dust + haze), 1) ** 0.5)


def photographed(colour: Array, water: Array | None, normal: Array, sun: Array, air: Air) -> Array:
    """Ground as a camera in space sees it."""
    high = dot(normal, sun)
    sunlight = _daylight(high) * _transmitted(high, air)
    light = colour * (1.18 * sunlight + _NIGHT)
    if water is not None:
        light += _GLINT * sunlight * (water * _glint(normal, sun))
    return _through_air(light, normal, high, air)


def regolith(
    colour: Array, normal: Array, tilted: Array, sun: Array, shadow: Raster, air: Air
) -> Array:
    """Dusty ground, whose slopes face `tilted`, as a camera in space sees it.

    With the cosines of incidence and emission m0 and m, the Lommel-Seeliger law is 2 m0 / (m0 + m).
    It leaves a full moon as bright at its edge as in its middle.
    """
    high = dot(normal, sun)
    incidence = np.maximum(dot(tilted, sun), 0) * smoothstep(high, -0.045, 0.03) * (1 - shadow)
    weight = _REGOLITH * (1 - 0.6 * air.density)
    lit = incidence * (1 - weight + 2 * weight / (incidence + np.maximum(normal[0], 0.12) + 0.1))
    # Air scatters light into the shadows.
    lit = mix(lit, _daylight(high), 0.5 * min(float(air.optical_depth.mean()) * 4, 1))
    return _through_air(colour * (1.2 * lit * _transmitted(high, air) + 0.004), normal, high, air)


def shadows(points: Points, sunwards: Array, heights: Interpolator, radii_per_m: float) -> Raster:
    """How far each place is in the shadow of other ground, which happens only under a low sun."""
    high, shadow = dot(points, sunwards), np.zeros(points.shape[1:], np.float32)
    is_low = (high > -0.05) & (high < _LOW_SUN)
    if is_low.any():
        start, sun = points[:, is_low], sunwards[:, None]
        own = heights.linear(locate(start)) * radii_per_m
        hidden = np.full_like(own, -1)
        for step in np.geomspace(np.pi / 2 / heights.n, _LONGEST_SHADOW, _SHADOW_STEPS).tolist():
            ground = heights.linear(locate(start + step * sun)) * radii_per_m
            # The ground curves away under the ray, by half the square of the distance.
            hidden = np.maximum(hidden, (ground - own) / step - step / 2 - high[is_low])
        shadow[is_low] = smoothstep(hidden, -0.015, 0.025) * smoothstep(
            high[is_low], _LOW_SUN, 0.15
        )
    return shadow


def charted(colour: Array, normal: Array, sun: Array, has_night: bool, air: Air) -> Array:
    """Ground as on a library's globe, whose colours must stay close to its legend's."""
    high = dot(normal, sun)
    lit = 0.03 + _daylight(high) if has_night else 0.26 + 0.76 * smoothstep(high, -0.45, 0.95)
    return mix(colour, air.limb, 0.45 * air.density * np.square(np.square(1 - normal[0]))) * lit


def halo(
    right: Array, up: Array, out: Array, sun: Array, natural: bool, air: Air
) -> tuple[Array, Array]:
    """The light of the air at a row of places beyond the limb, and its opacity."""
    above = np.maximum(out - 1, 0)
    high = (right * sun[1] + up * sun[2]) / np.maximum(out, 0.5)
    density = 0.7 * np.exp(above * (-1 / 0.0045)) + 0.1 * np.exp(above * (-1 / 0.012))
    opacity = density * np.maximum(1 - above / AIR_DEPTH, 0) * _daylight(high + 0.3)
    opacity *= air.density**2 * (1 if natural else 0.6)
    return mix(air.outer[..., 0], air.limb[..., 0], np.minimum(density * 1.7, 1)) * opacity, opacity


def _transmitted(high: Array, air: Air) -> Array:
    """Low sunlight has crossed more air, and is redder."""
    return np.exp(-0.6 * air.optical_depth * (1 / (np.maximum(high, 0) + 0.07) - 1))


def _through_air(light: Array, normal: Array, high: Array, air: Air) -> Array:
    clear = np.exp(-air.optical_depth * (0.8 / (normal[0] * np.sqrt(normal[0]) + 0.035) - 0.58))
    return mix(air.sky * _daylight(high + 0.2), light, clear)


def _daylight(high: Array) -> Array:
    """Light on level ground, from the sine of the sun's height, with a little twilight."""
    softened = np.maximum((high + np.sqrt(high * high + 0.004)) / 2 - 0.004, 0)
    # Rough ground dims more slowly towards the evening than Lambert's law has it.
    return softened * 1.35 / (1 + 0.35 * softened)


def _glint(normal: Array, sun: Array) -> Array:
    """The sun in waves whose slopes are normally distributed."""
    halfway = normalised(sun + np.array([1, 0, 0], np.float32))
    aligned = np.maximum(dot(normal, halfway), 0.05)
    slope_squared = 1 / (aligned * aligned) - 1
    fresnel = 1 + 30 * (1 - halfway[0]) ** 5
    return fresnel * (
        0.12 * np.exp(slope_squared * (-1 / 0.016)) + 0.04 * np.exp(slope_squared * (-1 / 0.07))
    )
