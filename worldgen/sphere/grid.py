"""The equiangular quad-cube grid (Ronchi, Iacono and Paolucci 1996).

Faces 0 to 3 are centred on the equator at 0, 90 E, 180 and 90 W, with x to the east and y to the
south. Faces 4 and 5 hold the north and south poles, and join face 0 as in an unfolded cube.
A cell's flat index is `(face * n + y) * n + x`.
"""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from worldgen.compute import exact
from worldgen.compute.arrays import Array
from worldgen.compute.jit import Scalar, exact_inlined, exact_kernel
from worldgen.compute.threads import BLOCK, in_parallel, over_blocks
from worldgen.sphere.geometry import normalised, to_lat_lon

# For each face: its outward normal, and the directions in which x and y grow.
FACE_AXES = np.array(
    [
        [[1, 0, 0], [0, 1, 0], [0, 0, -1]],
        [[0, 1, 0], [-1, 0, 0], [0, 0, -1]],
        [[-1, 0, 0], [0, -1, 0], [0, 0, -1]],
        [[0, -1, 0], [1, 0, 0], [0, 0, -1]],
        [[0, 0, 1], [0, 1, 0], [1, 0, 0]],
        [[0, 0, -1], [0, 1, 0], [-1, 0, 0]],
    ],
    np.float32,
)
# (dy, dx) to a cell's neighbours: the four sides, then the four diagonals.
STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-1, 1))


class Sites(NamedTuple):
    """Places as a face and two angles from 0 to 1 across it: valid at every resolution."""

    face: Array
    y: Array
    x: Array


class _Table:
    """A grid's cached array. It is built once, and holds up no grid of another size."""

    def __init__(self, build: Callable[["Grid"], Array]) -> None:
        self.build, self.__doc__ = build, build.__doc__

    def __get__(self, grid: "Grid", _owner: type) -> Array:
        key = grid.n, self.build.__name__
        known = _small_tables(grid.n) if grid.n <= _KEPT_UP_TO else _large_tables
        with _building.setdefault(key, threading.Lock()):
            if (table := known.get(key)) is None:
                table = known[key] = self.build(grid)
        return vars(grid).setdefault(self.build.__name__, table)


_Key = tuple[int, str]

_building: dict[_Key, threading.Lock] = {}
_large_tables = WeakValueDictionary[_Key, Array]()  # each is freed with the last grid that has it
_KEPT_UP_TO = 256


@lru_cache(maxsize=8)
def _small_tables(_n: int) -> dict[_Key, Array]:
    """So that each world of a batch does not build them again."""
    return {}


@dataclass(frozen=True)
class Grid:
    """Six faces of `n` by `n` cells. Its arrays are built on first use, and are read-only."""

    n: int

    @property
    def shape(self) -> tuple[int, int, int]:
        return (6, self.n, self.n)

    @property
    def size(self) -> int:
        return 6 * self.n * self.n

    @property
    def spacing(self) -> float:
        """A cell's width along the equator."""
        return np.pi / 2 / self.n

    def tangents(self, halo: int = 0) -> Array:
        """Where the cell centres' rays meet a face's plane, along either of its axes."""
        return _tangents(self, halo)

    @_Table
    def points(self) -> Array:
        """Cell centres as float32 unit vectors, `(3, 6, n, n)`."""
        tangent = self.tangents()
        local = normalised(np.stack(np.broadcast_arrays(1.0, tangent, tangent[:, None])))
        local = local.astype(np.float32)
        points = np.empty((3, *self.shape), np.float32)
        for face, axis, component in np.argwhere(FACE_AXES):
            np.multiply(local[axis], FACE_AXES[face, axis, component], out=points[component, face])
        return read_only(points)

    @_Table
    def lat_lon(self) -> Array:
        """Cell centres in degrees, `(2, 6, n, n)`."""
        points, angles = self.points.reshape(3, -1), np.empty((2, self.size), np.float32)

        def place(start: int, stop: int) -> None:
            angles[0, start:stop], angles[1, start:stop] = to_lat_lon(points[:, start:stop])

        over_blocks(place, self.size)
        return read_only(angles.reshape(2, *self.shape))

    @_Table
    def cell_area(self) -> Array:
        """Exact areas in steradians, `(6, n, n)`."""
        return read_only(np.tile(self.face_area, (6, 1, 1)))

    @_Table
    def face_area(self) -> Array:
        """The same for one face, as all are alike."""
        x = exact.tan((np.arange(self.n + 1) - self.n / 2) * self.spacing)
        bands = np.array_split(x[:, None], 1 + x.size**2 // BLOCK)  # small enough for the cache
        from_centre = np.vstack([exact.arctan2(x * y, np.sqrt(1 + x * x + y * y)) for y in bands])
        return read_only(np.diff(np.diff(from_centre, axis=0), axis=1))

    @_Table
    def neighbours(self) -> Array:
        """Flat indices, `(cells, 8)`, in the order of `STEPS`; -1 past a corner of the cube."""
        table = np.empty((*self.shape, 8), np.int32)
        ringed = self.ringed_indices
        in_parallel(lambda face: _gather_neighbours(ringed[face], table[face]), range(6))
        return read_only(table.reshape(-1, 8))

    @property
    def side_neighbours(self) -> Array:
        """The four neighbours that share a side, `(cells, 4)`."""
        return self.neighbours[:, :4]

    @_Table
    def ringed_indices(self) -> Array:
        """Each face's flat indices inside a ring of the cells that touch it; -1 at its corners."""
        ringed = np.full((6, self.n + 2, self.n + 2), -1, np.int32)
        ringed[:, 1:-1, 1:-1] = np.arange(self.size, dtype=np.int32).reshape(self.shape)
        along, faces = self.tangents(), np.arange(6)[:, None]
        for end, beyond in ((0, -1.00001), (-1, 1.00001)):
            ringed[:, end, 1:-1] = self.cells_of(face_points(faces, beyond, along))
            ringed[:, 1:-1, end] = self.cells_of(face_points(faces, along, beyond))
        return read_only(ringed)

    def cells_of(self, points: Array) -> Array:
        """The flat index of the cell that holds each point."""
        return self.cells_at(locate(points))

    def cells_at(self, sites: Sites) -> Array:
        """The flat index of the cell that holds each site."""
        y, x = (np.minimum((part * self.n).astype(np.int32), self.n - 1) for part in sites[1:])
        return (sites.face * self.n + y) * self.n + x


@lru_cache(maxsize=64)
def _tangents(grid: Grid, halo: int) -> Array:
    places = np.arange(-halo, grid.n + halo) + (1 - grid.n) / 2
    return read_only(exact.tan(places * grid.spacing))


def ringed(values: Array, corner: float) -> Array:
    """Each face inside a ring of the cells that touch it, `(6, n + 2, n + 2)`."""
    cells, around = Grid(values.shape[-1]).ringed_indices, np.pad(values, ((0, 0), (1, 1), (1, 1)))
    for side in (np.s_[:, [0, -1]], np.s_[:, :, [0, -1]]):
        around[side] = np.where(cells[side] < 0, corner, values.take(cells[side]))
    return around


def read_only(array: Array) -> Array:
    view = array.view()
    view.setflags(write=False)
    return view


def flat_input(array: Array, dtype: type = np.float32) -> Array:
    """A flat view with the one layout and flag that kernels expect: each other compiles anew."""
    flat: Array = np.asarray(array, dtype, order="C").ravel()
    flat.setflags(write=False)
    return flat


def face_points(face: Array, tangent_y: Array | float, tangent_x: Array | float) -> Array:
    """The unit vectors through places on faces' planes, which may lie past the faces' edges."""
    faces, y, x = np.broadcast_arrays(face, tangent_y, tangent_x)
    normal, right, down = np.moveaxis(FACE_AXES[faces], (-2, -1), (0, 1))
    return normalised(normal + right * x + down * y)


def locate(points: Array) -> Sites:
    """Find points on the cube. They need not have unit length."""
    x, y, z = (flat_input(component) for component in points)
    found = np.empty(x.size, np.int32), np.empty_like(x), np.empty_like(x)
    over_blocks(_locate, x.size, x, y, z, *found)
    return Sites(*(part.reshape(points.shape[1:]) for part in found))


@exact_inlined
def is_inner(n: int, cell: Scalar, margin: int) -> bool:
    """Whether a cell has so many others between it and each edge of its face."""
    row, side = np.uint32(np.uint32(cell) // np.uint32(n)), np.uint32(n)
    return (margin <= cell - row * n < n - margin) & (margin <= np.uint32(row % side) < n - margin)


@exact_inlined
def neighbour(neighbours: Array, n: int, cell: Scalar, way: int, inner: bool) -> Scalar:
    """An entry of `Grid.neighbours`, unsigned, or the cell itself past a corner of the cube.

    If the cell `is_inner` this is a sum, which is quicker than a table too large for the cache.
    """
    if inner:
        return np.uint32(np.int64(cell) + STEPS[way][0] * n + STEPS[way][1])
    return np.uint32(neighbours[cell, way] if neighbours[cell, way] >= 0 else cell)


@exact_inlined
def locate_point(x: float, y: float, z: float) -> tuple[int, float, float]:
    """`locate` for one float32 point, inside a kernel."""
    size_x, size_y, size_z = abs(x), abs(y), abs(z)
    polar, on_x = (size_z > size_x) & (size_z > size_y), size_x >= size_y
    side_face = (0 if x > 0 else 2) if on_x else (1 if y > 0 else 3)
    side_right = (y if x > 0 else -y) if on_x else (-x if y > 0 else x)
    face = (4 if z > 0 else 5) if polar else side_face
    right = y if polar else side_right
    down = (x if z > 0 else -x) if polar else -z
    depth = size_z if polar else (size_x if on_x else size_y)
    scale = _ONE / depth
    return face, _share_of_face(down * scale), _share_of_face(right * scale)


# Arctangent on [-1, 1] to 2e-8, highest power first (Abramowitz and Stegun 4.4.49).
_ARCTAN = np.array(
    [0.0028662257, -0.0161657367, 0.0429096138, -0.07528964, 0.1065626393]  # noqa: RUF005
    + [-0.1420889944, 0.1999355085, -0.3333314528, 1.0],
    np.float32,
)
_ZERO, _HALF, _ONE, _PER_QUARTER_TURN = np.array([0, 0.5, 1, 2 / np.pi], np.float32)


@exact_inlined
def _share_of_face(tangent: float) -> float:
    # A polynomial vectorises, and the library's arctangent does not.
    series = _ZERO
    for power in range(9):
        series = series * (tangent * tangent) + _ARCTAN[power]
    share = _HALF + series * tangent * _PER_QUARTER_TURN
    # Written so that NaN gives 0, and never an index off the face.
    return (share if share < _ONE else _ONE) if share > _ZERO else _ZERO


@exact_kernel
def _locate(
    start: int, stop: int, x: Array, y: Array, z: Array, face: Array, down: Array, right: Array
) -> None:
    """Fill the three parts of `Sites`. All arrays are `(points,)`."""
    # Unsigned indices spare the check for negative ones, which would stop vectorisation.
    for i in range(np.uint64(start), np.uint64(stop)):
        face[i], down[i], right[i] = locate_point(x[i], y[i], z[i])


@exact_kernel
def _gather_neighbours(ringed: Array, table: Array) -> None:
    """Fill one face's `table` `(n, n, 8)` from its `ringed` indices, `(n + 2, n + 2)`."""
    for y in range(table.shape[0]):
        for x in range(table.shape[1]):
            for k in range(8):
                table[y, x, k] = ringed[y + 1 + STEPS[k][0], x + 1 + STEPS[k][1]]
