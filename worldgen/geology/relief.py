"""What the shape of the land says of the rock: how rugged it is, and which way its ridges run."""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, CellValues, Points
from worldgen.compute.curves import smoothstep
from worldgen.compute.jit import Scalar, exact_inlined
from worldgen.compute.pointwise import greater, pointwise
from worldgen.sphere.calculus import blurred, gradient, smooth
from worldgen.sphere.geometry import east_north
from worldgen.sphere.grid import Grid, locate
from worldgen.sphere.interpolate import Interpolator

# Deviations of Gaussian blurs. The widest bounds how far an edit to the ground is felt.
LOCAL_KM, RUGGED_KM, STRIKE_KM, REGIONAL_KM = 50.0, 60.0, 130.0, 260.0
HURST_EXPONENT = 0.55  # relief grows as this power of the distance over which it is measured
# Single cells' bumps, averaged over the first and scaled up to the second, cap the ruggedness.
BUMPS_KM, BUMP_SPAN_KM = 35.0, 700.0
ENCLOSED_DEPTH_M = (50, 500)  # of a basin below the land around it
TYPICAL_HEIGHT_M = 1100.0  # of land whose rivers run down to a far sea: it is cut as a tableland is
SMOOTHEST_M = 3.0  # no plain is flatter, though a painted map's may be
_PAIRS = ((0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2))


class Relief(NamedTuple):
    """Heights in metres, with the sea filled to its level."""

    height: CellValues
    local: CellValues  # the mean height over a range's width
    regional: CellValues  # the mean height over a basin's width
    ruggedness: CellValues  # the root mean square of the height about its local mean
    grain: list[CellValues]  # the structure tensor, for `strike_of`

    @property
    def valleys(self) -> CellValues:
        """The depth below the local mean, in units of the ruggedness. Hills are negative."""
        return (self.local - self.height) / self.ruggedness

    @property
    def basins(self) -> CellValues:
        """From 1 in a basin to -1 on a dome or a range, against the land around it."""
        return np.tanh((self.regional - self.local) / (3 * self.ruggedness + 30))

    @property
    def enclosed(self) -> CellValues:
        """1 on the floor of a deep basin between ranges."""
        return smoothstep(self.regional - self.local - 2 * self.ruggedness, *ENCLOSED_DEPTH_M)


def measure_relief(elevation: CellValues, radius_km: float, drained: float) -> Relief:
    """`drained` is 0 if the sea laps the continents, and 1 if it lies far below them or is gone.

    Height above such a sea says nothing of the rock, so each region is then given a typical one.
    """
    height = np.maximum(elevation, 0)
    cell_km = Grid(height.shape[-1]).spacing * radius_km
    local_km = max(LOCAL_KM, 0.8 * cell_km)
    local = smooth(height, local_km / radius_km)
    variance = smooth(np.square(height - local), max(RUGGED_KM, cell_km / 2) / radius_km)
    ruggedness = np.sqrt(np.maximum(variance, 0)) * (LOCAL_KM / local_km) ** HURST_EXPONENT
    # That spills from a range onto the plain at its foot, where single cells are far smoother.
    bumps = smooth(abs(height - blurred(height)), max(BUMPS_KM, cell_km / 2) / radius_km)
    ruggedness = np.minimum(ruggedness, bumps.clip(0) * (BUMP_SPAN_KM / cell_km) ** HURST_EXPONENT)
    regional = smooth(height, max(REGIONAL_KM, 2 * cell_km) / radius_km)
    grain = _structure_tensor((height + 2 * local) / 3, radius_km)
    lowering = drained * (regional - TYPICAL_HEIGHT_M)
    height, local, regional = (each - lowering for each in (height, local, regional))
    return Relief(height, local, regional, ruggedness + SMOOTHEST_M, grain)


def _structure_tensor(surface: CellValues, radius_km: float) -> list[CellValues]:
    """The mean outer product of the gradient with itself, as its six distinct components.

    Unlike the gradient, it is the same on both flanks of a ridge, so it can be averaged.
    """
    slope = gradient(surface) / np.float32(radius_km)
    return [smooth(slope[i] * slope[j], STRIKE_KM / radius_km) for i, j in _PAIRS]


def strike_of(tensor: list[Array], points: Points) -> Points:
    """The unit tangent along which the surface varies least: the tensor's minor axis."""
    east, north = east_north(points)
    return np.stack(_minor_axis(tuple(tensor), tuple(east), tuple(north)))


@pointwise
def _minor_axis(
    tensor: tuple[Array, ...], east: tuple[Array, ...], north: tuple[Array, ...]
) -> tuple[Array, Array, Array]:
    # The major axis makes half of this angle with the east.
    rise, run = (
        2 * _form(tensor, east, north),
        _form(tensor, east, east) - _form(tensor, north, north),
    )
    cosine = (run + 1e-100) / np.sqrt(rise**2 + (run + 1e-100) ** 2)
    cos, sin = np.sqrt(greater(1 + cosine, 0.0) / 2), np.sqrt(greater(1 - cosine, 0.0) / 2)
    sin = -sin if rise < 0 else sin
    return (
        north[0] * cos - east[0] * sin,
        north[1] * cos - east[1] * sin,
        north[2] * cos - east[2] * sin,
    )


@exact_inlined
def _form(tensor: Scalar, a: Scalar, b: Scalar) -> Scalar:
    xx, yy, zz, xy, xz, yz = tensor
    along_x, along_y = xx * b[0] + xy * b[1] + xz * b[2], xy * b[0] + yy * b[1] + yz * b[2]
    return a[0] * along_x + a[1] * along_y + a[2] * (xz * b[0] + yz * b[1] + zz * b[2])


class AlongStrike:
    """Averages fields along the strike, over `reach` radians either way.

    This is line integral convolution (Cabral and Leedom 1993), by steps that halve.
    """

    def __init__(self, relief: Relief, reach: float) -> None:
        points = Grid(relief.height.shape[-1]).points
        strike = strike_of(relief.grain, points)
        steps = (strike * (reach / parts) for parts in (2, 4, 8))
        self._steps = [(locate(points + step), locate(points - step)) for step in steps]

    def __call__(self, values: CellValues) -> CellValues:
        for ahead, behind in self._steps:
            field = Interpolator(values)
            values = (field.linear(ahead) + field.linear(behind)) / 2
        return values
