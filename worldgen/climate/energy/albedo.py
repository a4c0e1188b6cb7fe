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
_RAYLEIGH_DEPTH = 0.0087  # of Earth's air at a wavelength of 1 micrometre
_CO2_SCATTERING = 0.6  # more than nitrogen's, by mass


class Sky:
    """From the top: any haze, gases that absorb, a layer that scatters, and the ground."""

    def __init__(self, domain: Domain, fit: Constants, cloud_albedo: Array, vapour: Array) -> None:
        body, high = domain.body, domain.light.sun_height
        star = body.planet.star_temperature_k
        low_sun = fit.low_sun_albedo * body.air_coupling * (1 - high) ** 2
        self._clear = (1 - _rayleigh(body)) * (1 - low_sun) * (1 - cloud_albedo)
        column = vapour + fit.co2_as_vapour * body.co2 * body.dry_mass
        column += 1e5 * body.steam_bar / body.planet.gravity_m_s2
        absorbing = np.sqrt(column / fit.vapour_absorption)
        self._escaping = 1 - _infrared(star) * absorbing / (1 + absorbing)
        self._haze = body.climate.haze_albedo
        # How white snow and ice look to this star, against the Sun.
        self.snow_brightness = _snow(star, fit) / _snow(_SUN_K, fit)

    def albedo(self, ground: Array | float) -> Array:
        below = self._escaping * _stacked(1 - self._clear, ground)
        return _stacked(self._haze, below) if self._haze else below


def dry_albedo(domain: Domain, fit: Constants) -> Array:
    """Of a planet with no water."""
    none = 0 * domain.sunlight
    return Sky(domain, fit, none, none).albedo(domain.body.climate.ground_albedo)


def redness(body: Body) -> float:
    """How much more of its star's light is infrared than the Sun's: 0.5 for the coolest."""
    return max(_infrared(body.planet.star_temperature_k) - _infrared(_SUN_K), 0)


def _stacked(upper: Array | float, lower: Array | float) -> Array:
    """The albedo of a layer that only scatters over another, by the adding method."""
    return np.asarray(upper + (1 - upper) ** 2 * lower / (1 - upper * lower))


@cache
def _spectrum(star_k: float) -> Array:
    """The share of a black body's light at each of the wavelengths."""
    light = _WAVELENGTHS_UM**-4 / np.expm1(_PLANCK_K_UM / (_WAVELENGTHS_UM * star_k))
    return light / light.sum()


def _infrared(star_k: float) -> float:
    return float(_spectrum(star_k)[_WAVELENGTHS_UM > _INFRARED_UM].sum())


def _snow(star_k: float, fit: Constants) -> float:
    return 1 - (1 - fit.snow_in_infrared) * _infrared(star_k)


def _rayleigh(body: Body) -> float:
    """The albedo of the gas alone, by the two-stream solution for a layer that only scatters."""
    depth = _RAYLEIGH_DEPTH * body.dry_mass * (1 + _CO2_SCATTERING * body.co2) / _WAVELENGTHS_UM**4
    return float((_spectrum(body.planet.star_temperature_k) * depth / (4 / 3 + depth)).sum())
