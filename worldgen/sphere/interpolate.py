"""Fields between their cells' centres, across the faces' edges."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import Scalar, inlined, kernel
from worldgen.compute.simd import weighted_square
from worldgen.compute.threads import over_blocks
from worldgen.sphere.grid import Grid, Sites, flat_input, locate
from worldgen.sphere.halo import with_halo
from worldgen.sphere.resample import B_SPLINE

HALO = 2
_HALF, _ONE = np.array([0.5, 1], np.float32)

# Laid out as `B_SPLINE` is.
_CATMULL_ROM = flat_input(
    np.array([[0, -1, 2, -1], [2, 0, -5, 3], [0, 1, 4, -3], [0, 0, -1, 1]]) / 2
)


class Interpolator:
    """A `(6, n, n)` field, ready to be read at many sites."""

    def __init__(self, values: Array) -> None:
        self.values = values
        self.n = values.shape[-1]

    @cached_property
    def dilated(self) -> Array:
        """The flat faces with their halo, as `linear_at` takes them."""
        return flat_input(with_halo(self.values, HALO))

    def nearest(self, sites: Sites) -> Array:
        """The value of the cell that holds each site, in the field's own dtype."""
        return self.values.reshape(-1)[Grid(self.n).cells_at(sites)]

    def linear(self, sites: Sites) -> Array:
        """Second order, and never outside the range of the cells around."""
        result = np.empty(sites.face.size, np.float32)
        over_blocks(_linear, result.size, self.dilated, self.n, *_flat(sites), result)
        return result.reshape(sites.face.shape)

    def cubic(self, sites: Sites) -> Array:
        """Passes through the cells' values with no crease, and may overshoot."""
        return self._four_by_four(sites, _CATMULL_ROM)

    def spline(self, sites: Sites) -> Array:
        """Blurs a little and never overshoots: the choice where a coarse grid must not show."""
        return self._four_by_four(sites, B_SPLINE)

    def _four_by_four(self, sites: Sites, basis: Array) -> Array:
        result = np.empty(sites.face.size, np.float32)
        over_blocks(_cubic, result.size, self.dilated, self.n, basis, *_flat(sites), result)
        return result.reshape(sites.face.shape)


class Stack:
    """Fields on one grid, which take little longer to read together than one does alone.

    The sums are in float32, so the stages, whose ground is pinned, use an `Interpolator`.
    """

    def __init__(self, dilated: Iterable[Array], count: int, n: int) -> None:
        """Each comes with its `HALO`. They are taken one at a time, as they may be large."""
        faces = np.dtype((np.float32, (6, n + 2 * HALO, n + 2 * HALO)))
        self._dilated, self._count, self._n = (
            flat_input(np.fromiter(dilated, faces, count)),
            count,
            n,
        )

    def linear(self, sites: Sites) -> Array:
        """As an `Interpolator` does, with the fields on a first axis."""
        return self._read(sites, is_cubic=False)

    def cubic(self, sites: Sites) -> Array:
        return self._read(sites, is_cubic=True)

    def _read(self, sites: Sites, is_cubic: bool) -> Array:
        result = np.empty((self._count, sites.face.size), np.float32)
        over_blocks(
            _stacked, sites.face.size, self._dilated, self._n, is_cubic, _flat(sites), result
        )
        return result.reshape(self._count, *sites.face.shape)


def interpolate(values: Array, points: Array) -> Array:
    """A scalar field at any points, bilinearly."""
    return Interpolator(values).linear(locate(points))


def _flat(sites: Sites) -> tuple[Array, Array, Array]:
    return flat_input(sites.face, np.int32), flat_input(sites.y), flat_input(sites.x)


@inlined
def _cell_before(n: int, face: int, y: float, x: float) -> tuple[int, float, float]:
    """The dilated cell up and left of a site, and how far past its centre the site lies."""
    side = n + 2 * HALO
    row, column = y * n + (HALO - 0.5), x * n + (HALO - 0.5)
    return (face * side + int(row)) * side + int(column), row - int(row), column - int(column)


@inlined
def linear_at(dilated: Array, n: int, face: int, y: float, x: float) -> float:
    """`Interpolator.linear` for one site, inside a kernel."""
    cell, down, right = _cell_before(n, face, y, x)
    above, below, one = np.uint64(cell), np.uint64(cell + n + 2 * HALO), np.uint64(1)
    upper = dilated[above] + (dilated[above + one] - dilated[above]) * right
    lower = dilated[below] + (dilated[below + one] - dilated[below]) * right
    return upper + (lower - upper) * down


@kernel
def _linear(
    start: int, stop: int, dilated: Array, n: int, face: Array, y: Array, x: Array, result: Array
) -> None:
    """Fill `result` `(sites,)` from `dilated`, a flat `(6, n + 4, n + 4)`."""
    for i in range(np.uint64(start), np.uint64(stop)):
        result[i] = linear_at(dilated, n, face[i], y[i], x[i])


@inlined
def _weight(basis: Array, cell: int, t: float) -> float:
    k = 4 * cell
    return basis[k] + t * (basis[k + 1] + t * (basis[k + 2] + t * basis[k + 3]))


@kernel
def _cubic(
    start: int,
    stop: int,
    dilated: Array,
    n: int,
    basis: Array,
    face: Array,
    y: Array,
    x: Array,
    result: Array,
) -> None:
    """As `_linear`, from four by four cells, with a `basis` laid out as `B_SPLINE` is."""
    side = n + 2 * HALO
    for i in range(start, stop):
        cell, down, right = _cell_before(n, face[i], y[i], x[i])
        a, b = _weight(basis, 0, right), _weight(basis, 1, right)
        c, d = _weight(basis, 2, right), _weight(basis, 3, right)
        total = 0.0
        for row in range(4):
            first = cell + (row - 1) * side - 1
            across = a * dilated[np.uint64(first)] + b * dilated[np.uint64(first + 1)]
            across += c * dilated[np.uint64(first + 2)] + d * dilated[np.uint64(first + 3)]
            total += _weight(basis, row, down) * across
        result[i] = total


@kernel
def _stacked(
    start: int,
    stop: int,
    dilated: Array,
    n: int,
    is_cubic: bool,
    sites: tuple[Array, Array, Array],
    result: Array,
) -> None:
    """Fill `result`, `(fields, sites)`."""
    (face, y, x), side = sites, n + 2 * HALO
    for i in range(np.uint64(start), np.uint64(stop)):
        cell, down, right = _cell_before(n, face[i], y[i], x[i])
        if is_cubic:
            rows, columns = catmull_rom(np.float32(down)), catmull_rom(np.float32(right))
            for k in range(len(result)):
                first = k * 6 * side * side + cell - side - 1
                result[k, i] = weighted_square(dilated, first, side, rows, columns)
        else:
            high = np.float32(1 - down), np.float32(down)
            wide = np.float32(1 - right), np.float32(right)
            for k in range(len(result)):
                result[k, i] = weighted_square(
                    dilated, k * 6 * side * side + cell, side, high, wide
                )


@inlined
def catmull_rom(t: Scalar) -> tuple[Scalar, Scalar, Scalar, Scalar]:
    """The weights of four cells in line, at a float32 share of the way between the middle two."""
    rest = _ONE - t
    before, after = -_HALF * t * rest * rest, -_HALF * t * t * rest
    second = rest - before * (_ONE + _ONE) + after
    return before, second, _ONE - before - second - after, after
