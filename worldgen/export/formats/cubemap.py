"""A cube map as OpenGL defines it: six faces in a folder, or a cross in one picture."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.dataset import Dataset
from worldgen.export.formats import CubeMap
from worldgen.export.framing import default_width
from worldgen.export.greys import planet_greys
from worldgen.export.maps import colour, colour_source, draw_maps
from worldgen.export.models.model import Y_UP_AXES
from worldgen.export.output import Description, check_room, described, save_json, save_png, writing
from worldgen.imports.formats.description import description_file
from worldgen.raster.frame import Frame
from worldgen.raster.frames import cube_face
from worldgen.surface.grid import GridSurface

# The latitude and longitude of each face's centre, and its row and column in the cross.
_FACES = {
    "px": ((0, 90), (1, 2)),
    "nx": ((0, -90), (1, 0)),
    "py": ((90, 0), (0, 1)),
    "ny": ((-90, 0), (2, 1)),
    "pz": ((0, 0), (1, 1)),
    "nz": ((0, 180), (1, 3)),
}


def export(world: Dataset, request: CubeMap) -> list[Path]:
    side = request.width or default_width(world) // 4
    is_cross = request.path.suffix.lower() == ".png"
    check_room(side * side * (100 if is_cross else 24))
    faces = [cube_face(*centre, side) for centre, _ in _FACES.values()]
    draw, content = _content(world, request, faces[0].pixel)
    description = {
        **described(world, request),
        "convention": "OpenGL; the first row is at the top",
        "axes": Y_UP_AXES,
        "face_width": side,
        **content,
    }
    if is_cross:
        paths = [request.path, description_file(request.path)]
        places = {name: {"row": y, "column": x} for name, (_, (y, x)) in _FACES.items()}
        with writing(paths) as partial:
            save_png(partial[request.path], _cross([draw(frame) for frame in faces]))
            save_json(partial[paths[-1]], description | {"faces": places})
        return paths
    paths = [*(request.path / f"{name}.png" for name in _FACES), request.path / "cubemap.json"]
    with writing(paths) as partial:
        for path, frame in zip(paths[:-1], faces, strict=True):
            save_png(partial[path], draw(frame))
        save_json(partial[paths[-1]], description | {"faces": [path.name for path in paths[:-1]]})
    return paths


def _content(
    world: Dataset, request: CubeMap, pixel: float
) -> tuple[Callable[[Frame], Array], Description]:
    if request.layer != "height":
        surface = GridSurface(world, pixel)
        drawers = [colour(surface, request)]
        return lambda frame: draw_maps(surface, frame, drawers)["colour"], colour_source(request)
    greys = planet_greys(world["elevation"])
    description = {"layer": "height", **greys.described()}
    return lambda frame: greys.of(frame.sample(world["elevation"])), description


def _cross(faces: list[Array]) -> Array:
    side, _, *channels = faces[0].shape
    cross = np.zeros((3, side, 4, side, *channels), faces[0].dtype)
    for face, (_, (row, column)) in zip(faces, _FACES.values(), strict=True):
        cross[row, :, column] = face
    return cross.reshape(3 * side, 4 * side, *channels)
