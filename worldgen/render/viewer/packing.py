"""Arrays and pictures as text that page/fields.js reads back."""

import json
import zlib
from base64 import b64encode
from collections.abc import Mapping
from functools import lru_cache, partial
from io import BytesIO
from itertools import product
from typing import Any

import numpy as np
from PIL import Image

from worldgen.compute.arrays import Array, Indices
from worldgen.compute.threads import in_parallel
from worldgen.sphere.grid import Grid, face_points
from worldgen.sphere.halo import with_halo

Json = dict[str, Any]

# WebP's settings, from the quickest to the smallest. Effort takes time, and costs no quality.
_QUALITIES_AND_EFFORTS = (80, 0), (80, 2), (72, 2), (55, 2), (25, 2), (5, 2)
_AT_ONCE = 24  # pictures that are compressed again before the size is checked


def packed_bytes(data: bytes, strategy: int = zlib.Z_DEFAULT_STRATEGY) -> str:
    stream = zlib.compressobj(4, strategy=strategy)
    return b64encode(stream.compress(data) + stream.flush()).decode()


def packed_json(value: object) -> str:
    return packed_bytes(json.dumps(value, separators=(",", ":")).encode())


def packed_field(values: Array, step: float = 1) -> Json:
    """Layers of cube faces, `(layers, 6, n, n)`, with a halo of one, as 16-bit multiples of `step`.

    What is stored is the change from the layer before and from the cell before, which is small.
    """
    if values.dtype.kind == "f":
        step = max(step, float(abs(values).max()) / 32000)
        whole = np.rint(with_halo(values) / step).astype(np.int16)
    else:
        nearest = _cells_with_halo(values.shape[-1])
        whole = values.reshape(len(values), -1)[:, nearest].astype(np.int16)
    change = whole.reshape(len(whole), -1)
    for axis in (0, 1):
        change = np.diff(change, axis=axis, prepend=np.int16(0))
    zigzag = ((change << 1) ^ (change >> 15)).astype("<i2")  # 0, -1, 1, -2, ... as 0, 1, 2, 3, ...
    planes = zigzag.view(np.uint8).reshape(-1, 2).T  # the low bytes, then the high ones
    packed = packed_bytes(planes.tobytes(), zlib.Z_RLE)  # nothing but runs repeats in them
    return {"n": values.shape[-1], "step": step, "bytes": packed}


@lru_cache(2)
def _cells_with_halo(n: int) -> Indices:
    """The nearest cell to each of a padded cube's."""
    grid, tangents = Grid(n), Grid(n).tangents(1)
    cells, faces = grid.ringed_indices.copy(), np.arange(6)[:, None]
    for end in (0, -1):
        cells[:, end] = grid.cells_of(face_points(faces, tangents[end], tangents))
        cells[:, :, end] = grid.cells_of(face_points(faces, tangents, tangents[end]))
    return cells


def packed_pictures(
    images: Mapping[str, Image.Image], settings: tuple[int, int] = _QUALITIES_AND_EFFORTS[0]
) -> dict[str, str]:
    """As WebP."""
    packed = in_parallel(partial(webp_bytes, settings=settings), images.values())
    return {name: b64encode(data).decode() for name, data in zip(images, packed, strict=True)}


def fitted(texts: dict[str, str], images: Mapping[str, Image.Image], room: int) -> dict[str, str]:
    """Until all the packed pictures fit into `room` characters, the largest are packed harder."""
    names = sorted(images, key=lambda name: -images[name].width)
    for settings, first in product(_QUALITIES_AND_EFFORTS[1:], range(0, len(names), _AT_ONCE)):
        if sum(map(len, texts.values())) > room:
            chosen = {name: images[name] for name in names[first : first + _AT_ONCE]}
            texts = texts | packed_pictures(chosen, settings)
    return texts


def webp_bytes(image: Image.Image, settings: tuple[int, int] = _QUALITIES_AND_EFFORTS[0]) -> bytes:
    image.save(file := BytesIO(), "webp", quality=settings[0], method=settings[1])
    return file.getvalue()
