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
    cells, weights = linear_stencil(classes.shape[-1], sites)
    found = classes.reshape(-1)[cells]
    winner, lead = found[:, 0].astype(np.int32), np.ones(len(found), np.float32)
    mixed = np.flatnonzero((found != found[:, :1]).any(axis=1))
    found, weights = found[mixed], weights[mixed]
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
