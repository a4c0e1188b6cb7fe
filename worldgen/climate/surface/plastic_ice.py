"""The shape of an ice sheet. Ice flows once the stress at its bed passes a limit (Nye's law), so

thickness x slope of the surface = yield stress / (density x gravity).
"""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import kernel
from worldgen.sphere.geometry import length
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
    around = grid.neighbours.take(icy, axis=0)
    around = np.where(around < 0, around[:, :1], around).astype(np.intp)
    points = grid.points.reshape(3, -1)
    apart_km = radius_km * length(points.take(around, axis=1) - points.take(icy, axis=1)[..., None])
    apart_km *= _MARGIN + (1 - _MARGIN) * cover.take(around)
    yield_km = _YIELD_STRESS / (_ICE_DENSITY * gravity_m_s2) / 1000
    thickness, unsettled = np.zeros(grid.size, np.float32), np.ones(grid.size, bool)
    thickness[icy] = THICKEST_KM
    cells = flat_input(icy, np.uint32), flat_input(around, np.uint32)
    ground = flat_input(bed_km), flat_input(np.sqrt(cover[icy]))
    _spread(*cells, flat_input(yield_km * apart_km), *ground, unsettled, thickness)
    return thickness


@kernel
def _spread(
    icy: Array,
    around: Array,
    yield_area: Array,
    bed: Array,
    filled: Array,
    unsettled: Array,
    thickness: Array,
) -> None:
    """Thin the `icy` cells until no basal stress exceeds the yield stress (Nye 1952).

    Towards each neighbour: mean thickness x drop of the surface <= `yield_area`, which is
    distance x yield stress / (density x gravity).

    `around` and `yield_area` (km2) are flat `(icy, 8)`; `bed` and `thickness` are `(cells,)` in km.
    """
    thinning, backwards, half = True, False, np.float32(0.5)
    while thinning:
        thinning, backwards = False, not backwards
        for turn in range(icy.size):
            i = icy.size - 1 - turn if backwards else turn
            cell, links = icy[i], range(np.uint64(8 * i), np.uint64(8 * i + 8))
            if not unsettled[cell]:
                continue
            unsettled[cell], most = False, np.float32(np.inf)
            for link in links:
                other = thickness[around[link]]
                above = bed[around[link]] + other - bed[cell]
                # The root of (most - above) (most + other) / 2 = yield_area.
                root = np.sqrt((above + other) * (above + other) + np.float32(8) * yield_area[link])
                most = min(most, (above - other + root) * half)
            most = max(most, np.float32(0)) * filled[i]
            if most < thickness[cell] - _SETTLED_KM:
                thickness[cell], thinning = most, True
                for link in links:
                    unsettled[around[link]] = True
