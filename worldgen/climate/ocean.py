"""Currents that the wind drives, and the cold water that wells up where they part."""

import numpy as np

from worldgen.climate.constants import Constants
from worldgen.climate.setting import Setting
from worldgen.climate.transport import Transport
from worldgen.sphere.geometry import Array

WATER_CAPACITY = 4.1e6  # J/m3/K
_DRAG = 1.2 * 1.3e-3 / 1025  # air's density and drag coefficient, over water's density
_GUSTS = 6  # m/s
_EKMAN_FRICTION = 1e-5  # 1/s
_EKMAN_DEPTH = 50  # m
_WIND_DRIFT = 0.012  # of the wind's speed
_SWEEPS = 150


class Ocean:
    def __init__(self, setting: Setting, fit: Constants, wind: Array) -> None:
        cells, radius, sea = setting.cells, setting.radius_m, setting.sea
        stress = _DRAG * np.sqrt(abs(wind) ** 2 + _GUSTS**2) * wind
        ekman = stress / (_EKMAN_FRICTION + 1j * setting.coriolis)
        gyres = _gyres(setting, stress.mean(axis=0, keepdims=True)) / fit.gyre_depth
        self.current = gyres + sea * (ekman / _EKMAN_DEPTH + _WIND_DRIFT * wind)

        opening = np.minimum(sea, sea[cells.neighbours])
        parting = Transport(ekman, 0, radius, opening, conserving=True).gain(
            np.ones(wind.shape, "f4")
        )
        rising = np.maximum(-parting, 0) / np.maximum(sea, 0.3)
        self._upwelling = fit.upwelling * rising / fit.mixed_layer
        carried = fit.current_heat * self.current
        self._transport = Transport(carried, fit.sea_mixing * 1e3, radius, opening)
        self.damping = self._transport.outflow + self._upwelling

    def warming(self, sea: Array) -> Array:
        """K/s that currents, eddies and upwelling add to the mixed layer."""
        return self._transport.gain(sea) - self._upwelling * np.maximum(sea, 0)


def _gyres(setting: Setting, stress: Array) -> Array:
    """Stommel's (1948) transport in m2/s. Its stream function drifts west, as a tracer would."""
    cells, radius = setting.cells, setting.radius_m
    cos = np.cos(cells.lat)
    curl = cells.gradient(stress.imag).real - cells.gradient(stress.real * cos).imag / cos
    beta = 2 * setting.spin / radius
    # Friction makes the western boundary current about one cell wide.
    friction = max(abs(beta) * radius * cells.grid.spacing / 2, 1e-6)
    waves = Transport((-beta * cos)[None] + 0j, friction, radius)
    shore = waves.outflow * (setting.land**2 * 4 + 0.004)
    stream = waves.relax(np.zeros_like(curl), -curl / radius * setting.sea, shore, _SWEEPS)
    return 1j * cells.gradient(stream) / radius
