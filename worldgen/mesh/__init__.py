"""Triangle meshes of spheres, caps and sections. Nothing here knows of planets or files."""

from worldgen.mesh.indexed import Mesh
from worldgen.mesh.tessellations import TESSELLATIONS
from worldgen.mesh.uv import with_map_uv

__all__ = ["TESSELLATIONS", "Mesh", "globe"]


def globe(tessellation: str, segments: int) -> Mesh:
    """A unit sphere of about `segments` edges round, ready for an equirectangular texture."""
    return with_map_uv(TESSELLATIONS[tessellation](segments))
