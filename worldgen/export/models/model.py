"""What the mesh formats are given to write."""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.export.output import Description
from worldgen.mesh import Mesh

# From our axes to those of graphics, where +Y is up and the viewer stands at +Z.
Y_UP = np.array([[0, 1, 0], [0, 0, 1], [1, 0, 0]])
Y_UP_AXES = "right-handed; +Y is north, +Z is 0 N 0 E, +X is 0 N 90 E"


class Material(NamedTuple):
    colour: Array | tuple[int, int, int]  # an image, or one colour; both in sRGB
    normals: Array | None = None
    roughness: Array | None = None
    repeats: tuple[bool, bool] = (False, False)  # along u, and along v
    two_sided: bool = False


class Part(NamedTuple):
    name: str
    mesh: Mesh
    normals: Array
    material: Material
    tangents: Array | None = None  # the way that u grows, for a normal map

    def turned(self, rotation: Array) -> "Part":
        return self._replace(
            mesh=self.mesh._replace(points=rotation @ self.mesh.points),
            normals=rotation @ self.normals,
            tangents=None if self.tangents is None else rotation @ self.tangents,
        )


class Model(NamedTuple):
    parts: list[Part]
    description: Description


class Solid(NamedTuple):
    mesh: Mesh
    description: Description
