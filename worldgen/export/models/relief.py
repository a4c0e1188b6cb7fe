"""What globes and caps share: a piece of a sphere, raised by its heights and draped in maps."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.errors import WorldgenError
from worldgen.dataset import Dataset
from worldgen.export.detail import detailed_maps
from worldgen.export.models.model import Material, Part
from worldgen.export.output import check_room
from worldgen.export.request import MAX_SEGMENTS, MIN_SEGMENTS, Request
from worldgen.export.surface import grid_maps
from worldgen.mesh import Mesh
from worldgen.raster.frames import MapFrame, Planet

_PIXELS_PER_SEGMENT = 4
_BYTES_PER_SEGMENT_SQUARED = 600


def segments_for(request: Request, width: int) -> int:
    usual = min(max(width // _PIXELS_PER_SEGMENT, MIN_SEGMENTS), MAX_SEGMENTS)
    segments = request.segments or usual
    check_room(segments**2 * _BYTES_PER_SEGMENT_SQUARED, "--segments")
    return segments


def radii(world: Dataset, request: Request, heights: Array, exaggeration: float) -> Array:
    """Distances from the planet's centre, where sea level is 1."""
    heights = heights if request.sea_floor else np.maximum(heights, 0)
    raised = 1 + heights.astype(float) * exaggeration / (1000 * world.radius_km)
    if raised.min() < 0.1:
        raise WorldgenError("The sea floor would reach the planet's centre. Lower --exaggeration.")
    return raised


def draped(
    world: Dataset,
    request: Request,
    frame: MapFrame,
    exaggeration: float,
    mesh: Mesh,
    up: Array,
    rightward: Array,
) -> Part:
    """The surface with its maps. `up` and `rightward` are the bare sphere's, at each vertex."""
    check_room(frame.rows * frame.columns * 48)
    surface_maps = detailed_maps if request.detail else grid_maps
    repeats = (isinstance(frame, Planet), False)
    if request.format == "obj":
        # Its readers do not agree on normal maps, so the vertices carry the slopes.
        (colour,) = surface_maps(world, frame, request, exaggeration, ["colour"])
        return Part("surface", mesh, mesh.vertex_normals(), Material(colour, repeats=repeats))
    # The seas of someone's own picture need not be where ours are.
    names = ["colour", "normal"] if request.texture else ["colour", "normal", "roughness"]
    colour, normals, *roughness = surface_maps(world, frame, request, exaggeration, names)
    # The normal map holds all the slopes, so tilted vertex normals would count them twice.
    material = Material(colour, normals, roughness[0] if roughness else None, repeats)
    return Part("surface", mesh, up, material, rightward)
