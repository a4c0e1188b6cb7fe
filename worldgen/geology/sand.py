"""Sand seas: where they lie, and how the year's winds move their sand."""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, CellValues, Points
from worldgen.compute.curves import smoothstep
from worldgen.geology.relief import Relief
from worldgen.sphere.calculus import smooth
from worldgen.sphere.geometry import east_north, length
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise

MOBILE_ARIDITY = (0.24, 0.07)  # rain over potential evaporation, from held by plants to bare
HAMADA_RUGGEDNESS_M = 42.0  # sand does not gather on ground much rougher than this
GUST_M_S, GUSTS = 2.5, 6  # each day's wind strays about so far from its month's, in any direction
CALM_M_S = (0.05, 0.5)  # of the mean wind, below which no sand moves


class Dunes(NamedTuple):
    share: Array  # of the ground that is sand sea
    drift: Points  # the unit tangent of the resultant drift
    steadiness: Array  # the resultant over the total drift: near 1 if the wind never turns


def sand_supply(relief: Relief, noise: Noise) -> CellValues:
    """Positive where sand would gather in a dry climate: on smooth ground, in wide hollows."""
    points = Grid(relief.height.shape[-1]).points
    smoothness = -np.log(relief.ruggedness / HAMADA_RUGGEDNESS_M).clip(-1, 1)
    hollow = smooth(relief.basins + 0.6 * relief.enclosed, 50 / noise.radius_km)
    margins = noise.fbm("ergs", points, 400, 100)
    return 0.75 * smoothness + hollow + 0.05 * margins - 0.5


def sand_seas(supply: CellValues, aridity: CellValues, free_wind: CellValues) -> CellValues:
    """Positive in a sand sea. `free_wind` is the mean speed at the ground, and 0 under ice."""
    mobile = smoothstep(aridity, *MOBILE_ARIDITY) * smoothstep(free_wind, *CALM_M_S)
    return np.minimum(supply, 0.8) - 1.5 * (1 - mobile)


def sand_drift(wind_east: Array, wind_north: Array) -> Points:
    """The year's resultant drift, as a share of the drift in all directions, `(3, 6, n, n)`.

    This is RDP / DP of Fryberger (1979), with Bagnold's law that the flux of sand grows as the
    cube of the wind. The winds are monthly means, `(12, 6, n, n)`.
    """
    gusts = GUST_M_S * np.exp(2j * np.pi * np.arange(GUSTS) / GUSTS).reshape(-1, 1, 1, 1, 1)
    wind = wind_east + 1j * wind_north + gusts
    resultant = (abs(wind) ** 2 * wind).sum(axis=(0, 1)) / (abs(wind) ** 3).sum(axis=(0, 1))
    east, north = east_north(Grid(wind_east.shape[-1]).points)
    return (east * resultant.real + north * resultant.imag).astype(np.float32)


def dunes_of(share: Array, drift: Points) -> Dunes:
    steadiness = length(drift)
    return Dunes(share, drift / np.maximum(steadiness, 1e-9), np.minimum(steadiness, 1))
