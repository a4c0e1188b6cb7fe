"""Heights onto the world's grid, with the coast where it was.

A plain average would drown a low coast beside a deep sea. So a cell is land when most of it is
land, and takes its height from that side of the shore alone, tapering to 0 as its majority does.
"""

from math import atan2, ceil, floor, inf, pi, sqrt

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import inlined, kernel
from worldgen.compute.threads import over_blocks
from worldgen.imports.heightmap.layout import Raster
from worldgen.sphere.grid import FACE_AXES, Grid, flat_input, locate
from worldgen.sphere.interpolate import Interpolator
from worldgen.sphere.resample import resample
from worldgen.terrain.surface.sea_level import keep_shore

# An exact tie is sea, whichever way the sums were rounded.
_MAJORITY = 0.5 + 1e-9


def raster_to_cells(raster: Raster, grid: Grid) -> Array:
    """Average finer pixels by area, and interpolate coarser ones."""
    rows, columns = raster.values.shape
    pixels_per_cell = max(columns, 2 * rows) / (4 * grid.n)
    samples = ceil(pixels_per_cell) if pixels_per_cell > 1.25 else 1
    north, west = np.radians([raster.north, raster.west])
    layout = rows, columns, float(north), float(west)
    tangent = Grid(grid.n * samples).tangents()
    height, land = np.empty(grid.shape, np.float32), np.empty(grid.shape, bool)
    arguments = flat_input(raster.values), layout, tangent, samples, height, land
    over_blocks(_sample_lines, 6 * grid.n, *arguments, block=32)
    return keep_shore(np.clip(height, raster.values.min(), raster.values.max()), ~land)


def regrid_heightmap(imported_height: Array, grid: Grid) -> Array:
    """A stored map on another grid."""
    if imported_height.shape == grid.shape:
        return imported_height
    was_land = (imported_height > 0).astype(np.float32)
    parts = was_land, np.maximum(imported_height, 0), np.minimum(imported_height, 0)
    share, above, below = (resample(part, grid.n) for part in parts)
    land_height, sea_depth = above / np.maximum(share, 1e-6), below / np.maximum(1 - share, 1e-6)
    if grid.n > imported_height.shape[-1]:
        # The spline is smooth, but would sink an island of one cell.
        share = Interpolator(was_land).linear(locate(grid.points))
    land = share > 0.5
    return keep_shore(np.where(land, land_height, sea_depth) * abs(2 * share - 1), ~land)


@inlined
def _pixel(values: Array, layout: tuple, row: int, column: int) -> float:
    """A pixel by indices that may run over the date line or a pole."""
    rows, columns, north, _ = layout
    if not 0 <= row < rows:
        on_pole = north > pi / 2 * (1 - 0.5 / rows)
        row = -1 - row + on_pole if row < 0 else 2 * rows - 1 - row - on_pole
        row, column = min(max(row, 0), rows - 1), column + columns // 2
    return values[row * columns + column % columns]


@inlined
def _place(layout: tuple, face: int, tan_y: float, tan_x: float) -> tuple[float, float]:
    """The fractional row and column under a point on a face's plane."""
    rows, columns, north, west = layout
    x = FACE_AXES[face, 0, 0] + FACE_AXES[face, 1, 0] * tan_x + FACE_AXES[face, 2, 0] * tan_y
    y = FACE_AXES[face, 0, 1] + FACE_AXES[face, 1, 1] * tan_x + FACE_AXES[face, 2, 1] * tan_y
    z = FACE_AXES[face, 0, 2] + FACE_AXES[face, 1, 2] * tan_x + FACE_AXES[face, 2, 2] * tan_y
    row = (north - atan2(z, sqrt(x * x + y * y))) / (2 * north) * (rows - 1)
    return row, (atan2(y, x) - west) / (2 * pi) * columns


@inlined
def _catmull_rom(distance: float) -> float:
    d = abs(distance)
    return 1 + d * d * (1.5 * d - 2.5) if d < 1 else 2 + d * (d * (2.5 - 0.5 * d) - 4)


@kernel
def _one_sided_bicubic(
    values: Array, layout: tuple, row: float, column: float, side: float
) -> float:
    """A bicubic height, in which the other side of the shore mirrors this side's mean.

    `values` is the flat map, in m. `layout` is its rows, its columns, and the latitude and the
    longitude of its first pixel, in radians.

    It stays within the four pixels around, or it would dig a moat at the foot of every step.
    """
    total, low, high = 0.0, inf, -inf
    for y in range(floor(row) - 1, floor(row) + 3):
        for x in range(floor(column) - 1, floor(column) + 3):
            value = _pixel(values, layout, y, x)
            value = value if (value > 0) == (side > 0) else -side
            total += _catmull_rom(row - y) * _catmull_rom(column - x) * value
            if 0 <= y - floor(row) <= 1 and 0 <= x - floor(column) <= 1:
                low, high = min(low, value), max(high, value)
    return min(max(total, low), high)


@kernel
def _sample_lines(
    start: int,
    stop: int,
    values: Array,
    layout: tuple,
    tangent: Array,
    samples: int,
    height: Array,
    land: Array,
) -> None:
    """Fill rows of `height` (m) and `land`, both `(6, n, n)`, from the map's flat `values` in m."""
    n = height.shape[1]
    for cell in range(start * n, stop * n):
        face, y, x = cell // (n * n), cell // n % n, cell % n
        dry, wet, above, below, row, column = 0.0, 0.0, 0.0, 0.0, 0.0, 0.0
        for sample in range(samples * samples):
            tan_y = tangent[y * samples + sample // samples]
            tan_x = tangent[x * samples + sample % samples]
            squared = 1 + tan_x * tan_x + tan_y * tan_y
            area = (1 + tan_x * tan_x) * (1 + tan_y * tan_y) / (squared * sqrt(squared))
            row, column = _place(layout, face, tan_y, tan_x)
            for corner in range(4):
                at_y, at_x = floor(row) + corner // 2, floor(column) + corner % 2
                weight = area * (1 - abs(row - at_y)) * (1 - abs(column - at_x))
                value = _pixel(values, layout, at_y, at_x)
                if value > 0:
                    dry, above = dry + weight, above + weight * value
                else:
                    wet, below = wet + weight, below + weight * value
        is_land = dry > _MAJORITY * (dry + wet)
        side = above / dry if is_land else below / wet
        result = side * abs(dry - wet) / (dry + wet)
        if samples == 1 and result != 0:
            # The bounds keep the cubic from moving the shore.
            result *= min(
                max(_one_sided_bicubic(values, layout, row, column, side) / result, 0.7), 1.3
            )
        height[face, y, x], land[face, y, x] = result, is_land
