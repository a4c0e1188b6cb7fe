"""Halos with which two faces interpolate a field alike on the edge that they share.

With a plain halo each face has its own values there. On a rough field they differ, and an enlarged
view shows the step as a line in its hillshade. A symmetric filter gives a place on an edge from the
sums of each ghost cell and its mirror image, so the ghosts are moved until both faces' sums agree.
"""

from functools import cached_property, lru_cache

import numpy as np

from worldgen.compute.arrays import Array, CellValues, Indices
from worldgen.sphere.grid import FACE_AXES, Sites, flat_input
from worldgen.sphere.halo import with_halo
from worldgen.sphere.interpolate import HALO, Interpolator


class Seamless(Interpolator):
    """An `Interpolator` with no step at the faces' edges."""

    @cached_property
    def dilated(self) -> Array:
        return flat_input(seamless_halo(self.values))


def at_seam(n: int, sites: Sites) -> Array:
    """Whether each site lies past its face's outermost centres, where `linear` reads the halo."""
    return np.maximum(abs(sites.y - 0.5), abs(sites.x - 0.5)) > 0.5 - 0.5 / n


def seamless_halo(values: CellValues) -> Array:
    """As `with_halo`, for `(6, n, n)` values and a width of `HALO`."""
    padded = with_halo(values, HALO)
    flat, kinds = padded.reshape(-1), _mirrors(values.shape[-1])
    sums = [flat.take(cells).sum(axis=0, dtype=float) for cells, _ in kinds]
    for (cells, groups), own in zip(kinds, sums, strict=True):
        agreed = np.bincount(groups, own) / np.bincount(groups)
        flat[cells[0]] = agreed[groups] - flat.take(cells[1:]).sum(axis=0, dtype=float)
    return padded


@lru_cache(maxsize=8)
def _mirrors(n: int) -> list[tuple[Indices, Indices]]:
    """For the ghosts beside an edge, and then for those beyond a corner, two arrays.

    The first has a column for each: its flat place, and those of its images in the edges. The
    second numbers the groups of ghosts that lie as far from the same place on an edge.
    """
    side = n + 2 * HALO
    steps = 2 * (np.arange(side) - HALO) + 1 - n  # half cells from a face's middle
    on_face = steps.clip(-n, n)
    beyond, image = abs(steps - on_face), np.arange(side) + on_face - steps
    kinds = []
    for edges in (1, 2):
        y, x = np.nonzero(np.sign(beyond)[:, None] + np.sign(beyond) == edges)
        images = [(y, x), (image[y], image[x])] + [(y, image[x]), (image[y], x)] * (edges - 1)
        cells = [(np.arange(6)[:, None] * side + row) * side + column for row, column in images]
        places = FACE_AXES.astype(int).mT @ np.stack([np.full_like(y, n), on_face[x], on_face[y]])
        keys = (2 * n + 1) ** np.arange(3) @ places * (4 * HALO) + beyond[y] + beyond[x]
        groups = np.unique(keys.ravel(), return_inverse=True)[1]
        kinds.append((np.reshape(cells, (len(images), -1)), groups))
    return kinds
