"""Noise at every wavelength at once, from which each landform takes what suits its size."""

import numpy as np

from worldgen.compute.arrays import Array, Points
from worldgen.compute.curves import smoothstep
from worldgen.sphere.noise.fractal import Noise

_SHORTEST = 2e-5  # radians; noise is float32, and would be grainy below this
_VISIBLE_PIXELS = (2.0, 4.0)  # the wavelengths over which an octave fades in


def noise_pyramid(
    noise: Noise, points: Points, longest: float, rows: int, pixel: float, gain: float = 0.47
) -> Array:
    """`(rows, points)`: row k is fractal noise whose longest wave is `longest` / 2^k radians.

    Waves that the pixels can't show are left out.
    """
    waves = longest * 0.5 ** np.arange(64)
    waves = waves[waves > max(_VISIBLE_PIXELS[0] * pixel, _SHORTEST)]
    pyramid = np.zeros((max(rows, waves.size + 1), points.shape[1]), np.float32)
    points = points.astype(np.float32)
    for k, wave in reversed(list(enumerate(waves))):
        km = wave * noise.radius_km
        pyramid[k] = noise.fbm(f"octave {k}", points, km, km)
        pyramid[k] *= smoothstep(wave / pixel, *_VISIBLE_PIXELS)
        pyramid[k] += gain * pyramid[k + 1]
    return pyramid
