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


def _pixels(path: Path, image: Any) -> Array:
    if image.format == "PNG":
        # Pillow would keep only the high bytes of 16-bit colour.
        from imagecodecs import png_decode

        return png_decode(path.read_bytes())
    if image.mode == "I" and image.format == "PPM":
        return np.asarray(image).astype(np.uint16)
    if image.mode.startswith(("I", "F")) or (image.mode == "L" and not image.has_transparency_data):
        return np.asarray(image)
    return np.asarray(image.convert("RGBA"))
