"""Hexagons for games: a flat-topped grid over a region, or a Goldberg polyhedron."""

from math import ceil, pi, sqrt
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, Indices, Points
from worldgen.core.errors import WorldgenError
from worldgen.mesh.tessellations import icosphere
from worldgen.sphere.geometry import dot, east_north, normalised

MOST_HEXES = 100_000
NO_HEX = -1
_COLUMN = sqrt(3) / 2  # from one column to the next, in widths
# Columns and half rows to each neighbour: north, north-east, and so on round.
_STEPS = np.array([(0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1)])


class Hexes(NamedTuple):
    """Edges run clockwise from the north. Edge k joins corner k to the next, and faces neighbour k.

    A pentagon's last edge has no length and no neighbour.
    """

    names: list[str]
    centres: Points  # (3, hexes)
    corners: Points  # (3, hexes, 6)
    neighbours: Indices  # (hexes, 6)
    width: float  # radians from a centre to the next

    @property
    def sides(self) -> Indices:
        return 6 - (self.corners[..., 5] == self.corners[..., 0]).all(axis=0)


def region_hexes(middle: Points, extent: tuple[float, float], width: float) -> Hexes:
    """Over a rectangle of so many radians across and down, on an azimuthal equidistant plane.

    A hex is named by its column and then its row, as in 0305. Even columns are half a hex lower.
    """
    across, down = (round(side / width, 6) for side in extent)
    columns, rows = ceil(across / _COLUMN + 1 / 3), ceil(down + 1 / 2)
    _check_count(columns * rows)
    column, row = np.divmod(np.arange(columns * rows), rows)
    half_row = 2 * row + column % 2
    plane = _COLUMN * (column - (columns - 1) / 2) + 1j * ((rows - 1 / 2) - half_row) / 2
    turns = np.exp(1j * np.radians(120 - 60 * np.arange(6))) / sqrt(3)
    east, north = east_north(middle)

    def on_sphere(places: Array) -> Points:
        angle = width * abs(places)
        away = np.multiply.outer(east, places.real) + np.multiply.outer(north, places.imag)
        return np.multiply.outer(middle, np.cos(angle)) + away * width * np.sinc(angle / pi)

    to_column, to_row = column[:, None] + _STEPS[:, 0], (half_row[:, None] + _STEPS[:, 1]) // 2
    exists = (to_column >= 0) & (to_column < columns) & (to_row >= 0) & (to_row < rows)
    digits = max(len(str(max(columns, rows))), 2)
    names = [f"{c + 1:0{digits}}{r + 1:0{digits}}" for c, r in zip(column, row, strict=True)]
    neighbours = np.where(exists, to_column * rows + to_row, NO_HEX)
    return Hexes(names, on_sphere(plane), on_sphere(plane[:, None] + turns), neighbours, width)


def planet_hexes(width: float) -> Hexes:
    """About this wide, with twelve pentagons. They are numbered from 1, from the north."""
    frequency = max(round(sqrt(max(4 * pi / (_COLUMN * width**2) - 2, 0) / 10)), 1)
    _check_count(count := 10 * frequency**2 + 2)
    mesh = icosphere(5 * frequency)
    x, y, z = mesh.points.round(9)
    order = np.lexsort((np.arctan2(y, x), -z))
    centres, triangles = mesh.points[:, order].astype(float), np.argsort(order)[mesh.triangles]
    here, there = triangles.ravel(), np.roll(triangles, 1, axis=1).ravel()
    east, north = (dot(axis[:, here], centres[:, there]) for axis in east_north(centres))
    by_bearing = np.lexsort(((np.arctan2(east, north) + pi / 6) % (2 * pi), here))
    here, there = here[by_bearing], there[by_bearing]
    neighbours = np.full((count, 6), NO_HEX)
    neighbours[here, np.arange(here.size) - np.searchsorted(here, here)] = there
    facing = np.where(neighbours < 0, neighbours[:, :1], neighbours)
    before = np.roll(facing, 1, axis=1)
    before[:, 0] = np.where(neighbours[:, 5] < 0, facing[:, 4], facing[:, 5])
    corners = normalised(centres[..., None] + centres[:, before] + centres[:, facing])
    names = [str(number + 1) for number in range(count)]
    return Hexes(names, centres, corners, neighbours, sqrt(4 * pi / count / _COLUMN))


def _check_count(count: int) -> None:
    if count > MOST_HEXES:
        raise WorldgenError(
            f"That makes {count:,} hexes, and the most is {MOST_HEXES:,}. Choose larger hexes, or "
            "a smaller region."
        )
