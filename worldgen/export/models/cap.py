"""A round piece of the planet on a plinth. Its rim has a radius of 1 at sea level."""

from math import ceil
from operator import methodcaller
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.dataset import Dataset
from worldgen.export.formats import Model3D, Solid3D
from worldgen.export.framing import export_surface, region_for
from worldgen.export.maps import colour_source
from worldgen.export.models.model import Material, Model, Part, Solid
from worldgen.export.models.relief import draped, radii, segments_for
from worldgen.export.output import Description
from worldgen.mesh import Mesh
from worldgen.mesh.cap import disc, plinth, rim_of
from worldgen.mesh.indexed import joined, welded
from worldgen.raster.frame import Frame
from worldgen.sphere.geometry import normalised, tangent_part

_EAST_UP_SOUTH = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])
_PLINTH_COLOUR = (64, 60, 58)
_USUAL_RADIANS, _USUAL_WIDTH = 0.5, 1024


class _Cap(NamedTuple):
    """With x to the east, y to the north and z up, and the base at z = 0."""

    region: Frame
    top: Mesh
    base: Mesh
    planet_centre: Array
    description: Description


def model(world: Dataset, request: Model3D) -> Model:
    region, top, base, centre, description = _cap(world, request)
    assert top.uv is not None
    (x, y), up = top.uv.astype(float) * region.width, normalised(top.points - centre[:, None])
    step = region.points(y, x + 0.01) - region.points(y, x)
    rightward = normalised(tangent_part(_east_north_up(region) @ step, up))
    surface = draped(world, request, region, description["exaggeration"], top, up, rightward)
    base = base.faceted()
    parts = surface, Part("plinth", base, base.vertex_normals(), Material(_PLINTH_COLOUR))
    description |= {
        "axes": "right-handed; +X is east, +Y is up and +Z is south, at the centre",
        "planet_centre": (_EAST_UP_SOUTH @ centre).tolist(),
        **colour_source(request),
    }
    return Model([part.turned(_EAST_UP_SOUTH) for part in parts], description)


def solid(world: Dataset, request: Solid3D) -> Solid:
    cap = _cap(world, request)
    return Solid(welded(joined([cap.top, cap.base])), cap.description)


def _cap(world: Dataset, request: Solid3D) -> _Cap:
    size_km = request.size_km or round(_USUAL_RADIANS * world.radius_km)
    region = region_for(world, request, size_km, request.width or _USUAL_WIDTH)
    segments = segments_for(request, region.width)
    flat = disc(ceil(segments / 2))
    assert flat.uv is not None
    places = region.points(*flat.uv[::-1].astype(float) * region.width)
    exaggeration = request.exaggeration_for(size_km)
    surface = export_surface(world, request, size_km / segments / world.radius_km, smooth=True)
    heights = surface.read(
        places, methodcaller("heights", ice=request.ice, water=not request.sea_floor)
    )
    raised = radii(world, heights, exaggeration)
    rim_radius = np.sin(size_km / world.radius_km / 2)
    top = flat._replace(points=_east_north_up(region) @ places * raised / rim_radius)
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


def _east_north_up(region: Frame) -> Array:
    """At its centre, as rows."""
    return np.roll(region.rotation.T, -1, axis=0)
