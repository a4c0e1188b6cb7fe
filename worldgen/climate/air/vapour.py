"""Moist thermodynamics: saturation, potential evaporation, lapse rate and moist static energy."""

import numpy as np

from worldgen.climate.body import KELVIN, Body
from worldgen.compute.arrays import Array
from worldgen.core.fields.climate import USUAL_DAILY_RANGE
from worldgen.core.phases import TRIPLE_POINT_BAR

LATENT_HEAT = 28.9  # W/m2 for each mm/day
CONDENSATION_K = 5320  # water's latent heat over its gas constant
REFERENCE_HUMIDITY = 0.7  # the humidity of air that rains as often as Earth's does
COLDEST_C, HOTTEST_C = 15 - KELVIN, 5000 - KELVIN  # that the model can hold
_LATENT_K = 2490  # water's latent heat over air's heat capacity
_WATER_OVER_AIR = 0.622  # by the mass of a molecule
_DAYTIME_SHARE = 0.25  # of the daily range, by which the sunlit hours are warmer than the mean
_ENERGY_STEP = 0.5  # K between the entries of a table


def vapour_pressure(kelvin: Array) -> Array:
    """Bar at saturation, by Clausius and Clapeyron."""
    return TRIPLE_POINT_BAR * np.exp(CONDENSATION_K / KELVIN - CONDENSATION_K / kelvin)


def saturation(temperature: Array) -> Array:
    """The most vapour that a column can hold, in mm, above air of this many degC."""
    kelvin = np.clip(temperature, -110, 100) + KELVIN
    return vapour_pressure(kelvin) * (4.75e5 / kelvin)


def potential_evaporation(temperature: Array, daily_range: Array, sunlight: Array) -> Array:
    """mm a day, from the sunlight above the air (Oudin's formula), and never more than it.

    Water evaporates by day, so a wider range than the formula's own adds to the temperature.
    """
    by_day = temperature + _DAYTIME_SHARE * (daily_range - USUAL_DAILY_RANGE)
    return sunlight / 28.4 * np.minimum(np.maximum((by_day + 5) / 100, 0), 0.7)


def moist_lapse(temperature: float, pressure_bar: float, wetness: float) -> float:
    """The lapse rate of rising, saturated air, over that of dry air."""
    kelvin = temperature + KELVIN
    vapour = wetness * float(vapour_pressure(np.array(kelvin)))
    released = CONDENSATION_K / kelvin * vapour / (vapour + pressure_bar)
    return (1 + released) / (1 + released * _LATENT_K / kelvin)


class MoistEnergy:
    """Moist static energy over air's heat capacity: the temperature plus its vapour's heat."""

    def __init__(self, body: Body, wetness: float) -> None:
        self._temperatures = np.arange(COLDEST_C, HOTTEST_C, _ENERGY_STEP)
        vapour = (
            _WATER_OVER_AIR
            * REFERENCE_HUMIDITY
            * wetness
            * vapour_pressure(self._temperatures + KELVIN)
        )
        latent = _LATENT_K * vapour / (vapour + body.climate.pressure_bar)
        self._energies = self._temperatures + latent
        even = np.arange(COLDEST_C, self._energies[-1], _ENERGY_STEP)
        self._inverse = np.interp(even, self._energies, self._temperatures).astype(np.float32)

    def of(self, temperature: Array) -> Array:
        return np.interp(temperature, self._temperatures, self._energies)

    def temperature(self, energy: Array) -> tuple[Array, Array]:
        """In degC, and how much it rises with the energy."""
        place = np.clip((energy - COLDEST_C) / _ENERGY_STEP, 0, self._inverse.size - 2)
        before = place.astype(np.int32)
        first = self._inverse.take(before)
        rise = self._inverse[1:].take(before) - first
        return first + rise * (place - np.floor(place)), rise / _ENERGY_STEP
