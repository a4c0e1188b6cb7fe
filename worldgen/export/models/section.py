"""A cut along a great circle, laid out flat from x = -1 to 1, with sea level at y = 0."""

import numpy as np

from worldgen.dataset import Dataset
from worldgen.export.formats import Model3D, Solid3D
from worldgen.export.models.model import Material, Model, Part, Solid
from worldgen.export.output import Description
from worldgen.export.transect import (
    TEXTURE_REPEATS,
    WATER_COLOUR,
    Transect,
    rock_texture,
    transect,
)
from worldgen.mesh.section import band, slab, with_crossings

_USUAL_SEGMENTS = 1024
_SLAB_THICKNESS = 0.1


def model(world: Dataset, request: Model3D) -> Model:
    cut = _cut(world, request)
    # With a point on each shore, the sea's surface stays level up to the land.
    x, ground = with_crossings(cut.x, cut.ground)
    level = np.where(ground == 0, 0, np.interp(x, cut.x, cut.water))
    rock, water = band(x, ground, np.full_like(x, cut.base)), band(x, level, ground)
    rock = rock._replace(uv=rock.points[:2] * [[1], [-1]] * TEXTURE_REPEATS / 2)
    pieces = [
        ("ground", rock, Material(rock_texture(), repeats=(True, True), two_sided=True)),
        ("water", water, Material(WATER_COLOUR, two_sided=True)),
    ]
    parts = [
        Part(name, mesh, mesh.vertex_normals(), material)
        for name, mesh, material in pieces
        if mesh.triangles.size
    ]
    return Model(parts, _described(cut))


def solid(world: Dataset, request: Solid3D) -> Solid:
    cut = _cut(world, request)
    mesh = slab(cut.x, cut.ground, np.full_like(cut.x, cut.base), _SLAB_THICKNESS)
    return Solid(mesh, _described(cut))


def _cut(world: Dataset, request: Solid3D) -> Transect:
    segments = request.segments or request.width or _USUAL_SEGMENTS
    return transect(world, request, np.linspace(-1, 1, segments + 1), segments)


def _described(cut: Transect) -> Description:
    return {
        "shape": "section",
        "axes": "right-handed; +X is along the cut, +Y is up from sea level",
        "km_per_unit": cut.description["size_km"] / 2,
        **cut.description,
    }
