"""Masks on a picture that wraps round from east to west. Lengths are shares of its width."""

import numpy as np
from scipy import ndimage, sparse

from worldgen.compute.arrays import Array

_EDGES = ("nearest", "wrap")


def near(mask: Array, reach: float) -> Array:
    """The pixels within this reach of the mask along both axes or, of numbers, the greatest."""
    return ndimage.maximum_filter(mask, 2 * round(reach * mask.shape[1]) + 1, mode=_EDGES)


def broad(mask: Array, half_width: float) -> Array:
    """The mask without its parts that are thinner than twice this."""
    return ~without_dips(~mask, half_width) if mask.any() else mask


def without_dips(values: Array, half_width: float) -> Array:
    """Bytes, with every trough that is thinner than twice this filled to its brim."""
    return ~near(~near(values, half_width), half_width)


def regions(mask: Array) -> tuple[Array, Array]:
    """Labels for the mask's connected parts, with 0 off it, and each label's pixels on it."""
    labels, count = ndimage.label(mask)
    joined = mask[:, 0] & mask[:, -1]
    links = np.ones(joined.sum()), (labels[joined, 0], labels[joined, -1])
    _, merged = sparse.csgraph.connected_components(sparse.coo_array(links, (count + 1,) * 2))
    labels = merged[labels]
    return labels, np.bincount(labels[mask], minlength=1)


def filled_in(values: Array, gaps: Array) -> Array:
    """Each gap takes the nearest value outside the gaps."""
    if not gaps.any():
        return values
    nearest = ndimage.distance_transform_edt(gaps, return_distances=False, return_indices=True)
    return values[tuple(nearest)]
