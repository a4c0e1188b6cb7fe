"""The sea's mixed layer: gyres, Ekman drift and upwelling, and the heat that they transport."""

import numpy as np

from worldgen.climate.body import EARTH_PRESSURE_BAR, EARTH_RADIUS_M, Body
from worldgen.climate.constants import Constants
from worldgen.climate.domain import WAVE_REACH, Domain
from worldgen.climate.numerics.transport import Transport
from worldgen.climate.surface.gyres import Gyres
from worldgen.compute.arrays import Array
from worldgen.compute.curves import slower_than, soft_step
from worldgen.core.phases import TRIPLE_POINT_BAR

SEA_FREEZES = -1.8
GUSTS = 6  # m/s that a month's mean wind leaves out
WATER_CAPACITY = 4.1e6  # J/m3/K
_DRAG = 1.2 * 1.3e-3 / 1025  # air's density and drag coefficient, over water's density
_STORM_STRESS = 1.5  # gusts along the mean wind add this factor to its pull
_EKMAN_FRICTION = 1e-5  # 1/s
_FLOWING_DEPTH = 50  # m of sea in which the drift and the gyres are taken to run
_WIND_DRIFT = 0.012  # of the wind's speed
_COAST_SLOPE = 0.08  # of the land's share from cell to cell, which turns half of a drift aside
_EDDY_MIXING = 2000  # m2/s
_MAX_SPEED = 1.5  # m/s
_UPWELLING = 0.1  # how much of the way to the deep sea's temperature the water is that wells up
_ICE_EDGE = 2  # K: parts of a cell, and days of a month, freeze before others
_ICE_DRIFT = 0.1  # share of the sea ice's cold that currents carry
_ICE_BRAKE = 0.8  # share of a current that a cover of ice stops
_SHALLOW_TRANSPORT = 0.1  # share of the currents that carries heat under a standing sun
_YEARLY_SWEEPS = 40


def ice_cover(sea: Array) -> Array:
    return soft_step((SEA_FREEZES - sea) / _ICE_EDGE)


def sea_ice(body: Body, sea: Array) -> Array:
    """The same, or all of the sea where air below water's triple point allows no liquid."""
    return ice_cover(sea) if body.climate.pressure_bar > TRIPLE_POINT_BAR else np.ones_like(sea)


def ice_loss(cover: Array) -> Array:
    """How much that cover falls for each K that the sea warms."""
    return 2 * cover * (1 - cover) / _ICE_EDGE


class Ocean:
    """The sea under some months' wind. Its heat moves with the year's mean currents."""

    def __init__(
        self, domain: Domain, fit: Constants, gyres: Gyres, stream: Array, wind: Array
    ) -> None:
        self._domain, self._wind, self._capacity = domain, wind, WATER_CAPACITY * fit.mixed_layer
        # The seasons reach less deep in a sea that land shelters, so it freezes sooner.
        self._seasonal_depth = np.exp(-fit.enclosed_sea * domain.enclosure)
        cells, sea, radius = domain.cells, domain.sea, gyres.radius_m
        # Thick air drags harder, but blows more gently.
        drag = _DRAG * (domain.body.climate.pressure_bar / EARTH_PRESSURE_BAR) ** 0.5
        self._stress = drag * np.sqrt(wind.real**2 + wind.imag**2 + GUSTS**2) * wind
        stress = self._stress.mean(axis=0, keepdims=True)
        self.stream = gyres.improved(stream, _STORM_STRESS * stress)
        self._gyres = gyres.transport(self.stream) / _FLOWING_DEPTH

        opening = np.minimum(sea, sea[cells.neighbours])
        # With little spin, currents are a thin skin, and their return flow below is as warm.
        deep = float(
            domain.body.blend(min(domain.body.equator_speed, 1) ** 0.5, _SHALLOW_TRANSPORT)
        )
        ekman = Transport(cells, deep * self._ekman(stress), 0, radius, opening, conserving=True)
        self._upwelling = _upwelling(domain, fit, ekman)
        flow = fit.gyre_heat * self._gyres + self._drift(stress, wind.mean(axis=0))
        # Each basin overturns as much water as another, so a narrow one flows faster.
        flow += 1j * fit.overturning * sea * np.tanh(cells.lat / 0.4) / (domain.basin + 0.2)
        mixing = _EDDY_MIXING * radius / EARTH_RADIUS_M
        self._transport = Transport(
            cells, slower_than(deep * flow, _MAX_SPEED), mixing, radius, opening
        )
        area = (sea + 1e-9) * cells.area
        self._share = (area / area.sum()).astype(np.float32)

    def current(self, sea: Array) -> Array:
        """m/s at the surface in each month."""
        flow = slower_than(self._gyres + self._drift(self._stress, self._wind), _MAX_SPEED)
        return flow * (1 - _ICE_BRAKE * ice_cover(sea))

    def carried(self, sea: Array) -> Array:
        """W/m2 that currents bring."""
        water = np.maximum(sea, SEA_FREEZES + _ICE_DRIFT * (sea - SEA_FREEZES))
        # The coldest water sinks, and fills the deep sea.
        deep = max(float((water.mean(axis=0) + 100 * self._domain.land).min()), SEA_FREEZES)
        gain = self._transport.gain(water) - self._upwelling * np.maximum(water - deep, 0)
        # The deep sea returns what the surface currents take: they make no heat of their own.
        return self._capacity * (gain - (gain.mean(axis=0) * self._share).sum())

    def step(self, sea: Array, heating: Array, damping: Array) -> Array:
        """The change of `sea` towards its balance with the currents and with `heating` in W/m2.

        `damping` is how fast that heating falls as the sea warms.
        """
        imbalance = (heating + self.carried(sea)) / self._capacity
        decay, mean = damping.mean(axis=0) / self._capacity, imbalance.mean(axis=0, keepdims=True)
        decay = decay + self._upwelling
        flowing = 1 - (1 - _ICE_DRIFT) * ice_cover(sea + _ICE_EDGE).mean(axis=0)
        lasting = self._transport.relax(0 * mean, mean, decay / flowing, _YEARLY_SWEEPS) / flowing
        if len(sea) == 1:
            return lasting
        # The seasons are too quick for currents to matter much.
        turning = 1j * abs(self._domain.body.frequencies[: len(sea) // 2 + 1, None]).astype("f4")
        turning = turning * self._seasonal_depth
        waves = np.fft.rfft(imbalance - mean, axis=0) - turning * np.fft.rfft(sea, axis=0)
        waves /= decay + flowing * self._transport.outflow + turning
        return lasting + np.fft.irfft(waves, axis=0)

    def _ekman(self, stress: Array) -> Array:
        """m2/s that the wind pushes, and the planet's spin turns."""
        coriolis = 2 * self._domain.body.spin * np.sin(self._domain.cells.lat)
        return stress / (_EKMAN_FRICTION + 1j * coriolis)

    def _drift(self, stress: Array, wind: Array) -> Array:
        cells, land = self._domain.cells, self._domain.land
        drift = (1 - land) * (self._ekman(stress) / _FLOWING_DEPTH + _WIND_DRIFT * wind)
        ashore = cells.gradient(land) * cells.grid.spacing
        return drift - ashore * (drift * ashore.conj()).real / (abs(ashore) ** 2 + _COAST_SLOPE**2)


def _upwelling(domain: Domain, fit: Constants, ekman: Transport) -> Array:
    """1/s at which water from below cools the mixed layer."""
    divergence = -ekman.gain(np.ones_like(ekman.outflow))
    rising = np.maximum(divergence, 0) / np.maximum(domain.sea, 0.3)
    # The trades pile warm water up in the west, so cold water lies shallow in the east.
    shallow = np.exp(-domain.sea_to_east / WAVE_REACH) * np.cos(domain.cells.lat) ** 4
    shallow *= domain.sea_to_west / (domain.basin + 0.05) * (1 - domain.body.synchrony)
    cold = _UPWELLING * rising * (0.2 + shallow) + fit.eastern_cooling * 1e-6 * shallow
    return cold / fit.mixed_layer
