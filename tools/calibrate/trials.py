"""The runs of the model that a fit needs, each of which can go on from where it last stopped."""

from collections.abc import Mapping

from tools.calibrate.observed import Earth
from worldgen.climate.body import Body
from worldgen.climate.constants import Constants
from worldgen.climate.domain import Domain
from worldgen.climate.energy.longwave import Longwave
from worldgen.climate.model import DRAFT_N, ClimateModel, Tolerance, Year
from worldgen.climate.numerics.cells import CLIMATE_GRID
from worldgen.climate.params import ClimateParams
from worldgen.climate.state import State
from worldgen.core.planet import PlanetParams

Years = Mapping[str, Year]

_TIGHT = Tolerance(0.03, 0.05, 0.005, 20)
# Four iterations show nearly all the effect of a small change in a constant, if the third is
# carried this much farther to catch up with the slow feedbacks.
_EXTRAPOLATIONS = 0, 0, 1.6, 0
_EEMIAN = PlanetParams(axial_tilt_deg=24.04, eccentricity=0.039378, perihelion_deg=95.41)


class Trials:
    """Earth today. On the draft grid: today, with four times the CO2, and 127,000 years ago."""

    def __init__(self, earth: Earth) -> None:
        def domain(n: int, planet: PlanetParams, **air: float) -> Domain:
            body = Body(planet, ClimateParams.model_validate(air))
            return Domain(body, earth.relief, n, grows_ice=False)

        today = PlanetParams()
        self._domains = {
            "draft": domain(DRAFT_N, today),
            "earth": domain(CLIMATE_GRID.n, today),
            "greenhouse": domain(DRAFT_N, today, co2_ppm=4 * ClimateParams().co2_ppm),
            "eemian": domain(DRAFT_N, _EEMIAN),
        }

    def solved(self, fit: Constants) -> Years:
        years: dict[str, Year] = {}
        for name, model in self._models(fit).items():
            state = model.regridded(years["draft"].state) if years else model.start()
            years[name] = model.solve(state, _TIGHT)
        return years

    def nudged(self, fit: Constants, start: Years) -> Years:
        """After a fixed count of iterations, which is smooth in the constants."""
        years = {}
        for name, model in self._models(fit).items():
            state = start[name].state
            for leap in _EXTRAPOLATIONS:
                after, year = model.step(state)
                pairs = zip(state, after, strict=True)
                state = State(*(new + leap * (new - old) for old, new in pairs)).bounded()
            years[name] = year._replace(state=state)
        return years

    def _models(self, fit: Constants) -> dict[str, ClimateModel]:
        return {
            name: ClimateModel(domain, fit, Longwave(domain.body, fit))
            for name, domain in self._domains.items()
        }
