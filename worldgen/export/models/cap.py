"""A round piece of the planet on a plinth. Its rim has a radius of 1 at sea level."""

from functools import partial
from math import ceil
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.dataset import Dataset
from worldgen.export.framing import region_for
from worldgen.export.models.model import Material, Model, Part, Solid
from worldgen.export.models.relief import draped, radii, segments_for
from worldgen.export.output import Description
from worldgen.export.request import Request
from worldgen.export.scale import exaggeration_for
from worldgen.export.surface import colour_source
from worldgen.mesh import Mesh
from worldgen.mesh.cap import disc, plinth, rim_of
from worldgen.mesh.indexed import joined, welded
from worldgen.raster.frames import Region
from worldgen.sphere.geometry import normalised, tangent_part
from worldgen.surface.closeup import Closeup, read_closely
from worldgen.surface.heights import between_cells

_EAST_UP_SOUTH = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])
_PLINTH_COLOUR = (64, 60, 58)
_USUAL_RADIANS, _USUAL_WIDTH = 0.5, 1024


class _Cap(NamedTuple):
    """With x to the east, y to the north and z up, and the base at z = 0."""

    region: Region
    top: Mesh
    base: Mesh
    planet_centre: Array
    description: Description


def model(world: Dataset, request: Request) -> Model:
    region, top, base, centre, description = _cap(world, request)
    assert top.uv is not None
    (u, v), up = top.uv, normalised(top.points - centre[:, None])
    rightward = normalised(
        tangent_part(region.axes @ (region.at(v, u + 1e-5) - region.at(v, u)), up)
    )
    surface = draped(world, request, region, description["exaggeration"], top, up, rightward)
    base = base.faceted()
    parts = surface, Part("plinth", base, base.vertex_normals(), Material(_PLINTH_COLOUR))
    description |= {
        "axes": "right-handed; +X is east, +Y is up and +Z is south, at the centre",
        "planet_centre": (_EAST_UP_SOUTH @ centre).tolist(),
        **colour_source(request),
    }
    return Model([part.turned(_EAST_UP_SOUTH) for part in parts], description)


def solid(world: Dataset, request: Request) -> Solid:
    cap = _cap(world, request)
    return Solid(welded(joined([cap.top, cap.base])), cap.description)


def _cap(world: Dataset, request: Request) -> _Cap:
    size_km = request.size_km or round(_USUAL_RADIANS * world.radius_km)
    region = region_for(world, request, size_km, request.width or _USUAL_WIDTH)
    segments = segments_for(request, region.columns)
    flat = disc(ceil(segments / 2))
    assert flat.uv is not None
    places, exaggeration = region.at(flat.uv[1], flat.uv[0]), exaggeration_for(request, size_km)
    if request.detail:
        read = partial(Closeup.heights, ice=request.ice, water=not request.sea_floor)
        heights = read_closely(world, read, places, 1000 * size_km / segments)
    else:
        heights = between_cells(request.elevation(world), smooth=True)(places)
    raised = radii(world, request, heights, exaggeration)
    rim_radius = np.sin(region.side / 2)
    top = flat._replace(points=region.axes @ places * raised / rim_radius)
    base = plinth(top.points, rim_of(flat))
    centre = np.array([0, 0, -base.points[2].min()])
    top, base = (mesh._replace(points=mesh.points + centre[:, None]) for mesh in (top, base))
    description = {
        "shape": "cap",
        "centre_deg": {"lat": request.lat, "lon": request.lon},
        "size_km": size_km,
        "axes": "right-handed; +X is east, +Y is north and +Z is up, at the centre",
        "km_per_unit": float(rim_radius * world.radius_km),
        "planet_centre": centre.tolist(),
        "exaggeration": exaggeration,
        "sea_floor": request.sea_floor,
    }
    return _Cap(region, top, base, centre, description)
