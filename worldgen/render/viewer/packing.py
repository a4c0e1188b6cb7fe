"""Arrays and pictures as text that `data.js` reads back."""

import zlib
from base64 import b64encode
from collections.abc import Mapping
from functools import partial
from io import BytesIO
from typing import Any

import numpy as np
from PIL import Image

from worldgen.compute.arrays import Array
from worldgen.compute.threads import in_parallel
from worldgen.sphere.halo import with_halo

_QUALITIES = (80, 72, 55, 25, 5)


def packed_bytes(array: Array) -> str:
    return b64encode(zlib.compress(array.tobytes(), 4)).decode()


def packed_field(values: Array, step: float = 1) -> dict[str, Any]:
    """Layers of cube faces, `(layers, 6, n, n)`, with a halo of one, as 16-bit multiples of `step`.

    What is stored is the change from the layer before and from the cell before, which is small.
    """
    if values.dtype.kind == "f":
        step = max(step, float(abs(values).max()) / 32000)
        whole = np.rint(with_halo(values) / step).astype(np.int16)
    else:
        whole = np.pad(values, ((0, 0), (0, 0), (1, 1), (1, 1)), "edge").astype(np.int16)
    change = whole.reshape(len(whole), -1)
    for axis in (0, 1):
        change = np.diff(change, axis=axis, prepend=np.int16(0))
    folded = ((change << 1) ^ (change >> 15)).astype("<i2")  # 0, -1, 1, -2, ... as 0, 1, 2, 3, ...
    planes = folded.view(np.uint8).reshape(-1, 2).T  # the low bytes, then the high ones
    return {"n": values.shape[-1], "step": step, "bytes": packed_bytes(planes)}


def packed_pictures(images: Mapping[str, Image.Image], room: int) -> dict[str, str]:
    """As WebP, at the best quality that fits them all into `room` characters."""
    for quality in _QUALITIES:
        texts = in_parallel(partial(_packed_picture, quality=quality), images.values())
        if sum(map(len, texts)) <= room:
            break
    return dict(zip(images, texts, strict=True))


def webp_bytes(image: Image.Image, quality: int = _QUALITIES[0]) -> bytes:
    image.save(file := BytesIO(), "webp", quality=quality, method=2)
    return file.getvalue()


def _packed_picture(image: Image.Image, quality: int) -> str:
    return b64encode(webp_bytes(image, quality)).decode()
