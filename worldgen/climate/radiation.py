"""Sunlight taken in, less heat sent to space, in W/m2 for air at 0 C at sea level."""

from typing import NamedTuple

import numpy as np

from worldgen.climate.constants import Constants
from worldgen.climate.setting import Setting
from worldgen.compute.arrays import Array
from worldgen.compute.curves import soft_step

OUTGOING_SLOPE = 2.2  # more to space for each K
_CLOUD_BLANKET = 30  # kept in by full rain cloud
_LAND_ALBEDO = 0.04  # more than the sea's
_SNOW_ALBEDO = 0.5  # of seasonal snow and sea ice, under the sky
_ICE_ALBEDO = 0.7  # of ice sheets
_SNOW_LINE = -5  # degC at which half the land is white


class Sky(NamedTuple):
    """What the water cycle does to the heat."""

    cloud: Array
    land_evaporation: Array  # mm/day for each unit of land


def low_cloud(setting: Setting, sea: Array, aloft: Array, storms: Array) -> Array:
    """Sheets of cloud, over stormy seas and over mild ones that are cooler than the air aloft."""
    trapped = soft_step((aloft - sea - 1) / 2) * soft_step(sea / 5 - 2)
    return setting.sea * (storms + (1 - storms) * trapped)


class Radiation:
    def __init__(self, setting: Setting, fit: Constants, cloud: Array, low_cloud: Array) -> None:
        sunlight = setting.sunlight
        low_sun = np.clip(1 - 0.7 * sunlight / sunlight.mean(), 0, 1)
        albedo = fit.clear_albedo + fit.low_sun_albedo * low_sun
        albedo += fit.cloud_albedo * cloud + fit.low_cloud_albedo * low_cloud
        outgoing = fit.outgoing - setting.greenhouse - _CLOUD_BLANKET * cloud
        self._snow_loss = sunlight * np.maximum(_SNOW_ALBEDO - albedo, 0)
        self._sheet_loss = sunlight * np.maximum(_ICE_ALBEDO - albedo, 0) - self._snow_loss
        self._cooling, self._snow_lag = fit.lapse_rate * setting.height, fit.snow_lag

        self.on_sea = sunlight * (1 - albedo) - outgoing
        self.on_sea_ice = self.on_sea - self._snow_loss
        self._on_bare_land = self.on_sea - sunlight * _LAND_ALBEDO + OUTGOING_SLOPE * self._cooling

    def on_land(self, air: Array) -> Array:
        ground = air - self._cooling
        snow, sheet = soft_step((_SNOW_LINE - ground) / 5), soft_step((2 - ground.max(axis=0)) / 4)
        snow = np.maximum(snow, self._snow_lag * np.roll(snow, 1, axis=0))
        return self._on_bare_land - snow * self._snow_loss - sheet * self._sheet_loss
