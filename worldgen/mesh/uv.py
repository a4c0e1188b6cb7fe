"""Equirectangular texture coordinates, with no zipper at the seam and no pinch at the poles."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.mesh.indexed import Mesh
from worldgen.sphere.geometry import to_lat_lon

_NEAR = 1e-9


def with_map_uv(sphere: Mesh) -> Mesh:
    """Give a welded unit sphere UVs, splitting only the vertices that need more than one.

    Triangles that straddle the date line reach past u = 1, so the texture must repeat.
    """
    lat, lon = to_lat_lon(sphere.points)
    vertex_u, vertex_v = (lon + 180) / 360, (90 - lat) / 180
    vertex_u[(vertex_u > 1 - _NEAR) | (vertex_u < _NEAR)] = 0
    u, v = vertex_u[sphere.triangles], vertex_v[sphere.triangles]
    at_pole = (np.hypot(*sphere.points[:2]) < _NEAR)[sphere.triangles]

    _centre_poles(u, at_pole)
    # A triangle across the seam runs the long way round, which turns it over. An obtuse one can
    # keep its sign, and is given away by its width.
    crossing = (signed_uv_area(u, v) <= 0) | (np.ptp(u, axis=1) > 0.5)
    u[crossing[:, None] & (u < 0.5)] += 1
    _centre_poles(u, at_pole)

    vertex_u[sphere.triangles[at_pole]] = u[at_pole]
    moved = u != vertex_u[sphere.triangles]
    wanted = np.stack([sphere.triangles[moved], u[moved]])
    (originals, new_u), copy = np.unique(wanted, axis=1, return_inverse=True)
    triangles = sphere.triangles.copy()
    triangles[moved] = vertex_u.size + copy.ravel()
    source = np.concatenate([np.arange(vertex_u.size), originals.astype(int)])
    uv = np.stack([np.concatenate([vertex_u, new_u]), vertex_v[source]])
    # A vertex on the seam may have been left with no triangle on its own side.
    used, triangles = np.unique(triangles, return_inverse=True)
    return Mesh(sphere.points[:, source[used]], triangles.reshape(-1, 3), uv[:, used])


def signed_uv_area(u: Array, v: Array) -> Array:
    """Of `(triangles, 3)` corners; positive where the texture is seen unmirrored."""
    du, dv = u[:, 1:] - u[:, :1], v[:, 1:] - v[:, :1]
    return (du[:, 1] * dv[:, 0] - du[:, 0] * dv[:, 1]) / 2


def _centre_poles(u: Array, at_pole: Array) -> None:
    """A pole has every longitude, so each triangle gives it the one between its other corners."""
    touching = at_pole.any(axis=1)
    u[at_pole] = u[touching].sum(axis=1, where=~at_pole[touching]) / 2
