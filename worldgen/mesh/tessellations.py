"""Three closed unit spheres, each with a vertex on both poles.

`segments` is the number of edges round the equator, rounded to what the pattern allows.
"""

from collections.abc import Callable

import numpy as np

from worldgen.mesh.indexed import Mesh, joined, quad_patch, triangle_patch, welded
from worldgen.sphere.geometry import from_lat_lon, normalised
from worldgen.sphere.grid import face_points


def cube_sphere(segments: int) -> Mesh:
    side = 2 * max(round(segments / 8), 1)
    tangent = np.tan(np.linspace(-np.pi / 4, np.pi / 4, side + 1))
    # Towards a face's corners the quads are rhombs, which are best cut the short way.
    first_half = np.arange(side) < side / 2
    other_diagonal = first_half[:, None] != first_half
    faces = (face_points(np.array(face), tangent[:, None], tangent) for face in range(6))
    return welded(joined([quad_patch(points, other_diagonal) for points in faces]))


def lat_lon_sphere(segments: int) -> Mesh:
    lat, lon = np.linspace(90, -90, segments // 2 + 1), np.linspace(-180, 180, segments + 1)
    return welded(quad_patch(from_lat_lon(lat[:, None], lon)))


def icosphere(segments: int) -> Mesh:
    ring_lat = np.degrees(np.arctan(0.5))
    patch, faces = triangle_patch(max(round(segments / 5), 1)), []
    for lon in range(-180, 180, 72):
        # A strip of four faces runs from pole to pole.
        lats = [90, ring_lat, ring_lat, -ring_lat, -ring_lat, -90]
        strip = from_lat_lon(lats, lon + np.array([0, 0, 72, 36, 108, 0]))
        for corners in ([0, 1, 2], [1, 3, 2], [2, 3, 4], [3, 5, 4]):
            faces.append(Mesh(normalised(strip[:, corners] @ patch.points), patch.triangles))
    return welded(joined(faces))


TESSELLATIONS: dict[str, Callable[[int], Mesh]] = {
    "cube": cube_sphere,
    "latlon": lat_lon_sphere,
    "icosahedron": icosphere,
}
