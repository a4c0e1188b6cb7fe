"""Snow that lies and ice that lasts, from a degree-day balance."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.fields.climate import MONTHS

_MELT = 4 * 30.4  # mm of water for each K above freezing, in a month
_WEATHER = 5  # K by which days stray from their month's mean
_HALF_COVER = 8  # mm of water in a snowpack that hides half the ground
_FLOW = 400  # mm a year of loss that ice flowing in from higher ground can make good


def snow_cover(temperature: Array, rain: Array) -> Array:
    """The share of the ground under snow in each month, `(months, places)`."""
    gain = _snow_gain(temperature, rain)
    pack, depth = np.zeros_like(gain[0]), np.empty_like(gain)
    for month in [*range(MONTHS)] * 2:
        depth[month] = np.maximum(pack + gain[month] / 2, 0)
        pack = np.maximum(pack + gain[month], 0)
    return np.maximum(depth**2 / (depth**2 + _HALF_COVER**2), _lasting(gain))


def ice_sheet(temperature: Array, rain: Array) -> Array:
    """The share of the ground on which a year's snow outlasts its thaw."""
    return _lasting(_snow_gain(temperature, rain))


def _snow_gain(temperature: Array, rain: Array) -> Array:
    thawing = np.clip((temperature + _WEATHER) / (2 * _WEATHER), 0, 1)
    degrees = _WEATHER * thawing**2 + np.maximum(temperature - _WEATHER, 0)
    return rain * (1 - thawing) - _MELT * degrees


def _lasting(gain: Array) -> Array:
    # Where no snow falls, no cold makes ice.
    fed = np.minimum(np.maximum(gain, 0).sum(axis=0) / 2, 1)
    return np.clip(1 + gain.sum(axis=0) / _FLOW, 0, 1) * fed
