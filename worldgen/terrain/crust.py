"""What the terrain stages share: the drift's grid, isostasy and the cooling of sea floor."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.sphere.grid import Grid

DRIFT_GRID = Grid(96)
LANDFORM_RADII_KM = (4500.0, 9000.0)

OCEANIC_KM, CONTINENTAL_KM, THICKEST_KM = 7.0, 35.0, 68.0  # thicknesses of crust
METRES_PER_KM_OF_CRUST = 150.0  # Airy isostasy, for crust of 2800 on mantle of 3300 kg/m3
UNFOLDED_MYR = 1000.0  # the belt age of crust that has no mountains

# Model GDH1 (Stein and Stein 1992): young floor sinks as the root of its age, and old levels off.
CREST_DEPTH_M, SINKING_M_PER_ROOT_MYR, YOUNG_MYR = 2600, 365, 20
OLD_DEPTH_M, LEFT_TO_SINK_M, COOLING_PER_MYR = 5651, 2473, 0.0278

GLACIATED = (0.72, 0.92)  # sines of 46 and 67 degrees of latitude
BUMP_TAIL = 30  # squared widths; past this a Gaussian nears the subnormal numbers, which are slow


def landform_radius(radius_km: float) -> float:
    """The radius on which landforms are laid out.

    On a smaller globe one range would cover a continent, and on a larger one it would slip
    between the drift's cells. Past these sizes, landforms keep their share of the globe.
    """
    return min(max(radius_km, LANDFORM_RADII_KM[0]), LANDFORM_RADII_KM[1])


def floor_depth(age_myr: Array) -> Array:
    """Depth in m: 2600 + 365 sqrt(t) before 20 Myr, then 5651 - 2473 exp(-0.0278 t) (GDH1)."""
    young = CREST_DEPTH_M + SINKING_M_PER_ROOT_MYR * np.sqrt(np.maximum(age_myr, 0))
    old = OLD_DEPTH_M - LEFT_TO_SINK_M * np.exp(-COOLING_PER_MYR * age_myr)
    return np.where(age_myr < YOUNG_MYR, young, old)


def ice_scour(points: Array) -> Array:
    """How hard past ice ages have worn the land, from 0 to 1."""
    return smoothstep(abs(points[2]), *GLACIATED)


def bump(offset: Array, width: float | Array) -> Array:
    """A Gaussian, 1 at no offset and 1/e at `width`."""
    return np.exp(-np.minimum(np.square(offset / width), BUMP_TAIL))
