"""A closed solid for a 3D printer, as binary STL."""

from pathlib import Path

import numpy as np

from worldgen.dataset import Dataset
from worldgen.export.formats import Stl
from worldgen.export.models import solid_for
from worldgen.export.output import described, save_json, writing
from worldgen.imports.formats.description import description_file

_MM_PER_UNIT = 50  # STL has no unit, and slicers read it as millimetres
_HEADER = b"worldgen, in millimetres".ljust(80)
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attributes", "<u2")])


def export(world: Dataset, request: Stl) -> list[Path]:
    paths = [request.path, description_file(request.path)]
    with writing(paths) as partial:
        mesh, description = solid_for(world, request)
        facets = np.zeros(len(mesh.triangles), _FACET)
        facets["normal"] = mesh.face_normals().T
        facets["corners"] = (mesh.points.T * _MM_PER_UNIT).astype(np.float32)[mesh.triangles]
        with partial[request.path].open("wb") as file:
            file.writelines([_HEADER, len(facets).to_bytes(4, "little"), facets.data])
        description["km_per_unit"] /= _MM_PER_UNIT
        if "planet_centre" in description:
            description["planet_centre"] = [_MM_PER_UNIT * x for x in description["planet_centre"]]
        save_json(partial[paths[1]], described(world, request) | description | {"unit": "mm"})
    return paths
