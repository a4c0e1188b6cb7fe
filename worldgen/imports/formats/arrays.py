"""Bare arrays: numpy's files, and RAW."""

from math import isqrt
from pathlib import Path

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.imports.formats.description import description_file, read_description
from worldgen.imports.formats.source import Source, Unfit, check_size, white_of

RAW_TYPES = {".r16": "<u2", ".raw": "<u2", ".r32": "<f4"}


def read_npy(path: Path) -> Source:
    try:
        array = np.load(path, mmap_mode="r", allow_pickle=False).squeeze()
    except ValueError as error:
        if "object" not in str(error):
            raise
        raise Unfit("holds Python objects. Save a plain array of numbers.") from None
    if array.dtype.kind not in "iuf":
        raise Unfit(
            f"holds {array.dtype} values. Save an array of heights in metres, "
            "or save a land mask as a picture and give it with --sketch."
        )
    has_channels = array.ndim == 3 and array.shape[2] <= 4
    if array.ndim != 2 and not has_channels:
        raise Unfit(f"has the shape {array.shape}. Save one array of rows by columns.")
    check_size(array.shape[:2], 0)
    return Source(array, white_of(array), is_picture=has_channels and array.dtype.kind == "u")


def read_raw(path: Path) -> Source:
    dtype = np.dtype(RAW_TYPES[path.suffix.lower()])
    count, odd_bytes = divmod(path.stat().st_size, dtype.itemsize)
    description = read_description(path)
    shape = (description["height"], description["width"]) if description else _map_shape(count)
    if description and (odd_bytes or count != description["height"] * description["width"]):
        raise ValueError("its size is not the one in its JSON file")
    if shape and not odd_bytes:
        check_size(shape, dtype.itemsize)
        pixels = np.fromfile(path, dtype).reshape(shape)
        if not description and dtype.kind == "u":
            pixels = min(pixels, pixels.view(">u2"), key=_roughness)
        if description or not _shows_twice(pixels):
            return Source(pixels, white_of(pixels), is_picture=dtype.kind == "u")
    raise Unfit(
        f"is RAW, which does not state its size, and is not a 2:1 map of {8 * dtype.itemsize} "
        "bits. Save it as a 16-bit PNG or, if worldgen wrote it, put "
        f"{description_file(path).name} back beside it."
    )


def _map_shape(count: int) -> tuple[int, int] | None:
    """Such as 360 by 180, or with pixels on the poles and the date line, 361 by 181."""
    half = isqrt(count // 2)
    shapes = (half, 2 * half), (half + 1, 2 * half), (half + 1, 2 * half + 1)
    return next((shape for shape in shapes if shape[0] * shape[1] == count and half > 1), None)


def _roughness(pixels: Array) -> float:
    """The mean step from row to row. In the wrong byte order, a map is noise."""
    stride = len(pixels) // 200 + 1
    return float(abs(pixels[1::stride].astype(np.float32) - pixels[:-1:stride]).mean())


def _shows_twice(pixels: Array) -> bool:
    """A square of 8 bits is as long as a 2:1 map of 16, and would be read as two, side by side."""
    some, half = pixels[:: len(pixels) // 200 + 1].astype(np.float32), pixels.shape[1] // 2
    return bool(abs(some[:, :half] - some[:, half : 2 * half]).mean() < _roughness(pixels) * 0.75)
