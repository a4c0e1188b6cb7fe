"""Currents that the wind drives, and the cold water that wells up where they part."""

import numpy as np

from worldgen.climate.constants import Constants
from worldgen.climate.numerics.transport import Transport
from worldgen.climate.setting import EARTH_RADIUS_M, WAVE_REACH, Setting
from worldgen.climate.sunlight import HARMONICS
from worldgen.compute.arrays import Array
from worldgen.compute.curves import slower_than, soft_step

SEA_FREEZES = -1.8
_MIXED_LAYER = 75  # m of sea that follow the seasons
_CAPACITY = 4.1e6 * _MIXED_LAYER  # J/m2/K
GUSTS = 6  # m/s that a month's mean wind leaves out
_DRAG = 1.2 * 1.3e-3 / 1025  # air's density and drag coefficient, over water's density
_EKMAN_FRICTION = 1e-5  # 1/s
_EKMAN_DEPTH = 50  # m
_GYRE_DEPTH = 150  # m
_WIND_DRIFT = 0.012  # of the wind's speed
_EDDY_MIXING = 2000  # m2/s
_FASTEST = 1  # m/s
_UPWELLING = 0.1  # how much of the way to freezing the water is that wells up
_GYRE_SWEEPS, _YEARLY_SWEEPS = 150, 20


def ice_cover(sea: Array) -> Array:
    return soft_step((SEA_FREEZES + 0.5 - sea) / 1.2)


class Ocean:
    def __init__(self, setting: Setting, fit: Constants, wind: Array) -> None:
        # Linear currents would flush a small planet's seas in days, so they count as Earth-sized.
        cells, sea, radius = setting.cells, setting.sea, max(setting.radius_m, EARTH_RADIUS_M)
        stress = _DRAG * np.sqrt(abs(wind) ** 2 + GUSTS**2) * wind
        ekman = stress / (_EKMAN_FRICTION + 2j * setting.spin * np.sin(cells.lat))
        gyres = _gyres(setting, stress.mean(axis=0, keepdims=True)) / _GYRE_DEPTH
        drift = sea * (ekman / _EKMAN_DEPTH + _WIND_DRIFT * wind)
        self.current = slower_than(gyres + drift, _FASTEST)

        opening = np.minimum(sea, sea[cells.neighbours])
        ekman_layer = Transport(ekman, 0, radius, opening, conserving=True)
        self._upwelling = _upwelling(setting, fit, ekman_layer)
        # Each basin overturns as much water as another, so a narrow one flows faster.
        poleward = 1j * fit.overturning * sea * np.tanh(cells.lat / 0.4) / (setting.basin + 0.2)
        mixing = _EDDY_MIXING * radius / EARTH_RADIUS_M
        self._transport = Transport(self.current + poleward, mixing, radius, opening)
        area = (sea + 1e-9) * cells.area
        self._share = (area / area.sum()).astype(np.float32)
        self._yearly = self._transport.yearly()
        self._damping = (self._transport.outflow + self._upwelling).max(axis=0)

    def respond(self, sea: Array, heating: Array, exchange: Array) -> Array:
        """A step from `sea` towards its balance with the currents and with `heating` in W/m2.

        `exchange` is how fast that heating falls as the sea warms.
        """
        carried = self._transport.gain(sea) - self._upwelling * np.maximum(sea, 0)
        # The deep sea returns what the surface currents take: they make no heat of their own.
        unmet = heating / _CAPACITY + carried - self._mean(carried)
        decay, mean = exchange.mean(axis=0) / _CAPACITY, unmet.mean(axis=0, keepdims=True)
        # The seasons are too quick for currents to matter much, but the year's mean is not.
        waves = np.fft.rfft(unmet - mean, axis=0) - 1j * HARMONICS * np.fft.rfft(sea, axis=0)
        waves /= decay + self._damping + 1j * HARMONICS
        loss = decay + self._upwelling.mean(axis=0)
        lasting = self._yearly.relax(np.zeros_like(mean), mean, loss, _YEARLY_SWEEPS)
        lasting += self._mean(mean - decay * lasting) / self._mean(decay[None])
        return sea + np.fft.irfft(waves, axis=0) + lasting

    def _mean(self, months: Array) -> Array:
        """Over the year and the sea."""
        return (months.mean(axis=0) * self._share).sum()


def _upwelling(setting: Setting, fit: Constants, ekman: Transport) -> Array:
    """1/s at which water from below cools the mixed layer towards freezing."""
    parting = -ekman.gain(np.ones_like(ekman.outflow))
    rising = np.maximum(parting, 0) / np.maximum(setting.sea, 0.3)
    # The trades pile warm water up in the west, so cold water lies shallow in the east.
    shallow = np.exp(-setting.sea_to_east / WAVE_REACH) * np.cos(setting.cells.lat) ** 4
    shallow *= setting.sea_to_west / (setting.basin + 0.05)
    cold = _UPWELLING * rising * (0.2 + shallow) + fit.eastern_cooling * 1e-6 * shallow
    return cold / _MIXED_LAYER


def _gyres(setting: Setting, stress: Array) -> Array:
    """A Stommel gyre's transport in m2/s. Its stream function drifts west, as a tracer would."""
    cells, radius = setting.cells, setting.radius_m
    cos = np.cos(cells.lat)
    curl = cells.gradient(stress.imag).real - cells.gradient(stress.real * cos).imag / cos
    beta = 2 * setting.spin / radius
    # Friction makes the western boundary current about one cell wide.
    friction = max(abs(beta) * radius * cells.grid.spacing / 2, 1e-6)
    waves = Transport((-beta * cos)[None] + 0j, friction, radius)
    shore = waves.outflow * (setting.land**2 * 4 + 0.004)
    stream = waves.relax(np.zeros_like(curl), -curl / radius * setting.sea, shore, _GYRE_SWEEPS)
    return 1j * cells.gradient(stream) / radius
