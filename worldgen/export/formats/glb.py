"""Binary glTF 2.0, with its textures inside."""

import json
import struct
from collections import defaultdict
from io import BytesIO
from pathlib import Path
from typing import IO, Any

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.export.models import model_for
from worldgen.export.models.model import Material, Part
from worldgen.export.output import Description, described, save_png, writing
from worldgen.export.request import Request
from worldgen.render.colour import LIGHT_OF_BYTE
from worldgen.world import World

_COMPONENT_TYPES = {"uint16": 5123, "uint32": 5125, "float32": 5126}
_VERTICES, _INDICES = 34962, 34963
_LINEAR, _TRILINEAR, _CLAMP, _REPEAT = 9729, 9987, 33071, 10497


def export(world: World, request: Request) -> list[Path]:
    with writing(request, [request.path]) as partial:
        parts, description = model_for(world, request)
        asset = _Asset(parts, described(world, request) | description)
        with partial[request.path].open("wb") as file:
            asset.write(file)
    return [request.path]


class _Asset:
    """glTF's lists of objects, which name each other by index, and the bytes behind them."""

    def __init__(self, parts: list[Part], description: Description) -> None:
        self._lists: dict[str, list[Any]] = defaultdict(list)
        self._bytes, self._description = bytearray(), description
        self._add("scenes", nodes=[self._node(part) for part in parts])

    def write(self, file: IO[bytes]) -> None:
        about = {"version": "2.0", "generator": self._description["generator"]}
        document = {
            "asset": about | {"extras": self._description},
            "scene": 0,
            "buffers": [{"byteLength": len(self._bytes)}],
            **self._lists,
        }
        text = json.dumps(document, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        file.write(struct.pack("<4sII", b"glTF", 2, 12 + 8 + len(text) + 8 + len(self._bytes)))
        for kind, chunk in ((b"JSON", text), (b"BIN\0", self._bytes)):
            file.writelines([struct.pack("<I4s", len(chunk), kind), chunk])

    def _add(self, kind: str, **properties: Any) -> int:
        self._lists[kind].append(properties)
        return len(self._lists[kind]) - 1

    def _node(self, part: Part) -> int:
        mesh = part.mesh
        vectors = {"POSITION": mesh.points, "NORMAL": part.normals, "TEXCOORD_0": mesh.uv}
        if part.tangents is not None:
            vectors["TANGENT"] = np.vstack([part.tangents, np.ones_like(part.tangents[0])])
        attributes = {
            name: self._accessor(values.T.astype("<f4"), _VERTICES)
            for name, values in vectors.items()
            if values is not None
        }
        # The largest value of an index's type is reserved.
        indices = mesh.triangles.astype("<u2" if mesh.triangles.max() < 65535 else "<u4")
        primitive = {
            "attributes": attributes,
            "indices": self._accessor(indices.reshape(-1, 1), _INDICES),
            "material": self._material(part.name, part.material),
        }
        mesh_index = self._add("meshes", name=part.name, primitives=[primitive])
        return self._add("nodes", name=part.name, mesh=mesh_index)

    def _accessor(self, rows: Array, target: int) -> int:
        return self._add(
            "accessors",
            bufferView=self._view(rows.tobytes(), target=target),
            componentType=_COMPONENT_TYPES[rows.dtype.name],
            count=len(rows),
            type=f"VEC{rows.shape[1]}" if rows.shape[1] > 1 else "SCALAR",
            min=rows.min(axis=0).tolist(),
            max=rows.max(axis=0).tolist(),
        )

    def _view(self, data: bytes, **properties: int) -> int:
        start = len(self._bytes)
        self._bytes += data + bytes(-len(data) % 4)
        return self._add(
            "bufferViews", buffer=0, byteOffset=start, byteLength=len(data), **properties
        )

    def _material(self, name: str, material: Material) -> int:
        colour, normals, roughness, repeats, two_sided = material
        surface: dict[str, Any] = {"metallicFactor": 0}
        if isinstance(colour, tuple):
            surface["baseColorFactor"] = [*LIGHT_OF_BYTE[list(colour)].tolist(), 1]
        else:
            surface["baseColorTexture"] = self._texture(colour, repeats)
        if roughness is not None:
            # Roughness is read from green, which a grey image has too.
            surface["metallicRoughnessTexture"] = self._texture(roughness, repeats)
        bumps = {} if normals is None else {"normalTexture": self._texture(normals, repeats)}
        return self._add(
            "materials", name=name, pbrMetallicRoughness=surface, doubleSided=two_sided, **bumps
        )

    def _texture(self, pixels: Array, repeats: tuple[bool, bool]) -> dict[str, int]:
        save_png(png := BytesIO(), pixels)
        image = self._add("images", bufferView=self._view(png.getvalue()), mimeType="image/png")
        s, t = (_REPEAT if repeat else _CLAMP for repeat in repeats)
        # Near a pole a map's texels are so narrow that mipmaps would smear them into a star.
        is_whole_planet = repeats == (True, False)
        shrunk = _LINEAR if is_whole_planet else _TRILINEAR
        sampler = self._add("samplers", magFilter=_LINEAR, minFilter=shrunk, wrapS=s, wrapT=t)
        return {"index": self._add("textures", source=image, sampler=sampler)}
