"""How fast damp air rains: in showers where it rises, and from the fronts of the storm tracks."""

import numpy as np

from worldgen.climate.air.wind import Wind
from worldgen.climate.constants import Constants
from worldgen.climate.heat import Heat
from worldgen.climate.setting import WAVE_REACH, Setting
from worldgen.compute.arrays import Array
from worldgen.compute.curves import within

DAMP = 0.7  # the humidity at which the rates are stated
_VAPOUR_HEIGHT = 2.3  # km in which vapour thins to 1/e


class Rainfall:
    """Rates are shares of the vapour in a day. `east_damper` is in mm of vapour."""

    def __init__(
        self, setting: Setting, fit: Constants, heat: Heat, wind: Wind, east_damper: Array
    ) -> None:
        cells, land = setting.cells, setting.land
        # Air sinks to the west of damp air, whose rain heats it, and to the east of a dry low.
        east_lower = setting.east * setting.rings.eastward_slope(wind.convergence, WAVE_REACH)
        sinking = fit.damp_sinking * east_damper - fit.low_sinking * 1e6 * east_lower

        rising = fit.low_ascent * wind.convergence + fit.belt_ascent * wind.belts.convergence
        poleward = wind.eddy.imag * np.tanh(cells.lat / 0.25)
        subtropics = np.exp(-(((wind.belts.place - 0.75) / 0.5) ** 2))
        showers = within(rising * 1e6, 3) + fit.poleward_lift * within(poleward, 5) - sinking
        showers -= fit.coast_sinking * setting.west_coast * subtropics
        showers += fit.shower_warmth * within(heat.air - heat.aloft, 10)
        showers += land * (fit.shower_sun * within(heat.land_gain / 100, 2) - fit.land_lid)

        climb = (wind.flow * cells.gradient(setting.height).conj()).real * (1e5 / setting.radius_m)
        fronts = fit.storm_climb * within(climb, 3) - sinking / 2

        # High ground has less vapour above it, and rough ground wrings more of it out.
        ground = np.exp(fit.rough_lift * setting.roughness - setting.height / _VAPOUR_HEIGHT)
        self._showers = fit.shower_rate * ground * np.exp(np.minimum(showers, 12))
        self._fronts = fit.storm_rate * ground * wind.storms * np.exp(np.minimum(fronts, 4))
        self._onset = fit.shower_onset

    def rates(self, humidity: Array) -> tuple[Array, Array]:
        """Rain over vapour, and the rise of rain with vapour."""
        damp = np.minimum(humidity, 1.2)
        showers = self._showers * np.exp(self._onset * (damp - DAMP))
        fronts = self._fronts * np.square(np.square(damp / DAMP))
        excess = np.maximum(humidity - 1, 0)
        rate = showers + fronts + 2 * excess**2
        return rate, rate + self._onset * damp * showers + 4 * (fronts + excess * humidity)
