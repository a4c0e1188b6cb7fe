"""Wavefront OBJ, with its material library and its colour map beside it."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.dataset import Dataset
from worldgen.export.formats import Obj
from worldgen.export.models import model_for
from worldgen.export.models.model import Part
from worldgen.export.output import described, save_json, save_png, writing
from worldgen.imports.formats.description import description_file

_LINES_AT_ONCE = 1 << 14


def export(world: Dataset, request: Obj) -> list[Path]:
    path, stem = request.path, _plain(request.path.stem)
    library, image = path.with_name(f"{stem}.mtl"), path.with_name(f"{stem}_colour.png")
    paths = [path, library, image, description_file(path)]
    with writing(paths) as partial:
        parts, description = model_for(world, request)
        with partial[path].open("w", encoding="ascii", newline="\n") as file:
            file.write(f"mtllib {library.name}\n")
            file.writelines(_geometry(parts))
        materials = (_material(part, image.name) for part in parts)
        partial[library].write_text("\n".join(materials), "ascii")
        save_png(partial[image], np.asarray(parts[0].material.colour))
        save_json(partial[paths[-1]], described(world, request) | description)
    return paths


def _plain(stem: str) -> str:
    """OBJ can't quote a file's name. A checksum keeps apart names that would come out alike."""
    plain = re.sub(r"[^\w.-]|^-", "_", stem, flags=re.ASCII)
    return stem if plain == stem else f"{plain}_{zlib.crc32(ascii(stem).encode()):08x}"


def _geometry(parts: list[Part]) -> Iterator[str]:
    first = 1
    for name, mesh, normals, *_ in parts:
        count = mesh.points.shape[1]
        u, v = np.zeros((2, count)) if mesh.uv is None else mesh.uv
        yield f"o {name}\nusemtl {name}\n"
        yield from _lines("v %.7f %.7f %.7f\n", mesh.points.T)
        yield from _lines("vt %.6f %.6f\n", np.stack([u, 1 - v], axis=1))
        yield from _lines("vn %.4f %.4f %.4f\n", normals.T)
        yield from _lines("f" + " %d/%d/%d" * 3 + "\n", (mesh.triangles + first).repeat(3, axis=1))
        first += count


def _lines(pattern: str, rows: Array) -> Iterator[str]:
    for start in range(0, len(rows), _LINES_AT_ONCE):
        block = rows[start : start + _LINES_AT_ONCE]
        yield (pattern * len(block)) % tuple(block.ravel().tolist())


def _material(part: Part, image: str) -> str:
    colour = part.material.colour
    if isinstance(colour, tuple):
        diffuse = "Kd " + " ".join(f"{channel / 255:.4f}" for channel in colour)
    else:
        diffuse = f"Kd 1 1 1\nmap_Kd {image}"
    return f"newmtl {part.name}\nillum 1\nKs 0 0 0\n{diffuse}\n"
