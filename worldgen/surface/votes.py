"""Smooth borders between the cells' classes, by a vote of the four cells round each place."""

import numpy as np

from worldgen.compute.arrays import Array, CellValues, Raster
from worldgen.raster.frame import Block, Frame
from worldgen.sphere.grid import Sites, locate
from worldgen.sphere.stencil import linear_stencil
from worldgen.surface.base import Regions

OUTSIDE = -1  # the label of what lies in no region


def vote(classes: Array, sites: Sites) -> tuple[Array, Array]:
    """The class with most bilinear weight at each site, and its lead. OUTSIDE has no vote."""
    n, flat = classes.shape[-1], classes.reshape(-1)
    face, y, x = (part.ravel() for part in sites)
    row, column = (np.floor(part.astype(float) * n - 0.5).astype(int) for part in (y, x))
    first = (face * n + row) * n + column
    winner, lead = flat.take(first, mode="clip").astype(np.int32), np.ones(first.size, np.float32)
    # Most sites lie amid four cells of one face and one class, and need no weights.
    is_open = (np.minimum(row, column) < 0) | (np.maximum(row, column) >= n - 1)
    for step in (1, n, n + 1):
        is_open |= flat.take(first + step, mode="clip") != winner
    unsure = np.flatnonzero(is_open)
    cells, weights = linear_stencil(n, Sites(face[unsure], y[unsure], x[unsure]))
    winner[unsure] = (found := flat[cells])[:, 0]
    is_mixed = (found != found[:, :1]).any(axis=1)
    mixed, found, weights = unsure[is_mixed], found[is_mixed], weights[is_mixed]
    totals = ((found[:, None] == found[..., None]) * weights[:, None]).sum(axis=2)
    totals[found == OUTSIDE] = 0
    winner[mixed] = found[np.arange(mixed.size), totals.argmax(axis=1)]
    lead[mixed] = totals.max(axis=1) - (totals * (found != winner[mixed, None])).max(axis=1)
    return winner.reshape(sites.face.shape), lead.reshape(sites.face.shape)


def voted_regions(
    frame: Frame,
    classes: CellValues,
    shore: CellValues | None = None,
    figures: dict[str, Array] | None = None,
) -> Regions:
    """A field of classes, which end where the field `shore` falls to zero."""

    def voted(block: Block) -> Raster:
        return np.stack(vote(classes, locate(block.points)), axis=-1, dtype=np.float32)

    votes = frame.image(voted)
    level = np.ones(frame.shape, np.float32) if shore is None else frame.sample(shore)
    return Regions(votes[..., 0], level, votes[..., 1], figures or {})
