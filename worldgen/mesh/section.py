"""Flat shapes between two curves, as seen side-on."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.mesh.indexed import Mesh, quad_patch, welded


def band(x: Array, top: Array, bottom: Array) -> Mesh:
    """The shape between two curves in the plane z = 0, facing +z; nothing where they meet."""
    points, triangles, _ = quad_patch(_curves(x, [top, bottom], [0, 0]))
    thick = top > bottom
    # Each quad's first triangle has its left side, and the second its right.
    has_area = np.stack([thick[:-1], thick[1:]], axis=1).ravel()
    used, triangles = np.unique(triangles[has_area], return_inverse=True)
    return Mesh(points[:, used], triangles.reshape(-1, 3))


def slab(x: Array, top: Array, bottom: Array, thickness: float) -> Mesh:
    """The same shape as a closed solid, from z = 0 up. The curves must not meet."""
    heights, depths = [top, bottom, bottom, top, top], [thickness, thickness, 0, 0, thickness]
    tube = _curves(x, heights, depths)
    left, right = (tube[:, :4, end].mean(axis=1)[:, None, None].repeat(5, 1) for end in (0, -1))
    return welded(quad_patch(np.concatenate([left, tube, right], axis=2)))


def with_crossings(x: Array, y: Array) -> tuple[Array, Array]:
    """A curve with a point added wherever it crosses y = 0."""
    before = np.flatnonzero(y[:-1] * y[1:] < 0)
    # Kept off its neighbours, so that no triangle is too thin for 32-bit coordinates.
    share = np.clip(y[before] / (y[before] - y[before + 1]), 0.01, 0.99)
    crossings = x[before] + share * (x[before + 1] - x[before])
    return np.insert(x, before + 1, crossings), np.insert(y, before + 1, 0)


def _curves(x: Array, heights: list[Array], depths: list[float]) -> Array:
    return np.stack(np.broadcast_arrays(x, np.stack(heights), np.array(depths)[:, None]))
