"""How many craters form, and the shape of a fresh one: the Moon's laws, scaled by gravity."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from worldgen.compute.arrays import Array
from worldgen.core.planet import EARTH_GRAVITY

MOON_GRAVITY = 1.62  # m/s2

# log10 of the craters per km2 above D km that form in 1 Gyr, as a polynomial in log10 D, lowest
# power first (Neukum, Ivanov and Hartmann 2001). Beyond its range it goes on as a power law.
_PRODUCTION = (
    *(-3.0876, -3.557528, 0.781027, 1.021521, -0.156012, -0.444058),
    *(0.019977, 0.086850, -0.005874, -0.006809, 8.25e-4, 5.54e-5),
)
_FITTED_KM, _SMALL_SLOPE, _LARGE_SLOPE = (0.01, 200.0), 3.0, 2.0
_GRAVITY_EXPONENT = 0.22  # one impactor's crater shrinks as this power of gravity (Holsapple 1993)

COMPLEX_KM, PEAK_RING_KM = 17.0, 190.0  # on the Moon: where floors turn flat, and peaks into rings
_STOPPED_KM_PER_BAR = 0.12  # on Earth, air stops most of the bodies that would dig less than this


class Shape(NamedTuple):
    """A fresh crater's, in m."""

    depth: Array  # from the rim's crest to the floor
    rim: Array  # above the ground around
    peak: Array  # above the floor
    floor: Array  # the flat floor's share of the diameter


def exposure(age_gyr: ArrayLike) -> Array:
    """The craters that a surface of this age has received, relative to one of 1 Gyr.

    N(1 km) = 5.44e-14 (exp(6.93 t) - 1) + 8.38e-4 t per km2 (Neukum, Ivanov and Hartmann 2001).
    """
    return np.asarray(age_gyr) + 5.44e-14 / 8.38e-4 * np.expm1(np.multiply(6.93, age_gyr))


def age_of(exposures: ArrayLike) -> Array:
    """The inverse of `exposure`, in Gyr."""
    ages = np.linspace(0, 4.6, 461)
    return np.interp(np.asarray(exposures), exposure(ages), ages)


def production(diameter_km: ArrayLike, gravity: float) -> Array:
    """Craters per km2 above a diameter, for each unit of `exposure`, where there is no air."""
    lunar_km = np.multiply(diameter_km, (gravity / MOON_GRAVITY) ** _GRAVITY_EXPONENT)
    fitted_km = np.clip(lunar_km, *_FITTED_KM)
    count = 10 ** np.polynomial.polynomial.polyval(np.log10(fitted_km), _PRODUCTION)
    return count * (fitted_km / lunar_km) ** np.where(lunar_km < 1, _SMALL_SLOPE, _LARGE_SLOPE)


def stopped_km(pressure_bar: float, gravity: float) -> float:
    """Of the craters of diameter D, the share exp(-this / D) form. It follows the air's mass."""
    return _STOPPED_KM_PER_BAR * pressure_bar * EARTH_GRAVITY / gravity


def fresh_shape(diameter_km: Array, scale: float) -> Shape:
    """Pike's (1977) laws for the Moon, with every length multiplied by `scale`.

    Walls collapse when their weight passes the rock's strength, so `scale` falls as 1 / gravity.
    Depth is the lesser of 0.196 D^1.010 (a bowl) and 1.044 D^0.301, and the rim's height that of
    0.036 D^1.014 and 0.236 D^0.399, in km.
    """
    km = diameter_km / scale
    depth = np.minimum(0.196 * km**1.010, 1.044 * km**0.301)
    rim = np.minimum(0.036 * km**1.014, 0.236 * km**0.399)
    collapsed = np.clip(2.5 * km / COMPLEX_KM - 1.5, 0, 1)
    peak = np.minimum(0.032 * km**0.9, 0.5 * depth) * collapsed  # Hale and Grieve 1982
    floor = np.minimum(0.187 * km**0.249, 0.72) * collapsed
    return Shape(1000 * scale * depth, 1000 * scale * rim, 1000 * scale * peak, floor)
