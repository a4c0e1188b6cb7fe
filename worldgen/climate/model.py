"""The coarse model: wind, radiation, heat, moisture and ice, each in turn until they agree."""

from typing import NamedTuple

import numpy as np

from worldgen.climate.air.moisture import Moisture, balance_moisture
from worldgen.climate.air.vapour import LATENT_HEAT, moist_lapse, saturation
from worldgen.climate.air.wind import Wind, solve_wind
from worldgen.climate.body import EARTH_MONTH_DAYS, EARTH_PRESSURE_BAR, Body
from worldgen.climate.constants import Constants
from worldgen.climate.domain import Domain, Relief
from worldgen.climate.energy.free_air import FreeAir
from worldgen.climate.energy.heat import HeatBalance
from worldgen.climate.energy.longwave import Longwave
from worldgen.climate.energy.radiation import Radiation, radiation
from worldgen.climate.numerics.anderson import Anderson
from worldgen.climate.numerics.cells import CLIMATE_GRID
from worldgen.climate.state import State, first_state
from worldgen.climate.surface.gyres import Gyres
from worldgen.climate.surface.ice_sheets import relic_cover, sheet_cover, sheet_height, snow_supply
from worldgen.climate.surface.ocean import Ocean
from worldgen.compute.arrays import Array
from worldgen.compute.curves import within
from worldgen.sphere.resample import resample

DRAFT_N = CLIMATE_GRID.n // 2  # most iterations run on this grid, where they cost a third
_EARTH_MEAN_C = 15
_WARMEST_LAND = 20  # K that land can stand above its cell's air
_HUMIDITY_K = 15  # a change of humidity by 1 counts as much as this many K
_MIN_ITERATIONS = 3  # iterations, in which a grid wipes out the print of a coarser one
_RELIC_ITERATIONS = 3
_UNDER_RELAX_AFTER = 12  # iterations, after which snow and ice on land take ever shorter steps
_LINEAR_K = 1.5  # a change below which earlier iterations are a guide to the next


class Tolerance(NamedTuple):
    change_k: float  # root mean square, in one iteration
    energy_w_m2: float
    water: float  # share of the rain
    iterations: int  # after which the model gives up


DRAFT = Tolerance(0.2, 0.2, 0.02, 120)
FINAL = Tolerance(0.14, 0.25, 0.005, 60)


class Year(NamedTuple):
    """A state, and all that follows from it."""

    domain: Domain
    fit: Constants
    state: State
    wind: Wind
    ocean: Ocean
    radiation: Radiation
    moisture: Moisture
    lapse_rate: float  # K for each km of the domain's height
    ice_km: Array
    converged: bool = False
    iterations: int = 0

    @property
    def energy_residual(self) -> float:
        """W/m2 that the planet gains."""
        return self.domain.mean(self.radiation.absorbed - self.radiation.outgoing)

    @property
    def water_residual(self) -> float:
        """Evaporation less rain, as a share of the larger."""
        up, down = (
            self.domain.mean(part) for part in (self.moisture.evaporation, self.moisture.rain)
        )
        return (up - down) / max(up, down, 1e-6)


def simulate(body: Body, relief: Relief, fit: Constants, grows_ice: bool) -> Year:
    """The year that repeats itself."""
    longwave = Longwave(body, fit.upper_humidity)
    draft, final = (
        ClimateModel(Domain(body, relief, n, grows_ice), fit, longwave)
        for n in (DRAFT_N, CLIMATE_GRID.n)
    )
    return final.solve(final.regridded(draft.solve(draft.start(), DRAFT).state), FINAL)


class ClimateModel:
    def __init__(self, domain: Domain, fit: Constants, longwave: Longwave) -> None:
        self.domain, self._fit, self._longwave = domain, fit, longwave
        self._free_air, self._gyres = FreeAir(domain, fit), Gyres(domain)
        area = domain.cells.area
        self._weight = np.sqrt(area / area.sum() / domain.body.months).astype(np.float32)

    def start(self) -> State:
        """A rough climate, with the ice sheets that its colder ages would have left."""
        state = self.regridded(first_state(self.domain))
        for _ in range(_RELIC_ITERATIONS * self.domain.grows_ice):
            state, year = self.step(state)
            relics = relic_cover(state, self._ground(year.domain, state, year.lapse_rate))
            state = state._replace(ice_sheet=np.maximum(state.ice_sheet, relics))
        return state

    def regridded(self, state: State) -> State:
        """A state from any grid, on this one."""
        n, old = self.domain.cells.grid.n, round((state.air.shape[-1] / 6) ** 0.5)
        fields = [
            np.stack([resample(month.reshape(6, old, old), n).ravel() for month in field])
            for field in state[:-1]
        ]
        state = State(*fields, energy=state.energy)  # type: ignore[misc]
        energy = self._free_air.energy_of(state.aloft)
        return state._replace(energy=energy, aloft=self._free_air.temperature(energy)[0])

    def solve(self, state: State, tolerance: Tolerance) -> Year:
        anderson, last_step = Anderson(), np.zeros(1, np.float32)
        for done in range(1, tolerance.iterations + 1):
            result, year = self.step(state)
            before, after = self._monitored(state), self._monitored(result)
            change = float(np.sqrt(np.square(after - before).sum()))
            closed = done >= _MIN_ITERATIONS and abs(year.energy_residual) < tolerance.energy_w_m2
            if (
                change < tolerance.change_k
                and closed
                and abs(year.water_residual) < tolerance.water
            ):
                return year._replace(converged=True, iterations=done)
            # On a long way earlier iterations mislead, but they are what calms a swing.
            if change > _LINEAR_K and (last_step * (after - before)).sum() >= 0:
                anderson = Anderson()
            last_step = after - before
            if done > _UNDER_RELAX_AFTER:
                result = result.under_relaxed(state, (_UNDER_RELAX_AFTER / done) ** 2)
            state = State(*anderson.blend(result, before, after)).bounded()
        return year._replace(iterations=done)

    def step(self, state: State) -> tuple[State, Year]:
        """A better state, and what follows from this one."""
        fit, ice_km = self._fit, sheet_height(self.domain, state.ice_sheet)
        domain, lapse = self.domain.under_ice(ice_km), self._lapse_rate(state)
        wind = solve_wind(domain, fit, state)
        ocean = Ocean(domain, fit, self._gyres, state.stream, wind.belts.wind + wind.eddy)
        light = radiation(domain, fit, self._longwave, state, wind.storms, lapse)
        heated = HeatBalance(domain, fit, state, light, wind).improved(self._free_air, ocean)

        ground = self._ground(domain, heated, lapse)
        moisture = balance_moisture(domain, fit, heated, wind, light, ground)
        rain = moisture.rain * EARTH_MONTH_DAYS
        result = heated._replace(
            land_warmth=self._land_warmth(heated, light, moisture),
            humidity=moisture.humidity,
            cloud=moisture.cloud,
            vapour_gradient=moisture.vapour_gradient,
            pressure=wind.pressure,
            dryness=moisture.dryness,
            snow_supply=(state.snow_supply + snow_supply(domain, fit, ground, rain)) / 2,
            ice_sheet=sheet_cover(domain, ground, rain),
            stream=ocean.stream,
        )
        return result, Year(domain, fit, state, wind, ocean, light, moisture, lapse, ice_km)

    def _monitored(self, state: State) -> Array:
        return np.stack([state.air, _HUMIDITY_K * state.humidity]) * self._weight

    @staticmethod
    def _ground(domain: Domain, state: State, lapse: float) -> Array:
        return state.air + state.land_warmth - lapse * domain.height

    def _lapse_rate(self, state: State) -> float:
        """Slopes follow about half of the change in the adiabat, and none where air is too thin."""
        domain, body = self.domain, self.domain.body
        here = moist_lapse(domain.mean(state.aloft), body.climate.pressure_bar, domain.wetness)
        on_earth = moist_lapse(_EARTH_MEAN_C, EARTH_PRESSURE_BAR, 1)
        return self._fit.lapse_rate * (here / on_earth) ** 0.5 * body.air_coupling

    def _land_warmth(self, state: State, light: Radiation, moisture: Moisture) -> Array:
        """Air over land has about the moist energy of air at sea, but less of it as vapour."""
        domain, fit = self.domain, self._fit
        drier = fit.dry_warmth * domain.wetness * saturation(state.aloft) * (1 + state.dryness) / 2
        heat_loss = LATENT_HEAT * moisture.land_evaporation - np.minimum(light.land_gain, 0)
        plateau_heating = fit.plateau_warmth * domain.crest * domain.sunlight / 340
        warmth = drier + plateau_heating - fit.ground_cooling * heat_loss
        return within(warmth, _WARMEST_LAND)
