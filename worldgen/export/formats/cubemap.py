"""A cube map as OpenGL defines it: six faces in a folder, or a cross in one picture."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.dataset import Dataset
from worldgen.export.framing import default_width
from worldgen.export.greys import greys_for
from worldgen.export.models.model import Y_UP, Y_UP_AXES
from worldgen.export.output import Description, check_room, described, save_json, save_png, writing
from worldgen.export.request import Request
from worldgen.export.surface import colour_source, painter
from worldgen.imports.formats.description import description_file
from worldgen.raster.frames import CubeFace, Frame

# Each face's outward, s and t directions, and its row and column in the cross.
_FACES = {
    "px": ([[1, 0, 0], [0, 0, -1], [0, -1, 0]], (1, 2)),
    "nx": ([[-1, 0, 0], [0, 0, 1], [0, -1, 0]], (1, 0)),
    "py": ([[0, 1, 0], [1, 0, 0], [0, 0, 1]], (0, 1)),
    "ny": ([[0, -1, 0], [1, 0, 0], [0, 0, -1]], (2, 1)),
    "pz": ([[0, 0, 1], [1, 0, 0], [0, -1, 0]], (1, 1)),
    "nz": ([[0, 0, -1], [-1, 0, 0], [0, -1, 0]], (1, 3)),
}


def export(world: Dataset, request: Request) -> list[Path]:
    side = request.width or default_width(world) // 4
    is_cross = request.path.suffix.lower() == ".png"
    check_room(side * side * (100 if is_cross else 24))
    frames = [CubeFace(side, side, np.array(axes) @ Y_UP) for axes, _ in _FACES.values()]
    draw, content = _content(world, request, frames[0].pixel)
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
            save_png(partial[request.path], _cross([draw(frame) for frame in frames]))
            save_json(partial[paths[-1]], description | {"faces": places})
        return paths
    paths = [*(request.path / f"{name}.png" for name in _FACES), request.path / "cubemap.json"]
    with writing(paths) as partial:
        for path, frame in zip(paths[:-1], frames, strict=True):
            save_png(partial[path], draw(frame))
        save_json(partial[paths[-1]], description | {"faces": [path.name for path in paths[:-1]]})
    return paths


def _content(
    world: Dataset, request: Request, pixel: float
) -> tuple[Callable[[Frame], Array], Description]:
    if request.layer != "height":
        return painter(world, request, pixel), colour_source(request)
    greys = greys_for(world["elevation"])
    description = {"layer": "height", **greys.described()}
    return lambda frame: greys.of(frame.sample(world["elevation"])), description


def _cross(faces: list[Array]) -> Array:
    side, _, *channels = faces[0].shape
    cross = np.zeros((3, side, 4, side, *channels), faces[0].dtype)
    for face, (_, (row, column)) in zip(faces, _FACES.values(), strict=True):
        cross[row, :, column] = face
    return cross.reshape(3 * side, 4 * side, *channels)
