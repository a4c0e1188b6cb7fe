"""Shapes that water does not make: folds along a range, and volcanic cones."""

from math import floor, sqrt
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.compute.jit import Scalar, inlined, kernel
from worldgen.sphere.calculus import gradient, smooth
from worldgen.sphere.geometry import length
from worldgen.sphere.grid import Grid, locate
from worldgen.sphere.interpolate import Interpolator, linear_at
from worldgen.sphere.resample import resample
from worldgen.surface.zoom.levels.dice import mixed, throw, white_noise
from worldgen.surface.zoom.levels.layers import Layers
from worldgen.surface.zoom.levels.patch import Patch
from worldgen.surface.zoom.levels.valleys import Valleys

_STRIKE_KM = 70.0  # a range's strike is that of its flanks within about this far
_STRIKE_GRID = 256  # no finer one is needed for that
_FOLDED_SLOPE = 0.003  # flanks this steep have half of the folding
_FOLD_CELLS, _FOLD_LENGTH = 4.5, 2.6  # from crest to crest; and how many of those a fold is long
_FOLD_HEIGHT = 3.5  # beside the other bumps
_NARROWEST_FOLD_M, _WIDEST_FOLD_M = 4000.0, 60000.0
_LEAST_FOLDING = 0.02
_PAIRS = ((0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2))

_TRENCH_M, _TRENCH_SAG_M = 4500.0, 900.0  # its depth, and how far below its surroundings
_ARC_KM = 150.0  # how far from it volcanoes stand
_ISLAND_SEA_M = 1500.0  # land in a sea that averages this deep is a volcano's top
_KM2_A_CONE = 5000.0
_CONE_M, _CONE_SLOPE = 2300.0, 0.17  # the tallest; and height over radius
_POROUS = 0.7  # the share of a cone's rain that feeds no stream
_GULLIED = 1 / 30  # of the radius: narrower cells leave a cone to the water
_CONE_RELIEF = 0.04  # of a cell's width


class Folds:
    """Ridges along the strike, as Gabor noise (Lagae and others 2009) that the relief turns."""

    def __init__(self, top: Array, radius_km: float) -> None:
        sigma = min(_STRIKE_KM / radius_km, 0.2)
        top = resample(top, min(top.shape[-1], _STRIKE_GRID))
        slope = gradient(smooth(top, sigma / 3)) / (1000 * radius_km * _FOLDED_SLOPE)
        # Both flanks of a range agree on this tensor, though their slopes are opposite.
        parts = (Interpolator(smooth(slope[i] * slope[j], sigma)) for i, j in _PAIRS)
        self._across, self._n = np.stack([part.dilated for part in parts]), top.shape[-1]
        self._radius_m = 1000 * radius_km

    def on(self, patch: Patch) -> Array | float:
        wavelength_m = _FOLD_CELLS * patch.cell_m
        if not _NARROWEST_FOLD_M <= wavelength_m <= _WIDEST_FOLD_M:
            return 0.0
        face, y, x = locate(patch.points)
        frequency, cube = self._radius_m / wavelength_m, np.empty((5, 8), np.float32)
        return _FOLD_HEIGHT * _folds(
            patch.seed, patch.points, face, y, x, self._across, self._n, frequency, cube
        )


@kernel
def _folds(
    seed: int,
    points: Array,
    face: Array,
    down: Array,
    right: Array,
    across: Array,
    n: int,
    frequency: float,
    cube: Array,
) -> Array:
    """Ridges of `frequency` to a radian, for `(3, cells)` points and their sites.

    The rows of `across` are a tensor's parts on a grid of `n`, as `linear_at` takes them.
    `cube` is room for the corners of one cube of the lattice, which many cells in a row share.
    """
    folds, known = (
        np.zeros(points.shape[1], np.float32),
        (np.int64(1 << 40), np.int64(0), np.int64(0)),
    )
    for cell in range(folds.size):
        at = face[cell], down[cell], right[cell]
        xx, yy, zz = _three_at(across, 0, n, at)
        trace = xx + yy + zz + 1e-9
        if trace < _LEAST_FOLDING:
            continue
        xy, xz, yz = _three_at(across, 3, n, at)
        size = sqrt(xx * xx + yy * yy + zz * zz + 2 * (xy * xy + xz * xz + yz * yz))
        strength = max(2 * (size / trace) ** 2 - 1, 0.0) * trace / (1 + trace)
        if strength < _LEAST_FOLDING:
            continue
        scale = frequency / _FOLD_LENGTH
        x, y, z = points[0, cell] * scale, points[1, cell] * scale, points[2, cell] * scale
        low = floor(x), floor(y), floor(z)
        if low[0] != known[0] or low[1] != known[1] or low[2] != known[2]:
            known = low
            _throw_corners(seed + int(frequency), low, cube)
        x32, y32, z32 = np.float32(x - low[0]), np.float32(y - low[1]), np.float32(z - low[2])
        per_size = np.float32(_FOLD_LENGTH / size)
        for k in range(cube.shape[1]):
            u, v, w = x32 - cube[0, k], y32 - cube[1, k], z32 - cube[2, k]
            a, b, c = xx * u + xy * v + xz * w, xy * u + yy * v + yz * w, xz * u + yz * v + zz * w
            phase = sqrt(a * a + b * b + c * c) * per_size * cube[3, k]
            cube[4, k] = abs(phase - np.floor(phase) - np.float32(0.5))
        total = 0.0
        for k in range(8):
            weight = (
                (x32 if k & 1 else 1 - x32)
                * (y32 if k & 2 else 1 - y32)
                * (z32 if k & 4 else 1 - z32)
            )
            total += weight * cube[4, k]
        folds[cell] = (4 * total - 1) * (strength - _LEAST_FOLDING) * 2
    return folds


@inlined
def _three_at(
    fields: Array, first: int, n: int, at: tuple[int, float, float]
) -> tuple[Scalar, ...]:
    return (
        np.float32(linear_at(fields[first], n, at[0], at[1], at[2])),
        np.float32(linear_at(fields[first + 1], n, at[0], at[1], at[2])),
        np.float32(linear_at(fields[first + 2], n, at[0], at[1], at[2])),
    )


@inlined
def _throw_corners(seed: int, low: tuple[int, int, int], cube: Array) -> None:
    """For each corner of a cube: the middle of its ridges, from the lowest, and their frequency."""
    for k in range(8):
        steps = k % 2, k // 2 % 2, k // 4
        dice = mixed(mixed(mixed(seed, low[0] + steps[0]), low[1] + steps[1]), low[2] + steps[2])
        for axis in range(3):
            cube[axis, k] = steps[axis] - throw(dice, axis) / 2
        cube[3, k] = 1 + throw(dice, 3) / 3


class Cone(NamedTuple):
    """The part of a patch that volcanoes cover."""

    cells: Array
    height: Array  # m, at those cells
    catch: Array | float  # the share of each of the patch's cells that feeds streams: ash is porous

    def built_on(self, ground: Layers, near: Valleys, cell_m: float) -> Layers:
        height = np.minimum(self.height, near.ceiling[self.cells])
        above = (height > ground.height[self.cells] - ground.relief[self.cells]) & (
            ground.lake[self.cells] == 0
        )
        cells = self.cells[above]
        ground.height[cells] = np.maximum(ground.height[cells], height[above])
        ground.relief[cells], ground.upland[cells] = _CONE_RELIEF * cell_m, 2
        ground.rounding[cells], ground.ice[cells] = 1, 0
        return ground


class Cones:
    """Volcanoes on the divides behind trenches, and on islands in deep seas."""

    def __init__(self, elevation: Array, is_divide: Array, radius_km: float, seed: int) -> None:
        grid, sigma = Grid(elevation.shape[-1]), min(_ARC_KM / radius_km, 0.2)
        around = smooth(elevation, sigma / 2)
        is_trench = (elevation < -_TRENCH_M) & (elevation < around - _TRENCH_SAG_M)
        arc = smoothstep(smooth(is_trench.astype(np.float32), sigma), 0.01, 0.05)
        chance = np.maximum(arc, 3 * (around < -_ISLAND_SEA_M))
        cells = np.flatnonzero(is_divide & (chance > 0))
        points = np.ascontiguousarray(grid.points.reshape(3, -1)[:, cells])
        dice = white_noise(seed + 1, points)
        kept = abs(dice[0]) < chance.ravel()[cells] * (radius_km * grid.spacing) ** 2 / _KM2_A_CONE
        ground = elevation.ravel()[cells[kept]]
        self._points, self._radius_m = points[:, kept], 1000 * radius_km
        # A low island has no room for a tall one.
        self._height = np.minimum(_CONE_M * (0.7 + 0.3 * dice[1, kept]), 300 + 3 * ground)
        self._foot = ground - 0.1 * self._height

    def on(self, patch: Patch) -> Cone:
        radii = self._height / (_CONE_SLOPE * self._radius_m)
        size, cell = len(patch.neighbours), patch.cell_m / self._radius_m
        rising = np.flatnonzero(patch.is_near(self._points, radii) & (cell > _GULLIED * radii))
        if not rising.size:
            return Cone(rising, radii[:0], 1.0)
        height = np.full(size, -np.inf, np.float32)
        for k in rising:
            out = length(patch.points - self._points[:, k, None]) / radii[k]
            cells = np.flatnonzero(out < 1)
            flank = 1 - out[cells]
            cone = self._foot[k] + self._height[k] * flank**2 * (1 + flank) / 2
            height[cells] = np.maximum(height[cells], cone)
        is_cone = np.isfinite(height)
        return Cone(np.flatnonzero(is_cone), height[is_cone], 1 - np.float32(_POROUS) * is_cone)
