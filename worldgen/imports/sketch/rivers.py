"""Find the thin lines of water in a drawing, and trace them."""

import numpy as np
from scipy import ndimage
from scipy.sparse.csgraph import dijkstra

from worldgen.compute.arrays import Array, Mask
from worldgen.imports.sketch.shapes import LINE, PEN, extents, near, regions, share_in, size_of
from worldgen.terrain.drawn.pixel_graph import pixel_graph

_SHORTEST, _SHORTEST_PIXELS = 0.02, 28  # the first is a share of the picture's size
# Lengths in widths: of a river, of one in the sea's own colour, and of one that could be a strait.
_SLENDER, _UNLIKE_A_GULF, _UNLIKE_A_STRAIT = 6, 16, 40
_SHORTEST_BRANCH = 0.012
_STRIDE = 3  # pixels between the points that are kept


def rivers_among(lines: Mask, narrows: Mask, sea: Mask) -> Mask:
    """Those blue `lines`, and `narrows` of the sea or a lake, that are long and lie on land."""
    thin = (lines | narrows) & ~sea
    pieces, _ = regions(near(thin, LINE), diagonal=True)
    lengths = np.hypot(*extents(pieces))
    pieces = pieces * thin
    sizes = np.bincount(pieces[thin], minlength=lengths.size)
    on_shore = thin & near(sea, 2 * LINE)
    mouths, _ = regions(near(on_shore, LINE), diagonal=True)
    pairs = np.unique(np.stack([pieces[on_shore], mouths[on_shore]]), axis=1)
    joins_seas = np.bincount(pairs[0], minlength=sizes.size) > 1
    least = np.where(joins_seas, _UNLIKE_A_STRAIT, _UNLIKE_A_GULF)
    is_line = share_in(pieces, sizes, lines) > 0.5
    least[is_line] = _SLENDER
    # Channels among islands are thin too, but never far from the sea.
    offshore = np.where(
        is_line, *(share_in(pieces, sizes, m) for m in (on_shore, near(sea, 2 * PEN)))
    )
    is_river = (lengths > max(_SHORTEST * size_of(thin), _SHORTEST_PIXELS)) & (offshore < 0.5)
    # What runs along the picture's edge is the rest of a frame.
    rim = near(np.pad(np.zeros_like(thin[2:, 2:]), 1, constant_values=True), LINE)
    is_river &= share_in(pieces, sizes, rim) < 0.5
    for piece, box in enumerate(ndimage.find_objects(pieces), 1):
        if box and is_river[piece]:
            mask = np.pad(pieces[box] == piece, 1)
            banks = sum(np.count_nonzero(np.diff(mask, axis=axis)) for axis in (0, 1))
            length = 0.4 * banks  # two banks, each a quarter longer for its stairs
            is_river[piece] = (
                length * length / sizes[piece] > least[piece] and lengths[piece] > length / 8
            )
    return is_river[pieces] & thin


def traced(rivers: Mask) -> Array:
    """Each river as a tree of points along its middle, `(3, points)`.

    The rows are a point's place down and across the picture, from 0 to 1, and the index of the
    point that it is joined to. That is -1 for one end of each river, which need not be its mouth.
    """
    pieces, _ = regions(near(rivers, LINE), diagonal=True)
    points: list[tuple[float, ...]] = []
    for piece, box in enumerate(ndimage.find_objects(pieces), 1):
        mask, corner = pieces[box] == piece, np.array([box[0].start, box[1].start])
        places, numbers = np.argwhere(mask) + corner + 0.5, dict[int, int]()
        for branch in _branches(mask, _SHORTEST_BRANCH * size_of(rivers)):
            line = ndimage.gaussian_filter1d(places[branch], _STRIDE / 2, axis=0, mode="nearest")
            previous = numbers.get(branch[0], -1)
            for step, pixel in enumerate(branch):
                if pixel not in numbers and (step % _STRIDE == 0 or pixel == branch[-1]):
                    points.append((*line[step] / rivers.shape, previous))
                    previous = len(points) - 1
                numbers.setdefault(pixel, previous)
    return np.array(points).reshape(-1, 3).T


def _branches(mask: Mask, shortest: float) -> list[list[int]]:
    """Paths through a shape's middle: its longest, and then each from there to a far end."""
    depth = ndimage.distance_transform_edt(np.pad(mask, 1))[1:-1, 1:-1]
    graph = pixel_graph(mask, 1 + 4 / np.maximum(depth, 1) ** 2)
    reached, branches = [int(dijkstra(graph, False, 0).argmax())], list[list[int]]()
    while True:
        cost, before, _ = dijkstra(graph, False, reached, return_predecessors=True, min_only=True)
        path = [int(cost.argmax())]
        while before[path[-1]] >= 0:
            path.append(int(before[path[-1]]))
        if branches and len(path) < max(shortest, 3 * depth.max()):
            return branches
        branches.append(path[::-1])
        reached += path
