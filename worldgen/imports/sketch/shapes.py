"""Morphology on a picture's masks. Lengths are shares of the picture's size."""

import numpy as np
from scipy import ndimage, sparse

from worldgen.compute.arrays import Indices, Mask, Raster

# Half widths: of a thin line such as a river, and of the broadest pen.
LINE, PEN = 1 / 380, 1 / 150


def size_of(picture: Raster) -> float:
    """In pixels: the width of a picture of the same area that is twice as wide as high."""
    return float(np.sqrt(2 * picture.shape[0] * picture.shape[1]))


def near(mask: Mask, reach: float) -> Mask:
    """The pixels within this reach of the mask along both axes, and at least its neighbours."""
    pixels = max(round(reach * size_of(mask)), 1)
    return ndimage.maximum_filter(mask, 2 * pixels + 1, mode="nearest") if mask.any() else mask


def broad(mask: Mask, half_width: float) -> Mask:
    """The mask without its parts that are thinner than twice this: a morphological opening."""
    return near(~near(~mask, half_width), half_width) if mask.any() else mask


def regions(mask: Mask, *, diagonal: bool = False, wraps: bool = False) -> tuple[Indices, Indices]:
    """Labels for the mask's connected parts, with 0 off it, and how many pixels each part has.

    `wraps` joins the picture's left edge to its right.
    """
    labels, count = ndimage.label(mask, np.ones((3, 3)) if diagonal else None)
    if wraps:
        joined = mask[:, 0] & mask[:, -1]
        links = np.ones(joined.sum()), (labels[joined, 0], labels[joined, -1])
        _, merged = sparse.csgraph.connected_components(sparse.coo_array(links, (count + 1,) * 2))
        labels = merged[labels]
    return labels, np.bincount(labels[mask], minlength=1)


def share_in(labels: Indices, sizes: Indices, mask: Mask) -> Raster:
    """For each of `regions`, the share of its pixels that lie in the mask."""
    return np.bincount(labels[mask], minlength=sizes.size) * (sizes > 0) / np.maximum(sizes, 1)


def extents(labels: Indices) -> Raster:
    """The height and width in pixels of each of `regions`, `(2, regions)`."""
    boxes = [(slice(0, 0),) * 2, *ndimage.find_objects(labels)]
    return np.array([[side.stop - side.start for side in box] for box in boxes]).T


def edge_of(picture: Raster) -> Raster:
    """The pixels round the picture's edge."""
    return np.concatenate([picture[0], picture[-1], picture[:, 0], picture[:, -1]])


def contacts(labels: Indices, count: int) -> Raster:
    """How many pairs of neighbouring pixels join each two different labels, `(count, count)`."""
    pairs = np.zeros(count * count)
    for one, other in ((labels[1:], labels[:-1]), (labels[:, 1:], labels[:, :-1])):
        differ = one != other
        pairs += np.bincount(one[differ].astype(int) * count + other[differ], minlength=pairs.size)
    return pairs.reshape(count, count) + pairs.reshape(count, count).T


def filled_in(values: Raster, gaps: Mask) -> Raster:
    """Each gap takes the nearest value outside the gaps."""
    if not gaps.any() or gaps.all():
        return values
    nearest = ndimage.distance_transform_edt(gaps, return_distances=False, return_indices=True)
    return values[tuple(nearest)]
