"""Precipitation rates: convective showers where air rises, and fronts in the storm tracks.

    rate = showers x exp(onset x (h - 0.7)) + fronts x (h / 0.7)^4,    for the column's humidity h

The exponential is that of Bretherton, Peters and Back (2004). Each cause of ascent or descent adds
to the logarithm of `showers` or of `fronts`.
"""

import numpy as np

from worldgen.climate.air.vapour import REFERENCE_HUMIDITY
from worldgen.climate.air.wind import Wind
from worldgen.climate.constants import Constants
from worldgen.climate.domain import WAVE_REACH, Domain
from worldgen.climate.state import State
from worldgen.compute.arrays import Array
from worldgen.compute.curves import within

_FOEHN_WIND = 6  # m/s of westerlies. The drying behind a range grows as their square
_ROUGHEST = 0.8  # km; air goes round taller peaks


class Rainfall:
    """Rates are shares of the vapour in a day. `vapour_gradient` is in mm of vapour."""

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
        cells, land = domain.cells, domain.land
        # Air sinks to the west of damp air, whose rain heats it, and to the east of a dry low.
        eastward = domain.body.east * domain.rings.eastward_slope(wind.convergence, WAVE_REACH)
        sinking = fit.rossby_descent * vapour_gradient - fit.heat_low_descent * 1e6 * eastward
        # Those are Rossby waves, which need spin, and belts of wind to ride on.
        waves = min(domain.body.equator_speed, 1) ** 0.5 * (1 - domain.body.synchrony)
        sinking *= waves

        rising = fit.low_ascent * wind.convergence + fit.belt_ascent * wind.belts.convergence
        poleward = wind.eddy.imag * np.tanh(cells.lat / 0.25)
        subtropics = np.exp(-(((wind.belts.place - fit.descent_latitude) / 0.5) ** 2))
        showers = (
            within(rising * 1e6, 3) + waves * fit.poleward_lift * within(poleward, 5) - sinking
        )
        showers -= waves * fit.coastal_descent * domain.west_coast * subtropics
        unstable = within(state.air - state.aloft, 10)
        showers += fit.shower_warmth * unstable
        showers += land * (fit.shower_sun * within(land_gain / 100, 2) - fit.land_inhibition)

        # Wind must cross a range's crest, however narrow that is, and sinks dry on the far side.
        slope = cells.gradient(domain.crest)
        climb = within((wind.flow * slope.conj()).real * (1e5 / domain.body.mixed_radius_m), 3)
        showers += fit.shower_upslope * climb
        fronts = (
            fit.storm_upslope * climb + fit.storm_warmth * unstable - fit.storm_descent * sinking
        )

        # Air that has crossed a range sinks and dries. Sea breezes lift it on tropical coasts.
        gale = np.square(np.maximum(domain.body.east * wind.belts.wind.real, 0) / _FOEHN_WIND)
        foehn = fit.lee_descent * gale * np.minimum(climb, 0)
        showers, fronts = showers + foehn, fronts + foehn
        breeze = fit.sea_breeze * 4 * land * domain.sea
        showers += (1 - wind.storms) * (breeze - waves * fit.trade_lee * domain.east_barrier)
        # Last month's rain has left the soil wet, which feeds this month's showers.
        showers += fit.soil_feedback * land * (np.roll(state.cloud, 1, axis=0) - state.cloud)

        # High ground has less vapour above it, and rough ground wrings more of it out.
        ground = cycle_rate * np.exp(
            fit.rough_lift * within(domain.roughness, _ROUGHEST) - domain.height / fit.vapour_height
        )
        self._showers = fit.shower_rate * ground * np.exp(np.minimum(showers, 12))
        self._fronts = fit.storm_rate * ground * wind.storms * np.exp(np.minimum(fronts, 4))
        self._onset, self._cycle_rate = fit.shower_onset, cycle_rate

    def rates(self, humidity: Array) -> tuple[Array, Array]:
        """Rain over vapour, and the rise of rain with vapour."""
        damp = np.minimum(humidity, 1.2)
        showers = self._showers * np.exp(self._onset * (damp - REFERENCE_HUMIDITY))
        fronts = self._fronts * np.square(np.square(damp / REFERENCE_HUMIDITY))
        excess = np.maximum(humidity - 1, 0)
        fog = 2 * self._cycle_rate * excess
        rate = showers + fronts + fog * excess
        return rate, rate + self._onset * damp * showers + 4 * fronts + 2 * fog * humidity
