"""An indexed mesh, the patches that meshes are built from, and welding them together."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.sphere.geometry import cross, normalised

_KEY_BITS = 21  # for each axis of a 64-bit key


class Mesh(NamedTuple):
    points: Array  # (3, vertices)
    triangles: Array  # (triangles, 3), counter-clockwise from outside
    uv: Array | None = None  # (2, vertices), from the texture's top left

    def face_normals(self) -> Array:
        return normalised(self._face_vectors())

    def vertex_normals(self) -> Array:
        """Means of the faces around, by area. Vertices that were split for UVs share theirs."""
        split = self.uv is not None
        place = weld_points(self.points)[1] if split else np.arange(self.points.shape[1])
        corners = place[self.triangles].ravel()
        sums = [np.bincount(corners, part.repeat(3)) for part in self._face_vectors()]
        return normalised(np.stack(sums))[:, place]

    def faceted(self) -> "Mesh":
        """With no vertex shared, so that each face is shaded flat."""
        corners = self.triangles.ravel()
        return Mesh(self.points[:, corners], np.arange(corners.size).reshape(-1, 3))

    def _face_vectors(self) -> Array:
        a, b, c = (self.points[:, corner] for corner in self.triangles.T)
        return cross(b - a, c - a)


def joined(meshes: Sequence[Mesh]) -> Mesh:
    """One mesh, without UVs, whose pieces do not yet share their vertices."""
    starts = np.cumsum([0, *(mesh.points.shape[1] for mesh in meshes[:-1])])
    triangles = [mesh.triangles + start for mesh, start in zip(meshes, starts, strict=True)]
    return Mesh(np.hstack([mesh.points for mesh in meshes]), np.vstack(triangles))


def quad_patch(points: Array, other_diagonal: Array | bool = False) -> Mesh:
    """Triangles over `(3, rows, columns)` points, facing one who sees them as an image."""
    index = np.arange(points[0].size).reshape(points.shape[1:])
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    pairs = np.where(other_diagonal, np.stack([a, b, d, b, c, d]), np.stack([a, b, c, a, c, d]))
    return Mesh(points.reshape(3, -1), np.moveaxis(pairs, 0, -1).reshape(-1, 3))


def triangle_patch(divisions: int) -> Mesh:
    """A triangle cut into `divisions` squared. Its points are the weights of its three corners."""
    row, along = np.tril_indices(divisions + 1)
    here, below = np.arange(row.size), np.arange(row.size) + row + 1
    upright = np.stack([here, below, below + 1], axis=1)[row < divisions]
    inverted = np.stack([here, below + 1, here + 1], axis=1)[(row < divisions) & (along < row)]
    weights = np.stack([divisions - row, row - along, along]) / divisions
    return Mesh(weights, np.vstack([upright, inverted]))


def welded(mesh: Mesh) -> Mesh:
    """Merge vertices that coincide, and drop the triangles that collapse."""
    kept, new_index = weld_points(mesh.points)
    triangles = new_index[mesh.triangles]
    whole = (triangles != np.roll(triangles, 1, axis=1)).all(axis=1)
    return Mesh(mesh.points[:, kept], triangles[whole])


def weld_points(points: Array) -> tuple[Array, Array]:
    """The points to keep, and each point's place among them, by a spatial hash.

    Points within a ten-millionth of the whole's size are one. A box's wall may part such a pair,
    but of four hashes shifted along the diagonal, each axis can spoil only one.
    """
    low = points.min(axis=1, keepdims=True)
    box = (float(np.ptp(points, axis=1).max()) or 1) / (2**_KEY_BITS - 2)
    kept = new_index = np.arange(points.shape[1])
    for shift in (0, 0.25, 0.5, 0.75):
        x, y, z = ((points[:, kept] - low) / box + shift).astype(np.int64)
        keys = (x << _KEY_BITS | y) << _KEY_BITS | z
        _, first, merged = np.unique(keys, return_index=True, return_inverse=True)
        # Keeping the order keeps neighbours close together in the vertex buffer.
        order = np.argsort(first)
        kept, new_index = kept[first[order]], np.argsort(order)[merged][new_index]
    return kept, new_index
