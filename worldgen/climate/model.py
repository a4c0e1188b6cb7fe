"""The coarse model: wind, radiation, heat, moisture and ice, each in turn until they agree."""

from functools import partial
from typing import NamedTuple

import numpy as np

from worldgen.climate.air.moisture import Moisture, MoistureBalance
from worldgen.climate.air.vapour import LATENT_HEAT, moist_lapse, saturation
from worldgen.climate.air.wind import Wind, solve_wind
from worldgen.climate.body import (
    EARTH_MONTH_DAYS,
    EARTH_PRESSURE_BAR,
    EARTH_SOLAR_CONSTANT,
    KELVIN,
    Body,
)
from worldgen.climate.constants import Constants
from worldgen.climate.domain import Domain, Relief
from worldgen.climate.energy.albedo import dry_albedo
from worldgen.climate.energy.diurnal import Ground, daily_range
from worldgen.climate.energy.free_air import FreeAir
from worldgen.climate.energy.heat import HeatBalance
from worldgen.climate.energy.longwave import Longwave
from worldgen.climate.energy.radiation import Radiation, radiation
from worldgen.climate.numerics.anderson import Anderson
from worldgen.climate.numerics.cells import CLIMATE_GRID
from worldgen.climate.numerics.layers import on_grid
from worldgen.climate.state import State, first_state
from worldgen.climate.surface.gyres import Gyres
from worldgen.climate.surface.ice_sheets import relic_cover, sheet_cover, sheet_height, snow_supply
from worldgen.climate.surface.ocean import Ocean
from worldgen.compute.arrays import Array
from worldgen.compute.curves import within
from worldgen.compute.threads import ahead_of_time
from worldgen.core.phases import RUNAWAY_C, boiling_point

DRAFT_N = CLIMATE_GRID.n // 2  # most iterations run on this grid, where they cost a third
_EARTH_MEAN_C = 15
_WARMEST_LAND = 20  # K that land can stand above its cell's air
_STRONGEST_INVERSION = 15  # K
_MAX_LAPSE = 0.04  # of the coldest air in K, for each km: cold air is shallow
_HUMIDITY_K = 15  # a change of humidity by 1 counts as much as this many K
_MIN_ITERATIONS = 3  # iterations, in which a grid wipes out the print of a coarser one
_RELIC_ITERATIONS = 2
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
        gain = self.radiation.absorbed - self.radiation.outgoing
        return self.domain.mean(gain) + self.domain.mean(self.state.frost_heat)

    @property
    def flux_scale(self) -> float:
        """1 under a sun anything like Earth's, and in proportion to any other."""
        suns = self.domain.body.planet.solar_constant_w_m2 / EARTH_SOLAR_CONSTANT
        return suns / min(max(suns, 0.25), 4)

    @property
    def water_residual(self) -> float:
        """Evaporation less rain, as a share of the larger."""
        up, down = (
            self.domain.mean(part) for part in (self.moisture.evaporation, self.moisture.rain)
        )
        return (up - down) / max(up, down, 1e-6)


class Runaway(Exception):
    """The planet still gains heat when its seas boil."""


def simulate(body: Body, relief: Relief, fit: Constants, grows_ice: bool, n: int) -> Year:
    """The year that repeats itself, on a grid of size `n`."""
    longwave = Longwave(body, fit)
    draft = ClimateModel(Domain(body, relief, DRAFT_N, grows_ice), fit, longwave)
    year = draft.solve(draft.start(), DRAFT)
    if n == DRAFT_N:
        return year
    final = ClimateModel(Domain(body, relief, n, grows_ice), fit, longwave)
    return final.solve(final.regridded(year.state), FINAL)


class ClimateModel:
    def __init__(self, domain: Domain, fit: Constants, longwave: Longwave) -> None:
        self.domain, self._fit, self._longwave = domain, fit, longwave
        self._free_air, self._gyres = FreeAir(domain, fit), Gyres(domain)
        area = domain.cells.area
        self._weight = np.sqrt(area / area.sum() / domain.body.months).astype(np.float32)

    def start(self) -> State:
        """A rough climate, with the ice sheets that its colder ages would have left."""
        domain = self.domain
        absorbed = domain.mean(domain.sunlight * (1 - dry_albedo(domain, self._fit)))
        state = self.regridded(first_state(domain, self._longwave.dry_balance(absorbed)))
        if not (domain.grows_ice and domain.wetness):
            return state
        # The first iterations have weak summers, so any ice that they grew would be false.
        for _ in range(_RELIC_ITERATIONS):
            state, year = self.step(state._replace(ice_sheet=0 * state.ice_sheet))
        relics = relic_cover(state, state.ground(year.domain, year.lapse_rate))
        return state._replace(ice_sheet=np.maximum(state.ice_sheet, relics))

    def regridded(self, state: State) -> State:
        """A state from this grid or a coarser one, on this one."""
        fields = [on_grid(field, self.domain.cells.grid.n) for field in state[:-1]]
        state = State(*fields, energy=state.energy)  # type: ignore[misc]
        energy = self._free_air.energy_of(state.aloft)
        return state._replace(energy=energy, aloft=self._free_air.temperature(energy)[0])

    def solve(self, state: State, tolerance: Tolerance) -> Year:
        anderson, last_step = Anderson(), np.zeros(1, np.float32)
        for done in range(1, tolerance.iterations + 1):
            result, year = self.step(state)
            before, after = self._monitored(state), self._monitored(result)
            change = float(np.sqrt(np.square(after - before).sum()))
            gain = year.energy_residual
            if gain > 0 and self._boils(state):
                raise Runaway
            closed = done >= _MIN_ITERATIONS and abs(gain) < tolerance.energy_w_m2 * year.flux_scale
            if (
                change < tolerance.change_k
                and closed
                and abs(year.water_residual) < tolerance.water
            ):
                return year._replace(converged=True, iterations=done)
            # On a long way earlier iterations mislead, but they are what calms a swing.
            # So does the first, in which the heat has not yet felt this grid's vapour and cloud.
            if done == 2 or (change > _LINEAR_K and (last_step * (after - before)).sum() >= 0):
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
        # The heat balance is the longest chain, so another thread prepares what it can.
        currents = partial(Ocean, domain, fit, self._gyres, state.stream)
        get_ocean = ahead_of_time(partial(currents, wind.belts.wind + wind.eddy))
        light = radiation(domain, fit, self._longwave, state, wind.storms, lapse)
        get_water = ahead_of_time(partial(MoistureBalance, domain, fit, state, light, wind))
        balance, ocean = HeatBalance(domain, fit, state, light, wind), get_ocean()
        heated = balance.improved(self._free_air, ocean)

        ground = heated.ground(domain, lapse)
        moisture = get_water().improved(heated, ground)
        rain = moisture.rain * EARTH_MONTH_DAYS
        land = Ground(ground, light.land_absorbed, light.land_emitted, moisture.land_evaporation)
        result = heated._replace(
            land_warmth=self._land_warmth(heated, light, moisture),
            humidity=moisture.humidity,
            cloud=moisture.cloud,
            vapour_gradient=moisture.vapour_gradient,
            pressure=wind.pressure,
            dryness=moisture.dryness,
            snow_supply=(state.snow_supply + snow_supply(domain, fit, ground, rain)) / 2,
            ice_sheet=sheet_cover(domain, ground, rain, state.daily_range),
            daily_range=daily_range(domain, land),
            frost_heat=balance.frost_heat(ground),
            stream=ocean.stream,
        )
        return result, Year(domain, fit, state, wind, ocean, light, moisture, lapse, ice_km)

    def _monitored(self, state: State) -> Array:
        return np.stack([state.air, _HUMIDITY_K * state.humidity]) * self._weight

    def _boils(self, state: State) -> bool:
        limit = max(RUNAWAY_C, boiling_point(self.domain.body.climate.pressure_bar))
        return self.domain.wetness > 0 and self.domain.mean(state.aloft) > limit

    def _lapse_rate(self, state: State) -> float:
        """Slopes follow about half of the change in the adiabat, and none where air is too thin."""
        domain, body = self.domain, self.domain.body
        here = moist_lapse(domain.mean(state.aloft), body.climate.pressure_bar, domain.wetness)
        on_earth = moist_lapse(_EARTH_MEAN_C, EARTH_PRESSURE_BAR, 1)
        lapse = self._fit.lapse_rate * (here / on_earth) ** 0.5 * body.air_coupling
        return min(lapse, _MAX_LAPSE * (float(state.air.min()) + KELVIN))

    def _land_warmth(self, state: State, light: Radiation, moisture: Moisture) -> Array:
        """Air over land has about the moist energy of air at sea, but less of it as vapour."""
        domain, fit, vapour = self.domain, self._fit, saturation(state.aloft)
        drier = vapour * (fit.dry_warmth * (1 + state.dryness) / 2)
        heat_loss = LATENT_HEAT * moisture.land_evaporation - np.minimum(light.land_gain, 0)
        plateau_heating = fit.plateau_warmth / 340 * domain.crest * domain.sunlight
        # Heights cool less than usual under an inversion, in damp air and in winter.
        inversion = within(np.maximum(state.aloft - state.air, 0), _STRONGEST_INVERSION)
        usual, season = domain.mean(vapour), state.air - state.air.mean(axis=0)
        gentler = fit.above_inversion * inversion - fit.summer_lapse * season
        gentler += fit.damp_lapse * (vapour - usual) / (vapour + usual)
        warmth = drier + plateau_heating - fit.ground_cooling * heat_loss + gentler * domain.height
        return domain.wetness * within(warmth, _WARMEST_LAND)
