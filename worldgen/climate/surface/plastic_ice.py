"""The shape of an ice sheet. Ice flows once the stress at its bed passes a limit (Nye's law), so

thickness x slope of the surface = yield stress / (density x gravity).
"""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import kernel
from worldgen.sphere.grid import Grid, flat_input

_YIELD_STRESS = 55e3  # Pa
_ICE_DENSITY = 917  # kg/m3
THICKEST_KM = 4.8  # under more, the planet's own heat melts the bed
_SETTLED_KM = 1e-4
_MARGIN = 0.3  # of the way to a bare neighbour, at which the ice has a cell's mean thickness


def plastic_thickness(
    grid: Grid, cover: Array, bed_km: Array, radius_km: float, gravity_m_s2: float
) -> Array:
    """In km on flat cells, from the share of each that lasting ice covers."""
    icy = np.flatnonzero(cover > 0.01)
    around = grid.neighbours[icy]
    around = np.where(around < 0, around[:, :1], around)
    points = grid.points.reshape(3, -1)
    apart_km = radius_km * np.linalg.norm(points[:, around] - points[:, icy, None], axis=0)
    apart_km *= _MARGIN + (1 - _MARGIN) * cover[around]
    yield_km = _YIELD_STRESS / (_ICE_DENSITY * gravity_m_s2) / 1000
    thickness = np.zeros(grid.size, np.float32)
    thickness[icy] = THICKEST_KM
    cells = flat_input(icy, np.int32), flat_input(around, np.int32)
    ground = flat_input(bed_km), flat_input(np.sqrt(cover[icy]))
    _spread(*cells, flat_input(yield_km * apart_km), *ground, thickness)
    return thickness


@kernel
def _spread(
    icy: Array, around: Array, bearing: Array, bed: Array, filled: Array, thickness: Array
) -> None:
    """Thin the `icy` cells until none stands steeper over a neighbour than ice can bear.

    `around` and `bearing` (km2) are flat `(icy, 8)`; `bed` and `thickness` are `(cells,)` in km.
    """
    thinning, backwards = True, False
    while thinning:
        thinning, backwards = False, not backwards
        for turn in range(icy.size):
            i = icy.size - 1 - turn if backwards else turn
            cell = icy[i]
            for link in range(8 * i, 8 * i + 8):
                other = thickness[around[link]]
                above = bed[around[link]] + other - bed[cell]
                # The root of (most - above) (most + other) / 2 = bearing.
                most = (above - other + np.sqrt((above + other) ** 2 + 8 * bearing[link])) / 2
                most = max(most, 0) * filled[i]
                if most < thickness[cell] - _SETTLED_KM:
                    thickness[cell], thinning = most, True
