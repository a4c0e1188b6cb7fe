"""A decoded map: its raw pixels and metadata, not yet heights."""

from math import prod
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.errors import WorldgenError
from worldgen.core.limits import check_memory

MAX_PIXELS = 1 << 30
WORKING_BYTES = 16  # for each pixel: its height, a copy while gaps are filled, and a few masks
_SHRINK = "Scale it down: a width of 8 times the resolution holds all that a world can use."


class Unfit(WorldgenError):
    """What is wrong with a map and how to fix it, worded to follow the file's name."""


def needs_extra(what: str, extra: str) -> Unfit:
    return Unfit(f'{what}. Install its reader with: pip install "worldgen[{extra}]"')


class Source(NamedTuple):
    # (rows, columns), or with an axis of grey or RGB and perhaps alpha. Masked where no-data.
    pixels: Array
    white: float | None = None  # the largest value that the file could hold, if it is unsigned
    is_picture: bool = False  # whether the values are greys, which mean nothing without a scale
    unit: str = ""  # as the file spells it
    lat: Array | None = None  # of each row's centre
    lon: Array | None = None
    is_lossy: bool = False
    description: str = ""  # the JSON with which worldgen's own exports describe themselves


def check_size(shape: tuple[int, ...], pixel_bytes: int) -> None:
    """Refuse a map from its header. Decoding may hold each pixel twice."""
    size, pixels = " by ".join(map(str, reversed(shape))), prod(shape)
    if pixels > MAX_PIXELS:
        raise Unfit(f"is {size} pixels, and the limit is {MAX_PIXELS:,} in all. {_SHRINK}")
    check_memory(pixels * (2 * pixel_bytes + WORKING_BYTES), f"A map of {size} pixels", _SHRINK)


def white_of(values: Array) -> float | None:
    return np.iinfo(values.dtype).max if values.dtype.kind == "u" else None


def upright(pixels: Array, orientation: int) -> Array:
    """The picture as viewers show it, by its TIFF or EXIF orientation of 1 to 8."""
    if orientation in (5, 6, 7, 8):
        pixels = pixels.swapaxes(0, 1)
    down, across = orientation in (3, 4, 7, 8), orientation in (2, 3, 6, 7)
    return pixels[:: -1 if down else 1, :: -1 if across else 1]
