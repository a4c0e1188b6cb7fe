"""A solved year, as the months that a world stores."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from worldgen.climate.body import EARTH_MONTH_DAYS, KELVIN, Body
from worldgen.climate.domain import Domain
from worldgen.climate.downscaling import Downscaling
from worldgen.climate.energy.clouds import thinning
from worldgen.climate.energy.diurnal import Ground, daily_cycle, sea_range
from worldgen.climate.model import Year
from worldgen.climate.numerics.layers import on_grid
from worldgen.climate.surface.ice_sheets import snow_rules
from worldgen.climate.surface.ocean import SEA_FREEZES, sea_ice
from worldgen.compute.arrays import Array
from worldgen.core.fields import climate as fields
from worldgen.sphere.grid import Grid

MONTHS_KEPT = (*fields.COARSE, *fields.COARSE_BUDGETS, *fields.COARSE_DAYS, fields.COARSE_SUNLIGHT)

_TALLEST_KM = 25  # of ground that the air feels, however weak the gravity
_CLEAREST_SKY, _RAIN_CLOUD_COVER, _LOW_CLOUD_COVER = 0.9, 0.75, 0.7  # shares of the sky


class Outcome(NamedTuple):
    domain: Domain
    months: Mapping[str, Array]  # `(months, cells)`, by a coarse field's name less "coarse_"
    year: Year | None = None  # of a planet with air

    def month(self, name: str) -> Array:
        """What a planet lacks is 0."""
        return self.months.get(name, 0 * self.domain.sunlight)

    def fields(self, grid: Grid | None = None) -> dict[str, Array]:
        """On the grid that it was solved on, or on a finer one."""
        grid, months = grid or self.domain.cells.grid, {"sunlight": self.domain.sunlight}
        names = (field.name.removeprefix("coarse_") for field in MONTHS_KEPT)
        months = {name: self.month(name) for name in names} | months
        ice_km = self.year.ice_km if self.year else 0 * self.domain.land
        shape = fields.MONTHS, *grid.shape
        return {
            **{f"coarse_{k}": np.resize(on_grid(v, grid.n), shape) for k, v in months.items()},
            "coarse_ice_thickness": 1000 * on_grid(ice_km, grid.n).reshape(grid.shape),
            "downscaling": self._rules().stored(),
        }

    def _rules(self) -> Downscaling:
        domain, body = self.domain, self.domain.body
        rules = replace(snow_rules(domain, downscaling(body)), dry_seas=domain.dry_seas)
        if not self.year:
            return replace(rules, lapse_rate=0, drifting_snow=0)
        return replace(
            rules,
            lapse_rate=self.year.lapse_rate * body.gravity,
            shadow=self.year.fit.shadow,
            upwind_step_km=self.year.fit.shadow_step,
            height_rain=self.year.fit.height_rain,
            frost_c=body.frost_c if body.has_frost else None,
        )


def downscaling(body: Body) -> Downscaling:
    """All but what the model finds."""
    highest_km = min(Downscaling.highest_km / body.gravity, _TALLEST_KM)
    return Downscaling(highest_km=highest_km, year=body.year, coast_steering=1)


def outcome_of(year: Year) -> Outcome:
    domain, state, wind, light = year.domain, year.state, year.wind, year.radiation
    current, ice = year.ocean.current(state.sea), sea_ice(domain.body, state.sea)
    ground = np.maximum(state.ground(domain, year.lapse_rate), 1 - KELVIN)
    land = Ground(ground, light.land_absorbed, light.land_emitted, year.moisture.land_evaporation)
    cycle = daily_cycle(domain, land)
    land_warmth = state.land_warmth - cycle.mean_cooling
    clear = _CLEAREST_SKY**domain.wetness - _RAIN_CLOUD_COVER * state.cloud
    cloud = 1 - clear * (1 - _LOW_CLOUD_COVER * light.low_cloud)
    months = {
        "temperature": state.air + domain.land * land_warmth + year.lapse_rate * domain.raised,
        "land_warmth": land_warmth * (not domain.dry_seas),
        "day_warming": cycle.day_warming,
        "night_cooling": cycle.night_cooling,
        "sea_daily_range": sea_range(domain, light.absorbed, ice, cycle),
        "precipitation": year.moisture.rain * EARTH_MONTH_DAYS,
        "evaporation": year.moisture.evaporation * EARTH_MONTH_DAYS,
        "wind_east": wind.surface.real,
        "wind_north": wind.surface.imag,
        "flow_east": wind.flow.real,
        "flow_north": wind.flow.imag,
        "current_east": current.real * (domain.wetness > 0),
        "current_north": current.imag * (domain.wetness > 0),
        "sea_ice": ice,
        "sea_temperature": np.where(ice < 1, np.maximum(state.sea, SEA_FREEZES), SEA_FREEZES),
        "cloud": cloud * (1 - year.fit.thinning_share * thinning(domain, year.fit, state)),
        "absorbed_sunlight": light.absorbed,
        "outgoing_radiation": light.outgoing,
    }
    return Outcome(domain, months, year)
