"""The stage that runs the coarse model, and the fields that it keeps."""

from dataclasses import replace
from typing import Protocol

import numpy as np

from worldgen.climate.body import EARTH_MONTH_DAYS, Body
from worldgen.climate.constants import FITTED
from worldgen.climate.domain import Relief
from worldgen.climate.downscaling import Downscaling
from worldgen.climate.model import Year, simulate
from worldgen.climate.params import ClimateParams
from worldgen.climate.report import report
from worldgen.climate.surface.ice_sheets import snow_rules
from worldgen.climate.surface.ocean import SEA_FREEZES, ice_cover
from worldgen.compute.arrays import Array
from worldgen.core.fields import climate as fields
from worldgen.core.fields.terrain import ELEVATION
from worldgen.core.phases import TRIPLE_POINT_BAR
from worldgen.core.planet import PlanetParams
from worldgen.core.stage import stage

_TALLEST_KM = 25  # of ground that the air feels, however weak the gravity
_CLEAREST_SKY, _RAIN_CLOUD_COVER, _LOW_CLOUD_COVER = 0.9, 0.75, 0.7  # shares of the sky


class Heightmap(Protocol):
    @property
    def file(self) -> str | None: ...


@stage(
    reads=[ELEVATION],
    writes=[
        *fields.COARSE,
        *fields.COARSE_BUDGETS,
        fields.COARSE_SUNLIGHT,
        fields.COARSE_ICE_THICKNESS,
        fields.DOWNSCALING,
        fields.CLIMATE_REPORT,
    ],
)
def seasons(
    planet: PlanetParams, climate: ClimateParams, heightmap: Heightmap, elevation: Array
) -> dict[str, Array]:
    """Twelve months of weather on the climate grid, for the year that repeats itself."""
    body = Body(planet, climate)
    relief = Relief(elevation, downscaling(body))
    year = simulate(body, relief, FITTED, grows_ice=not heightmap.file)
    return coarse_fields(year) | {"climate_report": report(year)}


def downscaling(body: Body) -> Downscaling:
    """All but what the model finds."""
    highest_km = min(Downscaling.highest_km / body.gravity, _TALLEST_KM)
    return Downscaling(highest_km=highest_km, year=body.year, coast_steering=1)


def coarse_fields(year: Year) -> dict[str, Array]:
    domain, state, wind, light = year.domain, year.state, year.wind, year.radiation
    current, shape = year.ocean.current(state.sea), domain.cells.grid.shape
    clear = _CLEAREST_SKY**domain.wetness - _RAIN_CLOUD_COVER * state.cloud
    # Below the triple point, boiling chills open water until it freezes.
    frozen = domain.body.climate.pressure_bar <= TRIPLE_POINT_BAR
    months = {
        "temperature": state.air
        + domain.land * state.land_warmth
        + year.lapse_rate * domain.raised,
        "land_warmth": state.land_warmth,
        "precipitation": year.moisture.rain * EARTH_MONTH_DAYS,
        "evaporation": year.moisture.evaporation * EARTH_MONTH_DAYS,
        "wind_east": wind.surface.real,
        "wind_north": wind.surface.imag,
        "flow_east": wind.flow.real,
        "flow_north": wind.flow.imag,
        "current_east": current.real,
        "current_north": current.imag,
        "sea_ice": np.maximum(ice_cover(state.sea), frozen),
        "sea_temperature": np.maximum(state.sea, SEA_FREEZES).clip(
            None, SEA_FREEZES if frozen else np.inf
        ),
        "cloud": 1 - clear * (1 - _LOW_CLOUD_COVER * light.low_cloud),
        "sunlight": domain.sunlight,
        "absorbed_sunlight": light.absorbed,
        "outgoing_radiation": light.outgoing,
    }
    rules = snow_rules(domain, downscaling(domain.body))
    fit, lapse_rate = year.fit, year.lapse_rate * domain.body.gravity
    rules = replace(rules, lapse_rate=lapse_rate, shadow=fit.shadow, height_rain=fit.height_rain)
    rules = replace(rules, dry_seas=light.runaway > 0)
    return {
        **{
            f"coarse_{name}": np.resize(values, (fields.MONTHS, *shape))
            for name, values in months.items()
        },
        "coarse_ice_thickness": 1000 * year.ice_km.reshape(shape),
        "downscaling": rules.stored(),
    }
