"""A round piece of a surface, and the plinth that closes it."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.mesh.indexed import Mesh, joined, quad_patch, triangle_patch, welded

_SIDES = 5
_BEVEL, _WALL = 0.03, 0.05  # as shares of the rim's radius


def disc(rings: int) -> Mesh:
    """A pentagon, subdivided, with each ring of vertices pushed out on to its circle.

    It is the unit disc in the plane z = 0, with UVs over its bounding square.
    """
    patch = triangle_patch(rings)
    radius = 1 - patch.points[0]
    along = patch.points[2] / np.maximum(radius, 1e-12)
    sectors = []
    for side in range(_SIDES):
        angle = (side + along) * 2 * np.pi / _SIDES + np.pi / 2
        points = np.stack([radius * np.cos(angle), radius * np.sin(angle), 0 * radius])
        sectors.append(Mesh(points, patch.triangles))
    mesh = welded(joined(sectors))
    return mesh._replace(uv=np.stack([1 + mesh.points[0], 1 - mesh.points[1]]) / 2)


def rim_of(flat: Mesh) -> Array:
    """The outermost vertices of a `disc`, anticlockwise."""
    x, y, _ = flat.points
    rim = np.flatnonzero(np.hypot(x, y) > 1 - 1e-9)
    return rim[np.argsort(np.arctan2(y[rim], x[rim]))]


def plinth(surface: Array, rim: Array) -> Mesh:
    """A bevel, a wall and a flat base under the points of a surface that faces +z."""
    edge = surface[:, np.append(rim, rim[0])]
    reach = np.hypot(*edge[:2])
    radius, flat = reach.max(), np.ones_like(reach)
    outline = edge[:2] / reach * radius * (1 + _BEVEL)
    shoulder_z = edge[2].min() - _BEVEL * radius
    base_z = min(shoulder_z, surface[2].min()) - _WALL * radius
    shoulder, foot = (np.vstack([outline, z * flat]) for z in (shoulder_z, base_z))
    centre = np.outer([0, 0, base_z], flat)
    return welded(quad_patch(np.stack([edge, shoulder, foot, centre], axis=1)))
