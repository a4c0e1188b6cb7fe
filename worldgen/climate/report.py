"""A climate's global figures, and the reasons not to trust it."""

import json
from collections.abc import Iterator

import numpy as np

from worldgen.climate.air.vapour import vapour_pressure
from worldgen.climate.body import EARTH_YEAR_DAYS, KELVIN
from worldgen.climate.model import Year
from worldgen.climate.surface.ocean import ice_cover
from worldgen.compute.arrays import Array

# The span of the planets on which the model was held against published results, with a margin.
TESTED = {
    "planet.radius_km": (1000, 13000),
    "planet.gravity_m_s2": (3, 20),
    "planet.year_days": (4, 1500),
    "planet.star_temperature_k": (2500, 6500),
    "planet.solar_constant_w_m2": (400, 1900),
    "planet.eccentricity": (0, 0.25),
    "climate.greenhouse_w_m2": (-30, 30),
}
TESTED_TURN_H = (10, 1600)  # of a planet that is not locked; slower, and night would matter
_CO2_FROST = 3182, 16.34  # its log of bar at saturation is the second less the first over kelvin


def report(year: Year) -> Array:
    """JSON, with "statistics" that `STATISTICS` describes and a "warning" that may be empty."""
    domain = year.domain
    sea = domain.mean(domain.sea[None])
    figures = {
        "sea_ice_percent": 100
        * domain.mean(domain.sea * ice_cover(year.state.sea))
        / max(sea, 1e-6),
        "albedo": 1 - domain.mean(year.radiation.absorbed) / domain.mean(domain.sunlight),
        "global_precipitation_mm": domain.mean(year.moisture.rain) * EARTH_YEAR_DAYS,
        "energy_residual_w_m2": year.energy_residual,
        "water_residual_percent": 100 * year.water_residual,
    }
    reasons = "; ".join(_warnings(year))
    content = {
        "statistics": {name: round(float(value), 3) + 0.0 for name, value in figures.items()},
        "warning": reasons and f"Don't rely on this climate: {reasons}.",
    }
    return np.frombuffer(json.dumps(content).encode(), np.uint8)


def _warnings(year: Year) -> Iterator[str]:
    domain, body = year.domain, year.domain.body
    pressure = body.climate.pressure_bar
    if year.radiation.runaway:
        yield (
            "it is a runaway greenhouse, whose seas would boil away (the model stops near 100 C, "
            f"by letting out {year.radiation.runaway:.0f} W/m2 that its vapour would trap)"
        )
    if not year.converged:
        yield (
            f"it did not converge (energy is out by {year.energy_residual:.1f} W/m2, "
            f"and water by {100 * year.water_residual:.1f}%)"
        )
    steam = domain.mean(domain.sea * vapour_pressure(year.state.sea + KELVIN))
    if steam > pressure / 2 and not year.radiation.runaway:
        yield "its air is so thin that vapour would be much of it"

    warmest = (year.state.air - year.lapse_rate * domain.height).max(axis=0) + KELVIN
    frost_bar = np.exp(_CO2_FROST[1] - _CO2_FROST[0] / np.maximum(warmest, 20))
    if domain.cells.mean(frost_bar < body.co2 * pressure) > 0.01:
        yield "its CO2 would freeze out of the air for good"

    sections = {"planet": body.planet, "climate": body.climate}
    for key, (low, high) in TESTED.items():
        section, name = key.split(".")
        if not low <= (value := getattr(sections[section], name)) <= high:
            yield f"{key} is {value:g}, outside the tested {low:g} to {high:g}"
    low, high = TESTED_TURN_H
    if not body.locked and not low <= abs(body.planet.turn_h) <= high:
        yield f"a turn takes {abs(body.planet.turn_h):g} hours, outside the tested {low} to {high}"
