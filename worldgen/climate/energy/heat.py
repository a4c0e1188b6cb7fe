"""The seasonal energy balance of the sea, the surface air and the free air above it.

Fluxes are in W/m2. Each one that leaves a layer enters another, so only radiation changes the
planet's heat. One call moves each layer towards its own balance in turn. They are bound far more
tightly to each other than to space, so it then moves whole columns too.
"""

from typing import NamedTuple

import numpy as np

from worldgen.climate.air.belts import hadley_edge
from worldgen.climate.air.vapour import COLDEST_C, HOTTEST_C, saturation
from worldgen.climate.air.wind import Wind
from worldgen.climate.body import EARTH_RADIUS_M, KELVIN
from worldgen.climate.constants import Constants
from worldgen.climate.domain import Domain
from worldgen.climate.energy.free_air import FreeAir
from worldgen.climate.energy.radiation import Radiation
from worldgen.climate.numerics.periodic import periodic_recurrence
from worldgen.climate.numerics.transport import Transport
from worldgen.climate.state import State
from worldgen.climate.surface.frost import latent_heating
from worldgen.climate.surface.ocean import WATER_CAPACITY, Ocean, ice_loss, sea_ice
from worldgen.compute.arrays import Array
from worldgen.compute.curves import within

_SEA_EXCHANGE = 26  # W/m2/K between open or melting sea and Earth's air
_AIR_CAPACITY = 1e7  # J/m2/K of Earth's air
_CALM_MIXING = 0.1  # km2/s away from the storm tracks
_USUAL_WIND, _GALE = 3, 10  # m/s at the ground; more than the second stirs it no further
_WINTER_DAY, _BRIGHT_DAY = 150, 400  # W/m2 of sunlight, likewise
_SLOW_SUN_STIRRING = 1.5  # rise of ln(the exchange), by wind between a long day and its night
_CALM_NIGHT = 0.2  # share of the night's stirring that goes on with no wind
_NIGHT_WIND = 4  # m/s that stir it well
_JET_LEVEL = 10  # km
_MAX_STEP_K = 12  # K in one call, so that a linear guess can't leap into another climate
_USUAL_K = 200, 330  # beyond these means, the step is in proportion to the temperature
_SWEEPS, _YEARLY_SWEEPS = 14, 30


class _Exchange(NamedTuple):
    flux: Array  # into the surface air
    rate: Array  # how much it falls for each K that the surface air warms


class HeatBalance:
    """The budgets of the three layers, with radiation linear about the state `last`."""

    def __init__(
        self, domain: Domain, fit: Constants, last: State, radiation: Radiation, wind: Wind
    ) -> None:
        body = domain.body
        self._domain, self._fit, self._last, self._radiation = domain, fit, last, radiation
        self._coupling = body.air_mass**fit.exchange_mass_power
        self._ice = sea_ice(body, last.sea)
        capacity = fit.air_capacity * 1e6 * body.air_mass + body.soil_capacity
        self._inertia = capacity / body.month_s * (body.months > 1)
        self._carrying = _AIR_CAPACITY * self._coupling * body.air_coupling
        self._stable_exchange = _stable_exchange(domain, fit, last, wind)
        kelvin = domain.mean(last.air) + KELVIN
        self._max_step = _MAX_STEP_K * kelvin / min(max(kelvin, _USUAL_K[0]), _USUAL_K[1])

        waving = fit.wave_advection * body.east * domain.wave_wind * np.tanh(domain.cells.lat / 0.3)
        flow = wind.eddy + _JET_LEVEL * wind.shear
        flow.imag += waving * wind.shear * wind.storms
        flow *= fit.heat_advection
        size = body.mixed_radius_m / EARTH_RADIUS_M
        mixing = (_CALM_MIXING + fit.heat_mixing * wind.storms) * 1e6 * size
        self._winds = Transport(domain.cells, flow, mixing, body.mixed_radius_m)

    def improved(self, free_air: FreeAir, ocean: Ocean) -> State:
        last, radiation, sea_share = self._last, self._radiation, self._domain.sea
        air = last.air + self._limited(self._air_step())

        def sea_heating(sea: Array, from_sea: _Exchange) -> Array:
            return radiation.sea.net - radiation.sea.damping * (sea - last.sea) - from_sea.flux

        from_sea = self._from_sea(air, last.sea)
        # A warmer sea has less ice, and so loses heat faster to cold air.
        opening = _SEA_EXCHANGE * self._coupling * ice_loss(self._ice)
        damping = radiation.sea.damping + from_sea.rate + opening * np.maximum(last.sea - air, 0)
        sea = last.sea + self._limited(
            ocean.step(last.sea, sea_heating(last.sea, from_sea), damping)
        )

        from_sea, from_aloft = self._from_sea(air, sea), self._from_aloft(air)
        carried = self._carrying * self._winds.gain(air)
        surface = self._air_heating(air, carried) + sea_share * from_sea.flux
        surface += sea_share * (sea_heating(sea, from_sea) + ocean.carried(sea)).mean(axis=0)
        moved = self._with_free_air(free_air, surface, carried, from_aloft, from_sea)
        energy, air_shift, sea_shift = moved
        return last._replace(
            air=np.clip(air + air_shift, COLDEST_C, HOTTEST_C),
            sea=np.clip(sea + sea_shift, COLDEST_C, HOTTEST_C),
            aloft=free_air.temperature(energy)[0],
            energy=energy,
        )

    def frost_heat(self, ground: Array) -> Array:
        """A better guess at the latent heat that keeps `ground` from falling below CO2's frost."""
        body, last = self._domain.body, self._last
        if not body.has_frost:
            return last.frost_heat
        damping = self._radiation.air.damping + self._from_aloft(last.air).rate + self._inertia / 2
        return latent_heating(last.frost_heat + damping * (body.frost_c - ground))

    def _limited(self, step: Array) -> Array:
        return np.clip(step, -2 * self._max_step, 2 * self._max_step)

    def _from_sea(self, air: Array, sea: Array) -> _Exchange:
        """For each m2 of sea. Melting ice holds the air at freezing as firmly as water would."""
        stirred = _SEA_EXCHANGE * self._coupling
        rate, floes = self._fit.ice_exchange + stirred * (1 - self._ice), stirred * self._ice
        thaw, thawing = _positive_part(air)
        return _Exchange(rate * (sea - air) - floes * thaw, rate + floes * thawing)

    def _from_aloft(self, air: Array) -> _Exchange:
        """Warm ground stirs the air. Air that land or ice has chilled lies still and cold."""
        domain, fit, warmer = self._domain, self._fit, air - self._last.aloft
        body, stirred = domain.body, fit.aloft_exchange * self._coupling
        # Where no storms stir the night, even the sea lies under an inversion.
        over_cold = stirred * body.blend(domain.land + domain.sea * self._ice, 1)
        rate = self._stable_exchange * self._coupling * body.air_coupling + stirred - over_cold
        rising, convecting = _positive_part(warmer)
        return _Exchange(-rate * warmer - over_cold * rising, rate + over_cold * convecting)

    def _air_heating(self, air: Array, carried: Array) -> Array:
        """All but what the other layers give."""
        gain, stored = self._radiation.air, self._inertia * (air - np.roll(air, 1, axis=0))
        net = gain.net + self._last.frost_heat
        return net - gain.damping * (air - self._last.air) + carried - stored

    def _air_step(self) -> Array:
        last, winds, carrying, sea = self._last, self._winds, self._carrying, self._domain.sea
        from_sea, from_aloft = self._from_sea(last.air, last.sea), self._from_aloft(last.air)
        imbalance = self._air_heating(last.air, carrying * winds.gain(last.air))
        imbalance = (imbalance + sea * from_sea.flux + from_aloft.flux) / carrying
        decay = (self._radiation.air.damping + sea * from_sea.rate + from_aloft.rate) / carrying
        inertia = self._inertia / carrying

        step = winds.relax(np.zeros_like(imbalance), imbalance, decay + inertia, _SWEEPS)
        step = periodic_recurrence(step, inertia / (decay + inertia + 2 * winds.outflow))
        # Inertia holds back the months, but not the year's mean.
        left = (imbalance - decay * step + winds.gain(step)).mean(axis=0, keepdims=True)
        return step + winds.yearly().relax(0 * left, left, decay.mean(axis=0), _YEARLY_SWEEPS)

    def _with_free_air(
        self,
        free_air: FreeAir,
        surface: Array,
        carried: Array,
        from_aloft: _Exchange,
        from_sea: _Exchange,
    ) -> tuple[Array, Array, Array]:
        """The free air's new energy, and how far the air and the sea move with it."""
        radiation, last, waves = self._radiation, self._last, free_air.waves
        warming = free_air.temperature(last.energy)[1]
        net, to_space = radiation.aloft
        # As much air leaves a latitude aloft as the surface winds bring, and takes as much heat.
        returned = waves.along_rings(carried)

        heating = waves.of(net - from_aloft.flux)
        heating[..., :1] -= returned
        own_damping = waves.along_rings(to_space * warming)
        damping = own_damping + waves.along_rings(from_aloft.rate * warming)
        alone = free_air.step(last.energy, heating, damping)

        heating = waves.of(net + surface) - own_damping * alone
        heating[..., :1] -= returned
        damping, sea_response = self._column_response(free_air, to_space, from_sea, warming)
        energy, heating = (np.fft.fft(part, axis=0) for part in (last.energy + alone, heating))
        together = free_air.step(energy, heating, damping)
        with_air, with_sea = (np.fft.ifft(together * part, axis=0) for part in (1, sea_response))

        air_shift, sea_shift = (warming * waves.on_cells(part) for part in (with_air, with_sea))
        longest = max(abs(air_shift).max(), abs(alone + with_air).max() * warming.min())
        share = self._max_step / max(float(longest), self._max_step)
        return last.energy + share * (alone + with_air), share * air_shift, share * sea_shift

    def _column_response(
        self, free_air: FreeAir, to_space: Array, from_sea: _Exchange, warming: Array
    ) -> tuple[Array, Array]:
        """For each harmonic and ring: a column's damping, and how far its sea follows its air."""
        body, sea, radiation = self._domain.body, self._domain.sea, self._radiation

        def yearly(values: Array) -> Array:
            return free_air.waves.along_rings(values.mean(axis=0, keepdims=True))

        frequency = body.frequencies[:, None, None]
        exchange = yearly(sea * from_sea.rate) + 1e-6
        capacity = WATER_CAPACITY * self._fit.mixed_layer * yearly(sea[None])
        sea_response = exchange / (exchange + 1j * frequency * capacity)
        storing = self._inertia * (1 - np.exp(-1j * frequency * body.month_s))
        to_space = to_space + radiation.air.damping + sea * radiation.sea.damping
        damping = yearly(to_space * warming) + storing * yearly(warming)
        return damping + (1 - sea_response) * yearly(sea * from_sea.rate * warming), sea_response


def _stable_exchange(domain: Domain, fit: Constants, state: State, wind: Wind) -> Array:
    """W/m2/K between Earth's free air and ground that is colder than it."""
    body = domain.body
    # Sea air, wind and the day's sunshine each break an inversion up.
    stirred = fit.maritime_stirring * (wind.maritime - 0.5)
    stirred += fit.sea_stirring * np.tanh(domain.west_coast)
    stirred += fit.wind_stirring * (within(abs(wind.surface), _GALE) - _USUAL_WIND)
    stirred += fit.sun_stirring / 100 * (np.minimum(domain.sunlight, _BRIGHT_DAY) - _WINTER_DAY)
    storms = np.exp(stirred + _SLOW_SUN_STIRRING * body.long_day)
    if not body.synchrony:
        return fit.inversion_exchange * storms
    # A lasting night has no storms. The equator's jet and the wind towards the sun stir it, and
    # vapour radiates down to it. The calm gyres on each side of the jet are its cold traps.
    jet = np.exp(-((2 * domain.cells.lat / hadley_edge(body, fit)) ** 2))
    stirring = _CALM_NIGHT + jet / 2 + np.tanh(abs(wind.surface) / _NIGHT_WIND) ** 2
    night = stirring * (fit.night_stirring + fit.night_emission * saturation(state.aloft))
    return body.blend(fit.inversion_exchange * storms, night)


def _positive_part(values: Array) -> tuple[Array, Array]:
    """`max(values, 0)` with its corner rounded over 1 K, and its slope."""
    size = np.sqrt(values * values + 1)
    part = (values + size) / 2
    return part, part / size
