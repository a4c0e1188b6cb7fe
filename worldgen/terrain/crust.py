"""What the terrain stages agree on: the drift's grid, and how crust floats."""

from dataclasses import replace

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise

DRIFT_GRID = Grid(96)

OCEANIC_KM, CONTINENTAL_KM, THICKEST_KM = 7.0, 35.0, 68.0
METRES_PER_KM_OF_CRUST = 150.0  # Airy isostasy, for crust of 2800 on mantle of 3300 kg/m3
UNFOLDED_MYR = 1000.0  # the belt age of crust that has no mountains


def landform_radius(radius_km: float) -> float:
    """The radius on which landforms are laid out.

    On a smaller globe one range would cover a continent, and on a larger one it would slip
    between the drift's cells. Past these sizes, landforms keep their share of the globe.
    """
    return min(max(radius_km, 4500.0), 9000.0)


def landform_noise(noise: Noise) -> Noise:
    return replace(noise, radius_km=landform_radius(noise.radius_km))


def floor_depth(age_myr: Array) -> Array:
    """Metres of water over cooling sea floor (model GDH1 of Stein and Stein 1992)."""
    young = 2600 + 365 * np.sqrt(np.maximum(age_myr, 0))
    return np.where(age_myr < 20, young, 5651 - 2473 * np.exp(-0.0278 * age_myr))


def ice_scour(points: Array) -> Array:
    """How hard past ice ages have worn the land: 0 below 46 degrees of latitude, 1 above 67."""
    return smoothstep(abs(points[2]), 0.72, 0.92)


def bump(offset: Array, width: float | Array) -> Array:
    """A Gaussian, 1 at no offset and 1/e at `width`."""
    # The cap keeps the tail clear of subnormal numbers, which are slow.
    return np.exp(-np.minimum(np.square(offset / width), 30))
