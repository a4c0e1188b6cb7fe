"""A picture's points, quickly: exact on a coarse lattice, and interpolated between."""

from math import sqrt

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from worldgen.compute.arrays import Array, Mask, Points, Raster
from worldgen.compute.jit import kernel
from worldgen.raster.frame import Block
from worldgen.raster.pixels import Light, Pixels
from worldgen.sphere.geometry import length, normalised

_FINE_PIXEL = 2e-4  # radians, below which float32 would show
_LATTICE = 8  # pixels between the places that are projected exactly, where the map is smooth
_SPARSE_WIDTH = 64 * _LATTICE  # on a wider map, no ground lies far from a point of the lattice
_EDGE_SAMPLES = (np.arange(4) - 1.5) / 4


def pixels_of(block: Block, light: Light | None = None) -> Pixels | None:
    """A block's pixels to within a tenth of one, or None if it shows no ground."""
    frame, y, x = block.frame, block.y, block.x
    lattice_y, lattice_x = (np.arange(a[0], a[-1] + 2 * _LATTICE, _LATTICE) for a in (y, x))
    lattice = frame.points(lattice_y[:, None], lattice_x)
    if np.isnan(lattice).all() and frame.width > _SPARSE_WIDTH:
        return None
    points = np.empty((3, y.size, x.size), float if frame.pixel < _FINE_PIXEL else np.float32)
    _spread(lattice, np.empty((3, x.size)), points)
    if not (is_rough := _rough_squares(lattice)).any():
        return Pixels(points, light)
    if frame.width > _SPARSE_WIDTH:
        is_rough &= _near_map(lattice)
    row, column = is_rough.repeat(_LATTICE, 0).repeat(_LATTICE, 1)[: y.size, : x.size].nonzero()
    points[:, row, column] = frame.points(y[row], x[column])
    on_map = np.isfinite(points[0])
    opacity = None if on_map.all() else _soften_edge(block, points, on_map)
    return Pixels(points, light, opacity)


def _soften_edge(block: Block, points: Points, on_map: Mask) -> Raster:
    """Each pixel's opacity. A pixel whose centre is just off the map is given a point on it."""
    ringed = np.pad(on_map, 1, "edge")
    sides = ringed[:-2, 1:-1], ringed[2:, 1:-1], ringed[1:-1, :-2], ringed[1:-1, 2:]
    row, column = np.nonzero((np.stack(sides) != on_map).any(axis=0))
    y, x = block.y[row, None, None], block.x[column, None, None]
    samples = block.frame.points(y + _EDGE_SAMPLES[:, None], x + _EDGE_SAMPLES)
    samples = samples.reshape(3, row.size, _EDGE_SAMPLES.size**2)
    opacity = on_map.astype(np.float32)
    opacity[row, column] = np.isfinite(samples[0]).mean(axis=1)
    adopted = ~on_map[row, column] & (opacity[row, column] > 0)
    points[:, row[adopted], column[adopted]] = normalised(np.nansum(samples[:, adopted], axis=2))
    return opacity


def _rough_squares(lattice: Array) -> Array:
    """Where lines between a lattice's points may err by a tenth of a pixel, or meet NaN."""
    is_smooth = np.ones(lattice.shape[1:], bool)
    for points, smooth in ((lattice, is_smooth), (lattice.swapaxes(1, 2), is_smooth.T)):
        steps = np.diff(points, axis=1)
        # A chord misses its arc by an eighth of the second difference.
        is_near = length(np.diff(steps, axis=1)) / 8 < 0.1 * length(steps[:, 1:]) / _LATTICE
        smooth &= np.vstack([is_near[:1], is_near, is_near[-1:]])
    return ~(is_smooth[:-1, :-1] & is_smooth[:-1, 1:] & is_smooth[1:, :-1] & is_smooth[1:, 1:])


def _near_map(lattice: Array) -> Array:
    """The squares that lie within two of a point on the map, or of the lattice's own edge."""
    is_on = np.pad(np.isfinite(lattice[0]), 2, constant_values=True)
    return np.logical_or.reduce(sliding_window_view(is_on, (6, 6)), axis=(2, 3))


@kernel
def _spread(lattice: Array, line: Array, points: Array) -> None:
    """Fill `points`, `(3, rows, columns)`, with unit vectors between those of a coarser lattice.

    `line` is room for one row.
    """
    for y in range(points.shape[1]):
        row, down = y // _LATTICE, y % _LATTICE / _LATTICE
        for axis in range(3):
            last = 0.0
            for column in range(lattice.shape[2]):
                here = (
                    lattice[axis, row, column] * (1 - down) + lattice[axis, row + 1, column] * down
                )
                first = (column - 1) * _LATTICE
                for x in range(max(first, 0), min(first + _LATTICE, line.shape[1])):
                    line[axis, x] = last + (here - last) * ((x - first) / _LATTICE)
                last = here
        for x in range(line.shape[1]):
            scale = 1 / sqrt(
                line[0, x] * line[0, x] + line[1, x] * line[1, x] + line[2, x] * line[2, x]
            )
            for axis in range(3):
                points[axis, y, x] = line[axis, x] * scale
