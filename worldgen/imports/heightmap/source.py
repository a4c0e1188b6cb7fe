"""What a reader finds in a file, before it is turned into metres on a known grid."""

from dataclasses import dataclass
from math import prod
from typing import NamedTuple

from worldgen.compute.arrays import Array
from worldgen.core.errors import WorldgenError
from worldgen.core.limits import check_memory

MAX_PIXELS = 1 << 30
_BYTES_PER_PIXEL = 16  # the decoded file, its heights and a few masks
_SHRINK = "Scale it down: a width of 8 times the resolution holds all that a world can use."


class Unfit(WorldgenError):
    """What is wrong with a map and how to mend it, worded to follow the file's name."""


class GreyScale(NamedTuple):
    min_m: float
    max_m: float
    sea_grey: float | None = None


@dataclass(frozen=True)
class Source:
    values: Array  # float32 (rows, columns), NaN where there is no data
    white: float | None = None  # the largest value of an unsigned type
    is_picture: bool = False  # whether the values are greys, which mean nothing without a scale
    scale: GreyScale | None = None  # as the file itself states it
    lat: Array | None = None  # of each row's centre
    lon: Array | None = None


def check_size(shape: tuple[int, ...]) -> None:
    """Refuse a map from its header, before it is decoded."""
    size, pixels = " by ".join(map(str, reversed(shape))), prod(shape)
    if pixels > MAX_PIXELS:
        raise Unfit(f"is {size} pixels, and the limit is {MAX_PIXELS:,} in all. {_SHRINK}")
    check_memory(pixels * _BYTES_PER_PIXEL, f"A heightmap of {size} pixels", _SHRINK)


def white_of(values: Array) -> float | None:
    return 256**values.itemsize - 1 if values.dtype.kind == "u" and values.itemsize <= 2 else None


def metres_per(unit: str) -> float:
    unit = unit.strip().lower()
    if unit.startswith(("km", "kilomet")):
        return 1000
    if unit.startswith(("cm", "centimet")):
        return 0.01
    return 0.3048 if unit in ("ft", "foot", "feet", "us survey foot") else 1
