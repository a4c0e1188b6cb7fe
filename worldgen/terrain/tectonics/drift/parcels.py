"""Crust as parcels that ride on their plates.

A parcel is never resampled, so coasts and belts stay crisp however far they travel. The grid only
sees which parcel lies on top in each cell.
"""

from dataclasses import dataclass, fields

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import Scalar, exact_inlined, exact_kernel
from worldgen.sphere.geometry import length, normalised, rotate
from worldgen.sphere.grid import Sites
from worldgen.terrain.crust import DRIFT_GRID

# However a lattice of parcels is turned, each cell that it covers has one this near.
REACH = 0.74 * DRIFT_GRID.spacing
# So a parcel covers at most its own cell and three more: these ways, from each quarter of it.
_QUARTERS = np.array([[2, 3, 6, 0], [0, 3, 7, 0], [2, 1, 5, 0], [0, 1, 4, 0]], np.uint32)
_N, _BITS = DRIFT_GRID.n, 20
_STEPS = np.float32(1 << _BITS - 1)  # of nearness, which is below zero out of reach
_PER_SQUARED_GAP = np.float32(_STEPS / (REACH * REACH))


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

    def since(self, first: int) -> "Parcels":
        """The last ones, as views."""
        return Parcels(*(array[..., first:] for array in self._arrays()))

    def move(self, rotation: Array, myr: float) -> None:
        pole, angle = normalised(rotation), length(rotation) * myr
        turned_axes = rotate(np.eye(3)[:, :, None], pole[:, None], angle)
        _turn(self.place, self.plate, np.ascontiguousarray(turned_axes.transpose(2, 0, 1)))

    def _arrays(self) -> list[Array]:
        return [getattr(self, field.name) for field in fields(self)]


def top_parcels(parcels: Parcels, sites: Sites, rank: Array) -> tuple[Array, Array]:
    """The parcel that each cell sees, and the cells that none covers, which see the nearest."""
    top = np.empty(DRIFT_GRID.size, np.int64)
    grid = DRIFT_GRID.points.reshape(3, -1), DRIFT_GRID.neighbours
    _cover(*grid, parcels.place, rank.take(parcels.plate), parcels.continent, *sites, top)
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
    rank: Array,
    continent: Array,
    face: Array,
    y: Array,
    x: Array,
    top: Array,
) -> None:
    """Give each cell in `top` `(cells,)` the nearest parcel of the lightest plate that covers it.

    `place` is `(3, parcels)`. The rest are `(parcels,)`, and the last three of them `Sites`.
    """
    # A branch here would be unpredictable. So the plate's rank, the nearness and the parcel are
    # packed into one integer, and each cell keeps the maximum for floor and for continent.
    keys, halves = np.full((top.size, 2), -1, np.int64), np.float32(2 * _N)
    for parcel in range(np.uint64(rank.size)):
        row, column = (
            min(int(halves * y[parcel]), 2 * _N - 1),
            min(int(halves * x[parcel]), 2 * _N - 1),
        )
        home = np.uint32((face[parcel] * _N + row // 2) * _N + column // 2)
        quarter, kind = np.uint32(2 * (row & 1) + (column & 1)), np.uint32(continent[parcel])
        label = np.int64(rank[parcel]) << 2 * _BITS | np.int64(parcel)
        for k in range(4):
            other = neighbours[home, _QUARTERS[quarter, k]] if k < 3 else -1
            cell = np.uint32(other) if other >= 0 else home
            nearness = np.int64(
                _STEPS - _PER_SQUARED_GAP * _squared_gap(points, cell, place, parcel)
            )
            keys[cell, kind] = max(keys[cell, kind], label | nearness << _BITS)
    for i in range(top.size):
        floor, land = keys[i, 0], keys[i, 1]
        alone = (land >= 0) & (land >> 2 * _BITS != floor >> 2 * _BITS)
        best = land if alone else max(land, floor)
        top[i] = best & (1 << _BITS) - 1 if best >= 0 else -1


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
                candidate = top[other] if other >= 0 else -1
                if candidate < 0 or candidate == top[cell]:
                    continue
                gap = _squared_gap(points, cell, place, candidate)
                if top[cell] < 0 or gap < 0.999 * _squared_gap(points, cell, place, top[cell]):
                    top[cell], changed = candidate, True
