"""Crust as parcels that ride on their plates.

A parcel is never resampled, so coasts and belts stay crisp however far they travel. The grid only
sees which parcel lies on top in each cell.
"""

from dataclasses import dataclass, fields

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import Scalar, exact_inlined, exact_kernel
from worldgen.sphere.geometry import length, normalised, rotate
from worldgen.terrain.crust import DRIFT_GRID

# However a lattice of parcels is turned, each cell that it covers has one this near.
REACH = 0.74 * DRIFT_GRID.spacing


@dataclass
class Parcels:
    place: Array
    plate: Array
    continent: Array
    thickness: Array
    age: Array
    belt_age: Array
    fold: Array  # km behind the front that folded it; level lines follow the belt's strike

    def crust(self) -> tuple[Array, ...]:
        return self.continent, self.thickness, self.age, self.belt_age, self.fold

    def take(self, chosen: Array) -> "Parcels":
        return Parcels(*(array.take(chosen, axis=-1) for array in self._arrays()))

    def joined(self, other: "Parcels") -> "Parcels":
        pairs = zip(self._arrays(), other._arrays(), strict=True)
        return Parcels(*(np.concatenate(pair, axis=-1) for pair in pairs))

    def move(self, rotation: Array, myr: float) -> None:
        pole, angle = normalised(rotation), length(rotation) * myr
        turned_axes = np.stack([rotate(axis[:, None], pole, angle) for axis in np.eye(3)])
        _turn(self.place, self.plate, np.ascontiguousarray(turned_axes.T))

    def _arrays(self) -> list[Array]:
        return [getattr(self, field.name) for field in fields(self)]


def top_parcels(parcels: Parcels, cells: Array, buoyancy: Array) -> tuple[Array, Array]:
    """The parcel that each cell sees, and the cells that none covers, which see the nearest."""
    top = np.full(DRIFT_GRID.size, -1, np.int32)
    grid = DRIFT_GRID.points.reshape(3, -1), DRIFT_GRID.neighbours
    _cover(*grid, parcels.place, parcels.plate, cells, buoyancy, top)
    gaps = np.flatnonzero(top < 0)
    _reach_into_gaps(*grid, parcels.place, gaps, top)
    return top, gaps


@exact_kernel
def _turn(place: Array, plate: Array, matrices: Array) -> None:
    """Turn `place` `(3, parcels)`, in place, by each one's plate's matrix, `(plates, 3, 3)`."""
    for i in range(plate.size):
        x, y, z, p = place[0, i], place[1, i], place[2, i], plate[i]
        for k in range(3):
            place[k, i] = matrices[p, k, 0] * x + matrices[p, k, 1] * y + matrices[p, k, 2] * z


@exact_inlined
def _squared_gap(points: Array, cell: Scalar, place: Array, parcel: Scalar) -> Scalar:
    dx = points[0, cell] - place[0, parcel]
    dy = points[1, cell] - place[1, parcel]
    dz = points[2, cell] - place[2, parcel]
    return dx * dx + dy * dy + dz * dz


@exact_kernel
def _cover(
    points: Array,
    neighbours: Array,
    place: Array,
    plate: Array,
    cells: Array,
    buoyancy: Array,
    top: Array,
) -> None:
    """Give each cell in `top` `(cells,)` the nearest parcel of the lightest plate that covers it.

    `place` is `(3, parcels)`, and `plate`, `cells` and `buoyancy` are `(parcels,)`.
    """
    covered, gaps = np.empty(10, np.uint32), np.empty(10, np.float32)
    for parcel in range(cells.size):
        # Listing the few cells in reach takes no branch, and a branch here is a coin toss.
        home, count = np.uint32(cells[parcel]), np.uint32(0)
        for way in range(9):
            other = neighbours[home, way] if way < 8 else np.int32(home)
            covered[count] = max(other, 0)
            gaps[count] = _squared_gap(points, covered[count], place, np.uint32(parcel))
            count = np.uint32(count + ((gaps[count] <= REACH * REACH) & (other >= 0)))
        for k in range(count):
            cell, gap = covered[k], gaps[k]
            rival = top[cell]
            if rival < 0:
                top[cell] = parcel
            elif plate[rival] != plate[parcel]:
                top[cell] = parcel if buoyancy[parcel] > buoyancy[rival] else rival
            elif gap < _squared_gap(points, cell, place, rival):
                top[cell] = parcel


@exact_kernel
def _reach_into_gaps(
    points: Array, neighbours: Array, place: Array, gaps: Array, top: Array
) -> None:
    """Give each of the cells in `gaps` its nearest parcel in `top`. Shapes are as in `_cover`."""
    changed = True
    while changed:
        changed = False
        for cell in gaps:
            for other in neighbours[cell]:
                offer = top[other] if other >= 0 else -1
                if offer < 0 or offer == top[cell]:
                    continue
                gap = _squared_gap(points, cell, place, offer)
                if top[cell] < 0 or gap < 0.999 * _squared_gap(points, cell, place, top[cell]):
                    top[cell], changed = offer, True
