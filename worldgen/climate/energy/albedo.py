"""The share of the star's light that a sky, and the ground under it, send back to space."""

from functools import cache

import numpy as np

from worldgen.climate.body import Body
from worldgen.climate.constants import Constants
from worldgen.climate.domain import Domain
from worldgen.compute.arrays import Array

SEA_ALBEDO = 0.06
_SUN_K = 5772
_PLANCK_K_UM = 14388
_WAVELENGTHS_UM = np.geomspace(0.3, 8, 80)  # shorter light is taken out high in the air
_INFRARED_UM = 1.1  # beyond which snow is dark, and vapour and CO2 absorb
_SNOW_IN_INFRARED = 0.2  # its albedo there, over that in visible light
_RAYLEIGH_DEPTH = 0.0087  # of Earth's air at a wavelength of 1 micrometre
_CO2_SCATTERING = 0.6  # more than nitrogen's, by mass
# By the equator's speed over Earth's. A quick turn lets jets sweep the cloud from under the star.
_SUBSTELLAR_CLOUD = (0.015, 0.06, 0.25), (1, 0.2, 0)
_CO2_AS_VAPOUR = 15  # mm of vapour that absorb as much sunlight as an Earth's mass of CO2


class Sky:
    """A layer that scatters, over a ground that reflects, under gases that absorb."""

    def __init__(
        self, domain: Domain, fit: Constants, cloud: Array, low_cloud: Array, vapour: Array
    ) -> None:
        body, high = domain.body, domain.sun_height
        star = body.planet.star_temperature_k
        # Under a star that never moves, the clouds stand tallest just where the light is strongest.
        gathered = body.locked * float(np.interp(body.equator_speed, *_SUBSTELLAR_CLOUD))
        deep_cloud = fit.cloud_albedo * (1 + fit.star_cloud * gathered * high)
        clear = (1 - _rayleigh(body)) * (
            1 - fit.low_sun_albedo * body.air_coupling * (1 - high) ** 2
        )
        self._clear = clear * (1 - deep_cloud * cloud) * (1 - fit.low_cloud_albedo * low_cloud)
        absorbing = np.sqrt(
            (vapour + _CO2_AS_VAPOUR * body.co2 * body.air_mass) / fit.vapour_absorption
        )
        self._escaping = 1 - _infrared(star) * absorbing / (1 + absorbing)
        # How white snow and ice look to this star, against the Sun.
        self.snow_brightness = _snow(star) / _snow(_SUN_K)

    def albedo(self, ground: Array | float) -> Array:
        scattered = 1 - self._clear
        return self._escaping * (scattered + self._clear**2 * ground / (1 - scattered * ground))


@cache
def _spectrum(star_k: float) -> Array:
    """The share of a black body's light at each of the wavelengths."""
    light = _WAVELENGTHS_UM**-4 / np.expm1(_PLANCK_K_UM / (_WAVELENGTHS_UM * star_k))
    return light / light.sum()


def _infrared(star_k: float) -> float:
    return float(_spectrum(star_k)[_WAVELENGTHS_UM > _INFRARED_UM].sum())


def _snow(star_k: float) -> float:
    return 1 - (1 - _SNOW_IN_INFRARED) * _infrared(star_k)


def _rayleigh(body: Body) -> float:
    """The albedo of the gas alone, by the two-stream solution for a layer that only scatters."""
    depth = _RAYLEIGH_DEPTH * body.air_mass * (1 + _CO2_SCATTERING * body.co2) / _WAVELENGTHS_UM**4
    return float((_spectrum(body.planet.star_temperature_k) * depth / (4 / 3 + depth)).sum())
