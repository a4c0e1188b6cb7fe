"""Grey pictures, in the many ways that paint programs save them."""

import json
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.imports.heightmap.source import GreyScale, Source, Unfit, check_size, white_of

# The PNG text chunk in which an exported heightmap describes itself, as its JSON file does.
DESCRIPTION_KEY = "worldgen"

_CHANNEL_NOISE = 0.04  # JPEG leaves a little colour in a grey picture
_COLOURED_SHARE = 0.005
_MAX_DESCRIPTION_BYTES = 1 << 22


def read_image(path: Path) -> Source:
    with opened(path) as image:
        check_size(image.size[::-1])
        description = _description(path, image.info.get(DESCRIPTION_KEY))
        pixels = _pixels(path, image)
        is_picture = image.mode != "F" and pixels.dtype.kind == "u"
        values = grey_of(pixels)
        if pixels.ndim == 2 and isinstance(clear := image.info.get("transparency"), int):
            values[pixels == clear] = np.nan
    if description:
        return _described(values, white_of(pixels), description)
    return Source(values, white_of(pixels), is_picture)


def read_raw(path: Path) -> Source:
    description = _description(path, None)
    if not description:
        raise Unfit(
            "is RAW, which does not state its size. Save it as a 16-bit PNG or, if worldgen "
            f"wrote it, put {description_file(path).name} back beside it."
        )
    shape = description["height"], description["width"]
    check_size(shape)
    if path.stat().st_size != 2 * shape[0] * shape[1]:
        raise ValueError("its size is not the one in its JSON file")
    return _described(grey_of(np.fromfile(path, "<u2").reshape(shape)), 65535, description)


def description_file(path: Path) -> Path:
    return path.with_name(f"{path.name}.json")


def grey_of(pixels: Array) -> Array:
    """One float32 channel from grey or RGB pixels, with NaN where they are transparent."""
    if pixels.ndim == 2:
        return np.array(pixels, np.float32, order="C")
    white, channels = white_of(pixels) or 1, pixels.shape[2]
    colour = pixels[..., : 3 if channels >= 3 else 1]
    grey = colour.mean(axis=2, dtype=np.float32)
    if channels in (2, 4):
        grey[pixels[..., -1] < white / 2] = np.nan
    some = np.s_[:: len(pixels) // 500 + 1]
    coloured = (np.ptp(colour[some], axis=2) > _CHANNEL_NOISE * white) & ~np.isnan(grey[some])
    if coloured.mean() > _COLOURED_SHARE:
        raise Unfit(
            "is in colour, and colours do not say how high the ground is. "
            "Export or paint it in greys, with black lowest and white highest."
        )
    return grey


@contextmanager
def opened(path: Path) -> Iterator[Any]:
    from PIL import Image

    # `check_size` stands in for Pillow's own limit, which is below the maps that people bring.
    limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(path, formats=["PNG", "TIFF", "JPEG"]) as image,
        ):
            yield image
    finally:
        Image.MAX_IMAGE_PIXELS = limit


def _pixels(path: Path, image: Any) -> Array:
    from PIL import ImageOps

    if image.mode in ("RGB", "RGBA") and ";16" in _packing(image.tile[0]):
        return _deep_colour(path, image)
    if image.format == "JPEG":
        image = ImageOps.exif_transpose(image)
    if image.mode == "I" and image.format == "PNG":
        return np.asarray(image).astype(np.uint16)
    if image.mode in ("L", "LA", "RGBA", "F") or image.mode.startswith("I"):
        return np.asarray(image)
    return np.asarray(image.convert("RGBA"))


def _packing(tile: Any) -> str:
    return tile[3] if isinstance(tile[3], str) else tile[3][0]


def _deep_colour(path: Path, image: Any) -> Array:
    """Pillow keeps only the high bytes of 16-bit colour, so decode once more for the low ones."""
    packing = _packing(image.tile[0])
    if packing == "LA;16B":
        return _decoded_as(path, "RGBA").view(">u2")
    little_endian = packing[-1] == "L" or (packing[-1] == "N" and np.little_endian)
    low = _decoded_as(path, packing[:-1] + ("B" if little_endian else "L"))
    return np.asarray(image).astype(np.uint16) << 8 | low


def _decoded_as(path: Path, packing: str) -> Array:
    with opened(path) as image:
        for k, tile in enumerate(image.tile):
            options = packing if isinstance(tile[3], str) else (packing, *tile[3][1:])
            image.tile[k] = getattr(type(tile), "_make", tuple)((*tile[:3], options))
        return np.asarray(image)


def _description(path: Path, embedded: str | None) -> dict[str, Any]:
    """What `worldgen export` said of this file, in it or beside it; empty for anyone else's."""
    with suppress(OSError, ValueError, TypeError, KeyError):
        beside = description_file(path)
        if not embedded and beside.stat().st_size < _MAX_DESCRIPTION_BYTES:
            embedded = beside.read_text("utf-8-sig")
        description = json.loads(embedded or "")
        if description["generator"].startswith("worldgen") and "min_m" in description:
            return description
    return {}


def _described(values: Array, white: float | None, description: dict[str, Any]) -> Source:
    if description["coverage"] != "planet":
        raise Unfit("is a region or a tile of a world. Export the whole planet in one piece.")
    # A paint program may have changed the depth or the size since.
    stretch = (white or 1) / description["white"]
    scale = GreyScale(description["min_m"], description["max_m"], description["sea_grey"] * stretch)
    rows, columns = values.shape
    if description["edge_pixels_on_bounds"]:
        lat, lon = np.linspace(90, -90, rows), np.linspace(-180, 180, columns)
    else:
        lat = 90 - (np.arange(rows) + 0.5) * 180 / rows
        lon = (np.arange(columns) + 0.5) * 360 / columns - 180
    lat = lat if description["first_row"] == "north" else -lat
    return Source(values, white, True, scale, lat, lon)
