"""The whole planet, with a radius of 1 at sea level."""

import numpy as np

from worldgen.dataset import Dataset
from worldgen.export.formats import Model3D, Solid3D
from worldgen.export.framing import default_width
from worldgen.export.greys import cell_heights
from worldgen.export.maps import colour_source
from worldgen.export.models.model import Y_UP, Y_UP_AXES, Model, Solid
from worldgen.export.models.relief import draped, radii, segments_for
from worldgen.mesh import TESSELLATIONS, Mesh, globe
from worldgen.raster.frames import planet
from worldgen.sphere.geometry import from_lat_lon
from worldgen.sphere.grid import locate
from worldgen.sphere.seams import Seamless
from worldgen.surface.waters import has_seas


def model(world: Dataset, request: Model3D) -> Model:
    width = _width(world, request)
    sphere = globe(request.tessellation, segments_for(request, width))
    mesh, description = _raised(world, request, sphere)
    assert sphere.uv is not None
    # Taken from u, because each copy of a pole has its own east.
    east = from_lat_lon(np.zeros(1), 360 * sphere.uv[0] - 90)
    frame, exaggeration = planet(width), description["exaggeration"]
    part = draped(world, request, frame, exaggeration, mesh, sphere.points, east)
    return Model([part.turned(Y_UP)], description | {"axes": Y_UP_AXES} | colour_source(request))


def solid(world: Dataset, request: Solid3D) -> Solid:
    segments = segments_for(request, _width(world, request))
    return _raised(world, request, TESSELLATIONS[request.tessellation](segments))


def _width(world: Dataset, request: Solid3D) -> int:
    return request.width or min(max(default_width(world), 1024), 4096)


def _raised(world: Dataset, request: Solid3D, sphere: Mesh) -> Solid:
    exaggeration = request.exaggeration_for(None)
    heights = Seamless(cell_heights(world, request)).linear(locate(sphere.points))
    if has_seas(world) and not request.sea_floor:
        heights = np.maximum(heights, 0)
    points = sphere.points * radii(world, heights, exaggeration)
    description = {
        "shape": "globe",
        "tessellation": request.tessellation,
        "axes": "right-handed; +Z is north, +X is 0 N 0 E, +Y is 0 N 90 E",
        "km_per_unit": world.radius_km,
        "exaggeration": exaggeration,
        "sea_floor": request.sea_floor,
    }
    return Solid(sphere._replace(points=points), description)
