"""The seasonal energy balance of the sea, the surface air and the free air above it.

Fluxes are in W/m2. Each one that leaves a layer enters another, so only radiation changes the
planet's heat. One call moves each layer towards its own balance in turn. They are bound far more
tightly to each other than to space, so it then moves whole columns too.
"""

from typing import NamedTuple

import numpy as np

from worldgen.climate.air.vapour import COLDEST_C, HOTTEST_C, saturation
from worldgen.climate.air.wind import Wind
from worldgen.climate.body import EARTH_RADIUS_M
from worldgen.climate.constants import Constants
from worldgen.climate.domain import Domain
from worldgen.climate.energy.free_air import FreeAir
from worldgen.climate.energy.radiation import Radiation
from worldgen.climate.numerics.transport import Transport
from worldgen.climate.state import State
from worldgen.climate.surface.ocean import WATER_CAPACITY, Ocean, ice_cover, ice_loss
from worldgen.compute.arrays import Array

_SEA_EXCHANGE = 26  # W/m2/K between open or melting sea and Earth's air
_ICE_EXCHANGE = 4  # and besides, even through sea ice
_AIR_CAPACITY = 1e7  # J/m2/K of Earth's air
_SOIL_SHARE = 0.2  # of the land's heat capacity, in Earth's year
_CALM_MIXING = 0.1  # km2/s away from the storm tracks
_EMITTING_VAPOUR = 35  # mm at saturation, which warm cold ground as well as Earth's storms do
_JET_LEVEL = 10  # km
_MAX_STEP_K = 12  # K in one call, so that a linear guess can't leap into another climate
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
        self._ice = ice_cover(last.sea)
        # The seasons reach deeper into the soil in a longer year.
        capacity = (1 - _SOIL_SHARE) * body.air_mass + _SOIL_SHARE * body.year**0.5
        self._inertia = fit.air_capacity * 1e6 * capacity / body.month_s * (body.months > 1)
        self._carrying = _AIR_CAPACITY * self._coupling

        flow = fit.belt_advection * wind.belts.wind + wind.eddy + _JET_LEVEL * wind.shear
        flow *= fit.heat_advection
        size = body.mixed_radius_m / EARTH_RADIUS_M
        mixing = (_CALM_MIXING + fit.heat_mixing * wind.storms) * 1e6 * size
        self._winds = Transport(domain.cells, flow, mixing, body.mixed_radius_m)

    def improved(self, free_air: FreeAir, ocean: Ocean) -> State:
        last, radiation, sea_share = self._last, self._radiation, self._domain.sea
        air = last.air + _limited(self._air_step())

        def sea_heating(sea: Array, from_sea: _Exchange) -> Array:
            return radiation.sea.net - radiation.sea.damping * (sea - last.sea) - from_sea.flux

        from_sea = self._from_sea(air, last.sea)
        # A warmer sea has less ice, and so loses heat faster to cold air.
        opening = _SEA_EXCHANGE * self._coupling * ice_loss(self._ice)
        damping = radiation.sea.damping + from_sea.rate + opening * np.maximum(last.sea - air, 0)
        sea = last.sea + _limited(ocean.step(last.sea, sea_heating(last.sea, from_sea), damping))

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

    def _from_sea(self, air: Array, sea: Array) -> _Exchange:
        """For each m2 of sea. Melting ice holds the air at freezing as firmly as water would."""
        stirred = _SEA_EXCHANGE * self._coupling
        rate, floes = _ICE_EXCHANGE + stirred * (1 - self._ice), stirred * self._ice
        thaw, thawing = _positive_part(air)
        return _Exchange(rate * (sea - air) - floes * thaw, rate + floes * thawing)

    def _from_aloft(self, air: Array) -> _Exchange:
        """Warm ground stirs the air. Air that land or ice has chilled lies still and cold."""
        domain, fit, warmer = self._domain, self._fit, air - self._last.aloft
        stirred = fit.aloft_exchange * self._coupling
        still = fit.inversion_exchange * np.exp(fit.sea_stirring * np.tanh(domain.west_coast))
        over_cold = stirred * (domain.land + domain.sea * self._ice)
        if domain.body.locked:
            # No storms stir the night, even at sea. Damp air warms it by its OLR instead.
            still = still * (fit.calm_night + saturation(self._last.aloft) / _EMITTING_VAPOUR)
            over_cold = np.full_like(over_cold, stirred)
        rate = still * self._coupling * domain.body.air_coupling + stirred - over_cold
        rising, convecting = _positive_part(warmer)
        return _Exchange(-rate * warmer - over_cold * rising, rate + over_cold * convecting)

    def _air_heating(self, air: Array, carried: Array) -> Array:
        """All but what the other layers give."""
        gain, stored = self._radiation.air, self._inertia * (air - np.roll(air, 1, axis=0))
        return gain.net - gain.damping * (air - self._last.air) + carried - stored

    def _air_step(self) -> Array:
        last, winds, carrying, sea = self._last, self._winds, self._carrying, self._domain.sea
        from_sea, from_aloft = self._from_sea(last.air, last.sea), self._from_aloft(last.air)
        imbalance = self._air_heating(last.air, carrying * winds.gain(last.air))
        imbalance = (imbalance + sea * from_sea.flux + from_aloft.flux) / carrying
        decay = (self._radiation.air.damping + sea * from_sea.rate + from_aloft.rate) / carrying
        inertia = self._inertia / carrying

        step = winds.relax(np.zeros_like(imbalance), imbalance, decay + inertia, _SWEEPS)
        step = _periodic_recurrence(step, inertia / (decay + inertia + 2 * winds.outflow))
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
        share = _MAX_STEP_K / max(float(longest), _MAX_STEP_K)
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


def _positive_part(values: Array) -> tuple[Array, Array]:
    """`max(values, 0)` with its corner rounded over 1 K, and its slope."""
    size = np.sqrt(values * values + 1)
    part = (values + size) / 2
    return part, part / size


def _limited(step: Array) -> Array:
    return np.clip(step, -2 * _MAX_STEP_K, 2 * _MAX_STEP_K)


def _periodic_recurrence(step: Array, kept: Array) -> Array:
    """The months x for which x = step + kept x of the month before, the year round."""
    result = np.zeros_like(step)
    for lap in range(2):
        for month in range(len(step)):
            result[month] = step[month] + kept[month] * result[month - 1]
        if not lap:
            result[-1] /= np.maximum(1 - kept.prod(axis=0), 1e-4)
    return result
