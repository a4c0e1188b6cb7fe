"""Every picture that Pillow opens."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.imports.formats.description import DESCRIPTION_KEY
from worldgen.imports.formats.source import Source, check_size, upright, white_of

# Pillow runs another program on PostScript, misreads FITS, and knows the rest only by name.
_UNDECODED = ("EPS", "FITS", "BUFR", "GRIB", "HDF5", "MPEG", "WMF")
# The layouts in which libtiff hands over one band, by the kind of number and its bits.
_NATIVE_MODES = {
    **{"u8": "L", "u12": "I;12", "u16": "I;16N"},
    **{"i16": "I;16NS", "i32": "I;32NS", "f32": "F;32NF"},
}


def read_picture(path: Path) -> Source:
    from PIL import ExifTags

    with _opened(path) as image:
        check_size(image.size[::-1], 8 if len(image.getbands()) > 1 else 4)
        pixels = _pixels(path, image)
        pixels = upright(pixels, image.getexif().get(ExifTags.Base.Orientation, 1))
        return Source(
            pixels,
            white_of(pixels),
            is_picture=pixels.dtype.kind == "u",
            is_lossy=image.format in ("JPEG", "MPO"),
            description=image.info.get(DESCRIPTION_KEY, ""),
        )


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    from PIL import Image

    Image.init()
    # `check_size` stands in for Pillow's own limit, which is below the maps that people bring.
    limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
    try:
        with Image.open(path, formats=[f for f in Image.ID if f not in _UNDECODED]) as image:
            yield image
    finally:
        Image.MAX_IMAGE_PIXELS = limit


def tiff_samples(path: Path, page: Any) -> Array:
    """The stored numbers of tifffile's `page`, upright, or `LookupError` if Pillow lacks them."""
    kind, bands = f"{page.dtype.kind}{page.bitspersample}", page.samplesperpixel
    is_interleaved = bands == 1 or page.axes.endswith("S")
    with _opened(path) as image:
        raw_mode = _raw_mode(image)
        if kind == "u16" and image.mode in ("RGB", "RGBA") and is_interleaved:
            return _colour_in_16_bits(path, raw_mode.partition(";")[0].upper())
        if kind == "u8" and bands == len(image.getbands()) and bands > 1:
            return _unpacked(image, image.mode) if is_interleaved else np.asarray(image)
        if bands != 1 or image.tile[0].codec_name != "libtiff":
            raise LookupError(kind)
        if kind in ("b1", "u2", "u4") and image.mode != "P":  # which Pillow scales up to bytes
            greys = _unpacked(image, raw_mode.replace("I", "").rstrip(";"))
            return greys if kind == "b1" else greys // (255 // (2**page.bitspersample - 1))
        as_stored = raw_mode if image.mode == "P" else _NATIVE_MODES[kind]
        return _unpacked(image, as_stored).astype(page.dtype)


def _pixels(path: Path, image: Any) -> Array:
    if image.format == "PNG" and _raw_mode(image).endswith(";16B"):
        return _png_in_16_bits(path, image)
    if image.mode == "I" and image.format == "PPM":
        return np.asarray(image).astype(np.uint16)
    if image.mode.startswith(("I", "F")):
        return np.asarray(image)
    if image.has_transparency_data:
        return np.asarray(image.convert("RGBA"))
    return np.asarray(image.convert("L" if image.mode in ("1", "L") else "RGB"))


def _png_in_16_bits(path: Path, image: Any) -> Array:
    bands = _raw_mode(image).partition(";")[0]
    if bands == "I":
        pixels = np.asarray(image).astype(np.uint16)
    elif bands == "LA":
        pixels = _unpacked(image, "RGBA").view(">u2").astype(np.uint16)
    else:
        pixels = _colour_in_16_bits(path, bands, high="B", low="L")
    if (key := image.info.get("transparency")) is None:
        return pixels
    is_opaque = (np.atleast_3d(pixels) != key).any(axis=2)
    return np.dstack([pixels, is_opaque * np.uint16(65535)])


def _colour_in_16_bits(path: Path, bands: str, high: str = "L", low: str = "B") -> Array:
    """Pillow keeps only the high byte of each colour. In the other byte order, that is the low."""
    with _opened(path) as first, _opened(path) as second:
        pixels = _unpacked(first, f"{bands};16{high}").astype(np.uint16) << 8
        return pixels | _unpacked(second, f"{bands};16{low}")


def _raw_mode(image: Any) -> str:
    """Pillow's name for how the file lays out a pixel."""
    arguments = image.tile[0].args
    return arguments if isinstance(arguments, str) else arguments[0]


def _unpacked(image: Any, raw_mode: str) -> Array:
    """The pixels of a picture that is not yet loaded, as if its file had this layout."""
    image.tile = [
        tile._replace(args=raw_mode if isinstance(tile.args, str) else (raw_mode, *tile.args[1:]))
        for tile in image.tile
    ]
    return np.asarray(image)
