"""The stage that runs the coarse model."""

from typing import Protocol

from worldgen.climate.airless import airless_year, keeps_ice
from worldgen.climate.body import Body
from worldgen.climate.constants import FITTED, Constants
from worldgen.climate.domain import Domain, Relief
from worldgen.climate.model import DRAFT_N, Runaway, simulate
from worldgen.climate.numerics.cells import CLIMATE_GRID
from worldgen.climate.outcome import MONTHS_KEPT, Outcome, downscaling, outcome_of
from worldgen.climate.params import ClimateParams
from worldgen.climate.report import report
from worldgen.compute.arrays import Array
from worldgen.core.fields import climate as fields
from worldgen.core.fields.terrain import ELEVATION
from worldgen.core.planet import PlanetParams
from worldgen.core.stage import stage

_WATER_DENSITY = 1000  # kg/m3
_MAX_STEAM_BAR = 300  # more would lie too deep to change what reaches space
_WRITES = *MONTHS_KEPT, fields.COARSE_ICE_THICKNESS, fields.DOWNSCALING, fields.CLIMATE_REPORT


class Heightmap(Protocol):
    @property
    def file(self) -> str | None: ...


@stage(reads=[ELEVATION], writes=_WRITES)
def seasons(
    planet: PlanetParams, climate: ClimateParams, heightmap: Heightmap, elevation: Array
) -> dict[str, Array]:
    """Twelve months of weather on the climate grid, for the year that repeats itself."""
    return _months(Body(planet, climate), elevation, not heightmap.file, CLIMATE_GRID.n)


@stage(reads=[ELEVATION], writes=_WRITES)
def draft_seasons(
    planet: PlanetParams, climate: ClimateParams, heightmap: Heightmap, elevation: Array
) -> dict[str, Array]:
    """`seasons` for a preview: solved only on the draft grid, in a third of the time."""
    return _months(Body(planet, climate), elevation, not heightmap.file, DRAFT_N)


def _months(body: Body, elevation: Array, grows_ice: bool, n: int) -> dict[str, Array]:
    outcome = solve(body, Relief(elevation, downscaling(body)), FITTED, grows_ice, n)
    return outcome.fields(CLIMATE_GRID) | {"climate_report": report(outcome)}


def solve(
    body: Body, relief: Relief, fit: Constants, grows_ice: bool, n: int = CLIMATE_GRID.n
) -> Outcome:
    """Any planet's year. If its seas can't last, it is that of the dry planet that they leave."""
    if body.airless:
        domain = Domain(body, relief, n, grows_ice)
        if not keeps_ice(domain):
            domain = Domain(body, relief.dried(), n, grows_ice)
        return airless_year(domain)
    try:
        return outcome_of(simulate(body, relief, fit, grows_ice, n))
    except Runaway:
        weight_bar = relief.water_m * _WATER_DENSITY * body.planet.gravity_m_s2 / 1e5
        steamy = Body(body.planet, body.climate, min(weight_bar, _MAX_STEAM_BAR))
        return outcome_of(simulate(steamy, relief.dried(), fit, grows_ice, n))
