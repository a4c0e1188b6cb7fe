"""Gradients and smoothing that allow for the cells' distortion.

With X = tan a and Y = tan b on a face, and r2 = 1 + X2 + Y2, the angles' gradients are
r (-X, 1, 0) / (1 + X2) and r (-Y, 0, 1) / (1 + Y2) along the face's normal, x and y.
"""

from math import ceil, sqrt

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import exact_kernel
from worldgen.compute.threads import over_blocks
from worldgen.sphere.grid import FACE_AXES, Grid
from worldgen.sphere.halo import fill_halo, padded_ghosts, with_halo
from worldgen.sphere.resample import resample

_COARSE_SIGMA_CELLS = 1.5  # the least width of a wide blur, on the grid that it runs on


def gradient(values: Array) -> Array:
    """The tangent vectors of steepest rise per radian, `(3, 6, n, n)`."""
    grid = Grid(values.shape[-1])
    result = np.empty((3, *grid.shape), np.float32)
    padded = with_halo(values)
    over_blocks(_gradient, 6 * grid.n, padded, grid.tangents(), result, block=_rows(grid))
    return result


def smooth(values: Array, sigma: float) -> Array:
    """Blur by a Gaussian whose standard deviation is `sigma` radians everywhere."""
    grid = Grid(values.shape[-1])
    variance = sigma * sigma
    # A wide blur costs no more than a narrow one, as it runs on a grid just fine enough for it.
    coarse = Grid(max(ceil(_COARSE_SIGMA_CELLS * np.pi / 2 / max(sigma, 1e-6)) + 3, 8))
    if coarse.n < 0.8 * grid.n:
        # Averaging down and splining back up blur too.
        variance -= coarse.spacing * coarse.spacing * (1 / 12 + 1 / 3)
        blurred = smooth(resample(values, coarse.n), sqrt(max(variance, 0)))
        return resample(blurred, grid.n)
    cell_variance = min(variance, 20) / (grid.spacing * grid.spacing)
    steps = ceil(cell_variance * 3.5)
    padded, tangents = with_halo(values), np.empty((2, grid.n + 2, grid.n + 2), np.float32)
    tangents[0], tangents[1] = grid.tangents(1), grid.tangents(1)[:, None]
    spare, time = np.empty_like(padded), cell_variance / 2 / max(steps, 1)
    faces = grid.n + 2, tangents.reshape(2, -1), *padded_ghosts(grid.n, 1)
    _diffuse(*faces, steps, time, padded.reshape(-1), spare.reshape(-1))
    return (spare if steps % 2 else padded)[:, 1:-1, 1:-1].copy()


def _rows(grid: Grid) -> int:
    return max((1 << 17) // grid.n, 1)


@exact_kernel
def _gradient(start: int, stop: int, padded: Array, tangent: Array, result: Array) -> None:
    """Fill rows of `result` `(3, 6, n, n)`, per radian, from `padded` `(6, n + 2, n + 2)`."""
    n = tangent.size
    for line in range(start, stop):
        face, y = line // n, line % n
        above, here, below = padded[face, y], padded[face, y + 1], padded[face, y + 2]
        for x in range(n):
            tan_x, tan_y = tangent[x], tangent[y]
            scale = sqrt(1 + tan_x * tan_x + tan_y * tan_y) * n / np.pi
            right = (here[x + 2] - here[x]) * scale / (1 + tan_x * tan_x)
            down = (below[x + 1] - above[x + 1]) * scale / (1 + tan_y * tan_y)
            outward = -tan_x * right - tan_y * down
            for k in range(3):
                result[k, face, y, x] = (
                    outward * FACE_AXES[face, 0, k]
                    + right * FACE_AXES[face, 1, k]
                    + down * FACE_AXES[face, 2, k]
                )


@exact_kernel
def _diffuse(
    side: int,
    tangents: Array,
    ghosts: Array,
    shares: Array,
    steps: int,
    time: float,
    padded: Array,
    result: Array,
) -> None:
    """Explicit steps of the heat equation, each of `time` in squared cells.

    They go to and fro between the last two, which are flat `(6, side, side)`. `tangents` is
    `(2, side x side)`: one long loop runs over a face and its halo, as short rows don't vectorise.
    """
    # Both angles are harmonic on the sphere, so the Laplacian has no first-order terms.
    half, one, step = np.float32(0.5), np.float32(1), np.float32(time)
    right, down = np.uint64(1), np.uint64(side)
    for _ in range(steps):
        for face in range(6):
            for place in range(down + right, down * down - down - right):
                i = np.uint64(face) * down * down + place
                tan_x, tan_y = tangents[0, place], tangents[1, place]
                sec2_x, sec2_y = one + tan_x * tan_x, one + tan_y * tan_y
                centre, above, below = padded[i], i - down, i + down
                curve_x = padded[i - right] + padded[i + right] - centre - centre
                curve_y = padded[above] + padded[below] - centre - centre
                twist = padded[below + right] - padded[below - right]
                twist = (twist - padded[above + right] + padded[above - right]) * half
                laplacian = curve_x * sec2_y + curve_y * sec2_x + twist * tan_x * tan_y
                laplacian *= (sec2_x + sec2_y - one) / (sec2_x * sec2_y)
                result[i] = centre + step * laplacian
        fill_halo(ghosts, shares, result, result.size)
        padded, result = result, padded


def blurred(values: Array) -> Array:
    """Each cell mixed with its eight neighbours."""
    result, rows = np.empty(values.shape, np.float32), _rows(Grid(values.shape[-1]))
    over_blocks(_blur, 6 * values.shape[-1], with_halo(values), result, block=rows)
    return result


@exact_kernel
def _blur(start: int, stop: int, padded: Array, result: Array) -> None:
    n = result.shape[2]
    sums = np.empty(n + 2, np.float32)
    for line in range(start, stop):
        face, y = line // n, line % n
        above, here, below, out = (
            padded[face, y],
            padded[face, y + 1],
            padded[face, y + 2],
            result[face, y],
        )
        for x in range(n + 2):
            sums[x] = (above[x] + here[x]) + (here[x] + below[x])
        for x in range(n):
            out[x] = ((sums[x] + sums[x + 1]) + (sums[x + 1] + sums[x + 2])) * np.float32(1 / 16)
