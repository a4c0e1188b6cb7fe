"""How sunlight and air colour a globe. Vectors point to the viewer, rightwards and up."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import mix, smoothstep
from worldgen.render.colour import palette, rgb
from worldgen.sphere.geometry import dot, normalised

AIR_DEPTH = 0.06  # radii, past which the halo is too faint to see

# Thin air scatters as the inverse fourth power of wavelength.
_OPTICAL_DEPTH = np.array([0.014, 0.036, 0.066], np.float32)[:, None, None]
_SKY, _NIGHT, _GLINT = rgb("#b9d6ff"), rgb("#1a2130"), rgb("#e6f6f2")
_LIMB, _OUTER_AIR = rgb("#8fbcf5"), palette("#2f62d0")


def photographed(colour: Array, water: Array | None, normal: Array, sun: Array) -> Array:
    """Ground as a camera in space sees it."""
    high = dot(normal, sun)
    day = _daylight(high)
    # Low sunlight has crossed more air, and is redder.
    sunlight = day * np.exp(-0.6 * _OPTICAL_DEPTH * (1 / (np.maximum(high, 0) + 0.07) - 1))
    light = colour * (1.18 * sunlight + _NIGHT)
    if water is not None:
        light += _GLINT * sunlight * (water * _glint(normal, sun))
    clear = np.exp(-_OPTICAL_DEPTH * (0.8 / (normal[0] * np.sqrt(normal[0]) + 0.035) - 0.58))
    return mix(_SKY * _daylight(high + 0.2), light, clear)


def charted(colour: Array, normal: Array, sun: Array, has_night: bool) -> Array:
    """Ground as on a library's globe, whose colours must stay close to its legend's."""
    high = dot(normal, sun)
    lit = 0.03 + _daylight(high) if has_night else 0.26 + 0.76 * smoothstep(high, -0.45, 0.95)
    return mix(colour, _LIMB, 0.45 * np.square(np.square(1 - normal[0]))) * lit


def halo(right: Array, up: Array, out: Array, sun: Array, natural: bool) -> tuple[Array, Array]:
    """The light of the air at a row of places beyond the limb, and its opacity."""
    above = np.maximum(out - 1, 0)
    high = (right * sun[1] + up * sun[2]) / np.maximum(out, 0.5)
    density = 0.7 * np.exp(above * (-1 / 0.0045)) + 0.1 * np.exp(above * (-1 / 0.012))
    opacity = density * np.maximum(1 - above / AIR_DEPTH, 0) * _daylight(high + 0.3)
    if not natural:
        opacity *= 0.6
    return mix(_OUTER_AIR, _LIMB[..., 0], np.minimum(density * 1.7, 1)) * opacity, opacity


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
