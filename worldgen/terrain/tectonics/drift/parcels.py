"""Crust as parcels that ride on their plates.

A parcel is never resampled, so coasts and belts stay crisp however far they travel. The grid only
sees which parcel lies on top in each cell.
"""

from dataclasses import dataclass, fields
from functools import cache

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import Scalar, exact_inlined, exact_kernel
from worldgen.sphere.geometry import length, normalised, rotate
from worldgen.sphere.grid import Sites, is_inner, neighbour
from worldgen.terrain.crust import DRIFT_GRID

# However a lattice of parcels is turned, each cell that it covers has one this near.
REACH = 0.74 * DRIFT_GRID.spacing
_N, _SIDE, _BITS = DRIFT_GRID.n, DRIFT_GRID.n + 2, 20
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
    centres, ring, copied = _ringed_faces()
    claims = np.full((2, 6, _SIDE, _SIDE), -1, np.int64)
    crust = parcels.place, parcels.plate, parcels.continent
    _claim_cells(centres, rank, *crust, *sites, claims.reshape(-1))
    for flat in claims.reshape(2, -1):
        np.maximum.at(flat, copied, flat[ring])
    top = np.empty(DRIFT_GRID.size, np.int64)
    _settle_claims(claims, top)
    gaps = np.flatnonzero(top < 0)
    points, unsettled = DRIFT_GRID.points.reshape(3, -1), np.ones(top.size, bool)
    _reach_into_gaps(points, DRIFT_GRID.neighbours, parcels.place, gaps, unsettled, top)
    return top, gaps


def without_sunken(
    parcels: Parcels, sites: Sites, plate: Array, gaps: Array, top: Array
) -> tuple[Parcels, Array]:
    """The parcels that lie under no other plate, then a copy for each gap; and each one's cell.

    `plate` is the one on top in each cell. `top` is renumbered in place.
    """
    chosen, cells, number = np.empty((3, parcels.plate.size + gaps.size), np.int64)
    count = _list_survivors(parcels.plate, *sites, plate, gaps, top, chosen, cells, number)
    return parcels.take(chosen[:count]), cells[:count]


@cache
def _ringed_faces() -> tuple[Array, Array, Array]:
    """The centres of `ringed_indices`, the places in their rings, and the places that those copy.

    The centres are a flat `(places, 3)`. Past a corner of the cube they are out of reach.
    """
    ringed = DRIFT_GRID.ringed_indices
    centres = DRIFT_GRID.points.reshape(3, -1).T[ringed] * (ringed >= 0)[..., None]
    inside = np.zeros(ringed.shape, bool)
    inside[:, 1:-1, 1:-1] = True
    ring = ~inside & (ringed >= 0)
    return centres.ravel(), np.flatnonzero(ring), np.flatnonzero(inside)[ringed[ring]]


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
def _claim_cells(
    centres: Array,
    rank: Array,
    place: Array,
    plate: Array,
    continent: Array,
    face: Array,
    y: Array,
    x: Array,
    claims: Array,
) -> None:
    """Keep the best claim of floor, and of continent, in the flat `(2, 6, n + 2, n + 2)`.

    That is from the nearest parcel of the lightest plate that covers the cell. `rank` is
    `(plates,)` and `place` `(3, parcels)`. The rest are `(parcels,)`, and the last three `Sites`.
    """
    # A branch here would be unpredictable. So the plate's rank, the nearness and the parcel are
    # packed into one integer, and each cell keeps the maximum.
    halves, one = np.float32(2 * _N), np.uint64(1)
    for parcel in range(np.uint64(plate.size)):
        # A parcel can reach only the four centres around it.
        row = min(int(halves * y[parcel]), 2 * _N - 1) + 1 >> 1
        column = min(int(halves * x[parcel]), 2 * _N - 1) + 1 >> 1
        first, kind = (
            (face[parcel] * _SIDE + row) * _SIDE + column,
            continent[parcel] * 6 * _SIDE**2,
        )
        label = np.int64(rank[np.uint32(plate[parcel])]) << 2 * _BITS | np.int64(parcel)
        px, py, pz = place[0, parcel], place[1, parcel], place[2, parcel]
        for k in range(4):
            cell = first + (k >> 1) * _SIDE + (k & 1)
            at, claim = np.uint64(3 * cell), np.uint64(kind + cell)
            dx, dy, dz = centres[at] - px, centres[at + one] - py, centres[at + one + one] - pz
            nearness = np.int64(_STEPS - _PER_SQUARED_GAP * (dx * dx + dy * dy + dz * dz))
            claims[claim] = max(claims[claim], label | nearness << _BITS)


@exact_kernel
def _settle_claims(claims: Array, top: Array) -> None:
    """Fill `top` `(cells,)` with the parcel that wins, or -1. Continent floats on another plate."""
    for row in range(6 * _N):
        floors, lands = claims[0, row // _N, row % _N + 1], claims[1, row // _N, row % _N + 1]
        for x in range(_N):
            floor, land = floors[x + 1], lands[x + 1]
            alone = (land >= 0) & (land >> 2 * _BITS != floor >> 2 * _BITS)
            best = land if alone else max(land, floor)
            top[np.uint64(row * _N + x)] = best & (1 << _BITS) - 1 if best >= 0 else -1


@exact_kernel
def _reach_into_gaps(
    points: Array, neighbours: Array, place: Array, gaps: Array, unsettled: Array, top: Array
) -> None:
    """Give each cell in `gaps` its nearest parcel in `top` `(cells,)`. All start `unsettled`."""
    changed = True
    while changed:
        changed = False
        for i in range(gaps.size):
            cell = np.uint32(gaps[i])
            if not unsettled[cell]:
                continue
            unsettled[cell], best, inner = False, top[cell], is_inner(_N, cell, 1)
            least = 0.999 * _squared_gap(points, cell, place, best) if best >= 0 else np.inf
            for way in range(8):
                candidate = top[neighbour(neighbours, _N, cell, way, inner)]
                gap = _squared_gap(points, cell, place, np.uint32(candidate * (candidate > 0)))
                if (candidate >= 0) & (gap < least):
                    best, least = candidate, 0.999 * gap
            if best != top[cell]:
                top[cell], changed = best, True
                for way in range(8):
                    unsettled[neighbour(neighbours, _N, cell, way, inner)] = True


@exact_kernel
def _list_survivors(
    plate: Array,
    face: Array,
    y: Array,
    x: Array,
    top_plate: Array,
    gaps: Array,
    top: Array,
    chosen: Array,
    cells: Array,
    number: Array,
) -> int:
    """Fill `chosen` and `cells` for `without_sunken`, and count them. `number` is scratch."""
    for parcel in range(plate.size):
        number[parcel] = 0
    for k in range(top.size):
        number[np.uint64(top[k])] = 1  # a parcel that any cell sees is kept
    count, n = 0, np.float32(_N)
    for parcel in range(plate.size):
        row, column = min(int(y[parcel] * n), _N - 1), min(int(x[parcel] * n), _N - 1)
        cell = np.uint64((face[parcel] * _N + row) * _N + column)
        survives = number[parcel] | (plate[parcel] == top_plate[cell])
        chosen[np.uint64(count)], cells[np.uint64(count)], number[parcel] = parcel, cell, count
        count += survives
    for k in range(gaps.size):
        chosen[count + k], cells[count + k] = top[gaps[k]], gaps[k]
    for k in range(top.size):
        top[k] = number[np.uint64(top[k])]
    for k in range(gaps.size):
        top[gaps[k]] = count + k
    return count + gaps.size
