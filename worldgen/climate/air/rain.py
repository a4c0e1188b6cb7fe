"""Precipitation rates: convective showers where air rises, and fronts in the storm tracks.

    rate = showers x exp(onset x (h - 0.7)) + fronts x (h / 0.7)^4,    for the column's humidity h

The exponential is that of Bretherton, Peters and Back (2004). Each cause of ascent or descent adds
to the logarithm of `showers` or of `fronts`.
"""

from typing import NamedTuple

import numpy as np

from worldgen.climate.air.vapour import REFERENCE_HUMIDITY
from worldgen.climate.air.wind import Wind
from worldgen.climate.constants import Constants
from worldgen.climate.domain import WAVE_REACH, Domain
from worldgen.climate.state import State
from worldgen.compute.arrays import Array
from worldgen.compute.curves import within
from worldgen.compute.jit import kernel
from worldgen.sphere.grid import flat_input

_FOEHN_WIND = 6  # m/s of westerlies. The drying behind a range grows as their square
_ROUGHEST = 0.8  # km; air goes round taller peaks
_DAMPEST = 1.2  # humidity, beyond which only fog adds to the rain


class Rainfall(NamedTuple):
    """Rates are shares of the vapour in a day. `showers` and `fronts` are at 70% humidity."""

    showers: Array
    fronts: Array
    onset: float
    cycle_rate: float

    def rates(self, humidity: Array) -> tuple[Array, Array]:
        """Rain over vapour, and the rise of rain with vapour."""
        wetter = np.exp(self.onset * (np.minimum(humidity, _DAMPEST) - REFERENCE_HUMIDITY))
        rate, growth = results = np.empty((2, *humidity.shape), np.float32)
        parts = map(flat_input, (humidity, wetter * self.showers, self.fronts))
        _rates(float(self.onset), float(self.cycle_rate), results.reshape(2, -1), *parts)
        return rate, growth


class Ascent:
    """The logarithms of `showers` and `fronts`. `vapour_gradient` is in mm of vapour."""

    def __init__(
        self,
        domain: Domain,
        fit: Constants,
        state: State,
        wind: Wind,
        land_gain: Array,
        vapour_gradient: Array,
        cycle_rate: float,
    ) -> None:
        body, cells, land = domain.body, domain.cells, domain.land
        # Air sinks to the west of damp air, whose rain heats it, and to the east of a dry low.
        # Those are Rossby waves, which need spin, and belts of wind to ride on.
        waves = min(body.equator_speed, 1) ** 0.5 * (1 - body.synchrony)
        lows = wind.convergence * 1e6
        sinking = waves * fit.rossby_descent * vapour_gradient
        eastward = domain.rings.eastward_slope(lows, WAVE_REACH)
        sinking -= waves * fit.heat_low_descent * body.east * eastward

        showers = within(fit.low_ascent * lows + fit.belt_ascent * 1e6 * wind.belts.convergence, 3)
        poleward = wind.eddy.imag * np.tanh(cells.lat / 0.25)
        showers += waves * fit.poleward_lift * within(poleward, 5) - sinking
        subtropics = np.exp(-(((wind.belts.place - fit.descent_latitude) / 0.5) ** 2))
        showers -= waves * fit.coastal_descent * domain.west_coast * subtropics
        showers += waves * fit.east_coast_descent * np.minimum(domain.west_coast, 0)
        # The sun stirs up showers over land, but less in the thin air of a plateau.
        sunny = fit.shower_sun * land - fit.plateau_inhibition * within(domain.height, 3)
        showers += sunny * within(land_gain / 100, 2) - fit.land_inhibition * land
        # Last month's rain has left the soil wet, which feeds this month's showers.
        showers += fit.soil_feedback * land * (np.roll(state.cloud, 1, axis=0) - state.cloud)

        # Storms grow behind ranges, ahead of troughs and in lows.
        fronts = waves * fit.low_storms * within(lows, 3) - fit.storm_descent * sinking
        gale = np.square(np.maximum(body.east / _FOEHN_WIND * wind.belts.wind.real, 0))
        fronts += waves * within(domain.lee, 5) * (fit.lee_storms - fit.lee_foehn * gale)
        fronts += fit.wave_storms * domain.wave_wind

        # Wind must cross a range's crest, however narrow that is, and sinks dry on the far side.
        slope = cells.gradient(domain.crest) * (1e5 / body.mixed_radius_m)
        climb = within((wind.flow * slope.conj()).real, 3)
        foehn = fit.lee_descent * gale * np.minimum(climb, 0)
        self._showers = showers + fit.shower_upslope * climb + foehn
        self._fronts = fronts + fit.storm_upslope * climb + foehn

        # High ground has less vapour above it, and rough ground wrings more of it out.
        self._ground = cycle_rate * np.exp(
            fit.rough_lift * within(domain.roughness, _ROUGHEST) - domain.height / fit.vapour_height
        )
        self._fit, self._storms, self._cycle_rate = fit, wind.storms, cycle_rate

    def rainfall(self, state: State) -> Rainfall:
        """With the ascent of air that is warmer than the free air above it."""
        fit, unstable = self._fit, within(state.air - state.aloft, 10)
        showers = np.exp(np.minimum(self._showers + fit.shower_warmth * unstable, 12))
        fronts = np.exp(np.minimum(self._fronts + fit.storm_warmth * unstable, 4))
        return Rainfall(
            fit.shower_rate * self._ground * showers,
            fit.storm_rate * self._ground * self._storms * fronts,
            fit.shower_onset,
            self._cycle_rate,
        )


@kernel
def _rates(
    onset: float, cycle_rate: float, results: Array, humidity: Array, showers: Array, fronts: Array
) -> None:
    """The module's equation, with fog in air that is over saturated, and its derivative.

    `results` is `(2, places)` in 1/day. The rest are flat, and `showers` holds its exponential.
    """
    one, two, rate, growth = np.float32(1), np.float32(2), results[0], results[1]
    steepness, fogging = np.float32(onset), np.float32(2 * cycle_rate)
    for i in range(humidity.size):
        damp, excess = min(humidity[i], np.float32(_DAMPEST)), max(humidity[i], one) - one
        square = damp * damp * np.float32(REFERENCE_HUMIDITY**-2)
        frontal, fog = fronts[i] * square * square, fogging * excess
        total = showers[i] + frontal + fog * excess
        rate[i] = total
        growth[i] = (
            total + steepness * damp * showers[i] + two * (two * frontal + fog * humidity[i])
        )
