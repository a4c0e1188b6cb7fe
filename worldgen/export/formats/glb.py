"""Binary glTF 2.0, with its textures inside."""

import zlib
from pathlib import Path
from typing import Any

import numpy as np
import pygltflib as gltf

from worldgen.compute.arrays import Array
from worldgen.dataset import Dataset
from worldgen.export.formats import Glb
from worldgen.export.models import model_for
from worldgen.export.models.model import Material, Part
from worldgen.export.output import Description, described, writing
from worldgen.render.colour import LIGHT_OF_BYTE
from worldgen.render.output.png import png_bytes

_COMPONENTS = {"uint16": gltf.UNSIGNED_SHORT, "uint32": gltf.UNSIGNED_INT, "float32": gltf.FLOAT}


def export(world: Dataset, request: Glb) -> list[Path]:
    with writing([request.path]) as partial:
        parts, description = model_for(world, request)
        _Asset(parts, described(world, request) | description).save(partial[request.path])
    return [request.path]


class _Asset:
    """glTF's objects, which name each other by index, and the bytes behind them."""

    def __init__(self, parts: list[Part], description: Description) -> None:
        about = gltf.Asset(generator=description["generator"], extras=description)
        self._file, self._bytes = gltf.GLTF2(asset=about, scene=0), bytearray()
        self._file.scenes.append(gltf.Scene(nodes=[self._node(part) for part in parts]))

    def save(self, path: Path) -> None:
        self._file.buffers.append(gltf.Buffer(byteLength=len(self._bytes)))
        self._file.set_binary_blob(self._bytes)
        self._file.save_binary(path)

    def _node(self, part: Part) -> int:
        mesh = part.mesh
        vectors = {"POSITION": mesh.points, "NORMAL": part.normals, "TEXCOORD_0": mesh.uv}
        if part.tangents is not None:
            vectors["TANGENT"] = np.vstack([part.tangents, np.ones_like(part.tangents[0])])
        attributes = {
            name: self._accessor(values.T.astype("<f4"), gltf.ARRAY_BUFFER)
            for name, values in vectors.items()
            if values is not None
        }
        # The largest value of an index's type is reserved.
        indices = mesh.triangles.astype("<u2" if mesh.triangles.max() < 65535 else "<u4")
        primitive = gltf.Primitive(
            attributes=gltf.Attributes(**attributes),
            indices=self._accessor(indices.reshape(-1, 1), gltf.ELEMENT_ARRAY_BUFFER),
            material=self._material(part.name, part.material),
        )
        mesh_index = _added(self._file.meshes, gltf.Mesh(name=part.name, primitives=[primitive]))
        return _added(self._file.nodes, gltf.Node(name=part.name, mesh=mesh_index))

    def _accessor(self, rows: Array, target: int) -> int:
        accessor = gltf.Accessor(
            bufferView=self._view(rows.tobytes(), target),
            componentType=_COMPONENTS[rows.dtype.name],
            count=len(rows),
            type=f"VEC{rows.shape[1]}" if rows.shape[1] > 1 else gltf.SCALAR,
            min=rows.min(axis=0).tolist(),
            max=rows.max(axis=0).tolist(),
        )
        return _added(self._file.accessors, accessor)

    def _view(self, data: bytes, target: int | None = None) -> int:
        start = len(self._bytes)
        self._bytes += data
        view = gltf.BufferView(buffer=0, byteOffset=start, byteLength=len(data), target=target)
        return _added(self._file.bufferViews, view)

    def _material(self, name: str, material: Material) -> int:
        colour, normals, roughness, repeats, two_sided = material
        surface, bumps = gltf.PbrMetallicRoughness(metallicFactor=0), None
        if isinstance(colour, tuple):
            surface.baseColorFactor = [*LIGHT_OF_BYTE[list(colour)].tolist(), 1]
        else:
            surface.baseColorTexture = gltf.TextureInfo(index=self._texture(colour, repeats))
        if roughness is not None:
            # Roughness is read from green, which a grey image has too.
            index = self._texture(roughness, repeats)
            surface.metallicRoughnessTexture = gltf.TextureInfo(index=index)
        if normals is not None:
            bumps = gltf.NormalMaterialTexture(index=self._texture(normals, repeats))
        # Godot files a model's materials and images by name, so no two models may share one.
        name = f"{name}_{zlib.crc32(self._bytes):08x}"
        finish = {"pbrMetallicRoughness": surface, "normalTexture": bumps, "doubleSided": two_sided}
        return _added(self._file.materials, gltf.Material(name=name, **finish))

    def _texture(self, pixels: Array, repeats: tuple[bool, bool]) -> int:
        png = png_bytes(pixels)
        name = f"map_{zlib.crc32(png):08x}"
        image = gltf.Image(name=name, bufferView=self._view(png), mimeType="image/png")
        s, t = (gltf.REPEAT if repeat else gltf.CLAMP_TO_EDGE for repeat in repeats)
        # Near a pole a map's texels are so narrow that mipmaps would smear them into a star.
        is_whole_planet = repeats == (True, False)
        shrunk = gltf.LINEAR if is_whole_planet else gltf.LINEAR_MIPMAP_LINEAR
        sampler = gltf.Sampler(magFilter=gltf.LINEAR, minFilter=shrunk, wrapS=s, wrapT=t)
        texture = gltf.Texture(
            source=_added(self._file.images, image), sampler=_added(self._file.samplers, sampler)
        )
        return _added(self._file.textures, texture)


def _added(objects: list[Any], new: object) -> int:
    objects.append(new)
    return len(objects) - 1
