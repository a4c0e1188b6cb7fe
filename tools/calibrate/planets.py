"""Fit the constants that act on other planets to published runs of 3-D models."""

import csv
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from tools.calibrate.observed import Earth
from tools.calibrate.search import Misfit, Space, improved
from worldgen.climate.body import KELVIN, Body
from worldgen.climate.constants import FITTED, Constants
from worldgen.climate.domain import Domain, Relief
from worldgen.climate.downscaling import Downscaling
from worldgen.climate.energy.longwave import Longwave
from worldgen.climate.model import DRAFT_N, ClimateModel, Runaway, Tolerance
from worldgen.climate.outcome import outcome_of
from worldgen.climate.params import ClimateParams
from worldgen.climate.state import State
from worldgen.compute.arrays import Array
from worldgen.core.planet import PlanetParams

TABLE = "locked_planets.csv"
_TIGHT = Tolerance(0.03, 0.02, 0.01, 80)
_RUNAWAY_K = 390  # stands for a runaway, whose true heat would swamp the fit
_VENTING, _VENT_ABOVE_K, _LOWEST_VENT_K = 1.0, 12, 320  # W/m2/K, from so far over the published
# The 3-D models disagree, so a row's cost levels off: beyond a large miss, and a little beyond a
# small one. Each term is its scale in K, its power and its most.
_ROW_COSTS = (14, 6, 1.7), (4, 2, 0.15)
_WARM_K, _WARM_BIAS_K, _WARM_BIAS_COST = 280, 15, 9
_ALBEDO_WEIGHT, _CENTRING = 2.5, 0.6
_PROBE, _DAMPING = 0.04, 16
# Earth with a turn of 64 days: W/m2, and ROCKE-3D's mean in K (Way et al. 2018, read from maps).
_SLOW_EARTHS = (1361, 283), (1633, 290), (2041, 293)
# Locked planets of which several models were run, with a mean in K from within their spread.
_TRAPPIST_1E = {
    "radius_km": 5798,
    "gravity_m_s2": 9.12,
    "year_days": 6.1,
    "star_temperature_k": 2600,
}
_SAMOSA = {"year_days": 15, "star_temperature_k": 3000}
_INTERCOMPARISONS = (  # the planet, its sunlight, bar of air, ppm of CO2, and K
    (_TRAPPIST_1E, 900, 1, 1e6, 294),
    (_SAMOSA, 1400, 10, 40, 338),
    (_SAMOSA, 1500, 2.98, 134, 332),
)
# In 1/K: of the slow Earths, of the intercomparisons, and of Earth itself.
_NAMED_WEIGHTS = 0.25, 0.15, 0.15, 0.3, 0.08, 0.08, 4


class Run(NamedTuple):
    domain: Domain
    kelvin: float  # as published
    albedo: float


class _Vented(Longwave):
    """Lets out more heat beyond a mean of `limit_k`, so that a runaway's error has a slope."""

    def __init__(self, body: Body, fit: Constants, limit_k: float) -> None:
        super().__init__(body, fit)
        self._limit_c = limit_k - KELVIN

    def __call__(self, temperature: Array, humidity: Array) -> tuple[Array, Array]:
        flux, slope = super().__call__(temperature, humidity)
        excess = max(float(temperature.mean()) - self._limit_c, 0)
        return flux + _VENTING * excess, slope + np.float32(_VENTING * (excess > 0))


class Planets:
    """Every third row of the table is held out of the fit."""

    space = Space("planets")

    def __init__(self, earth: Earth) -> None:
        sea = Relief(np.full((6, 16, 16), -4000, np.float32), Downscaling())
        with (earth.folder / TABLE).open(encoding="utf-8") as file:
            runs = [_from_row(row, sea) for row in csv.DictReader(file)]
        self._held_out, self._fitted = runs[2::3], runs[0::3] + runs[1::3]
        self._named = [_slow_earth(earth.relief, *published) for published in _SLOW_EARTHS]
        for planet, sun, bar, ppm, kelvin in _INTERCOMPARISONS:
            air = {"pressure_bar": bar, "co2_ppm": ppm}
            self._named.append(
                Run(_locked(planet | {"solar_constant_w_m2": sun}, air, sea), kelvin, np.nan)
            )
        self._states: dict[Domain, State] = {}
        # Earth is to stay as warm as its own fit left it.
        today = Run(
            Domain(Body(PlanetParams(), ClimateParams()), earth.relief, DRAFT_N, False), 0, 0
        )
        self._named.append(today._replace(kelvin=self._solved(today, FITTED, vented=False)[0]))

    def step(self, place: Array) -> Array:
        def afresh(place: Array) -> Misfit:
            self._states.clear()
            return self._misfit(place)

        return improved(place, afresh, self._misfit, self._loss, _PROBE, _DAMPING)

    def report(self, title: str, place: Array) -> None:
        self._states.clear()
        fit = self.space.constants_at(place)
        print(title)
        for name, runs in (("fitted", self._fitted), ("held out", self._held_out)):
            error, albedo = self._misses(runs, fit).T
            warm = np.array([run.kelvin > 280 for run in runs])
            print(
                f"  {name}: median error {np.median(abs(error)):.1f} K, "
                f"90th percentile {np.percentile(abs(error), 90):.1f}, "
                f"{np.sum(abs(error) > 15)} over 15 K, "
                f"bias over 280 K {np.median(error[warm]):.1f}, "
                f"albedo's median error {np.median(abs(albedo)):.3f}"
            )
        print(
            "  slow Earths, intercomparisons and Earth, K:",
            self._misses(self._named, fit)[:, 0].round(1),
            flush=True,
        )

    def held_out_misses(self, fit: Constants) -> Array:
        return self._misses(self._held_out, fit)

    def _misfit(self, place: Array) -> Misfit:
        fit = self.space.constants_at(place)
        error, albedo = self._misses(self._fitted, fit, vented=True).T
        named = self._misses(self._named, fit, vented=True)[:, 0] * _NAMED_WEIGHTS
        return Misfit(np.r_[_ALBEDO_WEIGHT * albedo, named, _CENTRING * (place - 0.5)], error)

    def _loss(self, error: Array) -> tuple[float, Array]:
        """A bounded loss on each row, and a cost on the warm rows' common bias."""
        warm = np.array([run.kelvin > _WARM_K for run in self._fitted])
        bounded = np.tanh(error / _WARM_BIAS_K)
        bias = bounded[warm].mean()
        cost = _WARM_BIAS_COST * bias**2
        gradient = 2 * _WARM_BIAS_COST * bias * warm * (1 - bounded**2) / _WARM_BIAS_K / warm.sum()
        for scale, power, most in _ROW_COSTS:
            spread = error**power + scale**power
            cost += most * (error**power / spread).sum()
            gradient += power * most * scale**power * error ** (power - 1) / spread**2
        return cost, gradient

    def _misses(self, runs: list[Run], fit: Constants, vented: bool = False) -> Array:
        """`(runs, 2)`: the errors in temperature and in albedo."""
        return np.array([np.subtract(self._solved(run, fit, vented), run[1:]) for run in runs])

    def _solved(self, run: Run, fit: Constants, vented: bool) -> tuple[float, float]:
        """The mean temperature and the albedo, going on from the first state found."""
        domain, limit_k = run.domain, max(run.kelvin + _VENT_ABOVE_K, _LOWEST_VENT_K)
        model = ClimateModel(domain, fit, _Vented(domain.body, fit, limit_k if vented else np.inf))
        try:
            year = model.solve(self._states.get(domain) or model.start(), _TIGHT)
        except Runaway:
            return _RUNAWAY_K, 0.1
        self._states.setdefault(domain, year.state)
        surface = outcome_of(year).month("temperature") - year.lapse_rate * domain.height
        albedo = 1 - domain.mean(year.radiation.absorbed) / domain.mean(domain.sunlight)
        return domain.mean(surface) + KELVIN, albedo


def _from_row(row: dict[str, str], sea: Relief) -> Run:
    def section(name: str) -> dict[str, float]:
        return {k.removeprefix(name): float(v) for k, v in row.items() if k.startswith(name)}

    domain = _locked(section("planet."), section("climate."), sea)
    return Run(domain, float(row["mean_temperature_k"]), float(row["albedo"]))


def _locked(planet: Mapping[str, float], air: Mapping[str, float], sea: Relief) -> Domain:
    locked = PlanetParams.model_validate({**planet, "tidally_locked": True, "eccentricity": 0})
    return Domain(Body(locked, ClimateParams.model_validate(air)), sea, DRAFT_N, grows_ice=False)


def _slow_earth(relief: Relief, sun: float, kelvin: float) -> Run:
    planet = PlanetParams(
        rotation_period_h=64 * 23.934, solar_constant_w_m2=sun, axial_tilt_deg=0, eccentricity=0
    )
    body = Body(planet, ClimateParams(co2_ppm=400))
    return Run(Domain(body, relief, DRAFT_N, grows_ice=False), kelvin, np.nan)
