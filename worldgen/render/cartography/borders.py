"""The borders between a field's classes, as smooth lines."""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.sphere.geometry import normalised
from worldgen.sphere.grid import Grid


class Borders(NamedTuple):
    starts: Array
    ends: Array
    cells: Array  # the flat indices of two cells that each segment parts, (2, count)


def borders(classes: Array, smoothing: int = 4) -> Borders:
    """Marching squares, and then some rounds of smoothing to take out the cells' steps."""
    grid = Grid(classes.shape[-1])
    ringed = grid.ringed_indices.copy()
    # Only three cells meet at a corner of the cube, so one of them counts twice there.
    ringed[:, :: grid.n + 1, :: grid.n + 1] = ringed[:, :: grid.n + 1, [1, -2]]
    corners = [np.s_[:, :-1, :-1], np.s_[:, :-1, 1:], np.s_[:, 1:, 1:], np.s_[:, 1:, :-1]]
    kinds = classes.reshape(-1)[ringed]
    mixed = np.any([kinds[corner] != kinds[corners[0]] for corner in corners[1:]], axis=0)
    squares = np.stack([ringed[corner][mixed] for corner in corners], axis=1).astype(np.int64)
    following = np.roll(squares, -1, axis=1)
    crossed = classes.reshape(-1)[squares] != classes.reshape(-1)[following]
    # A node is a cell's side with another class beyond it. Each joins the next in its square.
    sides = (np.minimum(squares, following) * grid.size + np.maximum(squares, following))[crossed]
    keys, node = np.unique(sides, return_inverse=True)
    square = np.nonzero(crossed)[0]
    links = np.stack([node[:-1], node[1:]])[:, square[:-1] == square[1:]]
    first, second = np.unique(np.sort(links, axis=0), axis=1)
    cells = np.stack(np.divmod(keys, grid.size))
    points = grid.points.reshape(3, -1)[:, cells].mean(axis=1, dtype=float)
    here, there = np.concatenate([first, second]), np.concatenate([second, first])
    degree = np.maximum(np.bincount(here, minlength=keys.size), 1)
    for _ in range(smoothing):
        around = np.stack([np.bincount(here, part[there], keys.size) for part in points])
        points = (points + around / degree) / 2
    points = normalised(points)
    return Borders(points[:, first], points[:, second], cells[:, first])
