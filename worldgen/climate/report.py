"""A climate's global figures, and the reasons not to trust it."""

import json
import math
from collections.abc import Iterator

import numpy as np

from worldgen.climate.air.vapour import vapour_pressure
from worldgen.climate.body import KELVIN
from worldgen.climate.model import Year
from worldgen.climate.outcome import Outcome
from worldgen.compute.arrays import Array
from worldgen.core.fields.climate import MONTHS

# The span of the planets with air on which the model was compared with published results.
TESTED = {
    "planet.radius_km": (1000, 13000),
    "planet.gravity_m_s2": (3, 20),
    "planet.year_days": (1, 1500),
    "planet.star_temperature_k": (2500, 6500),
    "planet.eccentricity": (0, 0.25),
    "climate.greenhouse_w_m2": (-30, 30),
}
_SHORTEST_TESTED_TURN_H = 10
_MOIST_GREENHOUSE_C = 45  # beyond this mean, 3-D models of wet planets differ by tens of K
_HOTTEST_TESTED_C = 600  # a little above Venus
_NITROGEN_BOILS_K, _NITROGEN_LATENT_K = 77.3, 670  # at 1 bar, and its latent heat over R
_COLLAPSING_W_M2 = 0.25  # of latent heat from CO2 that never sublimes again


def report(outcome: Outcome) -> Array:
    """JSON, with "statistics" that `STATISTICS` describes and a "warning" that may be empty."""
    domain = outcome.domain
    absorbed, outgoing, rain, evaporation = (
        domain.mean(outcome.month(name))
        for name in ("absorbed_sunlight", "outgoing_radiation", "precipitation", "evaporation")
    )
    sea, ice = domain.mean(domain.sea[None]), domain.mean(domain.sea * outcome.month("sea_ice"))
    figures = {
        "sea_ice_percent": 100 * ice / max(sea, 1e-6) * (domain.wetness > 0),
        "albedo": 1 - absorbed / domain.mean(domain.sunlight),
        "global_precipitation_mm": rain * MONTHS,
        "energy_residual_w_m2": absorbed - outgoing,
        "water_residual_percent": 100 * (evaporation - rain) / max(evaporation, rain, 3e-5),
    }
    year = outcome.year
    reasons = "; ".join([*_of_the_climate(year), *_of_the_keys(year)]) if year else ""
    content = {
        "statistics": {name: round(float(value), 3) + 0.0 for name, value in figures.items()},
        "warning": reasons and f"Don't rely on this climate: {reasons}.",
    }
    return np.frombuffer(json.dumps(content).encode(), np.uint8)


def _of_the_climate(year: Year) -> Iterator[str]:
    domain, body, state = year.domain, year.domain.body, year.state
    pressure, air = body.climate.pressure_bar, state.air - year.lapse_rate * domain.height
    mean_c = domain.mean(air + domain.land * state.land_warmth)
    if body.steam_bar:
        yield (
            f"it is a runaway greenhouse, whose seas have boiled into {body.steam_bar:.3g} bar of "
            f"steam, and its mean of {mean_c:.0f} C is only a rough estimate"
        )
    elif domain.wetness and mean_c > _MOIST_GREENHOUSE_C:
        yield f"at a mean of {mean_c:.0f} C it is a moist greenhouse, close to losing its seas"
    elif mean_c > _HOTTEST_TESTED_C:
        yield f"at a mean of {mean_c:.0f} C its air is hotter than any that the model was tested on"
    if not year.converged:
        yield (
            f"it did not converge (energy is out by {year.energy_residual:.1f} W/m2, "
            f"and water by {100 * year.water_residual:.1f}%)"
        )
    if domain.mean(domain.sea * vapour_pressure(state.sea + KELVIN)) > pressure / 2:
        yield "its air is so thin that vapour would be much of it"

    if (released := domain.mean(state.frost_heat)) > _COLLAPSING_W_M2 * year.flux_scale:
        yield f"its CO2 would freeze out of the air for good (it gives up {released:.2g} W/m2)"
    if nitrogen := pressure * (1 - body.co2):
        condenses_k = 1 / (1 / _NITROGEN_BOILS_K - math.log(nitrogen) / _NITROGEN_LATENT_K)
        if domain.cells.mean(air.max(axis=0) + KELVIN < condenses_k) > 0.01:
            yield "it is so cold that its nitrogen would condense"


def _of_the_keys(year: Year) -> Iterator[str]:
    body = year.domain.body
    sections = {"planet": body.planet, "climate": body.climate}
    for key, (low, high) in TESTED.items():
        section, name = key.split(".")
        if not low <= (value := getattr(sections[section], name)) <= high:
            yield f"{key} is {value:g}, outside the tested {low:g} to {high:g}"
    if (hours := abs(body.planet.turn_h)) < _SHORTEST_TESTED_TURN_H:
        yield f"a turn takes {hours:g} hours, less than the tested {_SHORTEST_TESTED_TURN_H}"
