"""What globes and caps share: a piece of a sphere, raised by its heights and draped in maps."""

from worldgen.compute.arrays import Array
from worldgen.core.errors import WorldgenError
from worldgen.dataset import Dataset
from worldgen.export import maps
from worldgen.export.formats import MAX_SEGMENTS, MIN_SEGMENTS, Model3D, Solid3D
from worldgen.export.framing import export_surface
from worldgen.export.models.model import Material, Part
from worldgen.export.output import check_room
from worldgen.mesh import Mesh
from worldgen.raster.frame import Frame

_PIXELS_PER_SEGMENT = 4
_BYTES_PER_SEGMENT_SQUARED, _BYTES_PER_PIXEL = 600, 24


def segments_for(request: Solid3D, width: int) -> int:
    usual = min(max(width // _PIXELS_PER_SEGMENT, MIN_SEGMENTS), MAX_SEGMENTS)
    segments = request.segments or usual
    check_room(segments**2 * _BYTES_PER_SEGMENT_SQUARED, "--segments")
    return segments


def radii(world: Dataset, heights: Array, exaggeration: float) -> Array:
    """Distances from the planet's centre, where sea level is 1."""
    raised = 1 + heights.astype(float) * exaggeration / (1000 * world.radius_km)
    if raised.min() < 0.1:
        raise WorldgenError("The sea floor would reach the planet's centre. Lower --exaggeration.")
    return raised


def draped(
    world: Dataset,
    request: Model3D,
    frame: Frame,
    exaggeration: float,
    mesh: Mesh,
    up: Array,
    rightward: Array,
) -> Part:
    """The surface with its maps. `up` and `rightward` are the bare sphere's, at each vertex."""
    check_room(frame.width * frame.height * _BYTES_PER_PIXEL)
    surface, repeats = (
        export_surface(world, request, frame.pixel, smooth=True),
        (frame.wraps, False),
    )
    drawers = [maps.colour(surface, request)]
    if request.format == "obj":
        # Its readers do not agree on normal maps, so the vertices carry the slopes.
        colour = maps.draw_maps(surface, frame, drawers)["colour"]
        return Part("surface", mesh, mesh.vertex_normals(), Material(colour, repeats=repeats))
    drawers.append(
        maps.normals(surface, exaggeration, ice=request.ice, water=not request.sea_floor)
    )
    if not request.texture:  # the seas of someone's own picture need not be where ours are
        drawers.append(maps.roughness(request.month))
    images = maps.draw_maps(surface, frame, drawers)
    # The normal map holds all the slopes, so tilted vertex normals would count them twice.
    material = Material(images["colour"], images["normal"], images.get("roughness"), repeats)
    return Part("surface", mesh, up, material, rightward)
