"""CO2 frost. Its latent heat holds the ground at the frost point until all of it has sublimed."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import soft_step

FROST_ALBEDO = 0.5  # under the Sun
_COVERS_K, _COVER_WIDTH_K = 4, 2  # above the frost point, at which half the ground has frost


def frost_cover(temperature: Array, frost_c: float) -> Array:
    return soft_step((frost_c + _COVERS_K - temperature) / _COVER_WIDTH_K)


def latent_heating(wanted: Array) -> Array:
    """W/m2 that frost gives the ground in each month, or takes from it, `(months, cells)`.

    `wanted` would hold the ground at the frost point. Frost can give any amount as it forms, but
    can take back only what it gave. Where the year's sum is positive, the air is freezing out.
    """
    stored, heating = np.zeros_like(wanted[0]), np.empty_like(wanted)
    for month in [*range(len(wanted))] * 2:
        heating[month] = np.maximum(wanted[month], -stored)
        stored += heating[month]
    return heating
