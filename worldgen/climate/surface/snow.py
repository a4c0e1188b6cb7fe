"""Snow that lies and ice that lasts, from a degree-day balance."""

import numpy as np

from worldgen.climate.air.vapour import saturation
from worldgen.climate.downscaling import Downscaling
from worldgen.climate.surface.frost import frost_cover
from worldgen.compute.arrays import Array
from worldgen.core.fields.climate import MONTHS

NO_ICE_ABOVE = 12  # degC in the warmest month, at which melt outruns any snowfall


def snow_cover(
    temperature: Array, rain: Array, rules: Downscaling, daily_range: Array | float = 0
) -> Array:
    """The share of the ground under snow in each month, `(months, places)`."""
    gain = _mass_balance(temperature, rain, rules, daily_range)
    pack, depth = np.zeros_like(gain[0]), np.empty_like(gain)
    for month in [*range(MONTHS)] * 2:
        depth[month] = np.maximum(pack + rules.year * gain[month] / 2, 0)
        pack = np.maximum(pack + rules.year * gain[month], 0)
    seasonal = depth**2 / (depth**2 + rules.half_cover**2)
    cover = np.maximum(seasonal, _perennial_share(gain, temperature, rules))
    if rules.frost_c is None:
        return cover
    return np.maximum(cover, frost_cover(temperature, rules.frost_c))


def ice_sheet(
    temperature: Array, rain: Array, rules: Downscaling, daily_range: Array | float = 0
) -> Array:
    """The share of the ground on which a year's snow outlasts its thaw."""
    return _perennial_share(
        _mass_balance(temperature, rain, rules, daily_range), temperature, rules
    )


def _mass_balance(
    temperature: Array, rain: Array, rules: Downscaling, daily_range: Array | float
) -> Array:
    """Snowfall less melt in mm a month, with temperature spread evenly about the month's mean."""
    spread = np.maximum(np.float32(rules.weather), daily_range / 2)
    thawing = np.clip((temperature + spread) / (2 * spread), 0, 1)
    degrees = spread * thawing**2 + np.maximum(temperature - spread, 0)
    return np.maximum(rain, rules.drifting_snow) * (1 - thawing) - rules.melt * degrees


def _perennial_share(gain: Array, temperature: Array, rules: Downscaling) -> Array:
    # Where no snow falls, no cold makes ice.
    fall = np.maximum(gain, 0).sum(axis=0)
    fed = np.minimum(fall / 2, 1)
    if rules.sublimation:
        # Nor where dry air takes it away again.
        lost = rules.sublimation * saturation(np.minimum(temperature, 0)).sum(axis=0)
        fed *= fall**2 / (fall**2 + lost**2)
    return np.clip(1 + gain.sum(axis=0) / rules.ice_inflow, 0, 1) * fed
