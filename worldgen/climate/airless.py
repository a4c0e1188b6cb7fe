"""Ground with no air: each place is in radiative balance, slowed by its thermal inertia.

C dT/dt = (1 - albedo) x sunlight + heat from below - sigma T^4
"""

import numpy as np

from worldgen.climate.body import KELVIN, STEFAN_BOLTZMANN
from worldgen.climate.domain import Domain
from worldgen.climate.energy.diurnal import Ground, daily_cycle
from worldgen.climate.numerics.periodic import periodic_recurrence
from worldgen.climate.outcome import Outcome
from worldgen.compute.arrays import Array

_HEAT_FROM_BELOW = 0.02  # W/m2, as on the Moon, which keep a lasting night at 24 K
_ICE_ALBEDO = 0.6
_ICE_LASTS_K = 150  # in a vacuum, a sea that is warmer than this sublimes away
_SETTLED_K, _MAX_ITERATIONS = 0.01, 60


def keeps_ice(domain: Domain) -> bool:
    """Whether the seas are cold enough to last, frozen."""
    absorbed = (1 - _ICE_ALBEDO) * domain.mean(domain.sunlight)
    return absorbed < STEFAN_BOLTZMANN * _ICE_LASTS_K**4


def airless_year(domain: Domain) -> Outcome:
    albedo = domain.land * domain.body.climate.ground_albedo + domain.sea * _ICE_ALBEDO
    absorbed = (1 - albedo) * domain.sunlight
    kelvin = _balanced(domain, absorbed + _HEAT_FROM_BELOW)
    emitted = STEFAN_BOLTZMANN * kelvin**4
    cycle = daily_cycle(domain, Ground(kelvin - KELVIN, absorbed, emitted, 0 * absorbed))
    temperature = kelvin - KELVIN - cycle.mean_cooling
    months = {
        "temperature": temperature,
        "day_warming": cycle.day_warming,
        "night_cooling": cycle.night_cooling,
        "sea_daily_range": cycle.day_warming + cycle.night_cooling,
        "sea_ice": np.ones_like(absorbed),
        "sea_temperature": temperature,
        "absorbed_sunlight": absorbed,
        "outgoing_radiation": emitted,
    }
    return Outcome(domain, months)


def _balanced(domain: Domain, heating: Array) -> Array:
    """K in the year that repeats itself, by Newton's method from the warm side."""
    body = domain.body
    inertia = body.soil_capacity / body.month_s * (body.months > 1)  # W/m2/K
    kelvin = (np.maximum(heating, heating.mean(axis=0), dtype=float) / STEFAN_BOLTZMANN) ** 0.25
    for _ in range(_MAX_ITERATIONS):
        stored = inertia * (kelvin - np.roll(kelvin, 1, axis=0))
        damping = 4 * STEFAN_BOLTZMANN * kelvin**3 + inertia
        imbalance = heating - STEFAN_BOLTZMANN * kelvin**4 - stored
        step = periodic_recurrence(imbalance / damping, inertia / damping)
        kelvin += step
        if abs(step).max() < _SETTLED_K:
            break
    return kelvin
